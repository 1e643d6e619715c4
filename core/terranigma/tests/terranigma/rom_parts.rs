//! The edges of a ROM's parts: their names, their warnings, and the bytes that an edit may change.

use opproof_base::trace::Scenario;
use opproof_base::{ErrorKind, Options, Site};

use crate::rom::{changes, edit, select, village};
use crate::{ROM, codec, entered_at, hex, image, lines, warnings};

#[test]
fn a_small_number_is_a_map_and_a_large_one_an_address() {
    let rom = village();
    let whole = codec(ROM).decode(&rom, &Options::default()).unwrap();
    for (part, expected) in [
        ("44F", "map $44F has no spawn list"),
        (" MAP_0b ", "map $00B has no spawn list"),
        ("map $B", "map $00B has no spawn list"),
        ("450", "$00:0450 is outside the ROM"),
        ("map:888000", "there is no map $888000; the last is $44F"),
        ("FF:FFFF", "nothing can be decoded at $FF:FFFF"),
        ("1000000", "`1000000` is no part of a ROM"),
    ] {
        let error = whole.select(part).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Part && error.message().starts_with(expected),
            "{error}"
        );
    }
    let error = whole.trace(&Scenario::default(), Site::alone()).unwrap_err();
    assert!(error.message().starts_with("select what to run"), "{error}");
}

#[test]
fn a_part_has_its_own_warnings_and_a_stop_is_on_the_line_before_it() {
    let rom = image(&[(0x90_8000, &hex("021B 0010 AD3412 024D")), (0x91_8000, &hex("0279"))]);
    let whole = codec(ROM).decode(&rom, &entered_at(&[0x90_8000, 0x91_8000])).unwrap();
    let expected = [
        (0x10_8000, "$90:1000 is outside the ROM"),
        (0x10_8004, "decoding stops at command 4D: its length is not known"),
    ];
    assert_eq!(warnings(&whole.select("90:8000").unwrap().survey()), expected);
    let refusal = "nothing can be decoded at $91:8000: decoding stops at command 79: the game has \
                   no such command";
    assert_eq!(whole.select("91:8000").unwrap_err().message(), refusal);
}

#[test]
fn an_entry_begins_a_block_of_a_part_and_a_branch_within_it_does_not() {
    let rom = image(&[(0x90_8000, &hex("F001 E8 C8 6B"))]);
    let whole = codec(ROM).decode(&rom, &entered_at(&[0x90_8000, 0x90_8004])).unwrap();
    let expected = "block $90:8000 size=4 { / entry_908000: / beq branch_908000_1 / inx / \
                    branch_908000_1: / iny / } / block $90:8004 size=1 { / entry_908004: / rtl / }";
    assert_eq!(lines(&whole.select("90:8000").unwrap().listing(Site::alone())), expected);
}

#[test]
fn the_selected_address_begins_a_block() {
    let rom = image(&[(0x90_8000, &hex("E8 80FD"))]);
    let expected = "block $90:8000 size=1 { / loop_908000: / inx / } / \
                    block $90:8001 size=2 { / bra loop_908000 / }";
    assert_eq!(lines(&select(&rom, "90:8001").unwrap()), expected);
}

#[test]
fn an_edit_may_change_blank_space_up_to_its_last_byte() {
    // 16 bytes of `FF` from `$91:8001`, and 15 from `$91:8012`.
    let space = [&[0x41][..], &[0xFF; 16], &[0x41], &[0xFF; 15], &[0x41]].concat();
    let rom = image(&[(0x90_8000, &[0x6B]), (0x91_8000, &space)]);
    let write = |address, line| {
        let block = format!("rtl\n}}\nblock {address} {{\n{line}");
        edit(&rom, "90:8000", &[("rtl", &block)]).map(|edited| changes(&rom, &edited))
    };
    // A byte that is written as it was needs no permission.
    assert_eq!(write("$91:8010", "bytes 01 41"), Ok(vec![(0x11_8010, 1)]));
    for (address, line, refused) in
        [("$91:800F", "lda $1234", "byte at $91:8011"), ("$D1:8012", "nop", "byte at $D1:8012")]
    {
        let error = write(address, line).unwrap_err();
        assert!(error.message().contains(refused), "{error}");
    }
}

#[test]
fn what_another_part_decodes_is_not_blank_even_if_it_is_all_zeros() {
    let list = hex("0100 FE 00 008088 FF");
    let rom = image(&[(0x83_8002, &hex("0090")), (0x83_9000, &list), (0x90_8000, &[0x6B])]);
    let error = edit(&rom, "90:8000", &[("rtl", "rtl\n}\nblock $88:8004 {\nnop")]).unwrap_err();
    assert!(error.message().contains("byte at $88:8004"), "{error}");
}

#[test]
fn widths_are_checked_in_code_that_no_map_leads_to() {
    let rom = image(&[(0x90_8000, &hex("A90100 6B"))]);
    let error = edit(&rom, "90:8000", &[("#$0001", "#$01")]).unwrap_err();
    assert_eq!(error.to_string(), "A is 16 bits wide at $90:8000, so this needs 4 hex digits");
}
