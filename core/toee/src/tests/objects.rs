//! The values of an object: their bytes, their spelling, and what is odd or wrong in them.

use super::{
    VALUES, check_refused_at, decoded, inserted, lines_of, object, parsed, portal, relisted,
    warnings, words,
};
use crate::model::object::id::Guid;
use opproof_base::ErrorKind::{
    Limit, Mismatch, Name, Part, Range, Syntax, Trailing, Truncated, Value, Version,
};
use opproof_base::{MemoryFiles, World};

/// Checks that the `lines` of an object are listed as they are written, and returns its values.
#[track_caller]
fn values(object_type: &str, lines: &str) -> Vec<u8> {
    let listing = format!("object {object_type} {{|proto 1|id null|{lines}|}}");
    let document = parsed("toee-mob", &listing);
    let bytes = document.encode();
    assert_eq!(lines_of(&document), listing);
    assert_eq!(lines_of(&decoded("toee-mob", &bytes).unwrap()), listing);
    let header = parsed("toee-mob", &format!("object {object_type} {{|proto 1|}}")).encode();
    bytes[header.len()..].to_vec()
}

/// These words after a presence byte.
fn present(value: &[u32]) -> Vec<u8> {
    [vec![1], words(value)].concat()
}

#[test]
fn numbers_are_spelt_by_their_field() {
    for (line, expected) in [
        ("obj_f_hp_pts -2", words(&[0xFFFF_FFFE])),
        ("obj_f_flags 0x80000001", words(&[0x8000_0001])),
        ("obj_f_radius -0.0", words(&[0x8000_0000])),
        ("obj_f_radius -inf", words(&[0xFF80_0000])),
        ("obj_f_radius nan:7FC00001", words(&[0x7FC0_0001])),
        ("obj_f_location x=4294967295 y=3", present(&[u32::MAX, 3])),
        ("obj_f_pad_i64_0 -2", present(&[0xFFFF_FFFE, u32::MAX])),
        ("obj_f_npc_ai_flags64 0x8000000000000002", present(&[2, 0x8000_0000])),
        ("obj_f_pad_i64as_0 -2", present(&[8, 1, 0, 0xFFFF_FFFE, u32::MAX, 2, 1, 0])),
        ("obj_f_npc_standpoints 0x100000002", present(&[8, 1, 0, 2, 1, 2, 1, 0])),
    ] {
        assert_eq!(values("npc", line), expected, "{line}");
    }
}

#[test]
fn each_kind_of_id_has_its_body() {
    for (id, expected) in [
        ("null", [0; 6]),
        (
            "null junk=010000000002 tail=03000000000000000000000004000000",
            [1 << 16, 2 << 24, 3, 0, 0, 4],
        ),
        ("proto:70000 tail=010000000200000003000000", [1, 0, 70_000, 1, 2, 3]),
        (
            "G_01234567_89AB_CDEF_0102_030405060708",
            [2, 0, 0x0123_4567, 0xCDEF_89AB, 0x0403_0201, 0x0807_0605],
        ),
        ("at:258,-1,65536,5001", [3, 0, 258, u32::MAX, 65_536, 5001]),
    ] {
        assert_eq!(values("npc", &format!("obj_f_npc_leader {id}")), present(&expected), "{id}");
    }
    for kind in [4, 0xFFFD] {
        let bytes =
            portal(&format!("obj_f_last_hit_by kind{kind}:01000000020000000300000004000000"));
        assert_eq!(bytes[VALUES..], present(&[kind, 0, 1, 2, 3, 4]));
    }
}

