//! The blocks of a ROM's listing: where they begin, and what the parser asks of them.

use opproof_base::ErrorKind::{self, Mismatch, Name, Range, Syntax, Trailing, Truncated};
use opproof_base::{Options, Site};

use crate::{ROM, check_error, codec, entered_at, hex, image, lines, try_assemble};

/// The lines of the blocks, with nothing of what lies between them.
fn blocks(rom: &[u8], options: &Options) -> Vec<String> {
    let listing = lines(&codec(ROM).decode(rom, options).unwrap().listing(Site::alone()));
    let blocks = listing.split("block ").filter_map(|rest| rest.split_once(" / }"));
    blocks.map(|(block, _)| block.to_owned()).collect()
}

fn assemble(source: &str) -> Vec<u8> {
    try_assemble(ROM, source, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn check_refused(source: &str, kind: ErrorKind, place: (usize, usize), cause: &str) {
    let error = codec(ROM).parse(&source.replace(" / ", "\n"), &entered_at(&[0xC0_0000])).err();
    check_error(&error.expect(cause), kind, place, cause);
}

/// The lines for all banks but the first.
fn other_banks() -> String {
    ["bytes 00 times=65536"; 63].join(" / ")
}

#[test]
fn a_list_and_an_actor_begin_a_block_even_straight_after_another() {
    let bytes = hex("0100 FE 00 0D9083 FB 00 139083 FF  0102030405 6B  010203 6B  0100 FF");
    let rom = image(&[(0x83_8002, &hex("0090 1790")), (0x83_9000, &bytes)]);
    let blocks = blocks(&rom, &Options::default());
    let heads: Vec<_> = blocks.iter().filter_map(|block| block.split(" {").next()).collect();
    let expected = [
        "$83:8002 size=4",
        "$83:9000 size=13",
        "$83:900D size=6",
        "$83:9013 size=4",
        "$83:9017 size=3",
    ];
    assert_eq!(heads, expected);
}

#[test]
fn a_block_ends_at_a_gap_with_its_mirror_and_with_its_bank() {
    let rom = image(&[(0xC8_FFFA, &hex("6B 41 6B 6B 6B 6B 6B"))]);
    let entries = [0x88_FFFA, 0x88_FFFC, 0xC8_FFFD, 0xC8_FFFE, 0xC8_FFFF, 0xC9_0000];
    let expected = [
        "$88:FFFA size=1 { / entry_88FFFA: / rtl",
        "$88:FFFC size=1 { / entry_88FFFC: / rtl",
        "$C8:FFFD size=3 { / entry_C8FFFD: / rtl / entry_C8FFFD_1: / rtl / entry_C8FFFD_2: / rtl",
        "$C9:0000 size=1 { / entry_C90000: / rtl",
    ];
    assert_eq!(blocks(&rom, &entered_at(&entries)), expected);
}

#[test]
fn code_keeps_the_mirror_that_leads_to_it_and_text_gets_no_label() {
    let rom = image(&[(0x88_8000, &hex("021B 0880 5C 0090C8 41")), (0x88_9000, &hex("5C 048008"))]);
    let expected = [
        "$88:8000 size=8 { / entry_888000: / text text=$8008 / branch_888000_1: / jml branch_C89000",
        "$C8:9000 size=4 { / branch_C89000: / jml branch_888000_1@08",
    ];
    assert_eq!(blocks(&rom, &entered_at(&[0x88_8000])), expected);
}

#[test]
fn blocks_come_in_any_order_and_each_starts_wide() {
    let rom = assemble(
        "copier_header 07 times=512 / block $88:8003 size=3 { / sep #$20 / } / \
         block $C8:8000 { / lda #1 / }",
    );
    assert_eq!((rom.len(), &rom[510..514]), (512 + (4 << 20), &[7, 7, 0, 0][..]));
    assert_eq!(rom[512 + 0x8_7FFF..][..8], hex("00 A90100 E220 EA 00"));
}

#[test]
fn an_empty_block_is_filled_whatever_came_before_it() {
    let rom = assemble("block $88:FFFD size=1 { / end_list / } / block $88:FFFE size=2 { / }");
    assert_eq!(rom[0x8_FFFD..][..4], hex("FF EAEA 00"));
}

#[test]
fn a_block_needs_a_place_of_its_own_in_one_bank_of_the_rom() {
    check_refused("block $7E:8000 { / }", Range, (1, 7), "$7E:8000 is outside the ROM");
    check_refused("block $88:FFFF size=2 { / nop / }", Range, (1, 1), "past the end of its bank");
    check_refused("block $88:FFFF { / bytes 0102 / }", Range, (1, 1), "past the end of its bank");
    let twice = "block $C8:8002 { / nop / } / block $88:8000 { / lda $1234 / }";
    check_refused(twice, Range, (2, 1), "another block has bytes at $C8:8002 too");
}

#[test]
fn a_map_stands_at_the_place_of_its_number() {
    let block = |address, number| format!("block {address} {{ / map {number} none / }}");
    for (address, number, cause) in [
        ("$82:8000", 1, "belongs to map $000, not to map $001"),
        ("$C3:889E", 0, "belongs to map $44F, not to map $000"),
        ("$83:88A0", 0x450, "in no table of maps"),
        ("$83:8003", 1, "in no table of maps"),
        ("$C2:7FFE", 0, "in no table of maps"),
    ] {
        check_refused(&block(address, number), Mismatch, (2, 5), cause);
    }
    let shrunk = "block $83:8002 size=4 { / map 1 $9000 / }";
    check_refused(shrunk, Mismatch, (1, 1), "write size=2");
}

#[test]
fn the_lines_outside_the_blocks_are_checked() {
    check_refused("blok $88:8000", Name, (1, 1), "did you mean `block`");
    check_refused("release", Syntax, (1, 8), "needs a name");
    let header = "release japan / copier_header 00 times=511";
    check_refused(header, Mismatch, (2, 1), "has 512 bytes, not 511");
}

#[test]
fn a_whole_listing_has_exactly_the_bytes_of_a_rom() {
    let rest = other_banks();
    check_refused(&format!("bytes 00 times=65535 / {rest}"), Truncated, (64, 21), "are 4194303");
    let long = format!("bytes 00 times=65536 / {rest} / bytes 00");
    check_refused(&long, Trailing, (65, 1), "past the end of the ROM");
}

#[test]
fn the_first_block_that_is_out_of_place_is_named() {
    let source = "bytes 00 / block $C0:0001 { / nop / } / block $C0:0003 { / nop / } / \
                  block $C0:0005 { / nop / }";
    check_refused(source, Mismatch, (5, 1), "at offset 3, but 2 bytes precede it");
}

#[test]
fn the_widths_in_a_whole_listing_are_checked() {
    let source = format!(
        "block $C0:0000 {{ / nop / lda #$01 / }} / bytes 00 times=65533 / {}",
        other_banks()
    );
    check_refused(&source, Mismatch, (3, 1), "A is 16 bits wide at $C0:0001");
}
