//! The spellings of numbers, addressing modes, flags and tables, and the limits of each.

use opproof_base::ErrorKind::{Limit, Name, Range, Syntax};

use crate::{ORIGIN, assemble, at, check_listed, check_refused, hex, with_rows};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, bytes) in cases {
        assert_eq!(assemble(source), hex(bytes), "{source}");
    }
}

#[test]
fn a_number_is_decimal_hex_or_binary() {
    for number in ["26", "+26", "$1A", "$001a", "0x1A", "0X1A", "%11010"] {
        check(&[(&format!("music {number}"), "0230 1A")]);
    }
    for number in ["$", "%", "-", "1A", "$1G", "%12", "$+1", "--1"] {
        let cause = format!("expected a number, found `{number}`");
        check_refused(&format!("music {number}"), Syntax, (1, 7), &cause);
    }
}

#[test]
fn a_colon_stands_before_the_last_four_digits() {
    check(&[("set_art $12:3456", "02D8 563412"), ("set_art $1:0000", "02D8 000001")]);
    for address in ["$12:345", "$1:23456", "$:3456"] {
        check_refused(&format!("set_art {address}"), Syntax, (1, 9), "a number");
    }
}

#[test]
fn a_number_must_fit_its_bytes() {
    check(&[
        ("music 0 / music 255", "0230 00 0230 FF"),
        ("sleep 65535", "02C1 FFFF"),
        ("set_art $FF:FFFF", "02D8 FFFFFF"),
        ("place -128 255 0", "0213 80 FF 00"),
        ("add_xy -32768 65535", "02B3 0080 FFFF"),
    ]);
    for (source, column, range) in [
        ("music -1", 7, "0 to 255"),
        ("music $100000000", 7, "0 to 255"),
        ("sleep 65536", 7, "0 to 65535"),
        ("set_art $100:0000", 9, "0 to 16777215"),
        ("place -129 0 0", 7, "-128 to 255"),
        ("place 0 256 0", 9, "-128 to 255"),
        ("add_x -32769", 7, "-32768 to 65535"),
        ("here:   lda #65536", 14, "-32768 to 65535"),
        ("mvn $7E,  $100", 11, "0 to 255"),
    ] {
        check_refused(source, Range, (1, column), &format!("which takes {range}"));
    }
}

#[test]
fn amounts_are_listed_in_decimal_and_other_numbers_in_hex() {
    for listing in [
        "place column=-128 row=127 facing=$02",
        "add_xy dx=-300 dy=300",
        "warp map=$0123 mode=$04 selector=$05 x=300 y=65535",
        "on_pad mask=$0001 word=$0002 code=$03:0004",
        "mvp $01,$FE / asl a / lda [$12],y / lda ($01,s),y",
    ] {
        check_listed(listing, &at(ORIGIN));
    }
}

#[test]
fn an_address_gets_the_shortest_mode_that_holds_it() {
    check(&[
        ("lda 0 / lda 255", "A500 A5FF"),
        ("lda 256 / lda 65535", "AD0001 ADFFFF"),
        ("lda 65536", "AF000001"),
        ("lda $1 / lda $001 / lda $0:0001", "A501 AD0100 AF010000"),
        ("lda $12,y / ldx $12,y", "B91200 B612"),
        ("pea $12", "F41200"),
    ]);
}

#[test]
fn an_immediate_operand_has_one_or_two_bytes() {
    check(&[
        ("lda #-1 / lda #$001 / lda #$000001", "A9FFFF A90100 A90100"),
        ("sep #$0030 / lda #-1 / rep #32 / lda #1 / ldy #1", "E230 A9FF C220 A90100 A001"),
        ("plp / lda #$01 / ldx #$0001", "28 A901 A20100"),
    ]);
    check_refused("plp / lda #1", Syntax, (2, 6), "2 or 4 hex digits");
}

#[test]
fn an_operand_may_have_spaces_and_capitals() {
    check(&[("asl / asl a / asl A", "0A0A0A"), ("x: lda ( $12 , S ) , Y ; a note", "B312")]);
    check_refused("x: lda (  $1G ),y", Syntax, (1, 11), "found `$1G`");
}

