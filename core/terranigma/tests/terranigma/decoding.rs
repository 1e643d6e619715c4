//! What the decoder makes of bytes.

use opproof_base::Options;

use crate::{ORIGIN, SCRIPT, at, check_listed, decode, hex, warnings};

/// Checks the listing of `bytes`, and gives the warnings.
#[track_caller]
fn check(bytes: &str, expected: &str) -> Vec<(usize, String)> {
    let (listing, survey) = decode(SCRIPT, &hex(bytes), &at(ORIGIN));
    assert_eq!(listing, expected);
    warnings(&survey).into_iter().map(|(offset, text)| (offset, text.to_owned())).collect()
}

#[track_caller]
fn check_quiet(bytes: &str, expected: &str) {
    assert_eq!(check(bytes, expected), []);
}

#[track_caller]
fn check_warns(bytes: &str, expected: &str, offset: usize, cause: &str) {
    let found = check(bytes, expected);
    assert!(
        matches!(&found[..], [(at, text)] if *at == offset && text.contains(cause)),
        "{found:?}"
    );
}

#[test]
fn what_no_path_reaches_stays_opaque() {
    check_quiet("8002 A9A9 6B EA", "bra branch_1 / bytes A9A9 / branch_1: / rtl / bytes EA");
    assert_eq!(decode(SCRIPT, &hex("8002 A9A9 6B EA"), &at(ORIGIN)).1.opaque_bytes, 3);
}

#[test]
fn bit_15_is_shown_as_the_sense_that_each_command_gives_it() {
    check_quiet("0207 3180 0207 3100", "write_flag flag=$031:set / write_flag flag=$031:clear");
    check_quiet("0208 3180 0090", "if_flag flag=$031:set target=$9000");
    check_quiet("0248 3100", "delete_if_flag flag=$031:clear");
    check_quiet("0205 3100 0205 3180", "wait_flag flag=$031:set / wait_flag flag=$031:clear");
    check_quiet("0247 3100", "delete_if_flags flags=$031:set");
    check_quiet("0209 3180 0090", "if_flags flags=$031:clear target=$9000");
}

#[test]
fn a_chain_shows_its_operators_and_keeps_spare_bits() {
    check_quiet("0247 0120 0240 0310 0480", "delete_if_flags flags=$001&$002|$003^$004:clear");
    check_quiet("0247 0170 02F0", "delete_if_flags flags=$3001|$7002:clear");
}

#[test]
fn widths_are_tracked_through_commands_and_start_wide_after_a_yield() {
    check_quiet("E220 02B7 A901 A20200", "sep #$20 / mirror_on / lda #$01 / ldx #$0002");
    check_quiet("E230 02BD A90100", "sep #$30 / yield / lda #$0001");
    check_quiet(
        "E220 0221 0780 6B A90100",
        "sep #$20 / on_talk callback=talk_1 / rtl / talk_1: / lda #$0001",
    );
}

#[test]
fn widths_are_lost_at_plp_until_they_are_set_again() {
    check_warns("28 EA A90100", "plp / nop / bytes A901 / bytes 00", 2, "width is not known");
    check_quiet("28 C220 A90100", "plp / rep #$20 / lda #$0001");
}

#[test]
fn the_first_reading_of_a_byte_is_kept() {
    let listing = "beq branch_1 / sep #$20 / branch_1: / lda #$01 / rtl";
    check_warns("F002 E220 A901 6B", listing, 4, "both as 8 bits and as 16");
    check_warns(
        "F001 A9EAEA",
        "beq branch_1+1 / branch_1: / lda #$EAEA",
        0,
        "inside an instruction",
    );
}

#[test]
fn a_path_stops_at_what_cannot_be_read() {
    check_warns("EA 024D 6B", "nop / bytes 024D / bytes 6B", 1, "length is not known");
    check_warns("0279", "bytes 0279", 0, "no such command");
    check_warns("0222 0201", "bytes 0222 / bytes 0201", 0, "`high` is below `low`");
    check_warns("EA AD00", "nop / bytes AD00", 1, "cut off");
    check_warns("02", "bytes 02", 0, "cut off");
}

