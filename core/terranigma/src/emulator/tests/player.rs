//! The pad, and tests of where the player stands.

use super::*;

/// A scenario in which (`$0966`, `$0968`) is so far from an actor at (200, 200).
fn apart(dx: i32, dy: i32) -> String {
    format!("actor.x = 200\nactor.y = 200\nplayer.x = {}\nplayer.y = {}\n", 200 + dx, 208 + dy)
}

#[test]
fn buttons_are_tested_against_a_mask() {
    let held = ["[]", "['a']", "['a', 'up']", "['b']"]
        .map(|held| format!("pad = [{{ buttons = {held} }}]"));
    let results = |command| held.each_ref().map(|scenario| jumps(command, scenario));
    assert_eq!(results("if_pad_all mask=$0880"), [false, false, true, false]);
    assert_eq!(results("if_pad_any mask=$0880"), [false, true, true, false]);
    assert_eq!(results("if_pad_none mask=$0880"), [true, false, false, true]);
}

#[test]
fn without_a_pad_each_test_can_be_answered_unless_the_buttons_are_locked() {
    let pressed = "presses = [true]";
    assert_eq!(
        [jumps("if_pad_all mask=$0880", pressed), jumps("if_pad_all mask=$0880", "")],
        [true, false]
    );
    assert!(jumps("pad_lock mask=$0080 / if_pad_none mask=$0080", pressed));
}

#[test]
fn bit_0_of_a_mask_demands_a_tower_floor() {
    let (held, tower) =
        ("pad = [{ buttons = ['a'] }]\n", "ram = [{ at = 0x48B, bytes = [0x80] }]\n");
    let results = [held, tower, &[held, tower].concat()]
        .map(|scenario| jumps("if_pad_all mask=$0081", scenario));
    assert_eq!(results, [false, false, true]);
}

#[test]
fn a_lock_hides_buttons_in_every_later_frame() {
    let look = show(&["$0454"]);
    let script = format!(
        "pad_lock mask=$8100 / pad_lock mask=$0080 / {look} / yield / {look} / \
         pad_unlock mask=$0100 / yield / {look} / yield / {look} / {END}"
    );
    let pad = "pad = [{ buttons = ['right', 'b', 'a'], to = 3 }, { buttons = ['l'], from = 2 }]";
    assert_eq!(shown(&trace(&script, pad)), [0, 0x0020, 0x0120, 0x0020]);
}

#[test]
fn a_facing_of_4_or_more_carries_on() {
    let way = |facing| {
        goes_to(
            "switch_facing down=t1 up=t2 left=t3 right=t4",
            &format!("player.facing = {facing}"),
        )
    };
    assert_eq!([0, 1, 2, 3, 4].map(way), [1, 2, 3, 4, 0]);
}

#[test]
fn a_zone_includes_its_edges() {
    let across = |dx| goes_to("switch_player_x zone=10 left=t1 level=t2 right=t3", &apart(dx, 99));
    assert_eq!([-11, -10, 10, 11].map(across), [1, 2, 2, 3]);
    let down = |dy| goes_to("switch_player_y zone=10 above=t1 level=t2 below=t3", &apart(99, dy));
    assert_eq!([-19, -18, 2, 3].map(down), [1, 2, 2, 3]);
}

#[test]
fn a_tie_between_the_axes_is_vertical() {
    let way = |(dx, dy)| goes_to("switch_player_axis horizontal=t1 vertical=t2", &apart(dx, dy));
    assert_eq!([(-6, 5), (5, -5), (5, -6)].map(way), [1, 2, 2]);
}

#[test]
fn within_is_a_square() {
    let is_within = |(dx, dy)| jumps("if_player_within distance=9", &apart(dx, dy));
    assert_eq!([(9, -9), (-9, 9), (-10, 0), (0, 10)].map(is_within), [true, true, false, false]);
}

