//! What each name of a module or a function stands for, as far as that can be told without running it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::ast::{BinaryOp, Expr, ExprKind, Function, Name, Stmt, StmtKind};
use super::scope::names_in_target;
use crate::tables::event::San;

#[derive(Debug, Default)]
pub(crate) struct Bindings {
    terms: HashMap<Name, Term>,
    /// The modules of each `from ... import *`. Those of a module come once each, the last first.
    pub(crate) star_imports: Vec<Name>,
    /// Whether it has an `exec`, which can bind any name.
    pub(super) has_exec: bool,
}

/// What a name is bound to.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Term {
    Int(i64),
    /// Another name, and the attributes after it: `consts.sn_use`.
    Path(Vec<Name>),
    /// Terms that are added, each with its sign as 1 or -1.
    Sum(Vec<(i64, Term)>),
    Function(Arc<Function>),
    Module(Name),
    /// `from module import name`.
    Imported {
        module: Name,
        name: Name,
    },
    /// A string, a list or another value that cannot be called.
    Data,
    /// Anything else, or different things at different times.
    Unknown,
}

impl Bindings {
    /// The names that a module has once it is imported. A later statement overrides an earlier one.
    pub(super) fn of_module(body: &[Stmt]) -> Self {
        let mut bindings = Self::default();
        bindings.add_block(body, true);
        let mut seen = HashSet::new();
        bindings.star_imports.reverse();
        bindings.star_imports.retain(|module| seen.insert(module.clone()));
        bindings
    }

    /// The names that a function binds, `global` ones too. One that it binds to two things is unknown.
    pub(crate) fn of_function(function: &Function) -> Self {
        let mut bindings = Self::default();
        function.parameters.iter().for_each(|parameter| bindings.add_unknown(&parameter.target));
        bindings.add_block(&function.body, false);
        bindings
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Term> {
        self.terms.get(name)
    }

    /// Adds a binding, which replaces an earlier one only if it `is_sure` to be made after it.
    pub(super) fn bind(&mut self, name: &Name, term: Term, is_sure: bool) {
        let differs = !is_sure && self.terms.get(name).is_some_and(|earlier| *earlier != term);
        self.terms.insert(name.clone(), if differs { Term::Unknown } else { term });
    }

    fn add_block(&mut self, body: &[Stmt], is_sure: bool) {
        body.iter().for_each(|statement| self.add(&statement.kind, is_sure));
    }

    fn add(&mut self, statement: &StmtKind, is_sure: bool) {
        match statement {
            StmtKind::Def { decorators, function } if decorators.is_empty() => {
                self.bind(&function.name, Term::Function(Arc::clone(function)), is_sure);
            }
            StmtKind::Def { function, .. } | StmtKind::Class { definition: function, .. } => {
                self.bind(&function.name, Term::Unknown, is_sure);
            }
            StmtKind::Assign { targets, value } => {
                // A copy of a long term for each of many targets would take quadratic memory.
                let term = match Term::of(value) {
                    Term::Sum(_) if targets.len() > 1 => Term::Unknown,
                    term => term,
                };
                for target in targets {
                    match target.name() {
                        Some(name) => self.bind(name, term.clone(), is_sure),
                        None => self.add_unknown(target),
                    }
                }
            }
            StmtKind::AugAssign { target, .. } => self.add_unknown(target),
            StmtKind::Del(targets) if is_sure => {
                let names = targets.iter().filter_map(Expr::name);
                names.for_each(|name| self.bind(name, Term::Data, true));
            }
            StmtKind::Import(aliases) => {
                for alias in aliases {
                    let bound = Name::from(alias.bound());
                    let module = if alias.alias.is_some() { &alias.name } else { &bound };
                    self.bind(&bound, Term::Module(module.clone()), is_sure);
                }
            }
            StmtKind::From { module, names } if names.is_empty() => {
                self.star_imports.push(module.clone());
            }
            StmtKind::From { module, names } => {
                for alias in names {
                    let term = Term::Imported { module: module.clone(), name: alias.name.clone() };
                    self.bind(&alias.bound().into(), term, is_sure);
                }
            }
            StmtKind::Exec(_) => self.has_exec = true,
            _ => self.add_compound(statement),
        }
    }

    fn add_compound(&mut self, statement: &StmtKind) {
        let blocks: Vec<&Vec<Stmt>> = match statement {
            StmtKind::If { branches, otherwise } => {
                branches.iter().map(|branch| &branch.body).chain([otherwise]).collect()
            }
            StmtKind::While { body, otherwise, .. } => vec![body, otherwise],
            StmtKind::For { target, body, otherwise, .. } => {
                self.add_unknown(target);
                vec![body, otherwise]
            }
            StmtKind::Try { body, handlers, otherwise, finally } => {
                handlers
                    .iter()
                    .flat_map(|handler| &handler.target)
                    .for_each(|t| self.add_unknown(t));
                let handlers = handlers.iter().map(|handler| &handler.body);
                [body].into_iter().chain(handlers).chain([otherwise, finally]).collect()
            }
            StmtKind::With { items, body } => {
                items.iter().flat_map(|(_, target)| target).for_each(|t| self.add_unknown(t));
                vec![body]
            }
            _ => return,
        };
        blocks.into_iter().for_each(|block| self.add_block(block, false));
    }

    fn add_unknown(&mut self, target: &Expr) {
        let mut names = Vec::new();
        names_in_target(target, &mut names);
        names.iter().for_each(|name| self.bind(name, Term::Unknown, true));
    }
}

impl Term {
    pub(crate) fn of(expression: &Expr) -> Self {
        match &expression.kind {
            ExprKind::Int(value) => Self::Int(*value),
            ExprKind::Long { digits, radix } => {
                i64::from_str_radix(digits, *radix).map_or(Self::Data, Self::Int)
            }
            ExprKind::Name(name) if &**name == "None" => Self::Data,
            ExprKind::Name(name) => Self::Path(vec![name.clone()]),
            ExprKind::Attribute(value, attribute) => match Self::of(value) {
                Self::Path(mut path) => {
                    path.push(attribute.clone());
                    Self::Path(path)
                }
                _ => Self::Unknown,
            },
            ExprKind::Binary(first, rest) => {
                let signed = |(op, next): &(BinaryOp, Expr)| match op {
                    BinaryOp::Add => Some((1, Self::of(next))),
                    BinaryOp::Subtract => Some((-1, Self::of(next))),
                    _ => None,
                };
                let terms = [Some((1, Self::of(first)))].into_iter().chain(rest.iter().map(signed));
                terms.collect::<Option<_>>().map_or(Self::Unknown, Self::Sum)
            }
            ExprKind::Lambda(function) => Self::Function(Arc::clone(function)),
            ExprKind::Str(_)
            | ExprKind::Unicode
            | ExprKind::Float(_)
            | ExprKind::Tuple(_)
            | ExprKind::List(_)
            | ExprKind::Dict(_) => Self::Data,
            _ => Self::Unknown,
        }
    }

    /// The event that it spells: as a number, as `san_x`, or as `sn_x`, which mods define themselves.
    pub(crate) fn spelt_event(&self) -> Option<San> {
        match self {
            Self::Int(number) => San::from_number((*number).try_into().ok()?),
            Self::Path(path) => match path.last()?.strip_prefix("sn_") {
                Some(name) => San::named(&format!("san_{name}")),
                None => San::named(path.last()?),
            },
            _ => None,
        }
    }
}
