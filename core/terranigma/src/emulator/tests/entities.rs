//! Spawning, deleting, groups, and the order of turns.

use super::*;
use opproof_base::trace::End;

/// Each `nop` as its entity and its frame.
fn turns(trace: &Trace) -> Vec<(&str, u32)> {
    nops(trace).into_iter().map(|(step, frame)| (&*step.within, frame)).collect()
}

/// The words at `places` when the child of `spawn`, which lacks its operand `script`, first runs.
fn child_words(before: &str, spawn: &str, places: &[&str]) -> Vec<u32> {
    let script = format!(
        "{before} / {spawn} script=child / resume_here / rtl / child: / {} / {END}",
        show(places)
    );
    shown(&trace(&script, "frames = 2\nactor = { x = 100, y = 200, facing = 3, parameter = 9 }"))
}

#[test]
fn a_child_runs_where_it_was_linked() {
    let (parent, bystander, child) = ("$1040", "$1080", "$10C0");
    let after = [(child, 1), (bystander, 1), (parent, 2), (child, 2), (bystander, 2)];
    let before = [(bystander, 1), (child, 2), (parent, 2), (bystander, 2)];
    let last = [(bystander, 1), (child, 1), (parent, 2), (bystander, 2), (child, 2)];
    for (spawn, order) in [
        ("spawn_after", &after[..]),
        ("spawn_after_flags flags=0", &after),
        ("spawn_after_at dx=0 dy=0 flags=0", &after),
        ("group_spawn_after", &after),
        ("group_spawn_after_flags flags=0", &after),
        ("group_spawn_after_at dx=0 dy=0 flags=0", &after),
        ("spawn_first flags=0", &before),
        ("spawn_before", &before),
        ("spawn_before_flags flags=0", &before),
        ("spawn_at dx=0 dy=0", &before),
        ("group_spawn_before", &before),
        ("spawn_last flags=0", &last),
    ] {
        let script =
            format!("spawn_after script=idle / {spawn} script=idle / yield / idle: / nop / rtl");
        assert_eq!(turns(&trace(&script, "frames = 2")), order, "{spawn}");
    }
}

#[test]
fn first_is_the_head_of_the_list_and_before_is_not() {
    let order = |spawn| {
        let script = format!(
            "spawn_before script=idle / {spawn} script=idle / sleep frames=9 / idle: / nop / rtl"
        );
        turns(&trace(&script, "frames = 2")).iter().map(|turn| turn.0).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        [order("spawn_first flags=0"), order("spawn_before")],
        ["$10C0 $1080", "$1080 $10C0"]
    );
}

#[test]
fn a_child_takes_over_some_fields_of_its_parent() {
    let marks = "lda #$1203 / sta $0004,x / sta $0006,x / sta $0016,x / sta $0018,x / \
                 sta $7F:0026,x / sta $7F:0028,x / sta $7F:1022,x";
    let near =
        ["$0000,x", "$0002,x", "$0004,x", "$0006,x", "$0014,x", "$0016,x", "$0018,x", "$0026,x"];
    assert_eq!(child_words(marks, "spawn_after", &near), [100, 200, 0x8203, 2, 3, 0x1203, 0, 0]);
    let far = ["$7F:0026,x", "$7F:0028,x", "$7F:1022,x", "$7F:001E,x", "$7F:2020,x"];
    assert_eq!(child_words(marks, "spawn_after", &far), [0x1203, 0, 0x1203, 0x1040, 0x88]);
}

#[test]
fn operands_give_a_child_its_offset_and_flags() {
    let fields = ["$0000,x", "$0002,x", "$0004,x", "$7F:001E,x"];
    for (spawn, expected) in [
        ("spawn_first flags=$0101", [100, 200, 0x0101, 0]),
        ("spawn_last flags=$0101", [100, 200, 0x0101, 0x1040]),
        ("spawn_before_flags flags=$0101", [100, 200, 0x0101, 0x1040]),
        ("spawn_after_flags flags=$0101", [100, 200, 0x0101, 0x1040]),
        ("group_spawn_after_flags flags=$0101", [100, 200, 0x0101, 0x1040]),
        ("spawn_at dx=5 dy=-6", [95, 194, 0x8000, 0x1040]),
        ("spawn_after_at dx=5 dy=-6 flags=$0101", [95, 194, 0x0101, 0x1040]),
        ("group_spawn_after_at dx=5 dy=-6 flags=$0101", [95, 194, 0x0101, 0x1040]),
    ] {
        assert_eq!(child_words("mirror_on", spawn, &fields), expected, "{spawn}");
    }
    assert_eq!(child_words("mirror_off", "spawn_at dx=5 dy=0", &fields)[0], 105);
}

#[test]
fn a_freed_slot_is_used_again_at_once_and_zeroed() {
    let spawn = "spawn_after script=idle / sty $2100";
    let script = format!(
        "{spawn} / tyx / lda #$0007 / sta $7F:1002,x / delete / ldx #$1040 / {spawn} / yield / \
         {spawn} / ldx #$1080 / {} / stp / idle: / rtl",
        show(&["$7F:1002,x"])
    );
    assert_eq!(shown(&trace(&script, "")), [0x1080, 0x1080, 0x10C0, 0]);
}

#[test]
fn a_deleted_entity_never_runs_again_but_finishes_its_turn() {
    let trace = trace(
        "spawn_after script=other / delete / nop / tyx / rtl / other: / nop / delete / rtl",
        "",
    );
    assert_eq!((turns(&trace), trace.end), (vec![("$1040", 1), ("$1080", 1)], End::Finished));
    assert_eq!(
        frames("spawn_after script=other / tyx / delete / rtl / other: / nop / rtl", ""),
        NEVER
    );
}