#[test]
fn a_choice_table_has_three_entries_in_the_known_catalogs() {
    let table = "choices_1: / choices cancel=$9000 options=$9001,$9002";
    check_quiet(
        "021A 01 0580 0090 0190 0290 0390",
        &format!("choice catalog=1 table=choices_1 / {table} / bytes 0390"),
    );
    check_quiet(
        "021A 02 0580 0090 0190 0290 0390",
        &format!("choice catalog=2 table=choices_1 / {table},$9003"),
    );
}

#[test]
fn a_guessed_choice_table_ends_where_code_begins() {
    check_quiet(
        "021A 05 0580 0980 0090 EAEAEA 6B",
        "choice catalog=5 table=choices_1 / choices_1: / choices cancel=cancel_1 options=$9000 / \
         cancel_1: / nop / nop / nop / rtl",
    );
    check_quiet(
        "F009 021A 05 0780 0090 0190 EAEAEA 6B",
        "beq branch_1 / choice catalog=5 table=choices_1 / choices_1: / \
         choices cancel=$9000 options=$9001 / branch_1: / nop / nop / nop / rtl",
    );
}

#[test]
fn a_switch_table_may_stop_short() {
    check_quiet(
        "0222 0102 0880 0090 6B",
        "switch low=1 high=2 targets=case_1,$9000 / case_1: / rtl",
    );
    check_quiet(
        "0222 0103 0880 0090 6B",
        "switch low=1 high=3 targets=case_1,$9000 / case_1: / rtl",
    );
}

#[test]
fn a_walk_also_leads_past_the_bytes_that_it_skips() {
    let opaque = |bytes| decode(SCRIPT, &hex(bytes), &at(ORIGIN)).1.opaque_bytes;
    assert_eq!(opaque("0239 00 00 00 028E 023B 80F5 6B"), 0);
    assert_eq!(opaque("0239 80 00 00 028E 023B 80F5 FFFFFFFF 6B"), 4);
}

#[test]
fn return_carries_on_only_outside_a_call() {
    check_quiet("0201 6B", "return / rtl");
    check_quiet(
        "0200 068088 6B 0201 024D",
        "call target=sub_1 / rtl / sub_1: / return / bytes 024D",
    );
}

#[test]
fn an_address_keeps_its_bank_and_its_byte_order() {
    check_quiet("021C 88 0680 6B 41", "text_far text=text_1 / rtl / text_1: / bytes 41");
    check_quiet("5C 0480C8 6B", "jml branch_1@C8 / branch_1: / rtl");
    check_quiet("0221 0000", "on_talk callback=none");
}

#[test]
fn without_an_origin_only_relative_branches_are_followed() {
    let (listing, _) = decode(SCRIPT, &hex("F002 D0F0 4C0700 6B"), &Options::default());
    assert_eq!(listing, "beq branch_1 / bne *-14 / branch_1: / jmp $0007 / bytes 6B");
}

#[test]
fn entries_start_more_paths() {
    let mut options = at(ORIGIN);
    options.entries = vec![0xC8_8001, 0x88_9000];
    let (listing, survey) = decode(SCRIPT, &hex("6B EA"), &options);
    assert_eq!(listing, "rtl / entry_1: / nop");
    assert_eq!(warnings(&survey), [(0, "the entry $88:9000 is outside the file")]);
}

#[test]
fn nothing_is_read_across_the_end_of_a_bank() {
    let (listing, survey) = decode(SCRIPT, &hex("EA A90100"), &at(0xC8_FFFD));
    assert_eq!((listing.as_str(), survey.warnings.len()), ("nop / bytes A901 / bytes 00", 1));
}

#[test]
fn many_jumps_into_one_endless_chain_are_each_given_up() {
    // Every word here, the command among them, is one that another must follow.
    let jumps = (0..2000_u16).flat_map(|index| {
        let [low, high] = (0x8000 + 4 * index).to_le_bytes();
        [0x20, low, high]
    });
    let mut bytes: Vec<u8> = jumps.chain([0x6B]).collect();
    bytes.resize(0x8000, 0);
    bytes.extend([0x02, 0x47, 0x10, 0x10].repeat(0x2000));
    let codec = crate::codec(SCRIPT);
    let survey = codec.decode(&bytes, &at(0xC8_0000)).unwrap().survey();
    assert_eq!(
        survey.warnings.iter().filter(|it| it.message.contains("limit of 256")).count(),
        2000
    );
}

