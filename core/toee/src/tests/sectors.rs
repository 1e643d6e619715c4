//! Sectors: their lights, tiles and versions, and the parts that can be selected.

use super::{AFTER_TILES, check_refused_at, decoded, inserted, lines_of, parsed, warnings, words};
use crate::Sec;
use crate::testing::registry;
use opproof_base::ErrorKind::{Mismatch, Name, Range, Syntax, Truncated, Value, Version};
use opproof_base::{Format, Options, Site};

/// An object of 58 + 16 bytes.
const DOOR: &str = "object portal {|proto 1|}";
const ROOF: &str = "roof {|bytes 00 times=1024|}";

fn sector(lines: &str) -> Vec<u8> {
    parsed("toee-sec", lines).encode()
}

/// Puts `lines` into the sector `into` as the part called `part`.
fn put(into: &str, part: &str, lines: &str) -> opproof_base::Result<Vec<u8>> {
    let listing = format!("//! opproof 1 toee-sec part={part}\n{}", lines.replace('|', "\n"));
    inserted("toee-sec", &sector(into), &listing)
}

#[test]
fn a_light_is_stored_in_the_order_of_the_format() {
    let night = format!("night={}0D", "00".repeat(27));
    let line = format!(
        "light x=5 y=6 type=3 color=0A0B0C flags=0x40 offset_x=1.0 angle=-0.0 {night} \
         night_particles=0E0000000F000000 junk=0100000002000000 padding=0004000000"
    );
    let expected = [
        &[1, 1, 2, 0x40, 3, 0x0C_0B0A, 4, 5, 6][..],
        &[0x3F80_0000, 0, 0, 0, 0, 0, 0, 0x8000_0000],
        &[0, 0, 0, 0, 0, 0, 0, 0, 0x0D00_0000, 0x0E, 0x0F],
    ];
    let bytes = sector(&line);
    assert_eq!(bytes[..4 + 108], words(&expected.concat()));
    assert_eq!(lines_of(&decoded("toee-sec", &bytes).unwrap()), line);
}

#[test]
fn a_tile_script_names_its_tile_by_index() {
    let line = "tile_script 9 flags=0x2 counters=3,0,0,0 x=5 y=7 changed=1 junk=04000000";
    let bytes = sector(line);
    assert_eq!(bytes[AFTER_TILES + 8..][..28], words(&[1, 1, 5 + 64 * 7, 2, 3, 9, 4]));
    assert_eq!(lines_of(&decoded("toee-sec", &bytes).unwrap()), line);
}

#[test]
fn usual_values_are_left_out() {
    for line in ["", "light x=0 y=0 type=0 color=000000", "tile_script 0 x=0 y=0", ROOF] {
        assert_eq!(lines_of(&parsed("toee-sec", line)), line);
    }
    assert_eq!(lines_of(&parsed("toee-sec", "version 0xAA0004|sector_script 0|settings")), "");
}

#[test]
fn a_tile_keeps_its_flags_and_padding() {
    let line = "tiles x=0 y=0 material=1 flags=0x00000005 padding=020304 tail=0600000007000000";
    let bytes = sector(line);
    assert_eq!(bytes[4..24], words(&[0x0403_0201, 5, 6, 7, 0]));
    let rest = "tiles x=1 y=0 count=4095 material=0";
    assert_eq!(lines_of(&decoded("toee-sec", &bytes).unwrap()), format!("{line}|{rest}"));
}

#[test]
fn any_two_runs_of_tiles_paint_over_each_other_and_join() {
    const EDGES: [usize; 5] = [0, 1, 130, 4095, 4096];
    let line = |from: usize, to: usize, material| {
        let (start, count) = (EDGES[from], EDGES[to] - EDGES[from]);
        let count = if count == 1 { String::new() } else { format!(" count={count}") };
        format!("tiles x={} y={}{count} material={material}", start % 64, start / 64)
    };
    let runs = || (0..4).flat_map(|from| (from + 1..=4).map(move |to| (from, to)));
    let registry = registry();
    for ((a, b), (c, d)) in runs().flat_map(|first| runs().map(move |second| (first, second))) {
        for material in [0, 1, 2] {
            let (mut painted, mut to) = ([0; 4], 0);
            painted[a..b].fill(1);
            painted[c..d].fill(material);
            let joined = painted.chunk_by(u8::eq).filter(|_| painted != [0; 4]).map(|run| {
                to += run.len();
                line(to - run.len(), to, run[0])
            });
            let listing = format!("{}\n{}", line(a, b, 1), line(c, d, material));
            let document = registry.find("toee-sec").unwrap().parse(&listing, &Options::default());
            assert_eq!(lines_of(&document.unwrap()), Vec::from_iter(joined).join("|"), "{listing}");
        }
    }
}

