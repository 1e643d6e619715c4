//! Spawn lists on their own.

use opproof_base::ErrorKind;

use crate::{SPAWNS, at, check_error, codec, decode, hex, try_assemble, warnings};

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

#[test]
fn extra_bytes_need_both_top_bits_of_the_parameter() {
    for parameter in ["3F", "7F", "BF"] {
        let record = format!("spawn_00 x=192 y=192 parameter=${parameter} actor=$90:8000");
        let expected = format!("{record} sprite=$91:8000 / end_list");
        check(&format!("00 C0 C0 {parameter} 008090 008091 FF"), &expected);
    }
}

#[test]
fn records_may_share_an_actor() {
    for (tag, header, listed) in [
        ("fe", "01 0200 0300", "actor_header pose=1 flags_04=$0002 flags_06=$0003"),
        ("fb", "010203", "short_header args=010203"),
    ] {
        let record = format!("spawn_{tag} parameter=$00 actor=actor_1");
        let expected = format!("{record} / {record} / end_list / actor_1: / {listed} / rtl");
        check(&format!("{tag} 00 0D9083 {tag} 00 0D9083 FF {header} 6B"), &expected);
    }
}

#[test]
fn what_a_record_leads_to_may_be_wrong_without_the_list_being_rejected() {
    for (records, offset, cause) in [
        ("FA 0500 0090 FF", 2, "$83:9000 lies inside"),
        ("FE 00 089083 FF 010203", 8, "decoding stops here: it is cut off"),
        ("FE 00 0D9083 FB 00 0D9083 FF 0102030405 6B", 2, "$83:900D lies inside"),
        // Records are read before any code, so the `nop` cannot run on over the last one.
        ("FA 0500 1390 FE 00 0D9083 FF 0102030405 EA FF", 18, "$83:9013 lies inside"),
        ("77", 2, "no known spawn record starts with $77"),
    ] {
        let (_, survey) = decode(SPAWNS, &hex(&format!("0100 {records}")), &at(LIST));
        let found = warnings(&survey);
        assert!(matches!(found[..], [(at, it)] if at == offset && it.contains(cause)), "{found:?}");
    }
}

#[test]
fn a_jump_back_is_a_loop_only_if_it_can_be_reached_again() {
    let (first, back) = ("jump_if flags=$005:set target=branch_2", "jump_if flags=$006:set");
    check(
        "FA 0500 0890 FF FA 0600 0790 FF",
        &format!("{first} / branch_1: / end_list / branch_2: / {back} target=branch_1 / end_list"),
    );
    check_rejected("0100 FA 0500 0890 FF FA 0600 0290 FF", ErrorKind::Value, 8, "loop");
}

#[test]
fn a_chain_of_more_than_256_words_is_rejected() {
    let list = |words: usize| format!("0100 FA {} 0200 00A0", "0108".repeat(words - 1));
    assert_eq!(decode(SPAWNS, &hex(&list(256)), &at(LIST)).1.opaque_bytes, 0);
    check_rejected(&list(257), ErrorKind::Limit, 2, "limit of 256 words");
}

#[test]
fn the_words_of_a_jump_must_have_their_joining_bits() {
    let assemble =
        |flags| try_assemble(SPAWNS, &format!("list 1 / jump_if {flags} $A000"), &at(LIST));
    assert_eq!(assemble("$4001,$802,$803:clear"), Ok(hex("0100 FA 0140 0208 0388 00A0")));
    for (flags, column, cause) in [
        ("$801,$7FF,$003:set", 14, "one of bits 11 to 14"),
        ("$801,$802:set", 14, "how the chain joins"),
    ] {
        check_error(&assemble(flags).unwrap_err(), ErrorKind::Range, (2, column), cause);
    }
}

#[test]
fn the_first_bytes_of_a_listing_must_be_the_header() {
    let assemble = |source| try_assemble(SPAWNS, source, &at(LIST));
    assert_eq!(assemble("bytes 00 times=0 / list 1 / end_list"), Ok(hex("0100 FF")));
    for source in ["top: / end_list / list 1", "top: / bytes 0100"] {
        check_error(&assemble(source).unwrap_err(), ErrorKind::Syntax, (2, 1), "starts with `list");
    }
}
