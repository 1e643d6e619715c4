//! What a trace shows and notes, and the paths that the explorer is offered.

use std::path::Path;

use super::dispatch::{events, npc, world};
use super::{MOB, RULES, SCR, object, parsed, script, table, trace_in, traps};
use opproof_base::trace::{End, Scenario, Step, Trace, explore};
use opproof_base::{MemoryFiles, Site, World};

fn traced(format: &str, listing: &str, keys: &str, site: Site<'_>) -> Trace {
    parsed(format, listing).trace(&Scenario::parse(keys).unwrap(), site).unwrap()
}

/// Each step of dispatch as its subject, event and operands, without those of a handler that runs.
fn steps(trace: &Trace) -> Vec<String> {
    let is_dispatch = |step: &&Step| step.op.name().starts_with("san_") && step.operands != "ends";
    let describe = |step: &Step| format!("{} {} {}", step.within, step.op.name(), step.operands);
    trace
        .steps
        .iter()
        .filter(is_dispatch)
        .map(|step| describe(step).trim_end().to_owned())
        .collect()
}

/// The lasting changes of each path of an NPC, in sorted order.
fn paths(lines: &str, keys: &str) -> Vec<String> {
    // No script is at hand, so the results of handlers are open.
    let world = World::new(MemoryFiles::default().with(format!("{RULES}/traps.tab"), traps()), "");
    let document = parsed("toee-mob", &object("npc", 14001, lines));
    let found = explore(&document, &Scenario::parse(keys).unwrap(), world.site(Path::new(MOB)));
    let outcomes = found.unwrap().outcomes;
    assert!(outcomes.iter().all(|outcome| outcome.end == End::Finished && !outcome.is_endless));
    let mut paths =
        Vec::from_iter(outcomes.iter().map(|o| o.changes.join("; ").replace("npc#0: ", "")));
    paths.sort();
    paths
}

#[test]
fn both_results_are_tried_where_they_matter_and_a_handler_keeps_to_one() {
    let (cancelled, used) = ("san_use: the use is cancelled", "san_use: the object is used");
    assert_eq!(paths("san_use 1", ""), [used, cancelled]);
    assert_eq!(
        paths("san_use 1", "events = [1, 1]"),
        [used, cancelled].map(|p| format!("{p}; {p}"))
    );
    assert_eq!(paths("san_use 1", "handlers.san_use.result = 0"), [cancelled]);
    assert_eq!(paths("san_use 1|san_get 1", "").len(), 4);
    assert_eq!(paths("san_join 1", ""), [""]);
}

#[test]
fn writes_and_traps_tell_paths_apart() {
    let writes = "handlers.san_join.do = [{counter = 2, value = 5}, {attach = 1, script = 7}]";
    assert_eq!(paths("san_join 1", writes), ["counter 2 of san_join is 5; san_use has script 7"]);
    let expected = [
        "san_trap: the springing event goes on; the trap becomes TRAP_A",
        "the trap is noticed; san_trap: the springing event is cancelled",
    ];
    assert_eq!(paths("san_trap 1 counters=2", "handlers.san_trap.result = 1"), expected);
}

#[test]
fn results_have_names() {
    for (name, value) in [("run_default", 1), ("skip_default", 0), ("none", -1), ("exception", 1)] {
        let trace = npc("san_use 1", &format!("handlers.san_use.result = '{name}'"));
        assert_eq!(events(&trace, "result"), [format!("san_use value={value}")]);
        assert_eq!(events(&trace, "exception").len(), usize::from(name == "exception"));
    }
}

#[test]
fn two_handlers_take_other_arguments() {
    let calls = events(&npc("san_use 1|san_trap 1|san_spell_cast 1", ""), "call");
    let arguments = calls.iter().map(|call| Some(call.split_once(" arguments=")?.1));
    assert_eq!(
        Vec::from_iter(arguments),
        [None, Some("trap,triggerer"), Some("attachee,triggerer,spell")]
    );
}

#[test]
fn a_failed_import_is_logged_once() {
    let trace = npc("san_use 1|san_get 1|san_join 2", "failed_imports = [1]");
    let expected =
        ["san_use file=py00001all.py logged=yes", "san_get file=py00001all.py logged=no"];
    assert_eq!(events(&trace, "import_failed"), expected);
}

