//! Which bytes each line and field stands for.

use opproof_base::tree::Mark;

use super::*;

#[test]
fn the_tree_names_what_other_tools_lose() {
    let bytes = table(&[npc(0x14, b"")]);
    let tree = codec("fbs").decode(&bytes, &Options::default()).unwrap().tree(Site::alone());
    let word = tree.locate(28).unwrap();
    assert_eq!((&*word.field.unwrap().name, &*word.node.about), ("second word", "reference cell"));
    assert_eq!(tree.nodes.last().unwrap().about, "bytes after the last row");
}

#[test]
fn the_ops_of_a_part_have_their_offsets_in_the_whole_file() {
    let from_op = |format, bytes: &[u8], part| {
        let part = codec(format).decode(bytes, &Options::default()).unwrap().select(part).unwrap();
        let json: serde_json::Value = serde_json::from_str(&part.json()).unwrap();
        bytes[json["ops"][0]["offset"].as_u64().unwrap() as usize..].to_vec()
    };
    let npcs = table(&[npc(0x14, b"%\n"), npc(0x24, b"Q.7\n")]);
    assert!(from_op("fbs", &npcs, "24").starts_with(b"Q.7\n"));
    let actors = encode("pak", "entry a {\nbytes 0102\n}\nactor b.aed {\nHeadBoneID 1\n}").unwrap();
    assert!(from_op("pak", &actors, "b.aed").starts_with(&sized(b"[HeadBoneID]")));
}

/// A line for each node: its title, span and mark, and then each of its fields that has bytes.
fn outline(format: &str, bytes: &[u8]) -> Vec<String> {
    let marked = |mark| if mark == Mark::Meaning { String::new() } else { format!(" {mark:?}") };
    let mut lines = Vec::new();
    decode(format, bytes).tree(Site::alone()).walk(&mut |parents, node| {
        let indent = "  ".repeat(parents.len());
        let mut line = format!("{indent}{} {:?}{}", node.title(), node.span, marked(node.mark));
        for field in node.fields.iter().filter(|field| !field.span.is_empty()) {
            line += &format!(", {} {:?}{}", field.name, field.span, marked(field.mark));
            line.extend(field.meaning.iter().map(|meaning| format!(" = {meaning}")));
        }
        lines.push(line);
    });
    lines
}

#[test]
fn the_spans_of_a_script() {
    let expected = [
        "tradingItem 0..10, price 2..5 = 10, card 6..8 = 000000A5, end 8..10 Spelling",
        "blank line 10..11 Spelling, end 10..11 Spelling",
        "raw line 11..14, text 11..13 Opaque, end 13..14 Spelling",
        "setNpcModifier 14..25, scene 16..18 = -1, trigger 19..22 = 300, value 23..24 = 7, end 24..25 Spelling",
        "talk 25..36, text 27..35 = 000000B5, end 35..36 Spelling",
        "delay 36..39, tenths 38..39",
        "nuls 39..41 Spelling",
    ];
    assert_eq!(outline("script", b"2.010.a5\r\n\nv!\nV.-1.300.7\nJ.000000B5\rQ.x\0\0"), expected);
}

#[test]
fn the_spans_of_a_table() {
    let cell = |kind, bytes: &[u8]| [words(&[kind, 19]), sized(bytes)].concat();
    let cells = [cell(0, b"abc\0"), cell(1, b"1234"), cell(4, b"1"), cell(5, b"12"), cell(9, b"1")];
    let expected = [
        "row count 0..4 Derived",
        "row 00000014 4..65, UID 4..8, cell count 8..12 Derived",
        "  reference cell 0 12..32, UID 24..28, second word 28..32 Junk, column 16..20, size 20..24 Derived",
        "  script trigger 32..47, column 36..40, size 40..44 Derived, nul 46..47 Spelling",
        "    exit 44..46, end 45..46 Spelling",
        "  script init 47..65, column 51..55, size 55..59 Derived, nul 64..65 Spelling",
        "    setNpcType 59..64, type 61..62 = 1, end 62..64 Spelling",
        "row 0000000F 65..145, UID 65..69, cell count 69..73 Derived",
        "  string cell 0 73..89, text 85..88, column 77..81, size 81..85 Derived, nul 88..89 Spelling",
        "  integer cell 1 89..105, value 101..105, column 93..97, size 97..101 Derived",
        "  byte cell 2 105..118, value 117..118, column 109..113, size 113..117 Derived",
        "  buffer cell 3 118..132, column 122..126, size 126..130 Derived",
        "    bytes 130..132 Opaque",
        "  unknown cell 4 132..145, type 132..136, column 136..140, size 140..144 Derived",
        "    bytes 144..145 Opaque",
        "bytes after the last row 145..149",
        "  bytes 145..149 Opaque",
    ];
    let rows = [npc(0x14, b"%\n"), [words(&[0xF, 5]), cells.concat()].concat()];
    assert_eq!(outline("fbs", &table(&rows)), expected);
    assert_eq!(outline("fbs", &words(&[1])), ["row count 0..4"]);
}

#[test]
fn the_spans_of_an_index() {
    let bytes = [words(&[2, 9]), sized(b"Text"), words(&[9]), sized(b"Group"), vec![0]].concat();
    let expected = [
        "column count 0..4 Derived",
        "column 0 4..16, name 12..16, number 4..8 Junk, length 8..12 Derived",
        "column 1 16..29, name 24..29, number 16..20 Junk, length 20..24 Derived",
        "bytes after the last column 29..30",
        "  bytes 29..30 Opaque",
    ];
    assert_eq!(outline("fbs-index", &bytes), expected);
}

#[test]
fn the_spans_of_an_actor() {
    let actor =
        "ModelFilename_Body a.DFF; HeadBoneID 1; AnimationFilename_Body a.ska Run; trailing 0202";
    let expected = [
        "header 0..28 Derived",
        "ModelFilename_Body 28..61, length 52..56 Derived, file 56..61",
        "HeadBoneID 61..81, value 77..81",
        "AnimationFilename_Body 81..122, length 109..113 Derived, file 113..118, type 118..122",
        "end marker 122..131 Derived",
        "trailing 131..133 Opaque",
    ];
    assert_eq!(outline("aed", &assemble("aed", actor)), expected);
}

#[test]
fn the_spans_of_an_archive_reach_back_into_its_directory() {
    let data = [&b"ab-"[..], &words(&[0x101]), &assemble("aed", "")].concat();
    let bytes = archive(&[("b.aed", 3, 41), ("one", 0, 2), ("shared", 4, 1)], &data);
    let expected = [
        "header 0..4 Derived",
        "entry count 4..8 Derived",
        "directory 8..58 Derived",
        "entry one 58..60, path 29..32, path length 25..29 Derived, offset 32..36 Derived, size 36..40 Derived",
        "  bytes 58..60 Opaque",
        "gap 60..61",
        "  bytes 60..61 Opaque",
        "entry b.aed 61..102, path 12..17, path length 8..12 Derived, offset 17..21 Derived, size 21..25 Derived, marker 61..65",
        "  header 65..93 Derived",
        "  end marker 93..102 Derived",
        "entry shared 102..102, path 44..50, path length 40..44 Derived, offset 50..54 Derived, size 54..58 Derived",
    ];
    assert_eq!(outline("pak", &bytes), expected);
}