#[test]
fn what_readers_disagree_on_gets_a_warning() {
    let light = "4: readers disagree on the size of a light with the flags 0x10 and 0x40";
    let roof = "65540: readers disagree on whether a block follows this marker";
    for (lines, expected) in [
        ("light x=0 y=0 flags=0x50", &[light][..]),
        ("light x=0 y=0 flags=0xFF", &[light]),
        ("light x=0 y=0|light x=0 y=0 flags=0xEF|light x=0 y=0 flags=0xBF", &[]),
        (&ROOF.replace("roof", "roof marker=2"), &[roof]),
        (ROOF, &[]),
        (
            "tile_script 1 x=63 y=63|tile_script 1 x=0 y=64",
            &["65576: this tile lies outside the sector"],
        ),
        ("tile_script 1 x=63 y=67108863", &["65552: this tile lies outside the sector"]),
    ] {
        assert_eq!(warnings(&parsed("toee-sec", lines)), expected, "{lines}");
    }
}

#[test]
fn a_wrong_line_is_refused_at_its_cause() {
    for (lines, kind, cause) in [
        ("^lite x=0 y=0", Name, "unknown line `lite`"),
        ("tiles x=^64 y=0 material=1", Range, "`x` is from 0 to 63"),
        ("tiles x=0 y=^64 material=1", Range, "`y` is from 0 to 63"),
        ("tiles x=2 y=3 count=^0 material=1", Range, "has 1 to 3902 tiles"),
        ("tiles x=2 y=3 count=^3903 material=1", Range, "has 1 to 3902 tiles"),
        ("tile_script 1 x=^64 y=0", Range, "`x` is from 0 to 63"),
        ("tile_script 1 x=0 y=^67108864", Range, "no tile has this `y`"),
        ("light x=0 y=0 flags=0x40 night=^00", Syntax, "28 bytes in hex"),
        ("roof marker=^1 {|}", Value, "there is no roof"),
        ("roof {|^byte 00|}", Name, "did you mean `bytes`"),
        ("|^roof {|bytes 00 times=1025|}", Mismatch, "and this has 1025"),
        (&format!("{ROOF}|^{ROOF}"), Mismatch, "a sector has one `roof`"),
        ("version 0xAA0004|^version 0xAA0004", Mismatch, "a sector has one `version`"),
        ("sector_script 1|^sector_script 1", Mismatch, "a sector has one `sector_script`"),
        ("settings|^settings", Mismatch, "a sector has one `settings`"),
        ("version ^0xA9FFFF", Version, "the sector's version is 0xA9FFFF"),
        ("version ^0xAA0005", Version, "the sector's version is 0xAA0005"),
        ("version 0xAA0000|^tile_script 1 x=0 y=0", Version, "needs version 0xAA0001"),
        (
            "version 0xAA0001|^sector_script 1|tile_script 1 x=0 y=0",
            Version,
            "needs version 0xAA0002",
        ),
        ("sector_script 1|^settings|version 0xAA0002", Version, "needs version 0xAA0003"),
    ] {
        check_refused_at("toee-sec", lines, kind, cause);
    }
}

#[test]
fn each_part_is_stored_from_its_first_version_on() {
    for (lines, expected) in [
        ("version 0xAA0000", &[1, 0xAA_0000, 0][..]),
        ("version 0xAA0001|tile_script 7 x=1 y=0", &[1, 0xAA_0001, 1, 0, 1, 0, 0, 7, 0, 0]),
        ("version 0xAA0002|sector_script 7", &[1, 0xAA_0002, 0, 0, 0, 7, 0]),
        (
            "version 0xAA0003|settings town_map=1 aptitude=2 light_scheme=3 sound_flags=4 \
             sound_scheme_1=5 sound_scheme_2=6",
            &[1, 0xAA_0003, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 0],
        ),
    ] {
        let bytes = sector(lines);
        assert_eq!(bytes[AFTER_TILES..], words(expected));
        assert_eq!(lines_of(&decoded("toee-sec", &bytes).unwrap()), lines);
    }
}

#[test]
fn a_wrong_byte_is_refused_at_its_field() {
    let (good, second) = (sector(&format!("{DOOR}|{DOOR}")), AFTER_TILES + 48 + 74);
    for (at, byte, kind, message) in [
        (
            AFTER_TILES + 4,
            5,
            Version,
            "the sector's version is 0xAA0005, and must be 0xAA0000 to 0xAA0004",
        ),
        (second, 0, Version, "object 1: the object's version is 0x0, and must be 0x77"),
        (second + 52, 17, Value, "object 1: the object type is 17, and must be from 0 to 16"),
        (second + 74, 1, Mismatch, "the object count is 1, but the file holds 2"),
        (second + 74, 3, Truncated, "the object count is 3, but the file holds 2"),
    ] {
        let mut bytes = good.clone();
        bytes[at] = byte;
        let error = decoded("toee-sec", &bytes).unwrap_err();
        assert_eq!((error.kind(), error.offset(), error.message()), (kind, at, message));
    }
}

