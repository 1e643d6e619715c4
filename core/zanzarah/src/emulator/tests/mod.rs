//! The expectations here are worked out from the documented rules, not recorded from the emulator.

mod dialog_ends;
mod edges;
mod effects;
mod hints;
mod order;
mod placement;

use std::path::Path;

use crate::testing;
use crate::testing::{NPCS, SCRIPT, game, lines, world};
use opproof_base::Site;
use opproof_base::trace::{End, Trace};

/// Traces a script with no files around it. In both texts `;` stands for a line end.
#[track_caller]
fn alone(script: &str, scenario: &str) -> Trace {
    testing::trace("zanzarah-script", &lines(script), &lines(scenario), Site::alone())
}

#[track_caller]
fn in_game(script: &str, scenario: &str) -> Trace {
    let world = world(game());
    testing::trace(
        "zanzarah-script",
        &lines(script),
        &lines(scenario),
        world.site(Path::new(SCRIPT)),
    )
}

#[track_caller]
fn in_table(rows: &str, scenario: &str) -> Trace {
    let world = world(game());
    testing::trace("zanzarah-fbs", &lines(rows), &lines(scenario), world.site(Path::new(NPCS)))
}

fn events(trace: &Trace) -> String {
    let events = trace.steps.iter().flat_map(|step| &step.events).map(ToString::to_string);
    events.collect::<Vec<_>>().join("; ")
}

/// Checks the lines that a script runs, and that it finishes.
#[track_caller]
fn runs(script: &str, scenario: &str, expected: &[u32]) {
    let trace = alone(script, scenario);
    let ran: Vec<_> = trace.steps.iter().map(|step| step.at).collect();
    assert_eq!((&ran[..], trace.end), (expected, End::Finished), "{trace}");
}

#[track_caller]
fn faults(trace: Trace, reason: &str) {
    assert!(trace.end == End::Fault && trace.reason.contains(reason), "{trace}");
}
