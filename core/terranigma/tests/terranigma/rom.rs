//! ROMs, on images that are built here.

use opproof_base::listing::Source;
use opproof_base::{Error, ErrorKind, Options, Site};

use crate::{ROM, codec, decode, entered_at, hex, image, lines, warnings};

/// Map 1 has an actor that calls a routine, and map 2 an actor that jumps into that routine.
pub(crate) fn village() -> Vec<u8> {
    image(&[
        (0x83_8002, &hex("0090 0091")),
        (0x83_9000, &hex("0100 FE 00 008088 FF")),
        (0x83_9100, &hex("0100 FB 00 008089 FF")),
        (0x88_8000, &hex("0102030405 200081 0207 0180 6B 4142")),
        (0x88_8100, &hex("E8 C8 60")),
        (0x89_8000, &hex("010203 5C 018188")),
    ])
}

pub(crate) fn select(rom: &[u8], part: &str) -> Result<String, Error> {
    Ok(codec(ROM).decode(rom, &Options::default())?.select(part)?.listing(Site::alone()))
}

/// The ROM after the listing of a `part` has had some text replaced.
pub(crate) fn edit(rom: &[u8], part: &str, edits: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
    let listing = edits.iter().fold(select(rom, part)?, |listing, (old, new)| {
        assert!(listing.contains(old), "{listing}");
        listing.replacen(old, new, 1)
    });
    codec(ROM).insert(rom, &Source::read(&listing)?, &Options::default())
}

/// The offsets and new values of the bytes that an edit changed.
pub(crate) fn changes(before: &[u8], after: &[u8]) -> Vec<(usize, u8)> {
    assert_eq!(before.len(), after.len());
    let pages = before.chunks(256).zip(after.chunks(256)).enumerate().filter(|(_, (a, b))| a != b);
    let offsets = pages.flat_map(|(page, _)| page * 256..(page + 1) * 256);
    offsets.filter(|&at| before[at] != after[at]).map(|at| (at, after[at])).collect()
}

#[test]
fn a_release_is_recognised_with_and_without_a_copier_header() {
    let first = |rom: &[u8]| {
        decode(ROM, rom, &Options::default()).0.split(" / ").next().unwrap().to_owned()
    };
    assert_eq!(first(&village()), "release japan modified=yes");
    let europe = image(&[(0xC0_FFC0, b"TERRANIGMA P")]);
    assert_eq!(first(&[vec![7; 512], europe].concat()), "release europe modified=yes");
    assert_eq!(first(&vec![0; 4 << 20]), "release unknown");
}

#[test]
fn an_untouched_release_is_recognised_by_its_checksum() {
    // CRC-32 is linear, so four bytes at the end can give an image any checksum.
    let mut rom = vec![0; (4 << 20) - 4];
    let back = |crc: u32, _| if crc >> 31 == 1 { (crc ^ 0xEDB8_8320) << 1 | 1 } else { crc << 1 };
    let patch = (0..32).fold(!0x00E6_1534, back) ^ !crc32fast::hash(&rom);
    rom.extend(patch.to_le_bytes());
    let listing = codec(ROM).decode(&rom, &Options::default()).unwrap().listing(Site::alone());
    assert!(lines(&listing).starts_with("release spain modified=no"));
}

