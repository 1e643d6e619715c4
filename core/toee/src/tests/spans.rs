//! Which bytes each line and value of a listing stands for, and what they count for.

use std::ops::Range;

use super::{AFTER_TILES, object, parsed};
use opproof_base::Site;
use opproof_base::tree::{Mark, Node};

fn nodes(format: &str, listing: &str) -> Vec<Node> {
    parsed(format, listing).tree(Site::alone()).nodes
}

/// A line for each node and each node below it, with spans that count from `base`.
fn layout(nodes: &[Node], base: usize) -> Vec<String> {
    let place = |name: &str, span: &Range<usize>, mark| {
        let mut text = name.to_owned();
        if !span.is_empty() {
            text += &format!(" {}..{}", span.start - base, span.end - base);
        }
        if mark != Mark::Meaning {
            text += &format!(" {mark:?}");
        }
        text
    };
    let of_node = |node: &Node| {
        let fields = node.fields.iter().map(|field| place(&field.name, &field.span, field.mark));
        let own = place(&node.title(), &node.span, node.mark);
        let line = Vec::from_iter([own].into_iter().chain(fields)).join(", ");
        [line].into_iter().chain(layout(&node.children, base))
    };
    nodes.iter().flat_map(of_node).collect()
}

/// The layout of the one field that `lines` give an object, without its name.
fn field(object_type: &str, lines: &str) -> Vec<String> {
    let nodes = nodes("toee-mob", &object(object_type, 1, lines));
    let [_, _, field] = &nodes[0].children[..] else { panic!("{lines}") };
    let title = format!("field {} ", lines.split(' ').next().unwrap());
    let mut layout = layout(std::slice::from_ref(field), field.span.start);
    layout[0] = layout[0].strip_prefix(&title).unwrap().to_owned();
    layout
}

#[test]
fn the_header_of_an_object_lies_where_the_object_does() {
    let listing = object("portal", 1, "stray_bit 87|obj_f_hp_pts 1|obj_f_hp_adj 2");
    let expected = [
        "object G_00000000_0000_0000_0000_000000000001 0..82, version 0..4 Derived, type 52..56, \
         field_count 56..58 Derived, field bitmap 58..74 Derived",
        "proto 4..28, number 12..16, kind 4..6 Derived, junk 6..12 Junk, tail 16..28 Junk",
        "id 28..52, id 28..52, junk 30..36 Junk",
        "stray_bit 87, bit 68..69",
        "field obj_f_hp_pts 74..78, value 74..78",
        "field obj_f_hp_adj 78..82, value 78..82",
    ];
    assert_eq!(layout(&nodes("toee-mob", &listing), 0), expected);
    assert_eq!(layout(&nodes("toee-sec", &listing)[7..8], AFTER_TILES + 48), expected);
}

#[test]
fn a_wrong_count_has_a_meaning_and_a_null_id_has_none() {
    let layout = layout(&nodes("toee-mob", "object npc field_count=3 {|proto 1|}"), 0);
    let header = "object 0..110, version 0..4 Derived, type 52..56, field_count 56..58, \
                  field bitmap 58..110 Derived";
    assert_eq!(layout[0], header);
    assert_eq!(layout[2], "id 28..52, id 28..52, junk 30..36 Junk, tail 36..52 Junk");
}

#[test]
fn plain_values_follow_their_presence_byte() {
    for (object_type, line, expected) in [
        ("npc", "obj_f_flags 1", "0..4, value 0..4"),
        ("npc", "obj_f_radius 1.5", "0..4, value 0..4"),
        ("npc", "obj_f_location x=1 y=2", "0..9, x 1..5, y 5..9, presence 0..1"),
        ("npc", "obj_f_pad_i64_0 1", "0..9, value 1..9, presence 0..1"),
        ("npc", "obj_f_npc_ai_flags64 1", "0..9, value 1..9, presence 0..1"),
        ("npc", "obj_f_npc_leader presence=0", "0..1, presence 0..1"),
        ("npc", "obj_f_npc_leader at:1,2,3,4", "0..25, id 1..25, junk 3..9 Junk, presence 0..1"),
        (
            "npc",
            "obj_f_npc_leader null",
            "0..25, id 1..25, junk 3..9 Junk, tail 9..25 Junk, presence 0..1",
        ),
        (
            "npc",
            "obj_f_npc_leader proto:7",
            "0..25, id 1..25, junk 3..9 Junk, tail 13..25 Junk, presence 0..1",
        ),
        (
            "pc",
            "obj_f_pc_player_name \"Ann\"",
            "0..9, length 1..5 Derived, text 5..8, terminator 8..9, presence 0..1",
        ),
    ] {
        assert_eq!(field(object_type, line), [expected], "{line}");
    }
}

