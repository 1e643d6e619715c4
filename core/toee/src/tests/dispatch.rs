//! Event dispatch: results, traps, `new_sid`, counters and nested events.

use super::{RULES, SCR, object, script, table, trace_in, traps};
use crate::tables::event::San;
use crate::testing::registry;
use crate::testing::{assemble, trace};
use opproof_base::trace::{End, Scenario, Trace};
use opproof_base::{MemoryFiles, Options, Site, World};

/// Script 1 has every handler and script 2 has none. Prototype 14001 has two attachments.
pub(super) fn world() -> World {
    let files = MemoryFiles::default()
        .with(format!("{SCR}/py00001all.py"), script(San::all().map(San::name)))
        .with(format!("{SCR}/py00002none.py"), script([]))
        .with(
            format!("{RULES}/protos.tab"),
            table(&[(14001, "san_dialog 1|san_dying 1 counters=5")]),
        )
        .with(format!("{RULES}/traps.tab"), traps());
    World::new(files, "").with("scripts", "base")
}

#[track_caller]
pub(super) fn npc(lines: &str, scenario: &str) -> Trace {
    trace_in(&world(), &object("npc", 14001, lines), scenario)
}

/// The events of one kind, each after the name of its step.
pub(super) fn events(trace: &Trace, kind: &str) -> Vec<String> {
    let of_step = |step: &opproof_base::trace::Step| {
        let events = step.events.iter().filter(|event| event.kind == kind);
        Vec::from_iter(events.map(|event| event.to_string().replacen(kind, step.op.name(), 1)))
    };
    trace.steps.iter().flat_map(of_step).collect()
}

/// The handlers that were called, in order.
fn calls(trace: &Trace) -> String {
    let calls = trace.steps.iter().filter(|step| step.events.iter().any(|e| e.kind == "call"));
    Vec::from_iter(calls.map(|step| &step.op.name()["san_".len()..])).join(" ")
}

#[test]
fn each_event_calls_its_handler_and_treats_its_result_as_documented() {
    let unless_zero = [1, 2, 3, 4, 12, 15, 22, 32, 39, 40, 41, 42];
    let only_one = [9, 10, 19];
    let never_raised = [0, 5, 6, 7, 8, 11, 17, 23, 26, 29, 30, 31, 34, 35];
    for (number, san) in (0..).zip(San::all()) {
        for result in [1, 0, -1, 2] {
            let trace = npc(&format!("{san} 1"), &format!("handlers.{san}.result = {result}"));
            let [step] = &trace.steps[..] else { panic!("{trace}") };
            let runs = match number {
                _ if unless_zero.contains(&number) => Some(result != 0),
                _ if only_one.contains(&number) => Some(result == 1),
                _ => None,
            };
            let way = runs.map(|runs| if runs { "run_default" } else { "skip_default" });
            assert_eq!((step.at, step.way), (number, way), "{trace}");
            assert!(events(&trace, "call")[0].contains(&format!("py00001all.py function={san}")));
            assert_eq!(events(&trace, "result"), [format!("{san} value={result}")]);
            assert_eq!(
                events(&trace, "engine")[0].contains("never"),
                never_raised.contains(&number)
            );
        }
    }
}

#[test]
fn a_heartbeat_in_combat_stops_only_on_zero() {
    let way = |keys| {
        npc("san_heartbeat 1", &format!("handlers.san_heartbeat.result = 'none'\n{keys}")).steps[0]
            .way
    };
    assert_eq!((way(""), way("heartbeat = 'combat'")), (Some("skip_default"), Some("run_default")));
}

#[test]
fn skipping_an_unlock_attempt_on_a_door_only_hides_the_message() {
    let door = object("portal", 1, "san_unlock_attempt 1");
    let trace = trace_in(&world(), &door, "handlers.san_unlock_attempt.result = 0");
    assert!(events(&trace, "engine")[0].contains("message is hidden"));
}

#[test]
fn inheritance_is_by_whole_field() {
    assert_eq!(calls(&npc("", "")), "dialog dying");
    assert_eq!(calls(&npc("san_dying 1", "events = ['san_dialog', 12]")), "dying");
    for nothing in ["obj_f_scripts_idx presence=0", "obj_f_scripts_idx {|}", "san_dying 0"] {
        let trace = npc(nothing, "");
        assert_eq!((trace.steps.len(), trace.end), (0, End::Finished));
    }
}