#[test]
fn a_wrong_size_is_refused() {
    for (len, kind, cause) in [
        (1000, ErrorKind::Truncated, "this file has 1000"),
        ((4 << 20) + 1, ErrorKind::Trailing, "4194816 with a copier header"),
        (5 << 20, ErrorKind::Trailing, "ExHiROM has 6 or 8 MiB"),
    ] {
        let error = codec(ROM).decode(&vec![0; len], &Options::default()).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_bad_pointer_or_a_loop_is_named_and_the_other_maps_are_still_read() {
    let rom = image(&[
        (0x83_8000, &hex("0010 0090 0091 00A0")),
        (0x83_9000, &hex("0100 FE 00 00807E FF")),
        (0x83_9100, &hex("0100 FA 0500 0291 FF")),
    ]);
    let expected = [
        (0x3_8000, "$83:1000 is outside the ROM"),
        (0x3_8006, "$83:A000 is blank space in the ROM"),
        (0x3_9002, "$7E:8000 is outside the ROM"),
        (0x3_9102, "this jump makes the spawn list loop"),
    ];
    assert_eq!(warnings(&decode(ROM, &rom, &Options::default()).1), expected);
    assert!(select(&rom, "map:0").unwrap().contains("$83:1000 is outside the ROM"));
}

#[test]
fn the_first_table_of_maps_wins() {
    let list = hex("0100 FF");
    let rom = image(&[
        (0x82_8002, &hex("0090")),
        (0x83_8002, &hex("0090")),
        (0x82_9000, &list),
        (0x83_9000, &list),
    ]);
    let listing = select(&rom, "1").unwrap();
    assert!(listing.contains("block $82:9000") && !listing.contains("block $83"), "{listing}");
}

#[test]
fn a_map_is_selected_with_all_that_it_leads_to() {
    let expected = "block $83:8004 size=2 { / map $002 list=list_839100 / } / \
        block $83:9100 size=8 { / list_839100: / list header=$0001 / \
        spawn_fb parameter=$00 actor=actor_898000 / end_list / } / \
        block $88:8101 size=2 { / branch_888101: / iny / rts / } / \
        block $89:8000 size=7 { / actor_898000: / short_header args=010203 / jml branch_888101 / }";
    for name in ["2", "map:002", "0x02", "$2"] {
        assert_eq!(lines(&select(&village(), name).unwrap()), expected);
    }
}

#[test]
fn an_address_is_selected_even_if_no_map_leads_to_it() {
    let rom = image(&[(0x90_8000, &hex("EA 6B"))]);
    for name in ["908000", "0x908000", "$90:8000"] {
        let expected = "block $90:8000 size=2 { / nop / rtl / }";
        assert_eq!(lines(&select(&rom, name).unwrap()), expected);
    }
}

#[test]
fn a_part_that_is_not_there_is_refused() {
    for (part, cause) in [
        ("3", "map $003 has no spawn list"),
        ("map:450", "the last is $44F"),
        ("7E:8000", "outside the ROM"),
        ("90:8000", "blank space"),
        ("88:8006", "inside an instruction"),
        ("elder", "no part of a ROM"),
    ] {
        let error = select(&village(), part).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_edit_changes_only_its_bytes() {
    let rom = [vec![7; 512], village()].concat();
    assert_eq!(changes(&rom, &edit(&rom, "1", &[]).unwrap()), []);
    let edited = edit(&rom, "1", &[("$001:set", "$002:set")]).unwrap();
    assert_eq!(changes(&rom, &edited), [(512 + 0x8_800A, 2)]);
}

#[test]
fn a_shorter_block_is_filled_and_what_other_maps_refer_to_stays_in_place() {
    let edited = edit(&village(), "1", &[("inx", "")]).unwrap();
    assert_eq!(changes(&village(), &edited), [(0x8_8100, 0xEA)]);
}

#[test]
fn an_edit_that_does_not_fit_is_refused() {
    let refusal = |edits| edit(&village(), "1", edits).unwrap_err().to_string();
    assert!(refusal(&[("rtl", "nop\nrtl")]).contains("needs 14 bytes, but its place has 13"));
    assert!(refusal(&[("rtl", "nop\nrtl"), ("size=13", "size=14")]).contains("byte at $88:800D"));
    assert!(refusal(&[("end_list", "")]).contains("write size=7"));
    assert!(refusal(&[("iny\n        rts", "lda #$01")]).contains("A is 16 bits wide"));
}

#[test]
fn code_can_move_to_blank_space() {
    let moved = [
        ("jsr sub_888100", "jsr moved"),
        ("end_list", "end_list\n}\nblock $88:9000 {\nmoved: rts"),
    ];
    let edited = edit(&village(), "1", &moved).unwrap();
    assert_eq!(changes(&village(), &edited), [(0x8_8007, 0x90), (0x8_9000, 0x60)]);
}

#[test]
fn a_whole_listing_must_keep_every_block_in_its_place() {
    let (rom, codec) = (village(), codec(ROM));
    let listing = codec.decode(&rom, &Options::default()).unwrap().listing(Site::alone());
    let shifted = listing.replacen("times=65472", "times=65471", 1);
    let error = codec.parse(&shifted, &Options::default()).unwrap_err();
    assert!(error.message().contains("bytes precede it"), "{error}");
}

#[test]
fn all_of_a_thousand_interlinked_scripts_are_found() {
    let address =
        |index: usize| (0x88 + index as u32 % 50) << 16 | (0x8000 + index as u32 / 50 * 0x40);
    let far = |index: usize| address(index % 1000).to_le_bytes()[..3].to_vec();
    // Script n sets flag n, spawns script 2n + 1, calls script 2n + 2 and jumps to some other.
    let scripts: Vec<_> = (0..1000)
        .map(|n| {
            let flag = (0x8000 | n as u16).to_le_bytes().to_vec();
            let starts =
                [hex("0207"), flag, hex("02A1"), far(2 * n + 1), hex("22"), far(2 * n + 2)];
            [&starts[..], &[hex("02BF"), far(n * 7 + 3), hex("DEAD")]].concat().concat()
        })
        .collect();
    let (pointer, list) = (hex("0090"), hex("0100 FE 00 008087 FF"));
    let actor = [hex("0102030405 5C"), far(0)].concat();
    let mut pieces = vec![(0x83_8000, &pointer[..]), (0x83_9000, &list), (0x87_8000, &actor)];
    pieces.extend(scripts.iter().enumerate().map(|(n, script)| (address(n), &script[..])));

    let (listing, survey) = decode(ROM, &image(&pieces), &Options::default());
    let flags = survey.ops.iter().filter(|(op, _)| op.name() == "write_flag").map(|it| it.1);
    let mut expected: Vec<_> = (0..1000).map(|n| address(n) as usize & 0x3F_FFFF).collect();
    expected.sort_unstable();
    assert_eq!(flags.collect::<Vec<_>>(), expected);
    assert_eq!((survey.ops.len(), warnings(&survey)), (4 * 1000 + 1, vec![]));
    assert!(listing.contains("write_flag flag=$3E7:set"));
}

#[test]
fn the_end_of_a_list_may_run_on_into_blank_space() {
    let list = [hex("0100"), vec![0xFF; 32]].concat();
    let rom = image(&[(0x83_8002, &hex("0090")), (0x83_9000, &list)]);
    let (listing, survey) = decode(ROM, &rom, &Options::default());
    assert!(listing.contains("end_list"));
    assert_eq!(warnings(&survey), []);
}

#[test]
fn a_size_just_beside_that_of_a_rom_is_refused() {
    const MIB: usize = 1 << 20;
    for len in [2 * MIB, 4 * MIB - 1, 4 * MIB + 511, 4 * MIB + 513, 6 * MIB + 513, 8 * MIB - 512] {
        let error = codec(ROM).decode(&vec![0; len], &Options::default()).unwrap_err();
        assert_eq!(error.offset(), len.min(4 * MIB), "{error}");
    }
}

#[test]
fn the_scripts_that_the_engine_starts_depend_on_the_release() {
    // Pad control is left blank, which is no fault.
    for (title, expected, warned) in [
        ("TENCHI-JPN", &[0x4_A12E, 0x5_E27B][..], 0),
        ("TERRANIGMA P", &[0x4_A12E, 0x5_E313], 0),
        ("TERRANIGMA D", &[], 1),
    ] {
        let [a, b, c] = [0x84_A12E, 0x85_E27B, 0x85_E313].map(|address| (address, &[0x6B][..]));
        let rom = image(&[(0xC0_FFC0, title.as_bytes()), a, b, c]);
        let survey = codec(ROM).decode(&rom, &Options::default()).unwrap().survey();
        let offsets: Vec<_> = survey.ops.iter().map(|op| op.1).collect();
        assert_eq!((&offsets[..], survey.warnings.len()), (expected, warned), "{title}");
    }
}

#[test]
fn sixteen_bytes_of_00_or_ff_stop_all_but_an_actor_header() {
    let run = |byte, len| [vec![0xEA], vec![byte; len], vec![0x6B; 2]].concat();
    let rom = image(&[
        (0x83_8002, &hex("0090")),
        (0x83_9000, &hex("0100 FE 01 008088 FB 01 008089")),
        (0x90_8000, &run(0x00, 15)),
        (0x91_8000, &run(0x00, 16)),
        (0x92_8000, &run(0xFF, 15)),
        (0x93_8000, &run(0xFF, 16)),
    ]);
    let options = entered_at(&[0x90_8000, 0x91_8000, 0x92_8000, 0x93_8000]);
    let expected = [
        (0x03_9007, "$83:900C is blank space in the ROM"),
        (0x08_8000, "$88:8005 is blank space in the ROM"),
        (0x09_8000, "$89:8003 is blank space in the ROM"),
        (0x11_8000, "$91:8001 is blank space in the ROM"),
        (0x13_8000, "$93:8001 is blank space in the ROM"),
    ];
    assert_eq!(warnings(&codec(ROM).decode(&rom, &options).unwrap().survey()), expected);
}

#[test]
fn the_first_and_the_last_map_may_share_a_list() {
    let word = hex("1290");
    let rom =
        image(&[(0x83_8000, &word), (0x83_889E, &word.repeat(2)), (0x83_9012, &hex("0100 FF"))]);
    let survey = codec(ROM).decode(&rom, &Options::default()).unwrap().survey();
    assert_eq!(survey.programs, ["map:000", "map:44F"]);
    assert_eq!(warnings(&survey), []);
}
