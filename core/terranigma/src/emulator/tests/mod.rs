//! What each command does, with expectations worked out from the published descriptions.
//!
//! A script is a listing at `$88:8000` whose lines are parted by ` / `. Scripts show their state
//! as they would on the console: by running a `nop`, or by storing a value to a port.

mod actors;
mod entities;
mod events;
mod flags;
mod flow;
mod machine;
mod paths;
mod player;
mod questions;
mod scenario;
mod spawn_lists;
mod world;

use crate::tables::commands::DEFINITIONS;
use crate::testing;
use opproof_base::trace::{Datum, Event, Step, Trace};
use opproof_base::{Behaviour, Site};

/// Ends a script for good.
const END: &str = "delete / rtl";

/// The frames of a `nop` that does not run.
const NEVER: [u32; 0] = [];

fn listing(format: &str, script: &str) -> String {
    format!("//! opproof 1 {format} origin=0x888000\n{}\n", script.replace(" / ", "\n"))
}

#[track_caller]
fn trace_as(format: &str, script: &str, scenario: &str) -> Trace {
    testing::trace(format, &listing(format, script), scenario, Site::alone())
}

#[track_caller]
fn trace(script: &str, scenario: &str) -> Trace {
    trace_as("terranigma-script", script, scenario)
}

fn number(event: &Event, name: &str) -> u32 {
    match event.get(name) {
        Some(&Datum::Hex(value, _)) => value,
        Some(&Datum::Int(value)) => value as u32,
        other => panic!("`{name}` of {event} is {other:?}"),
    }
}

/// Each `nop` that ran, with the frame in which its turn began.
fn nops(trace: &Trace) -> Vec<(&Step, u32)> {
    let mut frame = 0;
    let timed = trace.steps.iter().map(|step| {
        let start = step.events.iter().find(|event| matches!(event.kind, "turn" | "talk"));
        frame = start.map_or(frame, |event| number(event, "frame"));
        (step, frame)
    });
    timed.filter(|(step, _)| step.op.name() == "nop").collect()
}

/// The frames in which a `nop` runs.
#[track_caller]
fn frames(script: &str, scenario: &str) -> Vec<u32> {
    nops(&trace(script, scenario)).into_iter().map(|(_, frame)| frame).collect()
}

/// The values that were stored to ports.
fn shown(trace: &Trace) -> Vec<u32> {
    let events = trace.steps.iter().flat_map(|step| &step.events);
    events
        .filter(|event| event.kind == "dropped_write")
        .map(|event| number(event, "value"))
        .collect()
}

/// Code that shows the word at each of `places`, which are operands of `lda`.
fn show(places: &[&str]) -> String {
    places.iter().map(|place| format!("lda {place} / sta $2100")).collect::<Vec<_>>().join(" / ")
}

/// The words at `places` after `script`.
#[track_caller]
fn words(script: &str, scenario: &str, places: &[&str]) -> Vec<u32> {
    shown(&trace(&format!("{script} / {} / {END}", show(places)), scenario))
}

/// Which of the labels `t1` to `t4` a script goes to, or 0 if it carries on.
#[track_caller]
fn goes_to(script: &str, scenario: &str) -> u32 {
    let mut text = script.to_owned();
    for index in 0..=4 {
        text += &format!(" / t{index}: / {} / {END}", show(&[&format!("#$000{index}")]));
    }
    let shown = shown(&trace(&text, scenario));
    assert_eq!(shown.len(), 1, "{script}");
    shown[0]
}

/// Whether a command that ends in `target=` jumps.
#[track_caller]
fn jumps(command: &str, scenario: &str) -> bool {
    goes_to(&format!("{command} target=t1"), scenario) == 1
}

/// The events of a step, but for the start of its turn.
fn events(step: &Step) -> String {
    let events = step.events.iter().filter(|event| event.kind != "turn");
    events.map(Event::to_string).collect::<Vec<_>>().join("; ")
}

/// The effects of the first step of a script.
#[track_caller]
fn effects(script: &str, scenario: &str) -> String {
    events(&trace(&format!("{script} / {END}"), scenario).steps[0])
}

#[test]
fn every_modelled_command_is_named_in_a_test() {
    let sources = [
        include_str!("actors.rs"),
        include_str!("entities.rs"),
        include_str!("flags.rs"),
        include_str!("flow.rs"),
        include_str!("player.rs"),
        include_str!("world.rs"),
    ];
    let strings = sources.iter().flat_map(|source| source.split('"').skip(1).step_by(2));
    let words: Vec<_> = strings.flat_map(|text| text.split(' ')).collect();
    let modelled = DEFINITIONS.iter().filter(|row| row.behaviour == Behaviour::Modelled);
    let untested: Vec<_> =
        modelled.map(|row| row.name).filter(|name| !words.contains(name)).collect();
    assert_eq!(untested, [""; 0]);
}