#[test]
fn with_no_free_slot_nothing_starts() {
    let script =
        "loop_begin count=63 / spawn_after script=idle / sty $2100 / loop_next / idle: / rtl";
    let trace = trace(script, "frames = 1");
    assert_eq!(shown(&trace)[60..], [0x1F80, 0x1FC0, 0x1040]);
    assert_eq!(trace.to_string().matches("no_free_slot").count(), 1);
}

#[test]
fn a_grandchild_joins_the_group_of_the_root() {
    let group = show(&["$7F:001E,x", "$7F:102E,x"]);
    let script = format!(
        "group_spawn_after script=child / {group} / rtl / \
         child: / group_spawn_after script=grandchild / grandchild: / {group} / rtl"
    );
    assert_eq!(
        shown(&trace(&script, "frames = 1")),
        [0xFFFF, 0x1040, 0x1040, 0x1040, 0x1080, 0x1040]
    );
}

#[test]
fn only_the_root_deletes_its_group() {
    let script = "group_spawn_after script=member / group_spawn_after script=member / \
                  spawn_after script=member / yield / delete_group / member: / delete_group / nop / rtl";
    let first = [("$1100", 1), ("$10C0", 1), ("$1080", 1)];
    assert_eq!(
        turns(&trace(script, "frames = 2")),
        [&first[..], &[("$1040", 2), ("$1100", 2)]].concat()
    );
}

#[test]
fn a_paused_or_hurt_entity_is_passed_over_count_and_all() {
    let wakes = |field: &str, bit: &str| {
        let script = format!(
            "spawn_after script=other / lda #{bit} / sta {field},x / sleep frames=1 / nop / {END} / \
             other: / sleep frames=3 / ldx #$1040 / stz {field},x / ldx #$1080 / {END}"
        );
        frames(&script, "")
    };
    assert_eq!(
        [wakes("$0006", "$0400"), wakes("$0004", "$0040"), wakes("$0004", "$8000")],
        [[7], [7], [3]]
    );
}

#[test]
fn a_list_that_a_script_has_bent_into_a_loop_is_a_fault() {
    let trace = trace("txa / sta $002E,x / sleep frames=999 / rtl", "");
    assert_eq!((trace.end, &*trace.reason), (End::Fault, "the list of entities loops at $1040"));
}

/// The places of the head and the tail of the list.
const LIST_ENDS: [&str; 2] = ["$0DFA", "$0DFC"];

#[test]
fn a_child_of_a_deleted_entity_goes_to_the_end_of_the_list() {
    for spawn in ["spawn_before", "spawn_after"] {
        let script = format!(
            "spawn_after script=idle / delete / {spawn} script=idle / {} / idle: / rtl",
            show(&LIST_ENDS)
        );
        assert_eq!(shown(&trace(&script, "frames = 1")), [0x1080, 0x1040], "{spawn}");
    }
}

#[test]
fn the_player_is_linked_once_and_no_child_gets_his_slot() {
    let script = format!(
        "take_player script=idle / take_player script=idle / {} / \
         spawn_after script=idle / sty $2100 / ldx #$1000 / delete / ldx #$1040 / \
         spawn_after script=idle / sty $2100 / idle: / rtl",
        show(&["$0DFA", "$102E", "$0DFC"])
    );
    assert_eq!(shown(&trace(&script, "frames = 1")), [0x1000, 0x1040, 0x1040, 0x1080, 0x10C0]);
}

#[test]
fn the_child_of_a_hidden_parent_is_hidden_too() {
    assert_eq!(child_words("lda #$9001 / sta $0004,x", "spawn_after", &["$0004,x"]), [0x8001]);
}

#[test]
fn a_parent_without_a_parent_or_without_a_group_becomes_a_root() {
    let after = |parent: u16, group: u16| {
        let script = format!(
            "lda #${parent:04X} / sta $7F:001E,x / lda #${group:04X} / sta $7F:102E,x / \
             group_spawn_after script=idle / {} / idle: / rtl",
            show(&["$7F:001E,x", "$7F:102E,x", "$7F:20AE"])
        );
        shown(&trace(&script, "frames = 1"))
    };
    assert_eq!([after(0x1100, 0), after(0, 0x1140)], [[0xFFFF, 0x1040, 0x1040]; 2]);
    assert_eq!(after(0x1100, 0x1140), [0x1100, 0x1140, 0x1140]);
}

#[test]
fn a_child_does_not_go_on_with_the_loop_of_the_last_entity_in_its_slot() {
    let script = "spawn_after script=first / yield / spawn_after script=second / rtl / \
                  first: / loop_begin count=1 / delete / rtl / second: / loop_next / rtl";
    let trace = trace(script, "");
    assert_eq!((trace.end, &*trace.steps.last().unwrap().within), (End::Fault, "$1080"));
}

#[test]
fn the_slot_that_was_freed_last_is_taken_first() {
    let spawn = "spawn_after script=idle";
    for (freed, taken) in
        [(["1080", "10C0"], [0x10C0, 0x1080]), (["10C0", "1080"], [0x1080, 0x10C0])]
    {
        let deletes = freed.map(|entity| format!("ldx #${entity} / delete")).join(" / ");
        let again = [spawn, "sty $2100"].repeat(3).join(" / ");
        let script = format!("{spawn} / {spawn} / {deletes} / ldx #$1040 / {again} / idle: / rtl");
        assert_eq!(shown(&trace(&script, "frames = 1")), [taken[0], taken[1], 0x1100]);
    }
}

#[test]
fn a_child_in_the_slot_of_its_deleted_parent_still_inherits() {
    let script = format!("delete / spawn_after it / rtl / it: / {} / {END}", show(&["$0000,x"]));
    assert_eq!(shown(&trace(&script, "actor.x = 100")), [100]);
}