#[test]
fn a_guid_is_32_hex_digits_however_they_are_grouped() {
    let name = "G_01234567_89AB_CDEF_FEDC_BA9876543210";
    let read = |text: &str| Guid::from_text(text).map(|guid| guid.to_string());
    for text in [name, &name.to_lowercase(), "01234567-89ab-cdef-fedc-ba9876543210"] {
        assert_eq!(read(text).as_deref(), Some(name));
    }
    for text in [&name[..37], &name.replace("G_", "G_0"), &name.replace("G_0", "G_+"), ""] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn a_field_of_any_storage_can_be_set_with_no_value() {
    for field in ["location", "last_hit_by", "pc_player_name", "conditions", "scripts_idx"] {
        let line = format!("obj_f_{field} presence=0  // no value, and none inherited");
        assert_eq!(values("pc", &line), [0]);
    }
}

#[test]
fn a_string_has_a_length_and_a_nul() {
    assert_eq!(values("pc", "obj_f_pc_player_name \"Ann\""), b"\x01\x03\0\0\0Ann\0");
}

#[test]
fn indices_are_listed_only_if_they_have_a_gap() {
    for (rest, expected) in [
        ("", &[0, 0, 2, 0, 0][..]),
        (" words=0 junk=01000002", &[0, 0x0200_0001, 0]),
        (" 7 8 words=1", &[2, 0, 7, 8, 1, 0b11]),
        (" 7 at=1", &[1, 0, 7, 2, 0b10, 0]),
        (" 7 8 at=0,2", &[2, 0, 7, 8, 2, 0b101, 0]),
        (" 7 at=31 words=1", &[1, 0, 7, 1, 1 << 31]),
        (" 7 at=32", &[1, 0, 7, 2, 0, 1]),
        (" 7 8 at=9,63 words=3", &[2, 0, 7, 8, 3, 1 << 9, 1 << 31, 0]),
        (" 7 at=64", &[1, 0, 7, 3, 0, 0, 1]),
    ] {
        let line = format!("obj_f_conditions{rest}");
        assert_eq!(values("npc", &line), present(&[&[4], expected].concat()), "{line}");
    }
}

#[test]
fn a_long_array_fills_whole_words_of_its_bitmap() {
    const FULL: u32 = u32::MAX;
    let sevens = |count| format!("obj_f_conditions{}", " 7".repeat(count));
    for (count, bitmap) in [(32, &[2, FULL, 0][..]), (35, &[2, FULL, 7]), (65, &[3, FULL, FULL, 1])]
    {
        assert!(values("npc", &sevens(count)).ends_with(&words(bitmap)), "{count}");
    }
    let all_but_the_first = Vec::from_iter((1..=66).map(|index| index.to_string())).join(",");
    let values = values("npc", &format!("{} at={all_but_the_first}", sevens(66)));
    assert!(values.ends_with(&words(&[3, FULL - 1, FULL, 7])));
}

#[test]
fn numbers_beyond_the_given_indices_count_on() {
    assert_eq!(portal("obj_f_conditions 7 8 9 at=5"), portal("obj_f_conditions 9 7 8 at=7,5,6"));
}

#[test]
fn a_spell_lists_its_number_and_the_words_that_are_not_zero() {
    let lines = "obj_f_item_spell_idx {|element 0 spell=0|element 2 spell=1 level=3 pad3=8|}";
    let expected = [&[32, 2, 0][..], &[0; 8], &[1, 0, 3, 0, 0, 0, 0, 8], &[2, 0b101, 0]].concat();
    assert_eq!(values("key", lines), present(&expected));
}

#[test]
fn a_loose_attachment_joins_the_array_and_keeps_its_oddities() {
    let array = |words, more| {
        format!("obj_f_scripts_idx words={words} junk=01020304 {{|san_get 1|{more}}}")
    };
    for (words, loose, grown) in
        [(1, "san_use 2|", 1), (1, "san_trap 2|", 2), (3, "san_trap 2|", 3)]
    {
        assert_eq!(portal(&format!("{loose}{}", array(words, ""))), portal(&array(grown, loose)));
    }
}

#[test]
fn names_are_read_in_any_letter_case() {
    assert_eq!(
        portal("OBJ_F_2d_SHADOW_ART 1|SAN_USE 2"),
        portal("obj_f_2D_shadow_art 1|san_use 2")
    );
}

#[test]
fn a_comment_names_the_file_of_any_script_but_0() {
    let files = MemoryFiles::default().with("m/scr/py00000a.py", "").with("m/scr/py00001b.py", "");
    let (world, document) =
        (World::new(files, ""), parsed("toee-mob", &object("npc", 1, "san_use 0|san_get 1")));
    let listing = document.listing(world.site("m/maps/gate/a.mob".as_ref()));
    assert!(
        listing.contains("san_use 0\n") && listing.contains("san_get 1  // py00001b.py\n"),
        "{listing}"
    );
}

#[test]
fn oddities_are_kept_with_a_warning() {
    // The values of a player character start at 58 + 4 * 11.
    for (lines, expected) in [
        ("stray_bit 86", &["102: bit 86 stands for no field of a pc"][..]),
        ("stray_bit 351", &["102: bit 351 stands for no field of a pc"]),
        (
            "obj_f_pad_i64_0 1 presence=2",
            &["102: the presence byte of obj_f_pad_i64_0 is not 0 or 1"],
        ),
        ("obj_f_pc_player_name a terminator=1", &["102: obj_f_pc_player_name does not end in NUL"]),
        ("obj_f_scripts_idx {|element 42 1|element 43 1|}", &["127: no event has the number 43"]),
        (
            "obj_f_last_hit_by kind4:00000000000000000000000000000000",
            &["102: no id in a file has the kind 4"],
        ),
        ("obj_f_pad_objas_0 {|element 43 null|}", &[]),
    ] {
        let bytes = parsed("toee-mob", &object("pc", 1, lines)).encode();
        assert_eq!(warnings(&decoded("toee-mob", &bytes).unwrap()), expected, "{lines}");
    }
}

#[test]
fn the_field_count_includes_stray_bits() {
    let counted = |count| {
        let lines = "proto 1|stray_bit 87|stray_bit 127|obj_f_hp_pts 1|obj_f_hp_adj 1|obj_f_size 1";
        let document =
            parsed("toee-mob", &format!("object portal field_count={count} {{|{lines}|}}"));
        assert_eq!(document.encode()[56..58], [count, 0]);
        warnings(&document)
    };
    assert_eq!(counted(5).len(), 2);
    assert_eq!(counted(3)[0], "0: the field count is 3, but the bitmap marks 5");
}

#[test]
fn a_wrong_line_is_refused_at_its_cause() {
    let of_kind = |kind| format!("obj_f_last_hit_by ^kind{kind}:{}", "0".repeat(32));
    for (lines, kind, cause) in [
        ("^proto 2", Mismatch, "`proto` is given twice"),
        ("id null|^id null", Mismatch, "`id` is given twice"),
        ("stray_bit 87|^stray_bit 87", Mismatch, "`stray_bit` is given twice"),
        ("san_use 1|^san_use 2", Mismatch, "`san_use` is given twice"),
        ("obj_f_scripts_idx {|san_use 1|^element 1 2|}", Mismatch, "`san_use` is given twice"),
        ("obj_f_conditions 7 ^8 at=1,1", Mismatch, "`element 1` is given twice"),
        ("obj_f_scripts_idx presence=0|^san_get 1|san_use 1", Mismatch, "holds nothing"),
        ("obj_f_pad_objas_0 {|^san_use null|}", Name, "unknown line `san_use`"),
        ("obj_f_scripts_idx {|^san_us 1|}", Name, "did you mean `san_use`"),
        ("^obj_f_critter_flags 1", Name, "a field of pc, npc, not of portal"),
        ("id ^proto:1", Syntax, "`null` or a GUID"),
        ("obj_f_last_hit_by ^nil", Syntax, "expected an id"),
        ("obj_f_last_hit_by ^at:1,2,3", Syntax, "expected an id"),
        (&of_kind(3), Syntax, "expected an id"),
        (&of_kind(0xFFFE), Value, "kind 0xfffe exists only in a running game"),
        (&of_kind(0xFFFF), Value, "kind 0xffff exists only in a running game"),
        ("stray_bit ^85", Syntax, "stands for no field"),
        ("stray_bit ^128", Syntax, "stands for no field"),
        ("obj_f_radius ^nan:7F800000", Syntax, "the bits of a NaN"),
        ("obj_f_radius ^wide", Syntax, "such as 1.5"),
        ("obj_f_hp_pts ^-2147483649", Range, "does not fit"),
        ("obj_f_hp_pts 1 presence=^0", Syntax, "no place for `presence=`"),
        ("obj_f_conditions words=^16385", Limit, "which is 16384"),
        ("obj_f_conditions ^7 at=524288", Limit, "which is 16384"),
    ] {
        check_refused_at("toee-mob", &format!("object portal {{|proto 1|{lines}|}}"), kind, cause);
    }
}

#[test]
fn a_bitmap_may_be_as_long_as_the_limit() {
    for line in ["obj_f_conditions 7 words=16384", "obj_f_conditions 7 at=524287"] {
        let mut bytes = parsed("toee-mob", &object("portal", 1, line)).encode();
        assert_eq!(bytes.len(), VALUES + 21 + 4 * 16_384);
        assert!(decoded("toee-mob", &bytes).is_ok());
        bytes[VALUES + 17] += 1;
        bytes.extend([0; 4]);
        let error = decoded("toee-mob", &bytes).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (Limit, VALUES + 17));
    }
}

