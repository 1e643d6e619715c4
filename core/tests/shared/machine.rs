//! Running a machine, answering it, and showing its trace.

use opproof_core::trace::{Answer, Datum, End, Log, Machine, Outside, Run, Scenario, Stop, Trace};
use serde_json::json;

use crate::puppet::TABLE;

type Turn = fn(usize, &mut Outside<'_>, &mut Log) -> Result<(), Stop>;

/// Calls a function with the number of each turn.
#[derive(Clone, Hash)]
struct Turns(Turn, usize);

impl Machine for Turns {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        self.1 += 1;
        self.0(self.1, outside, log)
    }
}

fn run(scenario: &str, turn: Turn) -> Trace {
    let scenario = Scenario::parse(scenario).unwrap();
    Run::new(Turns(turn, 0)).finish(&mut scenario.answers(), scenario.max_steps())
}

fn varied() -> Trace {
    run("", |_, _, log| {
        log.event("early").with("lost", 1);
        ["a\nnote", "a\nnote"].into_iter().for_each(|note| log.note(note));
        log.step(&"hero".into(), 3, TABLE.op(0)).operands("1 2".into()).way("left");
        log.event("move").with("kind", -4).with("to", Datum::Hex(0xA, 4));
        log.detail("move", "fast", true);
        log.detail("say", "text", "a b");
        log.event("name").with("is", "Amy").with("was", "").with("known", false);
        log.step_at_address(&"bat".into(), 0x90_812A, TABLE.op(1)).not_modelled();
        log.step(&"hero".into(), 4, TABLE.op(1)).not_modelled();
        Err(Stop::fault("it fell"))
    })
}

#[test]
fn a_trace_as_text_has_a_line_for_each_step() {
    let expected = "// a\\nnote
hero 3         walk 1 2                         move kind=-4 to=$000A fast=yes; say text=\"a b\"; \
name is=Amy was=\"\" known=no; -> left
bat $90:812A   jump                             (not modelled)
hero 4         jump
end: fault (it fell)
";
    assert_eq!(varied().to_string(), expected);
    assert_eq!(varied().steps[0].events[0].get("fast"), Some(&Datum::Bool(true)));
    assert_eq!(run("", |_, _, _| Err(Stop::finished())).to_string(), "end: finished\n");
}

#[test]
fn a_trace_as_json_has_the_keys_of_the_contract() {
    let trace = serde_json::to_value(varied()).unwrap();
    let events = json!([
        {"kind": "move", "kind_": -4, "to": 10, "fast": true},
        {"kind": "say", "text": "a b"},
        {"kind": "name", "is": "Amy", "was": "", "known": false},
    ]);
    let steps = json!([
        {"in": "hero", "at": 3, "op": "walk", "operands": "1 2", "events": events, "way": "left",
            "modelled": true},
        {"in": "bat", "at": 0x90_812A, "op": "jump", "operands": "", "events": [], "modelled": false},
        {"in": "hero", "at": 4, "op": "jump", "operands": "", "events": [], "modelled": false},
    ]);
    let expected = json!({
        "version": 1, "notes": ["a\nnote"], "steps": steps, "end": "fault", "reason": "it fell",
    });
    assert_eq!(trace, expected);
}

#[test]
fn a_run_may_use_its_whole_budget_but_no_more() {
    let three_steps: Turn = |turn, _, log| {
        log.step(&"a".into(), 0, TABLE.op(0));
        if turn == 3 { Err(Stop::finished()) } else { Ok(()) }
    };
    let ended =
        |scenario| Some(run(scenario, three_steps)).map(|t| (t.steps.len(), t.end, t.reason));
    assert_eq!(ended("max_steps = 3"), Some((3, End::Finished, String::new())));
    assert_eq!(ended("max_steps = 2"), Some((2, End::Budget, "max_steps is 2".into())));
}

#[test]
fn turns_without_a_step_have_a_limit_of_their_own() {
    let idle = run("", |turn, _, log| {
        if turn > 1_000_000 {
            log.note(turn.to_string());
        }
        Ok(())
    });
    assert_eq!((idle.end, idle.notes), (End::Budget, vec!["1000001".to_owned()]));
}

#[test]
fn a_fault_between_steps_marks_no_step_as_failed() {
    let trace = run("", |turn, _, log| match turn {
        1 => Ok(_ = log.step(&"a".into(), 0, TABLE.op(0))),
        _ => Err(Stop::fault("")),
    });
    assert!(!trace.steps[0].failed && varied().steps[2].failed && !varied().steps[1].failed);
}

#[test]
fn questions_take_their_answers_from_the_scenario_or_else_their_defaults() {
    let asked = |scenario| {
        let trace = run(scenario, |_, outside, log| {
            let options = [Answer::Int(1), Answer::Word("b".into())];
            let numbers = (outside.number("a.b", &[5, 6]), outside.holds("flags", 3));
            let conditions = [outside.condition("turns")?, outside.condition("turns")?];
            log.note(format!("{numbers:?} {conditions:?}"));
            log.note(outside.choose("choices", &options, || "1 or b".into())?.to_string());
            Err(Stop::finished())
        });
        trace.to_string()
    };
    assert_eq!(
        asked("a.b = 9\nflags = [2, 3]\nturns = [false, true]\nchoices = ['b']"),
        "// (9, true) [false, true]\n// 1\nend: finished\n"
    );
    assert_eq!(
        asked("flags = [2]\nturns = [true]"),
        "// (5, false) [true, false]\nend: input (`choices` needs an answer: 1 or b)\n"
    );
    assert!(asked("choices = [2]").ends_with("(`choices` answers 2, which is none of 1, \"b\")\n"));
}

#[test]
fn draws_come_from_their_list_and_then_from_the_seed() {
    let drawn = |scenario| {
        let trace = run(scenario, |_, outside, log| {
            log.note(format!("{:?}", [outside.draw(10, &[])?, outside.draw(1000, &[])?]));
            Err(Stop::new(End::Frames, outside.draw(0, &[])?.to_string()))
        });
        trace.to_string()
    };
    // SplitMix64 gives 16294208416658607535 first for the seed 0, and 6457827717110365317 for this.
    assert_eq!(drawn("draws = [9]"), "// [9, 535]\nend: frames (0)\n");
    assert_eq!(drawn("draws = [0]\nseed = 1234567"), "// [0, 317]\nend: frames (0)\n");
    assert_eq!(drawn("draws = [10]"), "end: fault (`draws` gives 10 for a draw below 10)\n");
}