#[test]
fn a_new_sid_of_minus_one_changes_nothing() {
    let set = |id| {
        let keys = format!("handlers.san_use = {{do = [{{new_sid = 5}}], new_sid = {id}}}");
        events(&npc("san_use 1", &keys), "set_script")
    };
    assert_eq!(set(-1), [""; 0]);
    assert_eq!(set(1), ["san_use of=san_use script=1"]);
}

#[test]
fn a_nested_event_hands_its_result_to_the_script_and_decides_nothing() {
    let trace = npc(
        "san_use 1|san_get 1",
        "events = [1]\nhandlers.san_use.do = [{raise = 4}]\nhandlers.san_get.result = 0",
    );
    let expected =
        ["npc#0 san_use", "npc#0 san_get raised by san_use", "npc#0 san_use after san_get"];
    assert_eq!(steps(&trace), expected);
    assert_eq!(
        Vec::from_iter(trace.steps.iter().map(|step| step.way)),
        [None, None, Some("run_default")]
    );
    assert_eq!(events(&trace, "resume"), ["san_use result=0"]);
}

#[test]
fn events_in_a_row_use_up_steps_and_no_depth() {
    // Each of the 70 takes a step, and one more to come back.
    let raises = format!("handlers.san_use.do = [{}]", "{raise = 4},".repeat(70));
    for (max_steps, end) in [(141, End::Finished), (140, End::Budget)] {
        let trace = npc("san_use 1", &format!("max_steps = {max_steps}\n{raises}"));
        assert_eq!((trace.steps.len(), trace.end), (max_steps, end));
    }
}

#[test]
fn only_a_door_takes_an_unlock_attempt_for_its_message() {
    let effect = |format, listing: &str| {
        events(&traced(format, listing, "", Site::alone()), "engine").concat()
    };
    assert!(
        effect("toee-mob", &object("container", 1, "san_unlock_attempt 1"))
            .contains("the attempt goes on")
    );
    assert!(
        effect("toee-protos", "proto 1000 {|san_unlock_attempt 1|}")
            .contains("the attempt goes on")
    );
    assert!(
        effect("toee-protos", "proto 999 {|san_unlock_attempt 1|}").contains("message is shown")
    );
}

#[test]
fn only_the_party_marks_a_trap_that_it_notices() {
    let noticing = |triggerer, flags| {
        let keys = format!("events = [39, 39]\nnotices = [true]\ntriggerer = '{triggerer}'");
        let trace = npc(&format!("san_trap 1 flags={flags}"), &keys);
        (events(&trace, "set_flags").concat(), events(&trace, "attachment").remove(1))
    };
    let slot = |flags| format!("san_trap from=object script=1 flags={flags}");
    assert_eq!(noticing("party", 9), ("san_trap flags=13".to_owned(), slot(13)));
    assert_eq!(noticing("other", 3), (String::new(), slot(3)));
}

#[test]
fn a_trap_needs_a_script_a_type_and_a_table() {
    assert_eq!(steps(&npc("san_use 1|san_trap 0 counters=1", "")), ["npc#0 san_use"]);
    for (slot, is_noted) in [("1 counters=1", true), ("1", false), ("0 counters=1", false)] {
        let listing = object("npc", 1, &format!("san_trap {slot}"));
        let trace = traced("toee-mob", &listing, "events = [1]", Site::alone());
        assert_eq!(steps(&trace), ["npc#0 san_use"]);
        assert_eq!(trace.notes.iter().any(|note| note.contains("traps.tab")), is_noted, "{slot}");
    }
}

#[test]
fn a_spent_trap_changes_its_type_or_loses_its_script() {
    let trace = npc("san_trap 1 counters=2,9", "events = [39, 39, 39]");
    let slot = |counter| format!("san_trap from=object script=1 counters={counter},9,0,0");
    assert_eq!(events(&trace, "attachment"), [slot(2), slot(1)]);
    assert_eq!(events(&trace, "trap"), ["san_trap type=TRAP_B", "san_trap type=TRAP_A"]);
    assert_eq!(events(&trace, "no_script"), ["san_trap from=object"]);
}

#[test]
fn a_destroyed_trap_springs_no_more() {
    let trap = object("trap", 15001, "san_trap 1 counters=1");
    let trace = trace_in(&world(), &trap, "events = [1, 1]");
    let expected = ["trap#0 san_trap sprung by san_use", "trap#0 san_destroy as the trap is spent"];
    assert_eq!(steps(&trace), expected);
    assert_eq!(trace.notes[1..], ["trap#0 is destroyed, and gets no more events"]);
}