/// The layout of an array's own line, around what differs from one to the next.
fn array(size: usize, middle: &str) -> String {
    let head = "element size 1..5 Derived, element count 5..9 Derived";
    format!("0..{size}, {head}, {middle} Spelling, junk 9..13 Junk, presence 0..1")
}

#[test]
fn the_bitmap_of_an_array_follows_its_numbers() {
    for (line, size, middle) in [
        ("obj_f_conditions words=3", 29, "index bitmap 17..29 Derived, words 13..17"),
        (
            "obj_f_conditions 5 6 7",
            37,
            "element 13..17, element 17..21, element 21..25, index bitmap 29..37 Derived, words 25..29",
        ),
        ("obj_f_conditions 5 at=70", 33, "element 13..17, at 21..33, words 17..21"),
        (
            "obj_f_pad_i64as_0 5 6",
            41,
            "element 13..21, element 21..29, index bitmap 33..41 Derived, words 29..33",
        ),
        (
            "obj_f_npc_standpoints 5",
            33,
            "element 13..21 Opaque, index bitmap 25..33 Derived, words 21..25",
        ),
        (
            "obj_f_npc_waypoints_idx 5",
            33,
            "element 13..21 Opaque, index bitmap 25..33 Derived, words 21..25",
        ),
    ] {
        assert_eq!(field("npc", line), [array(size, middle)], "{line}");
    }
}

#[test]
fn larger_elements_are_keyed_by_event_or_index() {
    let scripts = [
        &array(49, "index bitmap 41..49 Derived, words 37..41"),
        "attachment san_use 13..25, script 21..25, flags 13..17, counters 17..21",
        "element 43 25..37, index, script 33..37, flags 25..29, counters 29..33",
    ];
    assert_eq!(field("npc", "obj_f_scripts_idx {|san_use 1|element 43 2|}"), scripts);
    let ids = [
        &array(49, "index bitmap 41..49 Derived, words 37..41"),
        "element 1 13..37, index, id 13..37, junk 15..21 Junk, tail 21..37 Junk",
    ];
    assert_eq!(field("npc", "obj_f_pad_objas_0 {|element 1 null|}"), ids);
    let spells = [
        &array(57, "index bitmap 49..57 Derived, words 45..49"),
        "element 0 13..45, index, spell 13..17, class 17..21, level 21..25, state 25..29, \
         metamagic 29..33, pad1 33..37 Junk, pad2 37..41 Junk, pad3 41..45 Junk",
    ];
    assert_eq!(field("key", "obj_f_item_spell_idx {|element 0 spell=1|}"), spells);
}

#[test]
fn every_byte_of_an_empty_sector_is_derived() {
    let expected = [
        "light count 0..4 Derived",
        "blank tiles 4..65540 Derived",
        "roof marker 65540..65544 Derived",
        "version 65544..65548 Derived",
        "tile script count 65548..65552 Derived",
        "empty sector script 65552..65564 Derived",
        "empty settings 65564..65588 Derived",
        "object count 65588..65592 Derived",
    ];
    assert_eq!(layout(&nodes("toee-sec", ""), 0), expected);
}

#[test]
fn each_version_adds_a_part_after_the_version() {
    let parts = ["tile script count", "empty sector script", "empty settings"];
    for (version, size) in [0, 4, 16, 40].into_iter().enumerate() {
        let nodes = nodes("toee-sec", &format!("version 0xAA000{version}"));
        let [_, _, _, stated, between @ .., count] = &nodes[..] else { panic!("{version}") };
        assert_eq!(stated.span, AFTER_TILES + 4..AFTER_TILES + 8);
        assert_eq!(Vec::from_iter(between.iter().map(Node::title)), parts[..version]);
        assert_eq!(count.span.start, AFTER_TILES + 8 + size);
    }
}

