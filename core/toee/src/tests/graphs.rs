//! The control flow of handlers.

use std::path::Path;

use super::handlers::{handler, world_with};
use super::{MOB, object, parsed};
use opproof_base::World;
use opproof_base::trace::Scenario;

/// Each edge of the graph of an NPC's `san_use`, as two lines of text with the label between them.
fn edges(world: &World) -> String {
    let document = parsed("toee-mob", &object("npc", 1, "san_use 1"));
    let flow = document.flow(&Scenario::default(), world.site(Path::new(MOB))).unwrap();
    let edges = flow.nodes.iter().flat_map(|node| {
        node.next.iter().map(|(to, label)| format!("{}-{label}-{}", node.at, flow.nodes[*to].at))
    });
    Vec::from_iter(edges).join(" ")
}

#[test]
fn branches_loops_and_exceptions_have_their_edges() {
    for (lines, expected) in [
        (
            "if a: return 1|elif b: x = 1|return 0",
            "1--2 2-true-2 2-false-3 3-true-3 3-false-4 3--4",
        ),
        (
            "for x in y:|\tif x:|\t\tbreak|\tcontinue|else:|\tpass|return",
            "1--2 2-next-3 2-done-7 3-true-4 3-false-5 4--8 5--2 7--8",
        ),
        ("try:|\tx|except:|\ty|finally:|\treturn", "1--2 2--3 2-exception-4 3--7 4--5 5--7"),
    ] {
        assert_eq!(edges(&world_with(&handler(lines), &[])), expected, "{lines}");
    }
}

#[test]
fn an_imported_handler_is_drawn_with_the_functions_that_it_calls() {
    let common =
        format!("{}|def again():|\treturn again()|def unused(): pass", handler("return again()"));
    let world = world_with("from common import *", &[("common.py", &common)]);
    assert_eq!(edges(&world), "1--2 2-calls-3 3--4 4-calls-3");
}
