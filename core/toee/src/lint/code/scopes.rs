//! Walks a tree with the scopes around each node, so that names and constants can be looked up.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use crate::install::{Install, Meaning, Names, ScriptFile};
use crate::python::ast::{Clause, Expr, ExprKind, Function, Name, Node, Stmt, StmtKind};
use crate::python::{Bindings, Term, names_in_target};
use crate::tables::event::San;

pub(crate) struct Scopes<'c> {
    names: RefCell<Names<'c>>,
    script: Option<&'c ScriptFile>,
    /// The locals of a test or an effect.
    outermost: Option<&'c HashSet<Name>>,
    frames: Vec<Frame<'c>>,
}

enum Frame<'c> {
    Function(&'c Function, OnceCell<Bindings>),
    Class(&'c Function),
    Comprehension(HashSet<Name>),
}

type Visit<'v, 'c> = dyn FnMut(Node<'c>, &Scopes<'c>) + 'v;

impl<'c> Scopes<'c> {
    pub(super) fn new(
        install: &'c Install<'c>,
        script: Option<&'c ScriptFile>,
        outermost: Option<&'c HashSet<Name>>,
    ) -> Self {
        let names = RefCell::new(Names::new(install.world, install.scripts()));
        Self { names, script, outermost, frames: Vec::new() }
    }

    /// The functions and classes around the node, outermost first.
    pub(crate) fn definitions(&self) -> impl DoubleEndedIterator<Item = &'c Function> {
        self.frames.iter().filter_map(|frame| match frame {
            Frame::Function(function, _) | Frame::Class(function) => Some(*function),
            Frame::Comprehension(_) => None,
        })
    }

    /// Whether a name is, or may be, one of a scope around the node and no global.
    pub(crate) fn is_local(&self, name: &str) -> bool {
        let mut is_innermost = true;
        for frame in self.frames.iter().rev() {
            let scope = match frame {
                Frame::Comprehension(names) if names.contains(name) => return true,
                Frame::Comprehension(_) => continue,
                // A method does not see the names of its class.
                Frame::Class(_) if !is_innermost => continue,
                Frame::Function(function, _) | Frame::Class(function) => &function.scope,
            };
            if scope.is_global(name) {
                return false;
            }
            if scope.is_open || scope.is_local(name) {
                return true;
            }
            is_innermost = false;
        }
        self.outermost.is_some_and(|locals| locals.contains(name))
    }

    /// What an expression stands for, if it is made of constants.
    pub(crate) fn value(&self, expression: &Expr) -> Meaning<'c> {
        let term = Term::of(expression);
        let locals = match self.frames.last() {
            Some(Frame::Function(function, bindings)) => {
                Some(bindings.get_or_init(|| Bindings::of_function(function)))
            }
            _ => None,
        };
        if self.rests_on_outer_local(&term, locals) {
            return Meaning::Unknown;
        }
        self.names.borrow_mut().value(self.script, locals, &term)
    }

    /// Whether the module that `importer` calls `module` is at hand, and surely lacks a name.
    pub(crate) fn module_lacks(&self, importer: &'c ScriptFile, module: &str, name: &str) -> bool {
        self.names.borrow_mut().lacks(importer, module, name)
    }

    pub(crate) fn number(&self, expression: &Expr) -> Option<i32> {
        if let Meaning::Int(value) = self.value(expression) { value.try_into().ok() } else { None }
    }

    /// The event that an expression stands for. One whose constant is not at hand goes by its name.
    pub(crate) fn event(&self, expression: &Expr) -> Option<San> {
        match self.value(expression) {
            Meaning::Int(number) => Term::Int(number).spelt_event(),
            _ => Term::of(expression).spelt_event(),
        }
    }

    /// Whether a term names a local that is not among those of the innermost function.
    fn rests_on_outer_local(&self, term: &Term, innermost: Option<&Bindings>) -> bool {
        match term {
            Term::Path(path) => path.first().is_some_and(|name| {
                self.is_local(name) && innermost.is_none_or(|own| own.get(name).is_none())
            }),
            Term::Sum(terms) => terms.iter().any(|(_, t)| self.rests_on_outer_local(t, innermost)),
            _ => false,
        }
    }

    pub(super) fn visit_block(&mut self, body: &'c [Stmt], visit: &mut Visit<'_, 'c>) {
        body.iter().for_each(|statement| self.visit_node(Node::Stmt(statement), visit));
    }

    fn visit_node(&mut self, node: Node<'c>, visit: &mut Visit<'_, 'c>) {
        // TemplePlus runs Python optimised, which drops these.
        if matches!(node, Node::Stmt(Stmt { kind: StmtKind::Assert(_), .. })) {
            return;
        }
        visit(node, self);
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Def { decorators, function }, .. }) => {
                self.visit_all(decorators, visit);
                self.visit_function(function, visit);
            }
            Node::Expr(Expr { kind: ExprKind::Lambda(function), .. }) => {
                self.visit_function(function, visit);
            }
            Node::Stmt(Stmt {
                kind: StmtKind::Class { decorators, bases, definition }, ..
            }) => {
                self.visit_all(decorators.iter().chain(bases), visit);
                self.within(Frame::Class(definition), |s| s.visit_block(&definition.body, visit));
            }
            Node::Expr(Expr { kind: ExprKind::Comprehension(comprehension), .. }) => {
                let mut names = Vec::new();
                for clause in &comprehension.clauses {
                    if let Clause::For { target, .. } = clause {
                        names_in_target(target, &mut names);
                    }
                }
                let frame = Frame::Comprehension(names.into_iter().collect());
                self.within(frame, |s| node.children(&mut |child| s.visit_node(child, visit)));
            }
            _ => node.children(&mut |child| self.visit_node(child, visit)),
        }
    }

    fn visit_function(&mut self, function: &'c Function, visit: &mut Visit<'_, 'c>) {
        self.visit_all(function.parameters.iter().flat_map(|parameter| &parameter.default), visit);
        let frame = Frame::Function(function, OnceCell::new());
        self.within(frame, |scopes| scopes.visit_block(&function.body, visit));
    }

    fn visit_all(&mut self, parts: impl IntoIterator<Item = &'c Expr>, visit: &mut Visit<'_, 'c>) {
        parts.into_iter().for_each(|part| self.visit_node(Node::Expr(part), visit));
    }

    fn within(&mut self, frame: Frame<'c>, run: impl FnOnce(&mut Self)) {
        self.frames.push(frame);
        run(self);
        self.frames.pop();
    }
}