#[test]
fn the_flags_of_a_light_decide_its_extension() {
    let particles = "particles 64..72 Opaque, ";
    let night = "particles 64..72 Opaque, night 72..100 Opaque, night_particles 100..108 Opaque, ";
    for (flags, size, extension) in
        [(0x08, 64, ""), (0x10, 72, particles), (0x68, 108, night), (0x50, 72, particles)]
    {
        let expected = format!(
            "light 0..{size}, x 24..28, y 28..32, type 12..16, color 16..19, flags 8..12, \
             offset_x 32..36, offset_y 36..40, offset_z 40..44, direction_x 44..48, \
             direction_y 48..52, direction_z 52..56, range 56..60, angle 60..64, \
             {extension}junk 0..8 Junk, padding 19..24 Junk"
        );
        let nodes = nodes("toee-sec", &format!("light x=1 y=2 flags={flags}"));
        assert_eq!(layout(&nodes[1..2], 4), [expected]);
    }
}

#[test]
fn a_run_of_tiles_is_keyed_by_its_first_tile() {
    // It starts at tile 3 + 64 * 2 = 131.
    let nodes = nodes("toee-sec", "tiles x=3 y=2 count=5 material=1");
    let run = "tiles 3,2 0..80, x, y, count, material 0..1, flags 4..8, padding 1..4 Junk, \
               tail 8..16 Junk";
    assert_eq!(layout(&nodes[2..3], 4 + 131 * 16), [run]);
    assert_eq!((&*nodes[3].title(), nodes[3].span.end), ("tiles 8,2", AFTER_TILES));
}

#[test]
fn the_parts_after_the_tiles_follow_each_other() {
    let listing =
        "roof {|bytes 00 times=1024|}|tile_script 1 x=5 y=7|sector_script 2|settings aptitude=3";
    let expected = [
        "roof 0..1028, marker 0..4",
        "bytes 4..1028 Opaque, bytes, times",
        "version 1028..1032 Derived",
        "tile script count 1032..1036 Derived",
        "tile script 5,7 1036..1060, script 1052..1056, flags 1044..1048, counters 1048..1052, \
         x 1040..1044, y 1040..1044, changed 1036..1040, junk 1056..1060 Junk",
        "sector script 1060..1072, script 1068..1072, flags 1060..1064, counters 1064..1068",
        "settings 1072..1096, town_map 1072..1076, aptitude 1076..1080, light_scheme 1080..1084, \
         sound_flags 1084..1088, sound_scheme_1 1088..1092, sound_scheme_2 1092..1096",
        "object count 1096..1100 Derived",
    ];
    assert_eq!(layout(&nodes("toee-sec", listing)[2..], AFTER_TILES), expected);
}

#[test]
fn a_cell_of_a_table_reaches_to_the_next_and_its_text_to_the_first_tab() {
    let listing = "line_end crlf|blank|\
                   proto 140 cells=272 {|cell 2 abc|san_use 25 counters=100,20|san_destroy 7 spelling=\"7 \"|}|\
                   row cells=3 end=lf {|cell 0 \"08\"|cell 2 x|}";
    // The second row has 271 tabs, and the texts `140`, `abc`, `25 100 20 0 0` and `7 `.
    let expected = [
        "line_end Spelling, end Spelling",
        "blank line 0..2 Spelling, cells Spelling, end 0..2 Spelling",
        "prototype 140 2..296, number 2..5, cells Spelling, end 294..296 Spelling",
        "cell 2 7..277, column, text 7..10 Opaque, obj_f_2D_shadow_art",
        "attachment san_use 277..291, script, counters",
        "attachment san_destroy 291..294, script, counters, spelling Spelling",
        "prototype 8 296..302, cells Spelling, end 301..302 Spelling",
        "cell 0 296..300, column, text 296..298 Opaque",
        "cell 2 300..301, column, text 300..301 Opaque, obj_f_2D_shadow_art",
    ];
    assert_eq!(layout(&nodes("toee-protos", listing), 0), expected);
}

#[test]
fn fields_and_events_are_reported_as_ops_where_they_start() {
    let ops = |format, listing: &str| {
        let ops = parsed(format, listing).survey().ops;
        Vec::from_iter(ops.iter().map(|(op, offset)| format!("{offset} {op:?}")))
    };
    let door = object("portal", 1, "obj_f_hp_pts 1|san_use 1|san_trap 2|obj_f_portal_flags 1");
    let expected = [
        "74 toee-fields/obj_f_hp_pts",
        "78 toee-fields/obj_f_scripts_idx",
        "91 toee-events/san_use",
        "103 toee-events/san_trap",
        "127 toee-fields/obj_f_portal_flags",
    ];
    assert_eq!(ops("toee-mob", &door), expected);
    assert_eq!(ops("toee-protos", "blank|proto 12 {|san_get 1|}"), ["275 toee-events/san_get"]);
}
