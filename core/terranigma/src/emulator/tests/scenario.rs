//! What the scenario's keys put into work RAM.

use super::*;

#[test]
fn each_key_fills_its_place() {
    for (scenario, place, value) in [
        ("map = 0x123", "$047E", 0x123),
        ("counters.0 = 0x25", "$0640", 0x25),
        ("counters.63 = 0x1234", "$067F", 0x1234),
        ("seed = 0x0102030405060708", "$0408", 0x0708),
        ("seed = 0x0102030405060708", "$040F", 0x0001),
        ("player.facing = 3", "$0956", 3),
        ("actor.facing = 2", "$1054", 2),
        ("actor.parameter = 0x102", "$1066", 0x102),
        ("ram = [{ at = 0x7F0010, bytes = [1, 2, 3] }]", "$7F:0011", 0x0302),
        ("map = 0x123\nram = [{ at = 0x80047E, bytes = [0x45] }]", "$047E", 0x145),
    ] {
        assert_eq!(words("nop", scenario, &[place]), [value], "{scenario}");
    }
}

#[test]
fn either_coordinate_places_the_player() {
    let position = |scenario| words("nop", scenario, &["$1000", "$1002", "$0966", "$0968"]);
    assert_eq!(
        ["", "player.x = 20", "player.y = 30"].map(position),
        [[0, 0, 0, 0], [20, 0, 20, 0xFFF8], [0, 30, 0, 22]]
    );
}

#[test]
fn each_button_has_its_bit_however_often_it_is_named() {
    let names = ["r", "l", "x", "a", "right", "left", "down", "up", "start", "select", "y", "b"];
    for (name, bit) in names.into_iter().zip(4..) {
        let pad = format!("pad = [{{ buttons = ['{name}'] }}, {{ buttons = ['{name}'] }}]");
        assert_eq!(words("nop", &pad, &["$0454"]), [1 << bit], "{name}");
    }
}

#[test]
fn being_off_screen_is_one_bit_that_ends_with_its_last_frame() {
    let status = |scenario: &str, high: u8| {
        let scenario =
            format!("frames = 3\n{scenario}\nram = [{{ at = 0x1044, bytes = [1, {high}] }}]");
        shown(&trace(&format!("{} / rtl", show(&["$0004,x"])), &scenario))
    };
    assert_eq!(status("off_screen = 2", 0x80), [0xC001, 0xC001, 0x8001]);
    assert_eq!(status("off_screen = 2", 0x40), [0x4001, 0x4001, 0x0001]);
    assert_eq!(status("", 0x40), [0x4001, 0x0001, 0x0001]);
}

#[test]
fn talks_and_being_off_screen_go_to_the_entity_that_is_named() {
    let script = "spawn_after script=both / both: / on_talk callback=talk / resume_here / rtl / \
                  talk: / stx $2100 / rtl";
    let talked_to = |entity| shown(&trace(script, &format!("frames = 2\ntalks = [2]\n{entity}")));
    let expected: [&[u32]; 3] = [&[0x1040], &[0x1080], &[]];
    assert_eq!(["", "entity = 0x1080", "entity = 0x1FC0"].map(talked_to), expected);
    assert_eq!(words("nop", "entity = 0x1000\noff_screen = 1", &["$1004", "$1044"]), [0x4000, 0]);
}

#[test]
fn a_bump_clears_only_the_callback_of_its_side() {
    let sides = ["$7F:1002,x", "$7F:1004,x", "$7F:1006,x", "$7F:1008,x"];
    for (index, side) in ["left", "right", "up", "down"].into_iter().enumerate() {
        let mut expected = [0x8008; 4];
        expected[index] = 0;
        let script = "on_wall callback=on / sleep frames=99 / on:";
        assert_eq!(words(script, &format!("bumps.{side} = [2]"), &sides), expected);
    }
}
