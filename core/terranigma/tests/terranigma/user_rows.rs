//! A user's own command table.

use opproof_base::{Options, Site};

use crate::{ORIGIN, SCRIPT, at, check_listed, codec, decode, hex, try_assemble, with_rows};

#[test]
fn a_length_for_an_unknown_command_lets_decoding_go_on() {
    let bytes = hex("024D 0102 EA 6B");
    assert_eq!(decode(SCRIPT, &bytes, &at(ORIGIN)).1.opaque_bytes, 6);
    let (listing, survey) =
        decode(SCRIPT, &bytes, &with_rows("op\tname\targ_len\n# A guess.\n4D\t-\t2"));
    assert_eq!((listing.as_str(), survey.opaque_bytes), ("cmd_4d args=0102 / nop / rtl", 0));
    assert_eq!(survey.ops[0].0.name(), "cmd_4d");
}

#[test]
fn a_row_can_give_a_name_operands_and_a_flow() {
    let options = with_rows("0B\tgo_home\t4\tmap:u16,target:code16\tjump");
    let (listing, _) = decode(SCRIPT, &hex("020B 0100 0780 EA 6B"), &options);
    assert_eq!(listing, "go_home map=$0001 target=branch_1 / bytes EA / branch_1: / rtl");
}

#[test]
fn the_listing_carries_the_rows() {
    let (codec, bytes) = (codec(SCRIPT), hex("024D 05 6B"));
    let document = codec.decode(&bytes, &with_rows("4D shake 1 force:u8")).unwrap();
    let listing = document.listing(Site::alone());
    assert_eq!(codec.parse(&listing, &Options::default()).unwrap().encode(), bytes);
}