#[test]
fn ahead_is_a_box_along_the_facing() {
    for (facing, (x, y)) in [(0, (0, 1)), (1, (0, -1)), (2, (-1, 0)), (3, (1, 0))] {
        let is_ahead = |(ahead, aside): (i32, i32)| {
            let scenario = apart(ahead * x + aside * y, ahead * y + aside * x);
            jumps(
                "if_player_ahead width=4 length=20 mode=$7F",
                &format!("{scenario}actor.facing = {facing}"),
            )
        };
        assert_eq!(
            [(0, 4), (20, -4), (21, 0), (-1, 0), (9, -5)].map(is_ahead),
            [true, true, false, false, false]
        );
    }
}

#[test]
fn the_mode_of_ahead_asks_for_face_to_face() {
    let by_mode = |facing| {
        let scenario = format!("{}actor.facing = 2\nplayer.facing = {facing}", apart(0, 0));
        [0, 1, 2, 0xFF]
            .map(|mode| jumps(&format!("if_player_ahead width=1 length=1 mode={mode}"), &scenario))
    };
    assert_eq!([by_mode(3), by_mode(2)], [[true, false, false, true], [false, true, false, true]]);
}

#[test]
fn cells_are_tested_if_the_scenario_places_the_player() {
    // The player stands in cell (3, 4), and the actor in (5, 5).
    let placed = "player = { x = 56, y = 80, facing = 1 }\nactor = { x = 88, y = 96 }";
    let at = |facing, x| jumps(&format!("if_player_at facing={facing} x={x} y=4"), placed);
    assert_eq!(
        [at(1, 3), at(0x7F, 3), at(2, 3), at(1, 4), at(0xFF, 3), at(0xFF, 4)],
        [true, true, false, false, false, true]
    );
    assert!(jumps("if_player_in_area facing=$7F left=3 top=1 right=9 bottom=4", placed));
    assert!(jumps("if_player_near_area facing=$7F left=-2 top=-1 right=0 bottom=0", placed));
    assert!(!jumps("if_player_near_area facing=$7F left=-1 top=-1 right=0 bottom=0", placed));
    assert!(jumps("if_object_in_area object=1 facing=0 left=5 top=5 right=5 bottom=5", placed));
    assert!(jumps("if_object_near_area object=0 facing=1 left=0 top=0 right=0 bottom=0", placed));
    assert!(jumps("if_player_at facing=0 x=9 y=9", "conditions = [true]"));
}

#[test]
fn a_cell_starts_8_pixels_to_the_right_and_16_down() {
    let is_in = |cell: &str, (x, y)| {
        jumps(
            &format!("if_player_at facing=$7F {cell}"),
            &format!("player = {{ x = {x}, y = {y} }}"),
        )
    };
    let points = [(56, 80), (71, 95), (55, 80), (72, 80), (56, 79), (56, 96)];
    assert_eq!(points.map(|at| is_in("x=3 y=4", at)), [true, true, false, false, false, false]);
    assert!(is_in("x=-1 y=-1", (7, 15)));
}

#[test]
fn an_area_includes_its_edges() {
    // The actor stands in cell (5, 7), so all three are columns 3 to 6 and rows 4 to 9.
    for command in [
        "if_player_in_area facing=$7F left=3 top=4 right=6 bottom=9",
        "if_player_near_area facing=$7F left=-2 top=-3 right=1 bottom=2",
        "if_object_in_area object=0 facing=$7F left=3 top=4 right=6 bottom=9",
    ] {
        let is_inside = |(column, row): (u32, u32)| {
            let player = format!("player = {{ x = {}, y = {} }}", column * 16 + 8, row * 16 + 16);
            jumps(command, &format!("actor = {{ x = 88, y = 128 }}\n{player}"))
        };
        let cells = [(3, 4), (6, 9), (2, 4), (3, 3), (7, 9), (6, 10)];
        assert_eq!(cells.map(is_inside), [true, true, false, false, false, false], "{command}");
    }
}