#[test]
fn a_listing_holds_one_object_with_a_prototype() {
    for (listing, cause) in [
        ("// Nothing.|^", "needs an `object`"),
        ("^san_use 1", "expected `object`"),
        ("|^object npc {|}", "needs a `proto` line"),
        ("object npc {|proto 1|}|^object npc {|proto 2|}", "holds one object"),
    ] {
        check_refused_at("toee-mob", listing, Syntax, cause);
    }
}

#[test]
fn a_wrong_byte_is_refused_at_its_field() {
    // The array starts at 75, after its presence byte, and the id at 108.
    let good =
        portal("obj_f_conditions 7 8|obj_f_last_hit_by kind65280:00000000000000000000000000000000");
    for (at, byte, kind, offset, message) in [
        (0, 0x78, Version, 0, "the object's version is 0x78, and must be 0x77"),
        (4, 2, Value, 4, "the prototype id has kind 2, and must have 1"),
        (28, 1, Value, 28, "the object's id has kind 1, and must have 0 or 2"),
        (52, 17, Value, 52, "the object type is 17, and must be from 0 to 16"),
        (75, 8, Value, 75, "obj_f_conditions: the element size is 8, and must be 4"),
        (
            79,
            13,
            Truncated,
            79,
            "obj_f_conditions: the element count is 13, but only 49 bytes follow",
        ),
        (99, 7, Mismatch, 79, "obj_f_conditions: the element count is 2, but the bitmap marks 3"),
        (
            108,
            0xFE,
            Value,
            108,
            "obj_f_last_hit_by: an id of kind 0xfffe exists only in a running game",
        ),
        (107, 0, Trailing, 108, "the file goes on after the object's last field, to offset 132"),
    ] {
        let mut bytes = good.clone();
        bytes[at] = byte;
        let error = decoded("toee-mob", &bytes).unwrap_err();
        assert_eq!((error.kind(), error.offset(), error.message()), (kind, offset, message));
    }
}

#[test]
fn the_one_object_of_a_file_is_selected_by_number_or_guid() {
    let (bytes, guid) = (portal("san_use 771"), "G_00000000_0000_0000_0000_000000000001");
    for part in ["0", "portal#0", guid] {
        let edited = relisted("toee-mob", &bytes, Some(part)).replace("771", "9");
        assert_eq!(inserted("toee-mob", &bytes, &edited).unwrap(), portal("san_use 9"), "{part}");
    }
    for part in ["1", "npc#0", &guid.replace('1', "2")] {
        let error = decoded("toee-mob", &bytes).unwrap().select(part).unwrap_err();
        assert_eq!(
            error.message(),
            format!("there is no part `{part}`: this file holds only object 0")
        );
    }
    let other = parsed("toee-mob", "object npc {|proto 1|}").encode();
    let misplaced = inserted("toee-mob", &other, &relisted("toee-mob", &bytes, Some(guid)));
    assert_eq!(misplaced.unwrap_err().kind(), Part);
}
