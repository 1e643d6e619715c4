//! What the decoder carries along a path: the widths, the open call and the running loop.

use crate::{ORIGIN, SCRIPT, assemble, at, check_listed, codec, warnings};

#[track_caller]
fn check(listing: &str) {
    check_listed(listing, &at(ORIGIN));
}

/// Checks that the offsets with a warning are those `expected`, and that each has this `cause`.
#[track_caller]
fn check_warnings(source: &str, cause: &str, expected: &[usize]) {
    let bytes = assemble(source);
    let survey = codec(SCRIPT).decode(&bytes, &at(ORIGIN)).unwrap().survey();
    let found: Vec<_> = warnings(&survey).iter().map(|it| (it.0, it.1.contains(cause))).collect();
    assert_eq!(found, expected.iter().map(|&offset| (offset, true)).collect::<Vec<_>>());
}

#[test]
fn rep_and_sep_change_only_the_widths_that_they_name() {
    for (setup, a, x) in [
        ("sep #$10", "0001", "02"),
        ("sep #$20 / sep #$20", "01", "0002"),
        ("sep #$10 / sep #$20", "01", "02"),
        ("sep #$CF", "0001", "0002"),
        ("rep #$30", "0001", "0002"),
        ("sep #$30 / rep #$20", "0001", "02"),
        ("sep #$30 / rep #$10", "01", "0002"),
        ("sep #$30 / rep #$CF", "01", "02"),
        ("plp / sep #$20 / rep #$10", "01", "0002"),
        ("xce / rep #$20 / sep #$10", "0001", "02"),
    ] {
        check(&format!("{setup} / lda #${a} / ldx #${x}"));
    }
}

#[test]
fn each_width_stays_lost_until_it_is_named() {
    let check = |source, offset| check_warnings(source, "width is not known", &[offset]);
    check("xce / lda #$0001", 1);
    check("plp / rep #$20 / ldx #$0001", 3);
    check("plp / sep #$10 / lda #$0001", 3);
}

#[test]
fn a_lost_width_is_no_fault_if_another_path_knows_it() {
    check("beq branch_1 / plp / branch_1: / lda #$0001 / rtl");
    check("beq branch_1 / loop_1: / lda #$0001 / rtl / branch_1: / plp / bra loop_1");
}

#[test]
fn a_target_starts_wide_only_if_it_is_reached_in_a_new_turn() {
    for (line, value) in [
        ("yield_to target=branch_1", "0001"),
        ("sleep_then target=branch_1 frames=1", "0001"),
        ("face_player target=branch_1 / lda #$01 / rtl", "0001"),
        ("face_player_posed pose=1 target=branch_1 / lda #$01 / rtl", "0001"),
        ("jump_origin target=branch_1", "01"),
        ("if_wall_up target=branch_1 / rtl", "01"),
    ] {
        check(&format!("sep #$20 / {line} / branch_1: / lda #${value}"));
    }
}

#[test]
fn a_wait_and_a_routine_keep_the_widths_and_a_yield_restores_them() {
    check("sep #$20 / wait_pose / lda #$01");
    check("sep #$20 / jsr sub_1 / lda #$01 / rtl / sub_1: / lda #$02 / rep #$20 / rts");
    check("plp / sleep frames=1 / lda #$0001");
}

#[test]
fn a_call_stays_open_until_its_return_but_only_for_its_own_entity() {
    let routine = |body| check(&format!("call target=sub_1 / rtl / sub_1: / {body}"));
    routine("nop / yield / return / bytes EA");
    routine("bra branch_1 / branch_1: / return / bytes EA");
    routine("spawn_after script=script_1 / rtl / script_1: / return / nop");
    check("call target=$88:9000 / nop / return / nop");
}

#[test]
fn a_return_that_is_also_reached_outside_a_call_carries_on() {
    check("beq branch_1 / call target=sub_1 / rtl / branch_1: / nop / sub_1: / return / nop");
}

#[test]
fn only_the_running_loop_is_gone_round() {
    let check = |body, expected: &[usize]| {
        let source = format!("loop_begin 2 / lda #$0001 / {body} / sep #$20 / loop_next / rtl");
        check_warnings(&source, "both as 8 bits and as 16", expected);
    };
    check("yield", &[4]);
    check("loop_next", &[]);
    check("loop_next_yield", &[]);
    check("on_talk other / rtl / other:", &[]);
}

#[test]
fn a_pass_after_a_yield_knows_the_widths_again() {
    let source = |end| format!("sep #$20 / loop_begin 2 / lda #$01 / plp / {end} / rtl");
    check_warnings(&source("loop_next_yield"), "both as 8 bits and as 16", &[6]);
    check_warnings(&source("loop_next"), "", &[]);
}
