//! What is wrong with a listing, and where.

use super::*;

#[track_caller]
fn refuses(format: &str, listing: &str, place: (usize, usize), cause: &str) {
    let error = encode(format, listing).unwrap_err();
    let at = error.position().unwrap();
    assert!((at.line, at.column) == place && error.message().contains(cause), "{error}");
}

#[test]
fn bad_listings_get_their_place_and_cause() {
    refuses("script", "exit\n  waitForUsr", (2, 3), "did you mean `waitForUser`");
    refuses("script", "say.12G.0", (1, 5), "hex digits");
    refuses("script", "delay 1.5", (1, 7), "split");
    refuses("script", "delay.", (1, 7), "expected a value");
    refuses("script", "delay.2147483648", (1, 7), "32 bits");
    refuses("script", "playAnimation.Tlak0.0", (1, 15), "did you mean `Talk0`");
    refuses("script", "exit end=none\nexit", (2, 1), "end=none");
    refuses("fbs", "row 14 {\n script trigger {\n}\n}", (2, 9), "is cell 1");
    refuses("fbs", "row 15 {\n string \"aЖ\"\n}", (2, 11), "cannot hold");
    refuses("fbs", "missing_rows 1\ntrailing {\nbytes 00\n}", (1, 1), "read as a row");
    refuses("pak", "overlap a back=1 length=0", (1, 1), "before the data");
    refuses("pak", "overlap a back=0 length=1", (1, 1), "after the data");
}

#[test]
fn a_script_holds_only_what_the_stored_form_can() {
    refuses("script", "nuls 1\nexit", (2, 1), "no line can follow `nuls`");
    refuses("script", "nuls 65537", (1, 6), "the bytes of one line, which is 65536");
    refuses("script", "raw \"a\\nb\"", (1, 6), "split this text at `\\n`");
    refuses("script", "exit end=lfcr", (1, 10), "unknown line end");
    refuses("script", "v.1", (1, 1), "unknown command `v`");
    // Only an animation can be given by name, and only a name is looked up.
    refuses("script", "delay.Run", (1, 7), "add `as_is=yes`");
    refuses("script", "A.1x.0", (1, 3), "add `as_is=yes`");
}

#[test]
fn a_script_stays_in_the_cell_of_its_slot() {
    let row = |uid, slot| format!("row {uid} {{\nreference 11\nscript {slot} {{\n}}\n}}");
    refuses("fbs", &row(13, "trigger"), (3, 8), "table 5, whose UIDs end in 4, have this slot");
    refuses("fbs", &row(14, "use"), (3, 8), "table 4, whose UIDs end in 3, have this slot");
    refuses("fbs", &row(14, "win"), (3, 8), "win script is cell 4 of its row, but this is cell 1");
    refuses("fbs", &row(14, "dance"), (3, 8), "no table has a dance script");
}

#[test]
fn a_row_count_and_a_uid_have_32_bits() {
    refuses("fbs", "row 14 {\n}\nmissing_rows 4294967295", (3, 1), "the rows of a table");
    refuses("fbs", "row 100000000 {\n}", (1, 5), "a UID of up to 8 hex digits");
    refuses("fbs", "row 0x {\n}", (1, 5), "a UID of up to 8 hex digits");
    assert_eq!(
        assemble("fbs", "row 0xFFffFFff {;}; missing_rows 4294967294"),
        words(&[u32::MAX, u32::MAX, 0])
    );
}

#[test]
fn a_misspelt_line_gets_the_nearest_name() {
    refuses("fbs", "rows 14 {\n}", (1, 1), "did you mean `row`");
    refuses("fbs", "row 14 {\ninterger 1\n}", (2, 1), "did you mean `integer`");
    refuses("fbs", "trailing {\nbyte 00\n}", (2, 1), "did you mean `bytes`");
    refuses("fbs-index", "colum a", (1, 1), "did you mean `column`");
    refuses("aed", "HeadBone 1", (1, 1), "did you mean `HeadBoneID`");
    refuses("pak", "entri a {\n}", (1, 1), "did you mean `entry`");
}

#[test]
fn an_overlap_lies_within_the_data() {
    let around = |keys| format!("gap {{\nbytes 010203\n}}\noverlap a {keys}\ngap {{\nbytes 04\n}}");
    refuses("pak", &around("back=4 length=0"), (4, 1), "before the data");
    refuses("pak", &around("back=3 length=5"), (4, 1), "after the data");
    assert_eq!(assemble("pak", &around("back=3 length=4")), archive(&[("a", 0, 4)], &[1, 2, 3, 4]));
}
