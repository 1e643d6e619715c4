//! What the explorer of all paths can vary.

use super::*;
use crate::testing::registry;
use opproof_base::trace::{Exploration, Scenario, explore};

fn explored(format: &str, script: &str, scenario: &str) -> Exploration {
    let (bytes, options) = testing::assemble(format, &listing(format, script));
    let document = registry().find(format).unwrap().decode(&bytes, &options).unwrap();
    explore(&document, &Scenario::parse(scenario).unwrap(), Site::alone()).unwrap()
}

/// Checks that a script is seen to carry on, or to go to the label `t1` or `t2`, as `ways` says.
/// The changes come from replays, so this also holds each scenario to its outcome.
#[track_caller]
fn check(script: &str, ways: &[u32]) {
    let ends = (0..=2).map(|way| format!(" / t{way}: / write_flag $10{way}:set / {END}"));
    let found = explored("terranigma-script", &(script.to_owned() + &String::from_iter(ends)), "");
    let mut changes: Vec<_> = found.outcomes.iter().map(|it| it.changes[0].clone()).collect();
    changes.sort();
    assert_eq!(changes, Vec::from_iter(ways.iter().map(|way| format!("sets flag $10{way}"))));
    assert_eq!(found.exhausted, None);
}

#[test]
fn every_way_of_a_test_of_distance_is_taken() {
    check("if_player_within 8 t1", &[0, 1]);
    check("if_player_ahead 8 8 $7F t1", &[0, 1]);
    check("switch_player_x 8 t0 t1 t2", &[0, 1, 2]);
    check("switch_player_y 8 t0 t1 t2", &[0, 1, 2]);
    check("switch_player_axis t1 t2", &[1, 2]);
}

#[test]
fn a_player_that_the_script_has_placed_stays_there() {
    check("lda #$0100 / sta $0966 / switch_player_x 8 t0 t1 t2", &[2]);
}

#[test]
fn seeds_are_tried_for_low_and_for_high_bits() {
    check("random / lda $0408 / and #$0007 / cmp #$0005 / beq t1", &[0, 1]);
    check("random / lda $0408 / bmi t1", &[0, 1]);
}

#[test]
fn a_flag_is_tried_that_a_load_and_a_mask_test() {
    check("lda $06C4 / and #$0140 / beq t1 / cmp #$0100 / beq t2", &[0, 1, 2]);
    check("sep #$20 / lda $7E:06C4 / bit #$40 / rep #$20 / beq t1", &[0, 1]);
}

#[test]
fn the_records_of_a_spawn_list_are_not_called_unreached() {
    let list = format!("list 0 / spawn_fe 0 it / end_list / it: / actor_header 0 0 0 / {END}");
    assert_eq!(explored("terranigma-spawns", &list, "").unreached, []);
}

#[test]
fn an_outcome_lists_what_outlasts_the_script() {
    let changes = |script: &str, scenario| {
        let found = explored("terranigma-script", &format!("{script} / {END}"), scenario);
        found.outcomes[0].changes.join(", ")
    };
    let other = "entity = 0x1080";
    for (script, expected) in [
        ("write_flag 1:set / write_flag 1:clear", "clears flag $001"),
        ("write_flag 1:clear / write_flag 1:set", "sets flag $001"),
        ("lda #$0004 / sta $06C2", "sets flag $012"),
        ("take_item 9 / present_item 10 0 0", "gives item $0A, takes item $09"),
        ("warp $000B 0 0 0 0", "warps to map $00B"),
        ("warp_by_table", "warps"),
        // Only the end of the scenario's entity counts.
        ("nop", ""),
        ("spawn_after script=on / on:", "deletes $1080"),
    ] {
        assert_eq!(changes(script, other), expected);
    }
    assert_eq!(changes("nop", ""), "deletes $1040");
}

#[test]
fn frames_are_told_apart_while_the_scenario_still_plans_something() {
    let is_endless = |wait: &str, scenario| {
        let found = explored("terranigma-script", &format!("{wait} / on: / {END}"), scenario);
        Vec::from_iter(found.outcomes.iter().map(|outcome| outcome.is_endless))
    };
    let (press, release) = ("if_pad_any $0080 on / rtl", "if_pad_none $0080 on / rtl");
    assert_eq!(is_endless(press, "pad = [{ buttons = ['a'], from = 9 }]"), [false]);
    assert_eq!(is_endless(release, "pad = [{ buttons = ['a'], to = 9 }]"), [false]);
    assert_eq!(is_endless("wait_on_screen 0", "off_screen = 9"), [false]);
    assert_eq!(is_endless(press, "pad = [{ buttons = ['b'], from = 9 }]"), [true]);
}