#[test]
fn an_object_is_tested_with_its_own_facing() {
    let faces = |(object, facing)| {
        let area = "left=0 top=0 right=0 bottom=0";
        let command = format!("if_object_near_area object={object} facing={facing} {area}");
        jumps(&command, "player.facing = 1\nactor.facing = 2")
    };
    assert_eq!([(0, 1), (0, 0), (1, 2), (1, 1)].map(faces), [true, false, true, false]);
}

#[test]
fn nothing_is_ahead_of_an_actor_whose_facing_is_4_or_more() {
    let scenario = format!("{}actor.facing = 4", apart(0, 0));
    assert!(!jumps("if_player_ahead width=9 length=9 mode=$7F", &scenario));
}

#[test]
fn the_scenario_names_the_way_for_a_player_that_nothing_has_placed() {
    // He counts as standing at (0, 0), and so beside the actor, once the ways run out.
    let within = |ways| jumps("if_player_within distance=9", ways);
    assert_eq!(["ways = ['jump']", "ways = ['next']", ""].map(within), [true, false, true]);
    let switch = "switch_player_x zone=9 left=t1 level=t2 right=t3";
    assert_eq!(
        ["ways = ['left']", "ways = ['right']", ""].map(|ways| goes_to(switch, ways)),
        [1, 3, 2]
    );

    let notes =
        |scenario| trace("if_player_within 9 on / on: / delete / rtl", scenario).notes.len();
    assert_eq!(["", "ways = ['jump']", "player.y = 8"].map(notes), [1, 0, 0]);
}

#[test]
fn only_two_bits_of_his_state_keep_the_player_from_being_taken() {
    let is_taken = |[low, high]: [u8; 2]| {
        let scenario = format!("frames = 1\nram = [{{ at = 0x97C, bytes = [{low}, {high}] }}]");
        frames("take_player script=idle / nop / idle: / rtl", &scenario) == [1]
    };
    assert_eq!([[0x10, 0], [0, 0x08], [0xEF, 0xF7]].map(is_taken), [false, false, true]);
}

#[test]
fn facing_the_player_resumes_at_the_target_in_the_next_frame() {
    let script = format!("face_player target=on / rtl / on: / nop / {END}");
    assert_eq!(frames(&script, "conditions = [false, true]"), [3]);
}

#[test]
fn the_player_is_busy_if_a_mask_matches_or_the_scenario_says_so() {
    let busy = |scenario| jumps("if_player_busy mask_097e=1 mask_097c=2", scenario);
    let states = [
        "ram = [{ at = 0x97C, bytes = [1, 0, 2] }]",
        "ram = [{ at = 0x97C, bytes = [2] }]",
        "conditions = [true]",
    ];
    assert_eq!(states.map(busy), [false, true, true]);
}

#[test]
fn the_player_is_taken_once_he_is_free_and_then_runs_first() {
    let script = "spawn_after script=free / take_player script=idle / resume_here / idle: / nop / rtl / \
                  free: / yield / stz $097C / delete / rtl";
    let trace = trace(script, "frames = 4\nram = [{ at = 0x97C, bytes = [0x10] }]");
    let turns: Vec<_> =
        nops(&trace).into_iter().map(|(step, frame)| (&*step.within, frame)).collect();
    assert_eq!(turns, [("$1040", 3), ("$1000", 4), ("$1040", 4)]);
}

#[test]
fn a_locked_button_is_released_at_once() {
    let held = "pad = [{ buttons = ['up', 'a'] }]";
    assert_eq!(words("pad_lock mask=$0800", held, &["$0454", "$045E"]), [0x0080, 0x0800]);
    assert_eq!(words("pad_lock mask=$0800 / pad_unlock mask=$0800", held, &["$0454"]), [0x0080]);
}

#[test]
fn pad_test_jumps_while_its_direction_is_held() {
    for (held, name) in ["down", "up", "left", "right"].into_iter().enumerate() {
        let scenario = format!("pad = [{{ buttons = ['{name}'] }}]");
        for direction in 0..5 {
            let command = format!("pad_test direction={direction} moves=000000");
            assert_eq!(jumps(&command, &scenario), direction == held);
        }
    }
}
