//! An actor's position, looks and animation.

use super::*;

const X_Y: [&str; 2] = ["$0000,x", "$0002,x"];

#[test]
fn place_mirrors_only_an_actor_that_faces_left() {
    let fields = ["$0000,x", "$0002,x", "$0014,x", "$0008,x"];
    assert_eq!(words("place column=3 row=5 facing=2", "", &fields), [56, 80, 2, 0x4000]);
    assert_eq!(
        words("mirror_on / place column=-1 row=-1 facing=3", "", &fields),
        [0xFFF8, 0xFFF0, 3, 0]
    );
}

#[test]
fn a_mirrored_actor_moves_the_other_way_along_x() {
    let moved = |script| words(script, "actor = { x = 100, y = 200 }", &X_Y);
    assert_eq!(moved("add_x dx=5"), [105, 200]);
    assert_eq!(moved("add_y dy=-5"), [100, 195]);
    assert_eq!(moved("add_xy dx=-1 dy=2"), [99, 202]);
    assert_eq!(moved("mirror_on / add_x dx=5 / add_y dy=5"), [95, 205]);
    assert_eq!(moved("mirror_on / add_xy dx=-1 dy=2"), [101, 202]);
}

#[test]
fn sprite_commands_change_only_their_bits() {
    for (command, from_zeros, from_ones) in [
        ("flip_v_on", 0x8000, 0xFFFF),
        ("flip_v_off", 0x0000, 0x7FFF),
        ("flip_v_toggle", 0x8000, 0x7FFF),
        ("mirror_on", 0x4000, 0xFFFF),
        ("mirror_off", 0x0000, 0xBFFF),
        ("mirror_toggle", 0x4000, 0xBFFF),
        ("priority value=$21", 0x2100, 0xEFFF),
        ("palette value=$04", 0x0400, 0xF5FF),
    ] {
        let after =
            |bits| words(&format!("lda #{bits} / sta $0008,x / {command}"), "", &["$0008,x"])[0];
        assert_eq!([after("$0000"), after("$FFFF")], [from_zeros, from_ones], "{command}");
    }
}

#[test]
fn a_pose_restarts_the_animation_and_stores_the_resume_point() {
    let fields = ["$7F:0008,x", "$0020,x", "$0022,x", "$000A,x"];
    for (command, len, repeats, movement) in [
        ("pose pose=7", 3, 9, None),
        ("pose_move pose=7", 3, 9, Some("$07")),
        ("pose_move_by pose=7 movement=4", 4, 9, Some("$04")),
        ("repeat_pose count=2 pose=7", 4, 2, None),
        ("repeat_pose_move count=2 pose=7", 4, 2, Some("$07")),
        ("repeat_pose_move_by count=2 pose=7 movement=4", 5, 2, Some("$04")),
    ] {
        let running = "ram = [{ at = 0x1060, bytes = [1, 0, 9, 0] }]";
        assert_eq!(words(command, running, &fields), [7, 0, repeats, 0x8000 + len], "{command}");
        let effects = effects(command, "");
        assert_eq!(effects.split_once("move movement=").map(|(_, number)| number), movement);
    }
}

#[test]
fn an_animation_takes_its_frames_for_each_repeat() {
    let ends = |start: &str, wait: &str, length: u16| {
        frames(&format!("{start} / {wait} / nop / {END}"), &format!("animation_frames = {length}"))
    };
    for wait in ["wait_pose", "wait_pose_live"] {
        assert_eq!([ends("pose pose=1", wait, 1), ends("pose pose=1", wait, 4)], [[2], [5]]);
    }
    for wait in ["wait_repeats", "wait_repeats_live"] {
        assert_eq!(ends("repeat_pose count=3 pose=1", wait, 1), [4]);
        assert_eq!(ends("repeat_pose count=3 pose=1", wait, 2), [7]);
        assert_eq!(ends("repeat_pose count=0 pose=1", wait, 1), [2]);
    }
    assert_eq!(
        words("repeat_pose count=2 pose=1 / wait_repeats", "", &["$0020,x", "$0022,x"]),
        [0, 0]
    );
}

#[test]
fn waiting_for_an_animation_leaves_the_resume_point_alone() {
    assert_eq!(frames(&format!("pose pose=1 / nop / wait_pose / {END}"), ""), [1, 2]);
    assert_eq!(frames("nop / animate_and_end / nop", "frames = 2"), [1, 2]);
}

#[test]
fn an_actor_off_screen_retries_after_its_frames() {
    let script = format!("wait_on_screen frames=2 / nop / sty $2100 / {END}");
    let goes_on = |off_screen| frames(&script, &format!("off_screen = {off_screen}"));
    assert_eq!([0, 1, 3, 4].map(goes_on), [[1], [4], [4], [7]]);
    assert_eq!(shown(&trace(&script, "")), [0x1000]);
}

#[test]
fn a_walk_skips_6_or_10_bytes_on_arrival() {
    let nops_left = |command: &str, arrived: bool| {
        let script = format!("{command} / {}{END}", "nop / ".repeat(12));
        frames(&script, &format!("conditions = [{arrived}]")).len()
    };
    assert_eq!(nops_left("walk_to_column pose=1 vector=0 column=1", false), 12);
    assert_eq!(nops_left("walk_to_column pose=1 vector=0 column=1", true), 6);
    assert_eq!(nops_left("walk_to_row pose=$81 vector=0 row=1", true), 2);
}
