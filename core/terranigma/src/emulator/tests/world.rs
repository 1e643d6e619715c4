//! Messages, choices, items, map cells, sound and the screen.

use super::*;
use opproof_base::trace::End;

#[test]
fn what_is_not_kept_is_recorded_with_its_operands() {
    for (command, event) in [
        ("text text=$9000", "text text=$889000"),
        ("text_far text=$92:9000", "text text=$929000"),
        ("music track=3", "music track=$03"),
        ("music_fade track=3", "music_fade track=$03"),
        ("occupy", "occupy"),
        ("vacate", "vacate"),
        ("set_collision attribute=$81 x=-1 y=2", "collision attribute=$81 x=-1 y=2"),
        ("take_item item=9", "take_item item=$09"),
        (
            "load_colours source=$B0:8000 index=16 count=4",
            "colours source=$B08000 index=$10 count=$04",
        ),
        ("ppu_write register=$2C value=$17", "ppu register=$2C value=$17"),
        ("move movement=5", "move movement=$05"),
        ("movement_base base=2", "movement_base base=$02"),
        ("movement_base base=$FF table=$A0:9000", "movement_base base=$FF table=$A09000"),
        ("set_art packet=$D1:0000", "art packet=$D10000"),
        ("set_profile profile=$85", "profile profile=$85"),
    ] {
        assert_eq!(effects(command, ""), event);
        assert_eq!(frames(&format!("{command} / nop / {END}"), ""), [1], "{command}");
    }
}

#[test]
fn sounds_go_to_their_ports() {
    let ports = |script| words(script, "", &["$04B6"])[0];
    assert_eq!(
        ["sound_2 sound=5", "sound_3 sound=5", "sound_both sounds=$0607"].map(ports),
        [0x0005, 0x0500, 0x0607]
    );
}

#[test]
fn waits_take_their_frames() {
    let goes_on = |command: &str, scenario| frames(&format!("{command} / nop / {END}"), scenario);
    assert_eq!([goes_on("text_run", ""), goes_on("text_run", "text_frames = 5")], [[2], [6]]);
    assert_eq!([goes_on("music_wait", ""), goes_on("line_wait", "")], [[4], [2]]);
    for tile in ["set_tile dx=0 dy=0", "set_tile_at column=0 row=0"] {
        assert_eq!(
            [
                goes_on(&format!("{tile} tile=$03FF"), ""),
                goes_on(&format!("{tile} tile=$1401"), "")
            ],
            [[1], [6]]
        );
    }
    assert_eq!(effects("set_tile dx=-1 dy=2 tile=$0203", ""), "tile dx=-1 dy=2 tile=$0203");
}

#[test]
fn while_a_message_blocks_nothing_else_counts_down() {
    let script = format!(
        "spawn_after script=other / yield / text_block / {END} / other: / sleep frames=2 / nop / {END}"
    );
    assert_eq!([frames(&script, ""), frames(&script, "text_frames = 10")], [[5], [14]]);
    assert_eq!(trace(&script, "text_frames = 59").end, End::Frames);
}

#[test]
fn a_choice_jumps_through_its_table() {
    let two = "choice catalog=0 table=table / table: / choices cancel=t1 options=t2,t3";
    assert_eq!([0, 1, 2].map(|answer| goes_to(two, &format!("choices = [{answer}]"))), [1, 2, 3]);
    let three = "choice catalog=2 table=table / table: / choices cancel=t1 options=t2,t3,t4";
    assert_eq!(goes_to(three, "choices = [3]"), 4);

    let again =
        "choice catalog=1 table=table / table: / choices cancel=on options=on,on / on: / nop / rtl";
    assert_eq!(frames(again, "choices = [1, 2]"), [1, 3]);
    assert_eq!([trace(again, "").end, trace(again, "choices = [3]").end], [End::Input, End::Fault]);
    assert!(trace(again, "").reason.ends_with("0 cancels, and the options go up to 2"));
}

#[test]
fn the_scenario_answers_for_items_tiles_and_walls() {
    for command in [
        "give_item item=1 full=t1",
        "if_no_room item=1 target=t1",
        "if_tile dx=0 dy=0 tile=1 target=t1",
        "if_wall_up target=t1",
        "if_wall_down target=t1",
        "if_wall_left target=t1",
        "if_wall_right target=t1",
    ] {
        assert_eq!(
            [goes_to(command, ""), goes_to(command, "conditions = [true]")],
            [0, 1],
            "{command}"
        );
    }
    let given = |scenario| {
        effects("give_item item=1 full=on / on:", scenario).contains("give_item item=$01")
    };
    assert_eq!([given(""), given("conditions = [true]")], [true, false]);
}

#[test]
fn cells_are_copied_a_row_a_turn_and_the_sleep_waits_for_the_next_yield() {
    let script = format!(
        "copy_cells width=1 limit=32 sx=0 sy=0 dx=4 dy=4 sleep=3 / nop / yield / nop / {END}"
    );
    assert_eq!(frames(&script, ""), [4, 8]);
    let text = trace(&script, "").to_string();
    assert_eq!(
        [0, 1, 2, 3].map(|row| text.contains(&format!("row={row};"))),
        [true, true, true, false]
    );
}

#[test]
fn a_warp_ends_the_trace_with_its_frame() {
    let warp = "warp map=$000B mode=1 selector=2 x=3 y=4";
    assert_eq!(effects(warp, ""), "warp map=$000B mode=$01 selector=$02 x=$0003 y=$0004");
    let trace = trace(&format!("spawn_after script=other / {warp} / other: / nop / rtl"), "");
    assert_eq!((nops(&trace).len(), trace.end), (2, End::Finished));
}

#[test]
fn what_is_stated_of_partly_known_commands_is_applied() {
    assert_eq!(words("circle_window shape=1 radius=40", "", &["$0474"]), [40]);
    assert_eq!(words("palette_fade args=0102030405060708", "", &["$000E,x"]), [8]);
    assert_eq!(
        ["counters.8 = 5", "counters.8 = 0x105", ""].map(|it| jumps("wait_0648 value=5", it)),
        [true, true, false]
    );
    assert_eq!(trace("warp_by_table / rtl", "").end, End::Finished);
}

#[test]
fn a_warp_stores_its_five_words() {
    let warp = "lda #$FFFF / sta $0484 / sta $0490 / warp map=3 mode=1 selector=$55 x=528 y=544";
    let places = ["$047C", "$0484", "$0490", "$0492", "$0494"];
    assert_eq!(words(warp, "", &places), [3, 1, 0x55, 528, 544]);
}

#[test]
fn any_word_but_0_in_the_next_map_changes_the_map() {
    assert_eq!(trace("lda #$0003 / sta $047C / rtl", "").reason, "the map changes");
    assert_eq!(trace("warp 0 0 0 0 0 / rtl", "").end, End::Frames);
}
