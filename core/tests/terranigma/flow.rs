//! Control flow, as graphs get it.

use opproof_core::Site;
use opproof_core::trace::Scenario;

use crate::{ORIGIN, SCRIPT, assemble, at, codec};

/// Checks the entries, then each node's edges, as `from>to label`.
#[track_caller]
fn check(source: &str, expected: &str) {
    let bytes = assemble(source);
    let document = codec(SCRIPT).decode(&bytes, &at(ORIGIN)).unwrap();
    let flow = document.flow(&Scenario::default(), Site::alone()).unwrap();
    let entries = flow.entries.iter().map(|(name, node)| format!("{name}>{node}"));
    let edges = flow.nodes.iter().enumerate().flat_map(|(from, node)| {
        node.next.iter().map(move |(to, label)| format!("{from}>{to} {label}").trim().to_owned())
    });
    assert_eq!(entries.chain(edges).collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn a_branch_has_two_edges_and_a_jump_one() {
    check(
        "top: if_flag flag=$001:set target=out / bra top / out: rtl",
        "start>0, 0>1, 0>2 yes, 1>0",
    );
}

#[test]
fn a_choice_leads_through_its_table() {
    let source = "choice catalog=0 table=t / t: choices cancel=a options=b,a / a: rtl / b: rtl";
    check(source, "start>0, 0>1 cancel, 0>2 option 1, 0>1 option 2");
}

#[test]
fn a_switch_names_its_values() {
    check("switch low=4 high=5 targets=b,a / a: rtl / b: rtl", "start>0, 0>1, 0>2 4, 0>1 5");
}

#[test]
fn a_loop_goes_back_to_its_start() {
    check("loop_begin count=2 / nop / loop_next / rtl", "start>0, 0>1, 1>2, 2>3, 2>1 again");
}

#[test]
fn a_callback_is_an_entry_of_its_own() {
    check("on_talk callback=t / rtl / t: rtl", "start>0, talk_1>2, 0>1");
}
