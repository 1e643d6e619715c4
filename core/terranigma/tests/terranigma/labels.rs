//! Which places get a label, and what it is called.

use opproof_base::Options;

use crate::{ORIGIN, at, check_listed};

#[track_caller]
fn check(listing: &str) {
    check_listed(listing, &at(ORIGIN));
}

#[test]
fn a_label_says_what_its_place_is_for() {
    for (line, label) in [
        ("jsr ", "sub_1"),
        ("jsl ", "sub_1"),
        ("call target=", "sub_1"),
        ("bne ", "branch_1"),
        ("give_item item=$01 full=", "branch_1"),
        ("switch low=0 high=0 targets=", "case_1"),
        ("on_talk callback=", "talk_1"),
        ("on_wall callback=", "entry_1"),
        ("spawn_after script=", "script_1"),
    ] {
        check(&format!("{line}{label} / rtl / {label}: / rtl"));
    }
}

#[test]
fn text_and_data_get_a_label_and_are_not_followed() {
    for (line, label) in [
        ("text text=text_1", "text_1"),
        ("set_art packet=data_1", "data_1"),
        ("load_colours source=data_1 index=1 count=2", "data_1"),
        ("movement_base base=$FF table=data_1", "data_1"),
        ("lda data_1", "data_1"),
        ("sta data_1,x", "data_1"),
        ("per data_1", "data_1"),
        ("jsr (data_1,x)", "data_1"),
    ] {
        check(&format!("{line} / rtl / {label}: / bytes EA"));
    }
}

#[test]
fn a_16_bit_address_of_data_stays_a_number_as_its_bank_is_not_known() {
    check("lda $8000 / sta $8003,x / jmp ($8000)");
}

#[test]
fn a_target_outside_the_file_stays_a_number() {
    check("bne $8040 / brl $9000");
    check_listed("bne *+64 / brl *-4096", &Options::default());
}

#[test]
fn without_an_origin_an_absolute_address_gets_no_label() {
    check_listed("start: / bne start / jsr $0000 / jml $C0:0000", &Options::default());
}

#[test]
fn only_a_jump_back_within_a_bank_is_a_loop() {
    check("nop / loop_1: / inx / bne loop_1 / loop_2: / bra loop_2");
    check_listed("jml branch_2 / branch_1: / rtl / branch_2: / jml branch_1", &at(0xC8_FFFB));
}

#[test]
fn labels_count_their_like_in_file_order() {
    check(
        "jsr sub_3 / jsr sub_1 / beq branch_1 / jsr sub_2 / branch_1: / rtl / \
         sub_1: / rts / sub_2: / rts / sub_3: / rts",
    );
}

#[test]
fn the_first_mention_names_a_place() {
    check("jsr sub_1 / bra sub_1 / sub_1: / rts");
    check("beq branch_1 / jsr branch_1 / branch_1: / rts");
}

#[test]
fn a_place_inside_an_instruction_is_counted_from_its_start() {
    check("nop / inx / inx / data_1: / lda $1234 / sta data_1+2 / sta data_1+1@08 / rtl");
}

#[test]
fn opaque_bytes_break_at_each_label() {
    check("lda data_1 / lda data_2 / rtl / bytes 01 / data_1: / bytes 02 / data_2: / bytes 030405");
}

#[test]
fn a_label_names_a_mirror_only_if_it_is_another() {
    check("start: / lda start / lda start@08 / lda start@48 / lda start@C8 / rtl");
    // This label is on the last byte of its mirror.
    check_listed("nop / lda data_1 / rtl / data_1: / bytes 41", &at(0xBF_FFF9));
}
