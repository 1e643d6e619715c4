//! What the assembler makes of listings that people wrote or edited.

use opproof_core::ErrorKind::{self, Mismatch, Name, Range, Syntax};

use crate::{ORIGIN, SCRIPT, assemble, at, decode, hex, try_assemble};

#[track_caller]
fn check_refused(source: &str, kind: ErrorKind, place: (usize, usize), cause: &str) {
    let error = try_assemble(SCRIPT, source, &at(ORIGIN)).unwrap_err();
    let position = error.position().unwrap();
    assert_eq!((error.kind(), (position.line, position.column)), (kind, place), "{error}");
    assert!(error.message().contains(cause), "{error}");
}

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
    check_refused("nop / lda #$01 / rtl", Mismatch, (2, 1), "A is 16 bits wide");
    check_refused("sep #$10 / ldx #$0001", Mismatch, (2, 1), "X and Y are 8 bits wide");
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
