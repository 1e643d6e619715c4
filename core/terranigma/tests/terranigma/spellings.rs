//! Listings and command tables that users have stored keep their bytes when the table changes.

use crate::{ORIGIN, SCRIPT, assemble, at, codec, decode, hex, lines, try_assemble, with_rows};
use opproof_base::{Options, Site};

/// Bytes, and a line that some release has listed them as. Lines are only ever added.
fn spellings() -> impl Iterator<Item = (Vec<u8>, &'static str)> {
    let rows = include_str!("spellings.txt").lines().filter_map(|row| row.split_once(' '));
    rows.map(|(bytes, line)| (hex(bytes), line))
}

#[test]
fn every_spelling_that_a_command_has_had_gives_its_bytes() {
    for (bytes, line) in spellings() {
        assert_eq!(try_assemble(SCRIPT, line, &Options::default()), Ok(bytes), "{line}");
    }
}

#[test]
fn the_present_spelling_of_every_command_is_recorded() {
    let script = codec(SCRIPT);
    let listed = |bytes: &[u8]| {
        lines(&script.decode(bytes, &Options::default()).unwrap().listing(Site::alone()))
    };
    let present = spellings().filter(|(bytes, line)| listed(bytes) == *line);
    let recorded: Vec<u32> = present.map(|(bytes, _)| bytes[1].into()).collect();
    let rows = script.info().tables[0].rows().iter().filter(|row| row.evidence.is_some());
    let missing: Vec<_> =
        rows.filter(|it| !recorded.contains(&it.code)).map(|it| &it.name).collect();
    assert!(missing.is_empty(), "add a line to spellings.txt for each of {missing:?}");
}

#[test]
fn a_former_spelling_takes_its_room_among_labels() {
    let bytes = assemble("effect_64 args=0102030405 / cmd_ae / cmd_27 / end: jmp end");
    assert_eq!(bytes, hex("0264 0102030405 02AE 0227 4C0B80"));
}

#[test]
fn a_new_name_does_not_take_the_former_length() {
    for line in ["ring_window args=0102030405", "ring_window", "cmd_27 args=01", "cmd_9d args=01"] {
        assert!(try_assemble(SCRIPT, line, &at(ORIGIN)).is_err(), "{line}");
    }
}

#[test]
fn a_stored_command_table_keeps_its_meaning() {
    for (rows, listing, bytes) in [
        ("64 - 2", "effect_64 args=0102", "0264 0102"),
        ("64 effect_64 5 args:raw5 ?", "effect_64 args=0102030405", "0264 0102030405"),
        ("9D child 9", "child args=010203040506070809", "029D 010203040506070809"),
        ("AE - 1", "cmd_ae args=01", "02AE 01"),
        ("27 ring_window 1", "ring_window args=01 / effect_64 0102030405", "022701 02640102030405"),
        // 93 has become a wait, in which bit 15 of a flag would mean the opposite.
        ("93 - 2 flag:flag", "cmd_93 flag=$026:set", "0293 2680"),
    ] {
        assert_eq!(try_assemble(SCRIPT, listing, &with_rows(rows)), Ok(hex(bytes)), "{rows}");
    }
    let (listing, _) = decode(SCRIPT, &hex("022701 02640102"), &with_rows("27 ring_window 1"));
    assert_eq!(listing, "ring_window args=01 / effect_64 shape=$01 radius=2");
}

#[test]
fn a_stored_listing_keeps_the_widths_that_the_former_table_led_to() {
    // Today the third and fourth byte of `args` are read as `sep #$20`.
    let stored = "effect_64 args=0000E220EA / lda #$1234 / rtl";
    assert_eq!(assemble(stored), hex("0264 0000E220EA A93412 6B"));
    let wrong = "cmd_34 args=00 / lda #$12 / rtl";
    assert!(try_assemble(SCRIPT, wrong, &at(ORIGIN)).unwrap_err().message().contains("16 bits"));
}
