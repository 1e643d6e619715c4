//! A user's own command table.

use opproof_core::{Options, Site};

use crate::{ORIGIN, SCRIPT, at, codec, decode, hex};

fn with_rows(rows: &str) -> Options {
    let mut options = at(ORIGIN);
    options.command_rows = rows.lines().map(str::to_owned).collect();
    options
}

#[test]
fn a_length_for_an_unknown_command_lets_decoding_go_on() {
    let bytes = hex("0227 0102 EA 6B");
    assert_eq!(decode(SCRIPT, &bytes, &at(ORIGIN)).1.opaque_bytes, 6);
    let (listing, survey) =
        decode(SCRIPT, &bytes, &with_rows("op\tname\targ_len\n# A guess.\n27\t-\t2"));
    assert_eq!((listing.as_str(), survey.opaque_bytes), ("cmd_27 args=0102 / nop / rtl", 0));
    assert_eq!(survey.ops[0].0.name(), "cmd_27");
}

#[test]
fn a_row_can_give_a_name_operands_and_a_flow() {
    let options = with_rows("0B\tgo_home\t4\tmap:u16,target:code16\tjump");
    let (listing, _) = decode(SCRIPT, &hex("020B 0100 0780 EA 6B"), &options);
    assert_eq!(listing, "go_home map=$0001 target=branch_1 / bytes EA / branch_1: / rtl");
}

#[test]
fn the_listing_carries_the_rows() {
    let (codec, bytes) = (codec(SCRIPT), hex("0227 05 6B"));
    let document = codec.decode(&bytes, &with_rows("27 shake 1 force:u8")).unwrap();
    let listing = document.listing(Site::alone());
    assert_eq!(codec.parse(&listing, &Options::default()).unwrap().encode(), bytes);
}

#[test]
fn a_wrong_row_is_named_with_its_cause() {
    for (row, cause) in [
        ("27 shake", "op, name and arg_len"),
        ("127 shake 1", "a byte in hex"),
        ("27 shake many", "a number of bytes"),
        ("27 shake 3 force:u16", "take 2 bytes"),
        ("27 shake 2 force:cod16", "did you mean `code16`"),
        ("27 shake 2 a:u8,a:u8", "twice"),
        ("27 shake switch targets:cases", "after a low and a high"),
        ("27 shake 3 who:actor24", "no command can have"),
        ("27 shake 0 - jmup", "did you mean `jump`"),
        ("27 lda 0", "is taken"),
        ("27 sleep 0", "is taken"),
    ] {
        let message = codec(SCRIPT).decode(&[], &with_rows(row)).unwrap_err().to_string();
        assert!(message.contains(row) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_table_may_be_saved_from_a_spreadsheet() {
    let options = with_rows("OP\tName\tArg_len\n\"27\"\tshake\t2\t\"force:u8,frames:u8\"\tNext");
    let (listing, _) = decode(SCRIPT, &hex("0227 0102 6B"), &options);
    assert_eq!(listing, "shake force=$01 frames=2 / rtl");
}