#[test]
fn a_branch_takes_a_distance_or_an_address() {
    check(&[
        ("bra * / bra *+2 / brl *-3 / bra $8000", "80FE 8000 82FAFF 80F7"),
        ("per *+3 / brl $FFFF", "620000 82F97F"),
    ]);
    check_refused("bra *+$10001", Range, (1, 6), "-65536 to 65536");
    check_refused("bra $8082", Range, (1, 5), "128 bytes away");
}

#[test]
fn a_mode_that_an_instruction_lacks_is_answered_with_those_that_it_has() {
    for (source, column, modes) in [
        ("inx 1", 5, "`inx`"),
        ("inx here", 5, "`inx`"),
        ("inx a", 5, "`inx`"),
        ("pea", 1, "`pea word`"),
        ("rep #", 5, "`rep #byte`"),
        ("rep $30", 5, "`rep #byte`"),
        ("stx $12,x", 5, "`stx byte`, `stx word`, `stx byte,y`"),
        ("mvn $7E", 5, "`mvn source bank, destination bank`"),
    ] {
        check_refused(source, Syntax, (1, column), &format!("does not fit; there is {modes}"));
    }
}

#[test]
fn a_flag_has_15_bits_and_a_sense() {
    check(&[("write_flag $7FFF:SET / write_flag $7FFF:Clear", "0207 FFFF 0207 FF7F")]);
    check_refused("write_flag $8000:set", Range, (1, 12), "0 to 32767");
    check_refused("write_flag $001:on", Syntax, (1, 12), "its sense");
    check_refused("write_flag $001&$002:set", Syntax, (1, 12), "a number");
}

#[test]
fn a_word_of_a_chain_stays_below_the_bit_of_its_operator() {
    for (sign, bit, bytes) in [('^', 0x1000, "FF1F"), ('&', 0x2000, "FF3F"), ('|', 0x4000, "FF7F")]
    {
        let source = |word: u32| format!("delete_if_flags 1|{word}{sign}2:set");
        check(&[(&source(bit - 1), &format!("0247 0140 {bytes} 0200"))]);
        check_refused(&source(bit), Range, (1, 19), "how the chain joins");
    }
    // Bit 15 ends a chain, whatever the other bits are.
    check(&[("delete_if_flags $7001:clear", "0247 01F0")]);
}

#[test]
fn a_chain_has_at_most_256_words() {
    let chain = |words: usize| format!("flags={}$002:set", "$001&".repeat(words - 1));
    check_listed(&format!("delete_if_flags {}", chain(256)), &at(ORIGIN));
    check_listed(&format!("test a=$01 {}", chain(256)), &with_rows("27 test n a:u8,flags:chain"));
    check_refused(&format!("delete_if_flags {}", chain(257)), Limit, (1, 23), "words of a chain");
}

#[test]
fn a_switch_has_no_more_targets_than_values() {
    check(&[("switch 7 7 $9000", "0222 0707 0090")]);
    check_refused("switch 1 2 $9000,$9001,$9002", Syntax, (1, 12), "expected 2 targets");
    check_refused("switch 2 1 $9000", Range, (1, 12), "`high` must not be below `low`");
    check_refused("switch 2 1", Syntax, (1, 11), "`targets=`");
    check_refused("switch 1 2 $9000,gone", Name, (1, 18), "unknown label `gone`");
}

#[test]
fn only_the_options_of_a_choice_table_may_be_left_out() {
    check(&[("choices cancel=$9000", "0090"), ("choices $9000 1,2,3", "0090 0100 0200 0300")]);
    check_refused("choices", Syntax, (1, 8), "`cancel=`");
}

#[test]
fn none_is_only_for_a_16_bit_entry() {
    check(&[("on_talk none / on_wall $9000", "0221 0000 02DA 0090")]);
    check_refused("set_resume none", Name, (1, 12), "unknown label `none`");
    check_refused("text none", Name, (1, 6), "unknown label `none`");
}

#[test]
fn operands_by_name_come_in_any_order() {
    check(&[("warp y=5 1 2 x=4 3", "0214 0100 02 03 0400 0500")]);
    check_refused("cmd_1d 010203", Syntax, (1, 8), "2 bytes in hex");
}
