//! What a listing carries besides its words: spans, keys, marks, comments and indentation.

use opproof_base::tree::{Mark, Node, Tree};
use opproof_base::{Options, Site};

use crate::{ORIGIN, ROM, SCRIPT, SPAWNS, assemble, at, codec, hex, image};

fn tree(format: &str, bytes: &[u8]) -> Tree {
    codec(format).decode(bytes, &at(ORIGIN)).unwrap().tree(Site::alone())
}

/// Each node's title and span, with the names and spans of its fields.
fn spans(nodes: &[Node]) -> Vec<String> {
    let describe = |node: &Node| {
        let fields = node.fields.iter().filter(|field| !field.span.is_empty());
        let fields = fields.map(|field| format!(", {} {:?}", field.name, field.span));
        format!("{} {:?}{}", node.title(), node.span, String::from_iter(fields))
    };
    nodes.iter().map(describe).collect()
}

/// The lines of a script's listing after its head.
fn listing(bytes: &[u8]) -> Vec<String> {
    tree(SCRIPT, bytes).listing.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn each_operand_has_its_bytes() {
    let source = "top: inx / lda $7E:1234 / switch 1 3 top,top,top / movement_base 1 / \
                  if_flags 1&2&3:set top / rtl / bytes 4142";
    let tree = tree(SCRIPT, &assemble(source));
    let expected = [
        "label start 0..0",
        "inx 0..1",
        "lda 1..5, operand 2..5",
        "switch 5..15, low 7..8, high 8..9, targets 9..15",
        "movement_base 15..18, base 17..18",
        "if_flags 18..28, flags 20..26, target 26..28",
        "rtl 28..29",
        "bytes 29..31",
    ];
    assert_eq!(spans(&tree.nodes), expected);
    let opaque = tree.nodes.iter().filter(|node| node.mark == Mark::Opaque);
    assert_eq!(opaque.map(|node| node.text.as_str()).collect::<Vec<_>>(), ["bytes 4142"]);
    let ops: Vec<_> = tree.survey.ops.iter().map(|(op, at)| (op.row().code, *at)).collect();
    assert_eq!(ops, [(0xE8, 0), (0xAF, 1), (0x22, 5), (0xB0, 15), (0x09, 18), (0x6B, 28)]);
}

#[test]
fn the_fields_of_a_record_follow_its_tag_and_a_header_has_none() {
    let expected = [
        "list 0..2, header 0..2",
        "spawn_fe 2..7, parameter 3..4, actor 4..7",
        "end_list 7..8",
        "label actor_1 8..8",
        "actor_header 8..13, pose 8..9, flags_04 9..11, flags_06 11..13",
        "rtl 13..14",
    ];
    assert_eq!(spans(&tree(SPAWNS, &hex("0100 FE 00 088088 FF 01 0200 0300 6B")).nodes), expected);
}

#[test]
fn blocks_and_maps_have_keys_and_their_bytes_count_from_the_copier_header() {
    let rom = image(&[(0x83_8016, &hex("0090")), (0x83_9000, &hex("0100 FF"))]);
    let rom = [vec![7; 512], rom].concat();
    let tree = codec(ROM).decode(&rom, &Options::default()).unwrap().tree(Site::alone());
    assert_eq!(tree.locate(511).unwrap().node.mark, Mark::Junk);
    let word = 512 + 0x3_8016;
    let found = tree.locate(word).unwrap();
    let titles = [found.parents[0], found.node].map(|node| (node.title(), node.span.clone()));
    assert_eq!(titles, ["block $83:8016", "map $00B"].map(|it| (it.to_owned(), word..word + 2)));
    assert_eq!(found.node.program.as_deref(), Some("map:00B"));
    assert_eq!(tree.survey.programs, ["map:00B"]);
    // What lies between the blocks is not indented.
    let expected = "\nblock $83:9000 size=3 {\n    list_839000:\n        \
                    list header=$0001\n        end_list\n}\nbytes 00 times=";
    assert!(tree.listing.contains(expected));
}

#[test]
fn a_walk_says_how_far_it_skips() {
    for (pose, skipped) in [(127, 6), (128, 10)] {
        let line = format!("walk_to_row pose={pose} vector=$00 row=0");
        assert_eq!(
            listing(&assemble(&line)),
            [format!("    {line}  // on arrival skips {skipped} bytes")]
        );
    }
}

#[test]
fn only_a_switch_that_stops_short_has_a_comment() {
    let comment = "  // the table stops short, where the code of a target begins";
    for (high, comment) in [(0, ""), (1, comment)] {
        let line = format!("switch low=0 high={high} targets=case_1");
        let expected = [&format!("    {line}{comment}"), "case_1:", "    rtl"];
        assert_eq!(listing(&assemble(&format!("{line} / case_1: rtl"))), expected);
    }
}

#[test]
fn a_stop_amid_opaque_bytes_gets_a_line_of_its_own() {
    let expected = [
        "    rtl",
        "    bytes 0102030405",
        "    bytes 024D  // warning: decoding stops at command 4D: its length is not known",
        "    bytes 060708",
    ];
    assert_eq!(listing(&hex("0239 000000 6B 0102030405 024D 060708"))[1..], expected);
}
