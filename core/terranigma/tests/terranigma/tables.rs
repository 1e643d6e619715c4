//! What the formats tell the coverage gate and the fuzzer.

use opproof_base::Row;

use crate::{SCRIPT, codec};

fn command(code: usize) -> &'static Row {
    &codec(SCRIPT).info().tables[0].rows()[code]
}

#[test]
fn a_command_names_each_way_in_which_it_can_go_on() {
    for (code, name, ways) in [
        (0x00, "call", ""),
        (0x01, "return", "jump next"),
        (0x03, "loop_next_yield", "again next"),
        (0x04, "loop_next", "again next"),
        (0x05, "wait_flag", "wait next"),
        (0x08, "if_flag", "jump next"),
        (0x1A, "choice", "cancel option"),
        (0x39, "walk_to_column", "skip next"),
        (0x48, "delete_if_flag", "delete next"),
        (0x5F, "switch_facing", "down up left right next"),
        (0x8E, "wait_pose", "wait next"),
        (0xD3, "switch_player_x", "left level right"),
        (0xD4, "switch_player_y", "above level below"),
        (0xD7, "switch_player_axis", "horizontal vertical"),
    ] {
        let row = command(code);
        assert_eq!((row.name.as_str(), row.ways.join(" ").as_str()), (name, ways));
    }
}

#[test]
fn a_row_has_its_operands_or_says_why_not() {
    let layouts = [0x08, 0x4D, 0x79].map(|code| command(code).layout.as_str());
    assert_eq!(layouts, ["flag:flag, target:code16", "length not known", "not a command"]);
}

#[test]
fn the_dictionary_has_the_commands_of_the_handler_table_and_the_changes_of_width() {
    let words = codec(SCRIPT).dictionary();
    let has = |word: [u8; 2]| words.contains(&word.to_vec());
    assert!((0..=255).all(|code| has([0x02, code]) == (code < 0xF0)));
    assert!([[0xC2, 0x20], [0xC2, 0x30], [0xE2, 0x20], [0xE2, 0x30]].into_iter().all(has));
}