#[test]
fn a_path_ends_only_where_nothing_can_follow() {
    for end in ["rts", "rti", "stp", "jmp ($1234)", "jml [$1234]", "animate_and_end", "hit_return"]
    {
        check_listed(&format!("{end} / bytes EA"), &at(ORIGIN));
    }
    for line in ["brk #$00", "wai", "jsr ($9000,x)", "delete", "cmd_45"] {
        check_listed(&format!("{line} / nop"), &at(ORIGIN));
    }
}

#[test]
fn a_path_stops_before_it_runs_into_decoded_bytes() {
    let listing =
        |byte| format!("beq branch_1 / bra branch_2 / branch_1: / {byte} / branch_2: / rtl");
    check_warns("F002 8001 A5 6B", &listing("bytes A5"), 4, "read another way");
    check_warns("F002 8001 02 6B", &listing("bytes 02"), 4, "read another way");
    check_quiet("F002 8001 EA 6B", &listing("nop"));
}

#[test]
fn a_choice_table_ends_at_an_answer_or_with_the_file() {
    let choice = "choice catalog=0 table=choices_1 / choices_1:";
    for (table, expected) in [
        ("0780 6B EAEAEA", "choices cancel=cancel_1 / cancel_1: / rtl / bytes EAEAEA"),
        ("0880 EA 6B EAEA", "choices cancel=cancel_1 / bytes EA / cancel_1: / rtl / bytes EAEA"),
        ("0090 0980 6B EA", "choices cancel=$9000 options=option_1 / option_1: / rtl / bytes EA"),
        ("0090 0190 02", "choices cancel=$9000 options=$9001 / bytes 02"),
    ] {
        let listing = format!("{choice} / {expected}");
        check_warns(&format!("021A 00 0580 {table}"), &listing, 5, "is cut short");
        // Of other catalogs it is not known how many options they offer.
        check_quiet(&format!("021A 02 0580 {table}"), &listing.replace("catalog=0", "catalog=2"));
    }
    check_warns("021A 00 0580 00", &format!("{choice} / bytes 00"), 5, "cut off");
}

#[test]
fn code_and_choice_tables_do_not_share_bytes() {
    for (bytes, target) in [
        ("021A 00 0080", "$88:8000"),
        // A table of known size is read first, so the branch does not cut it short.
        ("F007 021A 00 0780 0090 0190 0290", "$88:8009"),
        ("F005 021A 00 0780 0090 0190 0290", "$88:8007"),
    ] {
        let message = format!("{target} lies inside an instruction, a record or a table");
        assert_eq!(warnings(&decode(SCRIPT, &hex(bytes), &at(ORIGIN)).1), [(0, &*message)]);
    }
}

#[test]
fn only_a_whole_switch_table_is_followed_by_code() {
    let switch = |high| format!("switch low=0 high={high} targets=case_1,$9000");
    check_quiet("0222 0001 0980 0090 EA 6B", &format!("{} / nop / case_1: / rtl", switch(1)));
    check_quiet("0222 0002 0980 0090 EA 6B", &format!("{} / bytes EA / case_1: / rtl", switch(2)));
}

#[test]
fn what_is_wrong_in_a_rom_may_be_right_in_a_file() {
    check_listed("text text=$1000 / jmp $2000", &at(0x7E_8000));
    check_quiet(&"0000".repeat(8), &["brk #$00"; 8].join(" / "));
}

#[test]
fn each_line_has_its_own_share_of_warnings() {
    let (_, survey) = decode(SCRIPT, &hex(&"021B 0010".repeat(5)), &at(ORIGIN));
    assert_eq!(warnings(&survey), [0, 4, 8, 12, 16].map(|at| (at, "$88:1000 is outside the ROM")));
}

#[test]
fn an_empty_file_still_reports_its_entries() {
    let mut options = at(ORIGIN);
    options.entries = vec![ORIGIN];
    let survey = crate::codec(SCRIPT).decode(&[], &options).unwrap().survey();
    assert_eq!(warnings(&survey), [(0, "the entry $88:8000 is outside the file")]);
}