#[test]
fn the_first_write_copies_the_prototypes_whole_array() {
    let trace = npc("", "events = [9, 12]\nhandlers.san_dialog.new_sid = 0");
    let expected =
        ["san_dialog from=proto#14001 script=1", "san_dying from=object script=1 counters=5,0,0,0"];
    assert_eq!(events(&trace, "attachment"), expected);
}

#[test]
fn a_broken_attachment_gives_one() {
    for (line, keys, kind) in [
        ("san_use 3", "", "missing_file"),
        ("san_use 2", "", "missing_function"),
        ("san_use 1", "failed_imports = [1]", "import_failed"),
    ] {
        let trace = npc(line, &format!("handlers.san_use.result = 0\n{keys}"));
        assert_eq!((events(&trace, kind).len(), &*calls(&trace)), (1, ""));
        assert_eq!(events(&trace, "result"), ["san_use value=1"]);
    }
}

#[test]
fn a_script_that_may_lie_in_an_absent_layer_runs_unverified() {
    let alone = |line, keys| trace("toee-mob", &object("npc", 14001, line), keys, Site::alone());
    assert_eq!(
        events(&alone("san_use 3", ""), "call"),
        ["san_use function=san_use unverified=yes"]
    );
    assert_eq!(calls(&alone("san_use 3", "all_scripts = true")), "");
    assert_eq!(calls(&alone("san_use 100000", "")), "");
}

#[test]
fn new_sid_applies_last_and_keeps_counters_even_after_an_exception() {
    let handler = "result = 'exception', do = [{new_sid = 2}, {counter = 3, value = 257}]";
    let trace = npc("san_use 1", &format!("events = [1, 1]\nhandlers.san_use = {{{handler}}}"));
    assert_eq!(events(&trace, "attachment")[1], "san_use from=object script=2 counters=0,0,0,1");
    assert_eq!(events(&trace, "result")[0], "san_use value=1");
}

#[test]
fn without_a_list_each_event_starts_afresh() {
    let detaches = "handlers.san_dialog.do = [{attach = 'san_dying', script = 0}]";
    assert_eq!(calls(&npc("", detaches)), "dialog dying");
    assert_eq!(calls(&npc("", &format!("events = [9, 12]\n{detaches}"))), "dialog");
}

#[test]
fn a_handler_of_one_script_goes_before_that_of_any() {
    let keys =
        "handlers.san_use.result = 5\nscripts.1.san_use.result = 6\nscripts.2.san_use.result = 7";
    assert_eq!(events(&npc("san_use 1", keys), "result"), ["san_use value=6"]);
}

#[test]
fn a_nested_event_that_reaches_a_script_takes_new_sid_and_the_counters() {
    let keys = "events = [1, 1]\nhandlers.san_use.do = [{new_sid = 0}, {raise = 4}, {counter = 0, value = 9}]";
    for reached in ["san_get 1", "san_get 2"] {
        let trace = npc(&format!("san_use 1|{reached}"), keys);
        assert_eq!(events(&trace, "counter"), ["san_use of=san_get index=0 value=9"; 2]);
    }
    for not_reached in ["san_get 0", "san_get 3"] {
        let trace = npc(&format!("san_use 1|{not_reached}"), keys);
        assert_eq!(events(&trace, "counter"), ["san_use of=san_use index=0 value=9"]);
        assert_eq!(calls(&trace), "use");
    }
}

#[test]
fn a_detached_slot_drops_writes_to_its_counters() {
    let actions =
        "{attach = 1, script = 0}, {counter = 0, value = 1}, {counter = 1, value = 2, of = 9}";
    let trace = npc("san_use 1", &format!("handlers.san_use.do = [{actions}]"));
    assert_eq!(events(&trace, "counter"), ["san_use of=san_dialog index=1 value=2"]);
}

#[test]
fn endless_and_exploding_nesting_run_out_of_budget() {
    let endless = npc("san_use 1", "handlers.san_use.do = [{raise = 1}]");
    assert_eq!((endless.steps.len(), endless.end), (64, End::Budget));
    let lines: String = San::all().map(|san| format!("{san} 1|")).collect();
    let doubles =
        |(san, next)| format!("handlers.{san}.do = [{{raise = {next}}}, {{raise = {next}}}]\n");
    let keys: String = San::all().zip(1..43).map(doubles).collect();
    assert_eq!(npc(&lines, &format!("max_steps = 500\n{keys}")).end, End::Budget);
}