#[test]
fn parts_lie_after_all_that_the_version_has() {
    let before = format!("light x=0 y=0|light x=0 y=0 flags=0x10|{ROOF}");
    let tiles = "tile_script 1 x=0 y=0|tile_script 1 x=1 y=0|tile_script 1 x=2 y=0";
    // The offsets count from the end of the version.
    let base = AFTER_TILES + 64 + 72 + 1028 + 4;
    for (version, lines, expected) in [
        (0, "", &[("0", 0), ("1", 74)][..]),
        (1, tiles, &[("tile#0", 4), ("tile#2", 52), ("0", 76)]),
        (2, tiles, &[("sector", 76), ("0", 88)]),
        (3, "", &[("sector", 4), ("0", 40), ("1", 114)]),
    ] {
        let bytes = sector(&format!("{before}|version 0xAA000{version}|{lines}|{DOOR}|{DOOR}"));
        let sector = Sec::decode(&bytes, &Options::default()).unwrap();
        let parts = Vec::from_iter(sector.parts().map(|(part, at)| (part.to_string(), at - base)));
        for &(part, offset) in expected {
            assert!(parts.contains(&(part.to_owned(), offset)), "{version}: {part} in {parts:?}");
        }
    }
}

#[test]
fn a_selected_part_stands_alone_and_knows_how_far_it_has_moved() {
    let (first, second) = ("tile_script 1 x=0 y=0", "tile_script 2 x=1 y=0");
    let npc = "object npc {|proto 2|}";
    let bytes = sector(&format!("light x=0 y=0|{first}|{second}|sector_script 3|{DOOR}|{npc}"));
    let (document, options) = (decoded("toee-sec", &bytes).unwrap(), Options::default());
    let whole = Sec::decode(&bytes, &options).unwrap();
    assert_eq!(document.survey().programs, ["tile#0", "tile#1", "sector", "0", "1"]);
    assert!(document.listing(Site::alone()).contains("object npc {  // #1\n"));
    for (part, lines, shift) in [
        ("tile#0", first, 64),
        ("tile#1", second, 64 + 24),
        ("sector", "sector_script 3", 64 + 48),
        ("0", DOOR, 64 + 48),
        ("npc#1", npc, 64 + 48 + 74),
    ] {
        assert!(document.select(part).unwrap().encode() == sector(lines), "{part}");
        assert_eq!(Sec::part_shift(&whole, part, &options), Ok(shift), "{part}");
    }
}

#[test]
fn an_op_of_an_old_sector_keeps_its_offset_in_a_part_which_is_of_the_newest_version() {
    let document = parsed("toee-sec", "version 0xAA0000|object portal {|proto 1|san_use 1|}");
    // The light count, the tiles, the roof marker, the version, the header and the array's head.
    let offset = 4 + 65_536 + 4 + 4 + 74 + 13;
    let op = format!(r#""name":"san_use","offset":{offset}}}"#);
    assert!(document.json().contains(&op) && document.select("0").unwrap().json().contains(&op));
}

#[test]
fn a_part_that_is_not_there_is_refused_with_those_that_are() {
    let document = parsed("toee-sec", &format!("tile_script 1 x=0 y=0|{DOOR}|{DOOR}"));
    for part in ["2", "3", "tile#1", "npc#0", "roof"] {
        let expected = format!(
            "there is no part `{part}`: this sector has 2 objects (0, 1, ...), 1 tile scripts \
             (tile#0, ...) and its own script (sector)"
        );
        assert_eq!(document.select(part).unwrap_err().message(), expected);
    }
}

#[test]
fn a_part_replaces_one_or_is_added_just_past_the_last() {
    let door = |number| format!("object portal {{|proto {number}|}}|");
    let tile = |script| format!("tile_script {script} x=0 y=0|");
    for (prefix, line) in [("", &door as &dyn Fn(u32) -> String), ("tile#", &tile)] {
        let all = |numbers: &[u32]| numbers.iter().copied().map(line).collect::<String>();
        let put = |index| put(&all(&[1, 2, 3]), &format!("{prefix}{index}"), &line(9));
        for (index, expected) in [(0, &[9, 2, 3][..]), (1, &[1, 9, 3]), (3, &[1, 2, 3, 9])] {
            assert!(put(index).unwrap() == sector(&all(expected)), "{prefix}{index}");
        }
        assert!(put(4).unwrap_err().message().contains("there is no part"));
    }
}

#[test]
fn a_part_must_come_alone_and_fit_the_version() {
    let tile = "tile_script 1 x=0 y=0";
    for (part, lines) in
        [("0", ""), ("tile#0", ""), ("tile#0", &format!("{tile}|{tile}")), ("sector", DOOR)]
    {
        let expected = format!("the listing must hold the part `{part}` and nothing else");
        assert_eq!(put("", part, lines).unwrap_err().message(), expected);
    }
    for (since, part, lines) in
        [(0, "0", DOOR), (1, "tile#0", tile), (2, "sector", "sector_script 1")]
    {
        for version in 0..=2 {
            let error = put(&format!("version 0xAA000{version}"), part, lines).err();
            let expected = format!("this sector's version has no room for `{part}`");
            assert_eq!(error.map(|error| error.to_string()), (version < since).then_some(expected));
        }
    }
}
