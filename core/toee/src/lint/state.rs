//! Finds who sets and who tests each global flag, global variable and quest.

use std::collections::HashMap;
use std::ptr;

use super::code::Code;
use crate::python::ast::{Expr, ExprKind, Node, StmtKind};
use opproof_base::game::Reference;

/// Each attribute of `game`, with the kind of reference to one of its items.
const KINDS: [(&str, &str); 3] =
    [("global_flags", "global_flag"), ("global_vars", "global_var"), ("quests", "quest")];

type Roles = &'static [&'static str];

const SETS: &str = "sets";
const TESTS: &str = "tests";

pub(super) fn references_in(code: &Code<'_>) -> Vec<Reference> {
    let mut references = Vec::new();
    // A statement is visited before its targets, and leaves their roles here.
    let mut written = HashMap::new();
    code.visit(&mut |node, scopes| match node {
        Node::Stmt(statement) => {
            let (targets, roles): (_, Roles) = match &statement.kind {
                StmtKind::Assign { targets, .. } => (&targets[..], &[SETS]),
                StmtKind::AugAssign { target, .. } => {
                    (std::slice::from_ref(target), &[SETS, TESTS])
                }
                _ => return,
            };
            targets.iter().for_each(|target| mark(target, roles, &mut written));
        }
        Node::Expr(expression) => {
            if matches!(&expression.kind, ExprKind::Attribute(_, name) if &**name == "unbotch") {
                mark(expression, &[SETS], &mut written);
            }
            let Some((kind, index)) = state_item(expression) else { return };
            let Some(number) = scopes.number(index).and_then(|n| u32::try_from(n).ok()) else {
                return;
            };
            for role in written.remove(&ptr::from_ref(expression)).unwrap_or(&[TESTS]) {
                let place = code.place(expression.span);
                references.push(Reference::new(kind, number, number.to_string(), role, place));
            }
        }
    });
    references
}

/// Notes the roles of what a target writes to. A quest is written through an attribute.
fn mark(target: &Expr, roles: Roles, written: &mut HashMap<*const Expr, Roles>) {
    match &target.kind {
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            items.iter().for_each(|item| mark(item, roles, written));
        }
        ExprKind::Attribute(item, _) => _ = written.insert(ptr::from_ref(item), roles),
        _ => _ = written.insert(target, roles),
    }
}

/// The kind and the index of `game.global_flags[index]` and its like.
fn state_item(expression: &Expr) -> Option<(&'static str, &Expr)> {
    let ExprKind::Subscript(items, index) = &expression.kind else { return None };
    let ExprKind::Attribute(_, attribute) = &items.kind else { return None };
    KINDS.iter().find(|(name, _)| *name == &**attribute).map(|&(_, kind)| (kind, &**index))
}
