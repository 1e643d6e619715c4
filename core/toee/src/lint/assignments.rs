//! Finds where Python attaches scripts: `npc.scripts[event] = id`.

use std::collections::HashSet;
use std::ptr;

use super::code::Code;
use crate::python::ast::{Expr, ExprKind, Node, Span, Stmt, StmtKind};
use crate::python::method_call;
use crate::tables::event::San;
use opproof_base::game::Place;

pub(super) struct Assignment {
    /// An index into the modules of the census.
    pub(super) module: usize,
    /// The event and the id, unless they are computed.
    pub(super) san: Option<San>,
    pub(super) script: Option<i32>,
    /// Whether the same function sets a counter, as laying a trap takes.
    pub(super) sets_counter: bool,
    pub(super) place: Place,
}

pub(super) fn assignments_in(code: &Code<'_>) -> Vec<Assignment> {
    let (mut found, mut setting_counters) = (Vec::new(), HashSet::new());
    code.visit(&mut |node, scopes| {
        let function = || scopes.definitions().next_back().map(ptr::from_ref);
        if method_call(node, "counter_set").is_some() {
            setting_counters.insert(function());
        }
        let Node::Stmt(Stmt { kind: StmtKind::Assign { targets, value }, .. }) = node else {
            return;
        };
        let mut script = None;
        for (span, event) in targets.iter().filter_map(script_slot) {
            let san = scopes.event(event);
            let script = *script.get_or_insert_with(|| scopes.number(value));
            let mut place = code.place(span);
            place.location.extend(san.map(|san| format!(", {san}")));
            found.push((
                function(),
                Assignment { module: code.module, san, script, sets_counter: false, place },
            ));
        }
    });
    let complete = |(function, assignment)| Assignment {
        sets_counter: setting_counters.contains(&function),
        ..assignment
    };
    found.into_iter().map(complete).collect()
}

/// Where the dot of `object.scripts[event]` lies, and the event.
fn script_slot(target: &Expr) -> Option<(Span, &Expr)> {
    let ExprKind::Subscript(slots, event) = &target.kind else { return None };
    let ExprKind::Attribute(object, attribute) = &slots.kind else { return None };
    (&**attribute == "scripts").then_some((Span { start: object.span.end, ..target.span }, event))
}
