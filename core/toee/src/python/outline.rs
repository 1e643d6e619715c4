//! A Python file with its tree, and what it defines and raises, learnt without running it.

use std::collections::BTreeSet;

use super::ast::{
    ArgumentKind, Expr, ExprKind, Function, Module, Name, Node, Scope, Stmt, StmtKind, walk,
};
use super::bindings::{Bindings, Term};
use super::parser::parse_module;
use crate::tables::event::San;
use opproof_base::Result;

#[derive(Debug)]
pub(crate) struct Outline {
    pub(crate) bytes: Vec<u8>,
    /// Its tree, or why Python refuses it.
    pub(crate) module: Result<Module>,
    pub(crate) globals: Bindings,
    /// Whether it can make globals whose names its text does not show, as through `exec`.
    pub(crate) is_open: bool,
    /// The names in `__all__`, to which a star import of this file is limited.
    exports: Option<BTreeSet<String>>,
    /// The events that it raises through `object_script_execute`.
    pub(crate) raises: BTreeSet<San>,
}

impl Outline {
    pub(crate) fn read(bytes: Vec<u8>) -> Self {
        let module = parse_module(&bytes);
        let body = module.as_ref().map_or(&[][..], |module| &module.body);
        let (mut globals, mut raises) = (Bindings::of_module(body), BTreeSet::new());
        // The variables of a list comprehension are globals too.
        for name in &Scope::of(body).locals {
            if globals.get(name).is_none() {
                globals.bind(name, Term::Unknown, true);
            }
        }
        let mut is_open = globals.has_exec;
        walk(body, &mut |node| {
            is_open |= makes_hidden_globals(node);
            raises.extend(raised_event(node));
            if let Node::Stmt(Stmt { kind: StmtKind::Def { function, .. }, .. }) = node {
                assigned_globals(function)
                    .iter()
                    .for_each(|n| globals.bind(n, Term::Unknown, true));
            }
        });
        let exports = exports(body);
        Self { bytes, module, globals, is_open, exports, raises }
    }

    /// Its statements. A file that Python refuses has none.
    pub(crate) fn body(&self) -> &[Stmt] {
        self.module.as_ref().map_or(&[], |module| &module.body)
    }

    /// Whether a star import of this file would take `name`.
    pub(crate) fn exports(&self, name: &str) -> bool {
        self.exports.as_ref().map_or(!name.starts_with('_'), |names| names.contains(name))
    }
}

/// The arguments of `anything.method(...)`, if the node is such a call and they are all plain.
pub(crate) fn method_call<'t>(node: Node<'t>, method: &str) -> Option<Vec<&'t Expr>> {
    let Node::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. }) = node else {
        return None;
    };
    let is_meant = matches!(&callee.kind, ExprKind::Attribute(_, name) if &**name == method)
        && arguments.iter().all(|argument| argument.kind == ArgumentKind::Positional);
    is_meant.then(|| arguments.iter().map(|argument| &argument.value).collect())
}

fn raised_event(node: Node<'_>) -> Option<San> {
    Term::of(method_call(node, "object_script_execute")?.last()?).spelt_event()
}

fn makes_hidden_globals(node: Node<'_>) -> bool {
    match node {
        Node::Expr(Expr { kind: ExprKind::Name(name), .. }) => {
            matches!(&**name, "globals" | "execfile" | "__builtins__" | "__builtin__")
        }
        Node::Expr(Expr { kind: ExprKind::Attribute(value, attribute), .. }) => {
            &**attribute == "modules" && value.name().is_some_and(|name| &**name == "sys")
        }
        _ => false,
    }
}

/// The names that a function declares `global` and binds.
fn assigned_globals(function: &Function) -> Vec<Name> {
    let mut names = function.scope.globals.clone();
    if !names.is_empty() {
        let bindings = Bindings::of_function(function);
        names.retain(|name| bindings.get(name).is_some());
    }
    names
}

/// The strings in the statements that assign to `__all__`, if there are any.
fn exports(body: &[Stmt]) -> Option<BTreeSet<String>> {
    let is_all = |target: &Expr| target.name().is_some_and(|name| &**name == "__all__");
    let mut exports = None::<BTreeSet<String>>;
    for statement in body {
        let value = match &statement.kind {
            StmtKind::Assign { targets, value } if targets.iter().any(is_all) => value,
            StmtKind::AugAssign { target, value, .. } if is_all(target) => value,
            _ => continue,
        };
        let names = exports.get_or_insert_default();
        Node::Expr(value).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Str(name), .. }) = node {
                names.insert(String::from_utf8_lossy(name).into_owned());
            }
        });
    }
    exports
}