#[test]
fn a_trap_springs_on_its_event_until_it_is_spent() {
    let thrice = |trap_type| {
        calls(&npc(&format!("san_use 1|san_trap 1 counters={trap_type}"), "events = [1, 1, 1]"))
    };
    assert_eq!(thrice(1), "trap use use use");
    assert_eq!(thrice(2), "trap use trap use use");
    assert_eq!(thrice(3), "trap use trap use trap use");
    for not_sprung_by_use in [0, 4, 99] {
        assert_eq!(thrice(not_sprung_by_use), "use use use");
    }
}

#[test]
fn a_trap_that_yields_zero_cancels_the_event() {
    let trace =
        npc("san_use 1|san_trap 1 counters=1", "events = [1]\nhandlers.san_trap.result = 0");
    assert_eq!(calls(&trace), "trap");
    assert_eq!(events(&trace, "result"), ["san_trap value=0", "san_use value=0"]);
}

#[test]
fn only_an_unaware_triggerer_can_notice_a_trap() {
    for (triggerer, flags, expected) in [
        ("party", 0, "trap use"),
        ("party", 2, "trap use use"),
        ("party", 4, "trap use use"),
        ("other", 0, "trap use use"),
        ("other", 2, ""),
    ] {
        let keys = format!("events = [1, 1]\nnotices = [true, true]\ntriggerer = '{triggerer}'");
        let trace = npc(&format!("san_use 1|san_trap 1 counters=1 flags={flags}"), &keys);
        assert_eq!(calls(&trace), expected, "{triggerer} {flags}");
    }
}

#[test]
fn a_trap_is_not_spent_without_a_file_or_by_a_script() {
    let spent = |lines, keys| events(&npc(lines, keys), "trap_spent").len();
    assert_eq!(spent("san_trap 1 counters=1", "events = [39]"), 1);
    assert_eq!(spent("san_trap 2 counters=1", "events = [39]"), 1);
    assert_eq!(spent("san_trap 3 counters=1", "events = [39]"), 0);
    assert_eq!(
        spent(
            "san_get 1|san_trap 1 counters=1",
            "events = [4]\nhandlers.san_get.do = [{raise = 39}]"
        ),
        0
    );
}

#[test]
fn an_object_that_is_a_trap_is_destroyed_unless_its_script_objects() {
    let trap = object("trap", 15001, "san_use 1|san_destroy 1|san_trap 1 counters=1");
    assert_eq!(calls(&trace_in(&world(), &trap, "events = [1, 1]")), "trap destroy");
    let objects = "events = [1]\nhandlers.san_destroy.result = 0";
    assert_eq!(calls(&trace_in(&world(), &trap, objects)), "trap destroy use");
}

#[test]
fn tile_and_sector_scripts_run_as_san_use_and_decide_nothing() {
    let (listing, keys) = ("tile_script 1 x=0 y=0\nsector_script 2", "handlers.san_use.result = 0");
    let trace = trace("toee-sec", listing, keys, Site::alone());
    let steps = trace.steps.iter().map(|step| (&*step.within, step.op.name(), step.way));
    assert_eq!(Vec::from_iter(steps), [("tile#0", "san_use", None), ("sector", "san_use", None)]);
}

#[test]
fn a_wrong_scenario_is_refused() {
    let bytes = assemble("toee-mob", &object("npc", 14001, "")).0;
    let document =
        registry().find("toee-mob").unwrap().decode(&bytes, &Options::default()).unwrap();
    for (keys, cause) in [
        ("events = [43]", "from 0 to 42"),
        ("events = ['san_dieing']", "did you mean `san_dying`"),
        ("handlers.san_use.do = [{counter = 4, value = 0}]", "from 0 to 3"),
        ("handlers.san_use.do = [{raise = 1, new_sid = 0}]", "an action is one of"),
        ("handlers.san_use.result = 'no'", "a result is"),
        ("scripts.007.san_use.result = 0", "no leading zeros"),
        ("select = '1'", "only object 0"),
    ] {
        let error = document.trace(&Scenario::parse(keys).unwrap(), Site::alone()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}