#[test]
fn a_wrong_row_is_named_with_its_cause() {
    for (row, cause) in [
        ("4D shake", "op, name and arg_len"),
        ("127 shake 1", "a byte in hex"),
        ("4D shake many", "a number of bytes"),
        ("4D shake 3 force:u16", "take 2 bytes"),
        ("4D shake 2 force:cod16", "did you mean `code16`"),
        ("4D shake 2 a:u8,a:u8", "twice"),
        ("4D shake switch targets:cases", "after a low and a high"),
        ("4D shake 3 who:actor24", "no command can have"),
        ("4D shake 0 - jmup", "did you mean `jump`"),
        ("4D lda 0", "is taken"),
        ("4D sleep 0", "is taken"),
        ("4D LDA 0", "is taken"),
        ("4D Sleep 0", "is taken"),
        ("4D bytes 0", "is taken"),
        ("4D end_list 0", "is taken"),
        ("4D sha-ke 0", "a name is made of"),
        ("4D 2shake 0", "a name is made of"),
        ("4D shake 256", "up to 255"),
        ("4D shake 1 force", "name:type"),
        ("4D shake 1 2nd:u8", "`2nd` needs a name"),
        ("4D shake 0 a:raw0", "unknown type `raw0`"),
        ("4D shake 0 a:extra", "no command can have"),
        ("4D shake 6 a:options", "no command can have"),
        ("4D shake n a:raw3,b:s16", "take 5 bytes, but arg_len is n"),
        ("4D shake n a:u8,t:cases", "after a low and a high"),
        ("4D shake n a:u8,b:u16,t:cases", "after a low and a high"),
        ("4D shake n a:u8,b:u8,t:cases,c:u8", "must come last"),
        ("4D shake 2 t:table16", "`t` must follow a u8"),
        ("4D shake n a:u8,b:s8,t:base_table", "`t` must follow a u8"),
    ] {
        let message = codec(SCRIPT).decode(&[], &with_rows(row)).unwrap_err().to_string();
        assert!(message.contains(row) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_table_may_be_saved_from_a_spreadsheet() {
    let options = with_rows("OP\tName\tArg_len\n\"4D\"\tshake\t2\t\"force:u8,frames:u8\"\tNext");
    let (listing, _) = decode(SCRIPT, &hex("024D 0102 6B"), &options);
    assert_eq!(listing, "shake force=$01 frames=2 / rtl");
}

#[test]
fn a_row_keeps_the_built_in_operands_only_if_their_length_fits() {
    for (row, expected) in [
        ("30 tune 1", "tune track=$EA / nop"),
        ("30 - 1 ? ?", "music track=$EA / nop"),
        ("30 ? 2", "music args=EAEA"),
        ("30 music 0", "music / nop / nop"),
        ("0x30 unused 1 - end # A guess.", "music track=$EA / bytes EA"),
        ("\u{FEFF}$30 _tune_2 2 a:s8, b:raw1", "_tune_2 a=-22 b=EA"),
        ("30 tune 0\n30 tune 2", "tune args=EAEA"),
    ] {
        assert_eq!(decode(SCRIPT, &hex("0230 EAEA"), &with_rows(row)).0, expected, "{row}");
    }
}

#[test]
fn a_row_can_take_a_length_or_a_command_away() {
    for (row, cause) in [("30 - ?", "its length is not known"), ("30 - -", "no such command")] {
        let (listing, survey) = decode(SCRIPT, &hex("0230"), &with_rows(row));
        assert_eq!(listing, "bytes 0230");
        assert!(survey.warnings[0].message.ends_with(cause), "{row}");
    }
}

#[test]
fn decoding_goes_on_after_every_flow_but_jump_and_end() {
    let flows = "next branch branch? jump call return skip loop loop_yield yield wait block \
                 may_end end ?";
    for flow in flows.split(' ') {
        let next = if matches!(flow, "jump" | "end") { "bytes EA" } else { "nop" };
        check_listed(&format!("cmd_4d / {next}"), &with_rows(&format!("4D - 0 - {flow}")));
    }
}

#[test]
fn bit_15_of_a_flag_means_clear_in_a_wait() {
    for (operand, flow, sense) in
        [("flag", "next", "set"), ("flag", "wait", "clear"), ("awaited_flag", "next", "clear")]
    {
        let options = with_rows(&format!("4D - 4 word:u16,flag:{operand} {flow}"));
        let (listing, _) = decode(SCRIPT, &hex("024D 3180 3180"), &options);
        assert_eq!(listing, format!("cmd_4d word=$8031 flag=$031:{sense}"));
    }
}

#[test]
fn a_table_follows_the_bytes_that_it_depends_on() {
    for (operands, listing) in [
        ("n a:u8,b:u8,t:cases", "a=$01 b=$02 t=$9000,$9001"),
        ("n a:u8,b:u8,c:u8,t:cases", "a=$09 b=$01 c=$01 t=$9000"),
        ("n a:u8,t:base_table", "a=$FF t=$7F:1234"),
        ("n a:u8,b:u8,t:base_table", "a=$FF b=$01"),
        ("3 a:u8,t:table16", "a=$00 t=$9000"),
        // The catalog is the byte before the table, and catalog 1 has two options.
        (
            "4 a:u8,b:u8,t:table16 jump",
            "a=$05 b=$01 t=choices_1 / choices_1: / choices cancel=$9000 options=$9001,$9002 / \
             bytes 0390",
        ),
    ] {
        check_listed(&format!("cmd_4d {listing}"), &with_rows(&format!("4D - {operands}")));
    }
}

#[test]
fn a_new_name_belongs_to_one_command_whatever_its_case() {
    let options = with_rows("4D shake 0\n30 tune 1");
    assert_eq!(
        try_assemble(SCRIPT, "TUNE 1 / shake / music 2", &options),
        Ok(hex("023001 024D 023002"))
    );
    let error = try_assemble(SCRIPT, "shaek", &options).unwrap_err();
    assert!(error.message().contains("did you mean `shake`"), "{error}");
    let error = codec(SCRIPT).decode(&[], &with_rows("4D shake 0\n34 Shake 0")).unwrap_err();
    assert_eq!(error.message(), "command table, row `34 Shake 0`: the name `Shake` is taken");
}
