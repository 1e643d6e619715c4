//! Editing listings: what an edit does to the bytes, and which edits are refused.

use super::{VALUES, inserted, object, portal, relisted, table, words};
use crate::testing::assemble;
use crate::testing::registry;
use opproof_base::{ErrorKind, Options};

#[track_caller]
fn check_refused(format: &str, listing: &str, cause: &str) {
    let error = registry().find(format).unwrap().parse(listing, &Options::default()).unwrap_err();
    assert!(error.message().contains(cause) && error.position().is_some(), "{error}");
}

#[test]
fn a_guid_is_stored_in_the_layout_of_windows() {
    let listing = "object portal {\nproto 7\nid G_00010203_0405_0607_0809_0A0B0C0D0E0F\n}";
    let bytes = assemble("toee-mob", listing).0;
    assert_eq!(bytes[..16], words(&[0x77, 1, 0, 7]));
    assert_eq!(bytes[36..52], [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15]);
}

#[test]
fn fields_in_any_order_get_their_bits_and_count() {
    let bytes = portal("obj_f_portal_flags 0xFFFFFFFF|obj_f_offset_x 1.0|obj_f_location x=2 y=3");
    assert_eq!(bytes[56..58], [3, 0]);
    assert_eq!(bytes[58..VALUES], words(&[0b11, 0, 1 << (88 - 64), 0]));
    assert_eq!(bytes[VALUES..], [vec![1], words(&[2, 3, 0x3F80_0000, u32::MAX])].concat());
}

#[test]
fn one_line_gives_an_object_its_own_script_array() {
    let bytes = portal("san_trap 9 flags=2 counters=1,2|san_use 8");
    assert_eq!(bytes[58..62], words(&[1 << 30]));
    let array = words(&[12, 2, 0, 0, 0, 8, 2, 0x0201, 9, 2, 1 << 1, 1 << (39 - 32)]);
    assert_eq!(bytes[VALUES..], [vec![1], array].concat());
}

#[test]
fn a_short_bitmap_grows_for_a_new_index() {
    let bytes = portal("obj_f_scripts_idx words=1 {|san_join 8|}");
    assert!(bytes.ends_with(&words(&[8, 2, 0, 1 << (36 - 32)])));
}

#[test]
fn a_later_tiles_line_paints_over_earlier_ones() {
    let lines = "tiles x=0 y=0 count=4096 material=2\ntiles x=63 y=0 count=2 material=5 flags=7\n";
    let bytes = assemble("toee-sec", lines).0;
    assert_eq!(bytes.len(), 65_592);
    assert_eq!(
        bytes[4 + 62 * 16..][..64],
        words(&[2, 0, 0, 0, 5, 7, 0, 0, 5, 7, 0, 0, 2, 0, 0, 0])
    );
    let undone = assemble("toee-sec", &format!("{lines}tiles x=60 y=0 count=9 material=2")).0;
    assert_eq!(relisted("toee-sec", &undone, None).lines().count(), 2);
}

#[test]
fn an_edited_attachment_drops_a_spelling_that_no_longer_fits() {
    let cell = |line| table(&[(1, line)]).split(|&byte| byte == b'\t').nth(269).unwrap().to_vec();
    assert_eq!(cell("san_use 7 spelling=\"7 \""), b"7 ");
    assert_eq!(cell("san_use 8 spelling=\"7 \""), b"8 0 0 0 0");
}

#[test]
fn a_row_after_one_with_no_end_starts_a_new_line() {
    let listing =
        "line_end crlf\nproto 1 cells=1 {\n}\nproto 2 cells=1 end=none {\n}\nproto 3 cells=2 {\n}";
    assert_eq!(assemble("toee-protos", listing).0, b"1\r\n2\r\n3\t\r\n");
}

#[test]
fn a_prototype_goes_back_into_its_table() {
    let table = b"1\ta\r\n2\tb\r\n1\tc";
    let edited = relisted("toee-protos", table, Some("1.2")).replace("\"c\"", "\"d\"");
    assert_eq!(inserted("toee-protos", table, &edited).unwrap(), b"1\ta\r\n2\tb\r\n1\td");
    let new = relisted("toee-protos", b"3\n", Some("3"));
    assert_eq!(inserted("toee-protos", table, &new).unwrap(), b"1\ta\r\n2\tb\r\n1\tc\r\n3\r\n");
    let renumbered = inserted("toee-protos", table, &new.replace("proto 3", "proto 2"));
    assert_eq!(renumbered.unwrap_err().kind(), ErrorKind::Part);
}

#[test]
fn each_part_of_a_sector_goes_back_and_changes_nothing_else() {
    let objects =
        object("portal", 1, "san_use 771") + "object scenery {\nproto 2000\nsan_use 772\n}\n";
    let listing = format!("light x=1 y=1\ntile_script 773 x=1 y=1\nsector_script 774\n{objects}");
    let sector = assemble("toee-sec", &listing).0;
    let guid = "00000000-0000-0000-0000-000000000001";
    for (part, id) in
        [(guid, "771"), ("1", "772"), ("scenery#1", "772"), ("tile#0", "773"), ("sector", "774")]
    {
        let edited = relisted("toee-sec", &sector, Some(part)).replace(id, "9");
        let expected = assemble("toee-sec", &listing.replace(id, "9")).0;
        assert_eq!(inserted("toee-sec", &sector, &edited).unwrap(), expected, "{part}");
        let with_more = inserted("toee-sec", &sector, &(edited + "light x=2 y=2"));
        assert_eq!(with_more.unwrap_err().kind(), ErrorKind::Part);
    }
}

#[test]
fn objects_that_could_not_be_encoded_are_refused() {
    for (lines, cause) in [
        ("obj_f_hp_pt 1", "did you mean `obj_f_hp_pts`"),
        ("san_dieing 1", "did you mean `san_dying`"),
        ("obj_f_npc_flags 1", "a field of npc, not of portal"),
        ("obj_f_hp_pts 1|obj_f_hp_pts 2", "given twice"),
        ("obj_f_scripts_idx {|san_use 1|}|san_use 2", "`san_use` is given twice"),
        ("obj_f_scripts_idx presence=0|san_use 2", "holds nothing"),
        ("obj_f_hp_pts 4294967296", "does not fit"),
        ("obj_f_radius 1e39", "does not fit"),
        ("san_use 1 counters=1,2,3,4,5", "at most four"),
        ("obj_f_conditions 1 at=4000000000", "limit"),
        ("obj_f_conditions 1 at=1,2", "has no number"),
        ("stray_bit 30", "stands for no field"),
    ] {
        check_refused("toee-mob", &object("portal", 1, lines), cause);
    }
}

#[test]
fn sectors_and_tables_that_could_not_be_encoded_are_refused() {
    check_refused("toee-sec", "tiles x=63 y=63 count=2 material=1", "1 to 1 tiles");
    check_refused("toee-sec", "sector_script 1\nversion 0xAA0001", "needs version 0xAA0002");
    check_refused("toee-sec", "light x=1 y=1 particles=0000000000000000", "no place for");
    check_refused("toee-sec", "roof {\nbytes 00\n}", "1024 bytes");
    check_refused("toee-protos", "proto 1 {\ncell 1 \"a\\tb\"\n}", "cannot hold a tab");
    check_refused("toee-protos", "proto 1 {\ncell 269 x\nsan_use 1\n}", "269 is given twice");
}
