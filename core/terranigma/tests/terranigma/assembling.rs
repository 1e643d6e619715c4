//! What the assembler makes of listings that people wrote or edited.

use opproof_base::ErrorKind::{Mismatch, Name, Range, Syntax, Unsupported};
use opproof_base::{Options, Site};

use crate::{
    ORIGIN, SCRIPT, assemble, at, check_error, check_refused, codec, decode, hex, lines,
    try_assemble,
};

#[test]
fn an_inserted_instruction_moves_the_labels_and_changes_one_line() {
    let bytes = hex("0208 0180 0C80 021B 0F80 80F4 4C0080 4142");
    let (before, _) = decode(SCRIPT, &bytes, &at(ORIGIN));
    let edited = before.replace("bra start", "inx / bra start");
    let bytes = assemble(&edited);
    assert_eq!(bytes, hex("0208 0180 0D80 021B 1080 E8 80F3 4C0080 4142"));
    assert_eq!(decode(SCRIPT, &bytes, &at(ORIGIN)).0, edited);
}

#[test]
fn a_branch_pushed_out_of_range_is_an_error_at_its_line() {
    assert_eq!(assemble("nop / bne far / bytes EA times=127 / far: rtl")[2], 127);
    check_refused("nop / bne far / bytes EA times=128 / far: rtl", Range, (2, 5), "128 bytes away");
    assert_eq!(assemble("back: bytes EA times=126 / bne back")[127], 0x80);
    check_refused("back: bytes EA times=127 / bne back", Range, (2, 5), "-129 bytes away");
}

#[test]
fn it_takes_the_spellings_of_other_assemblers() {
    let source = "again: LDA $12, X ; comment / ASL / sta $7F2004,x / mvn $7E, $7F / BNE again";
    assert_eq!(assemble(source), hex("B512 0A 9F04207F 547F7E D0F4"));
    assert_eq!(assemble("sleep 16 / add_x dx=-2 / and #%101"), hex("02C1 1000 02B1 FEFF 290500"));
}

#[test]
fn digits_give_an_operand_its_size() {
    assert_eq!(assemble("lda $12 / lda $0012 / lda $000012"), hex("A512 AD1200 AF120000"));
    assert_eq!(assemble("lda #1 / sep #$20 / lda #1 / ldx #1"), hex("A90100 E220 A901 A20100"));
}

#[test]
fn a_label_can_be_a_value() {
    assert_eq!(
        assemble("lda #end / ldy #^end / lda end+1,x / end:"),
        hex("A90A80 A08800 BF0B8088")
    );
}

#[test]
fn an_operand_of_the_wrong_width_is_refused() {
    let wide = "A is 16 bits wide at $88:8001, so this needs 4 hex digits";
    check_refused("nop / lda #$01 / rtl", Mismatch, (2, 1), wide);
    let narrow = "X and Y are 8 bits wide at $88:8002, so this needs 2 hex digits";
    check_refused("sep #$10 / ldx #$0001", Mismatch, (2, 1), narrow);
    // No path says how wide this one is.
    assert_eq!(assemble("rtl / lda #$01"), hex("6B A901"));
}

#[test]
fn misspelt_names_get_a_suggestion() {
    check_refused("write_flg flag=$001:set", Name, (1, 1), "`write_flag`");
    check_refused("again: bra agian", Name, (1, 12), "`again`");
}

#[test]
fn what_could_not_be_encoded_is_refused() {
    check_refused("here: nop / here: nop", Name, (2, 1), "twice");
    check_refused("write_flag flag=$001", Syntax, (1, 17), "its sense");
    check_refused("delete_if_flags flags=$1001:set", Range, (1, 23), "how the chain joins");
    check_refused("music track=256", Range, (1, 13), "0 to 255");
    check_refused("warp map=1", Syntax, (1, 11), "`mode=`");
    check_refused("cmd_18 args=0102", Syntax, (1, 13), "6 bytes");
    check_refused("stx $123456", Syntax, (1, 5), "`stx word`");
    check_refused("switch low=0 high=1 targets=$9000", Mismatch, (1, 1), "a target for each");
    check_refused("movement_base base=1 table=$7F:0000", Syntax, (1, 28), "no place for");
    check_refused("jmp far / bytes 00 times=32768 / far: rtl", Range, (1, 5), "only bank $88");
    check_refused("bytes 00 times=32767 / lda $1234", Range, (2, 1), "end of bank $88");
}

#[test]
fn a_label_may_share_its_line_with_labels_and_comments() {
    let source = "; a note / a: b: nop / c: ; a note / d: // a note / _e2:;a note / \
                  jmp a / jmp b / jmp c / jmp d / jmp _e2";
    assert_eq!(assemble(source), hex("EA 4C0080 4C0080 4C0180 4C0180 4C0180"));
}

