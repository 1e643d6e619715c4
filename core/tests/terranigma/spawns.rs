//! Spawn lists on their own.

use opproof_core::ErrorKind;

use crate::{SPAWNS, at, codec, decode, hex, try_assemble, warnings};

const LIST: u32 = 0x83_9000;

#[track_caller]
fn check(records: &str, expected: &str) {
    let (listing, survey) = decode(SPAWNS, &hex(&format!("0100 {records}")), &at(LIST));
    assert_eq!((listing, warnings(&survey)), (format!("list header=$0001 / {expected}"), vec![]));
}

#[track_caller]
fn check_rejected(bytes: &str, kind: ErrorKind, offset: usize, cause: &str) {
    let error = codec(SPAWNS).decode(&hex(bytes), &at(LIST)).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (kind, offset));
    assert!(error.message().contains(cause), "{error}");
}

#[test]
fn each_kind_of_record_has_its_fields() {
    let placed = "x=1 y=2 parameter=$80 actor=$90:8000 sprite=$91:8000";
    check("01 01 02 80 008090 008091", &format!("spawn_01 {placed}"));
    let long = placed.replace("$80", "$C1");
    check("00 01 02 C1 008090 008091 010203040506", &format!("spawn_00 {long} extra=010203040506"));
    check("FD 01 02 C0 008090", "spawn_fd x=1 y=2 parameter=$C0 actor=$90:8000");
    check(
        "FE 03 008090 FB 04 008091",
        "spawn_fe parameter=$03 actor=$90:8000 / spawn_fb parameter=$04 actor=$91:8000",
    );
    check(
        "80 008090 008091 F0 010203040506",
        "spawn_80 script=$90:8000 sprite=$91:8000 / spawn_f0 args=010203040506",
    );
}

#[test]
fn both_sides_of_a_jump_are_followed() {
    check(
        "FA 0508 0680 0B90 FF 41 FF",
        "jump_if flags=$805,$006:clear target=branch_1 / end_list / bytes 41 / branch_1: / end_list",
    );
    check("FA 0500 00A0", "jump_if flags=$005:set target=$A000");
}

#[test]
fn an_unknown_record_stops_the_list_with_a_warning() {
    let (listing, survey) = decode(SPAWNS, &hex("0100 77"), &at(LIST));
    assert_eq!((listing.as_str(), survey.warnings[0].offset), ("list header=$0001 / bytes 77", 2));
}

#[test]
fn a_list_that_loops_or_ends_inside_a_record_is_rejected() {
    check_rejected("0100 FE 00 008090 FA 0500 0290 FF", ErrorKind::Value, 7, "loop");
    check_rejected("0100 FD 01 02", ErrorKind::Truncated, 2, "cut off");
    check_rejected("01", ErrorKind::Truncated, 0, "header");
    let looping = "list header=0 / again: / jump_if flags=$001:set target=again";
    assert_eq!(try_assemble(SPAWNS, looping, &at(LIST)).unwrap_err().position().unwrap().line, 3);
}

#[test]
fn two_jumps_to_one_record_are_no_loop() {
    let jumps = "jump_if flags=$005:set target=branch_1 / jump_if flags=$006:set target=branch_1";
    check("FA 0500 0C90 FA 0600 0C90 FF", &format!("{jumps} / branch_1: / end_list"));
}