#[test]
fn listed_events_reach_each_object_and_only_san_use_reaches_the_ground() {
    let listing =
        "tile_script 1 x=0 y=0|object npc {|proto 1|san_use 2|}|object key {|proto 2|san_get 3|}";
    let trace = traced("toee-sec", listing, "events = [4, 1, 1]", Site::alone());
    let (npc, key) = (
        ["npc#0 san_get", "npc#0 san_use", "npc#0 san_use"],
        ["key#1 san_get", "key#1 san_use", "key#1 san_use"],
    );
    assert_eq!(steps(&trace), [&["tile#0 san_use"; 2][..], &npc, &key].concat());
    let mut found = events(&trace, "attachment");
    found.dedup();
    assert_eq!(
        found,
        [
            "san_use from=sector script=1",
            "san_use from=object script=2",
            "san_get from=object script=3"
        ]
    );
    assert_eq!(
        steps(&traced("toee-sec", listing, "select = '1'", Site::alone())),
        ["key#1 san_get"]
    );
}

#[test]
fn the_ground_has_no_attachee_to_raise_an_event_on() {
    let trace =
        traced("toee-sec", "sector_script 1", "handlers.san_use.do = [{raise = 4}]", Site::alone());
    assert_eq!(steps(&trace), ["sector san_use"]);
    assert_eq!(events(&trace, "no_attachee"), ["san_use event=san_get"]);
}

#[test]
fn a_table_is_traced_whole_or_by_row() {
    let listing = "proto 7 {|san_use 1|}|row {|san_hit 1|}|proto 7 {|san_get 1|}";
    let steps = |keys| steps(&traced("toee-protos", listing, keys, Site::alone()));
    assert_eq!(steps(""), ["proto#7 san_use", "proto#7 san_get"]);
    assert_eq!(steps("select = '7.2'"), ["proto#7 san_get"]);
    let layers = "layers, highest first: rules none; scripts none";
    assert_eq!(traced("toee-protos", "", "", Site::alone()).notes, [layers]);
}

#[test]
fn notes_say_what_the_prototypes_and_scripts_rest_on() {
    let rows = [(1, "san_use 1|san_get 1|san_hit 0"), (2, "san_use 0"), (3, ""), (3, "")];
    let (own, other) = (format!("{RULES}/protos.tab"), format!("{RULES}/protos/draft.tab"));
    let files = MemoryFiles::default()
        .with(&own, table(&rows))
        .with(format!("{SCR}/py00001.py"), script([]))
        .with(format!("{SCR}/py00002b.py"), "")
        .with(format!("{SCR}/py00002a.py"), "");
    let world = World::new(files, "");
    let notes = |format, listing: &str, file: &str| {
        traced(format, listing, "", world.site(Path::new(file))).notes[1..].join("|")
    };
    for (prototype, lines, expected) in [
        (1, "", &*format!("proto#1 is read from {own}")),
        (1, "san_join 1", "the array of npc#0 hides san_use, san_get of proto#1"),
        (1, "san_use 1|san_get 0", ""),
        (2, "", ""),
        (3, "", "proto#3 has several rows in one tier; the first is taken"),
        (
            4,
            "",
            "no table at hand has proto#4, so nothing is inherited; --protos adds the base game's",
        ),
        (4, "san_use 1", ""),
        (
            4,
            "san_use 2",
            &format!(
                "the id 2 has several files; the first is taken: {SCR}/py00002a.py, {SCR}/py00002b.py"
            ),
        ),
        (
            4,
            "san_use 3",
            "a script that no layer has runs unverified; --scripts adds the base game's",
        ),
    ] {
        assert_eq!(
            notes("toee-mob", &object("npc", prototype, lines), MOB),
            expected,
            "{prototype} {lines}"
        );
    }
    let row = "proto 1 {|san_use 1|}";
    assert_eq!(notes("toee-protos", row, &own), "");
    assert_eq!(
        notes("toee-protos", row, &other),
        format!("the game takes proto#1 from {own} instead")
    );
    assert_eq!(notes("toee-protos", "proto 1 {|}", &other), "");
}