#[test]
fn a_label_is_an_identifier_other_than_none() {
    for label in ["none", "2nd", "a.b"] {
        check_refused(&format!("nop / ok: {label}: rtl"), Syntax, (2, 5), "a label of letters");
    }
    check_refused("jmp a.b+1", Syntax, (1, 5), "expected a label, found `a.b`");
}

#[test]
fn a_label_takes_a_distance() {
    assert_eq!(assemble("nop / b: jmp b-1 / jmp b+$10"), hex("EA 4C0080 4C1180"));
    assert_eq!(assemble("b: jml b-$FFFF / jml b+$FFFF"), hex("5C018087 5CFF7F89"));
    check_refused("b: jml b+$10000", Range, (1, 9), "-65535 to 65535");
    check_refused("b: jml b+b", Syntax, (1, 9), "a number");
}

#[test]
fn a_label_takes_the_mirror_of_any_bank() {
    let source = "b: jml b@C8 / jml b@08 / jml b+1@$48 / jml b@FF / jmp b@C8";
    assert_eq!(assemble(source), hex("5C0080C8 5C008008 5C018048 5C0080C8 4C0080"));
    check_refused("b: jml b@G8", Syntax, (1, 10), "a bank, such as C8");
}

#[test]
fn a_16_bit_target_must_lie_in_the_same_bank() {
    // After the first line there are so many bytes that `far` is the bank's last, or the next.
    for (line, room, bytes, column) in [
        ("jmp far", 32764, "4CFFFF", 5),
        ("brl far", 32764, "82FC7F", 5),
        ("text far", 32763, "021BFFFF", 6),
    ] {
        let source = |room| format!("{line} / bytes 00 times={room} / far: rtl");
        assert!(assemble(&source(room)).starts_with(&hex(bytes)), "{line}");
        let cause = "`far` is at $89:0000, but this reaches only bank $88";
        check_refused(&source(room + 1), Range, (1, column), cause);
    }
}

#[test]
fn the_low_word_of_a_label_may_come_from_any_bank() {
    let bytes = assemble("lda #far / ldy #^far / stx far / bytes 00 times=32768 / far:");
    assert_eq!(bytes[..9], hex("A90900 A08900 8E0900"));
}

#[test]
fn only_the_bank_of_a_label_fits_a_byte() {
    assert_eq!(assemble("b: sep #$20 / lda #^b"), hex("E220 A988"));
    check_refused("b: sep #$20 / lda #b", Syntax, (2, 6), "expected a byte");
    check_refused("b: lda (b),y", Syntax, (1, 9), "expected a byte");
}

#[test]
fn an_instruction_may_end_with_its_bank() {
    assert_eq!(assemble("bytes EA times=32765 / lda $1234")[32765..], hex("AD3412"));
    check_refused("bytes EA times=32766 / lda $1234", Range, (2, 1), "end of bank $88");
}

#[test]
fn addresses_have_24_bits() {
    assert_eq!(try_assemble(SCRIPT, "nop / b: jml b", &at(0xFF_FFFF)), Ok(hex("EA 5C000000")));
    let options = at(0x100_0000);
    let errors = [codec(SCRIPT).parse("nop", &options), codec(SCRIPT).decode(&[0xEA], &options)];
    for error in errors.map(Result::unwrap_err) {
        assert_eq!(error.kind(), Unsupported);
        assert!(error.message().contains("origin 0x1000000"), "{error}");
    }
}

#[test]
fn a_command_of_unknown_length_is_its_two_bytes() {
    assert_eq!(assemble("cmd_27 / bytes 01 02 / unused_79"), hex("0227 0102 0279"));
}

#[test]
fn a_short_switch_needs_an_origin() {
    let source = "nop / switch 0 1 next / next: rtl";
    assert_eq!(assemble(source), hex("EA 0222 0001 0780 6B"));
    let error = try_assemble(SCRIPT, source, &Options::default()).unwrap_err();
    check_error(&error, Mismatch, (2, 1), "a target for each value");
}

#[test]
fn what_was_assembled_can_be_listed_at_once() {
    let document = codec(SCRIPT).parse("nop\nagain: bra again", &at(ORIGIN)).unwrap();
    assert_eq!(lines(&document.listing(Site::alone())), "nop / loop_1: / bra loop_1");
}

#[test]
fn the_sign_after_a_label_may_stand_between_spaces() {
    assert_eq!(assemble("a: jmp a + 1 / jmp a - 2"), assemble("a: jmp a+1 / jmp a-2"));
}
