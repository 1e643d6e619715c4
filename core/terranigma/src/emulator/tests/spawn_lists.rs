//! The actors that a spawn list starts.

use super::*;
use opproof_base::trace::End;

/// An actor's header and a script that shows its parameter.
const ACTOR: &str = "it: / actor_header 7 0 0 / code: / lda $0026,x / sta $2100 / delete / rtl";

/// The address of a header that lies before the player's own script.
const PLAYER: &str = "$84:A129";

#[track_caller]
fn run(records: &str, scenario: &str) -> Trace {
    trace_as("terranigma-spawns", &format!("list 0 / {records} / end_list / {ACTOR}"), scenario)
}

#[test]
fn a_spawn_list_fills_its_actors_in_record_order() {
    let fields =
        show(&["$0000,x", "$0002,x", "$0026,x", "$7F:0008,x", "$0004,x", "$0006,x", "$0966"]);
    let list = format!(
        "list header=0 / spawn_fd x=1 y=1 parameter=0 actor=$84:A129 / \
         spawn_fd x=2 y=3 parameter=4 actor=full / spawn_fb parameter=9 actor=short / \
         spawn_fe parameter=5 actor=full / end_list / \
         full: / actor_header pose=6 flags_04=$0100 flags_06=$0200 / bra code / \
         short: / short_header args=FFFFFF / code: / stx $2100 / {fields} / {END}"
    );
    let trace = trace_as("terranigma-spawns", &list, "");
    let expected =
        [[0x1040, 40, 48, 4, 6, 0x100, 0x200, 24], [0x1080, 8, 0, 5, 6, 0x100, 0x200, 24]];
    assert_eq!((shown(&trace), trace.end), (expected.concat(), End::Finished));
}

#[test]
fn a_spawn_list_that_leaves_the_file_says_so() {
    let trace =
        trace_as("terranigma-spawns", "list header=0 / spawn_fe parameter=0 actor=$90:8000", "");
    assert!(trace.end == End::Outside && trace.reason.contains("$88:8007"), "{trace}");
}

#[test]
fn a_trace_can_start_at_the_list_a_record_a_header_or_code() {
    // The records lie at $8002 and $8007, the header at $800D and its code at $8012.
    let from =
        |at: &str| shown(&run("spawn_fe 1 it / spawn_fe 2 it", &format!("select = '88{at}'")));
    let expected: [&[u32]; 6] = [&[1, 2], &[1, 2], &[2], &[], &[0], &[0]];
    assert_eq!(["8000", "8002", "8007", "800C", "800D", "8012"].map(from), expected);

    let trace = run("spawn_fe 1 it", "select = '888008'");
    assert_eq!(trace.steps[0].at, 0x88_800D);
}

#[test]
fn the_notes_name_each_actor_and_what_starts_nothing() {
    let records = format!(
        "spawn_fe 1 it / spawn_f0 000000000000 / spawn_fe 0 {PLAYER} / \
         spawn_80 $90:8000 $90:9000 / spawn_fe 2 it"
    );
    let trace = run(&records, "");
    let notes = [
        "$1040 is the actor at $88:8020",
        "`spawn_f0` is not understood, and starts nothing",
        "the player's own script is not run",
        "`spawn_80` is not understood, and starts nothing",
        "$1080 is the actor at $88:8020",
    ];
    assert_eq!(trace.notes, notes);
    assert_eq!(shown(&trace), [1, 2]);
}

#[test]
fn actors_beyond_the_last_slot_are_left_out() {
    let records = Vec::from_iter((1..=64).map(|number| format!("spawn_fe {number} it")));
    let trace = run(&records.join(" / "), "");
    assert_eq!(shown(&trace), Vec::from_iter(1..=63));
    assert_eq!(trace.notes[63..], ["the list has more actors than there are slots"]);
}

#[test]
fn a_record_places_the_player_if_it_has_a_position_and_the_scenario_has_none() {
    let position = |record: &str, scenario| {
        let list = format!(
            "list 0 / {record} / spawn_fe 0 it / end_list / it: / actor_header 0 0 0 / {} / {END}",
            show(&["$1000", "$1002"])
        );
        shown(&trace_as("terranigma-spawns", &list, scenario))
    };
    let placing = format!("spawn_fd 2 3 0 {PLAYER}");
    assert_eq!(position(&placing, ""), [40, 48]);
    assert_eq!(position("spawn_fd 2 3 0 $C4:A129", ""), [40, 48]);
    assert_eq!(position(&placing, "player = { x = 5, y = 6 }"), [5, 6]);
    assert_eq!(position(&format!("spawn_fe 0 {PLAYER}"), ""), [0, 0]);
}

#[test]
fn the_flags_decide_a_jump_unless_bit_11_joins_its_words() {
    // The jump goes over the record at $8009.
    let jumped = |words: &str, scenario| {
        let records = format!("bytes FA{words}0E80 / spawn_fe 1 it / spawn_fe 2 it");
        let trace = run(&records, scenario);
        assert!(trace.notes.iter().all(|note| note.contains("is the actor at")), "{trace}");
        shown(&trace) == [2]
    };
    let scenarios = ["flags = [1, 2, 0x801]", "flags = [1]", "conditions = [true]"];
    assert_eq!(scenarios.map(|scenario| jumped("01200200", scenario)), [true, false, false]);
    assert_eq!(scenarios.map(|scenario| jumped("01080200", scenario)), [false, false, true]);
    // In a last word the bit belongs to the flag's number.
    assert_eq!(scenarios.map(|scenario| jumped("01200188", scenario)), [false, true, true]);
}

#[test]
fn a_record_of_an_unknown_kind_ends_the_trace_before_any_actor_runs() {
    let trace = run("spawn_fe 1 it / bytes 42", "");
    assert_eq!((trace.end, trace.steps.len()), (End::Unknown, 0));
    assert_eq!(trace.reason, "the record at $88:8007 starts with 42");
}
