//! Who sets, clears and tests each flag.

use crate::lint::with_mod;
use crate::{ORIGIN, SCRIPT, SPAWNS, assemble, at, hex};

#[track_caller]
fn check_uses(format: &'static str, bytes: Vec<u8>, expected: &str) {
    let uses = with_mod((format, bytes, at(ORIGIN)), |game, files| game.references(files));
    let uses: Vec<_> = uses.iter().map(|it| format!("{} {}", it.role, it.subject)).collect();
    assert_eq!(uses.join(", "), expected);
}

#[test]
fn commands_and_spawn_lists_use_flags() {
    let source = "write_flag $101:set / write_flag $102:clear / wait_flag $103:set / \
                  delete_if_flags $104&$105:clear";
    check_uses(
        SCRIPT,
        assemble(source),
        "sets $101, clears $102, tests $103, tests $104, tests $105",
    );
    check_uses(SPAWNS, hex("0100 FA 0508 0680 00A0"), "tests $005, tests $006");
}

#[test]
fn plain_loads_and_stores_use_flags() {
    let check = |source, expected| check_uses(SCRIPT, assemble(source), expected);
    check("lda #$0102 / tsb $06C2", "sets $011, sets $018");
    check("lda #$0001 / ora $06C0 / sta $7E:06C0", "sets $000");
    check("lda $06C1 / and #$FFFB / sta $06C1", "clears $00A");
    check("lda $06C1 / and #$0004 / beq *+2", "tests $00A");
    check("lda #$0001 / tsb $06BF / lda #$0001 / sta $7F:06C0", "");
}

#[track_caller]
fn check(source: &str, expected: &str) {
    check_uses(SCRIPT, assemble(source), expected);
}

#[test]
fn a_flag_has_12_bits_unless_bit_11_joins_the_words_of_a_list() {
    check("write_flag $7FFF:set / write_flag $1800:clear", "sets $FFF, clears $800");
    check("if_flags $804|$805:set $9000 / sleep $8001", "tests $804, tests $805");
    check_uses(SPAWNS, hex("0100 FA FF7F 0688 00A0"), "tests $7FF, tests $806");
}

#[test]
fn the_instruction_after_the_load_decides_the_role() {
    check("lda #$8001 / trb $06C0", "clears $000, clears $00F");
    check("lda #$0002 / bit $06C0", "tests $001");
    check("lda #$0002 / and $06C0", "tests $001");
    check("lda $06C0 / ora #$0002 / sta $06C0", "sets $001");
    check(
        "sep #$20 / lda #$83 / sta $06C1",
        "sets $008, sets $009, clears $00A, clears $00B, clears $00C, clears $00D, clears $00E, \
         sets $00F",
    );
}

#[test]
fn a_result_changes_flags_only_if_it_is_stored_back() {
    for after in ["sta $06C2", "lda $06C0", "stz $06C0", "yield"] {
        check(&format!("lda $06C0 / ora #$0002 / {after}"), "");
        check(&format!("lda $06C0 / and #$0002 / {after}"), "tests $001");
    }
}

#[test]
fn nothing_is_known_without_a_load_and_a_constant() {
    for source in [
        "ora #$0001 / tsb $06C0",
        "ldx #$0001 / tsb $06C0",
        "lda $06C0 / and $06C2",
        "lda #$0001 / cmp $06C0",
        "lda #$0001 / yield / tsb $06C0",
    ] {
        check(source, "");
    }
}

#[test]
fn the_flags_lie_from_06c0_to_07ff_in_work_ram_and_its_mirrors() {
    let check = |address, expected| check(&format!("lda #$0001 / and {address}"), expected);
    check("$07FF", "tests $9F8");
    for address in ["$00:06C3", "$3F:06C3", "$7E:06C3", "$80:06C3", "$BF:06C3"] {
        check(address, "tests $018");
    }
    for address in ["$0800", "$40:06C3", "$7D:06C3", "$C0:06C3", "$06C3,x", "$7E:06C3,x"] {
        check(address, "");
    }
}

#[test]
fn a_use_lies_at_its_command_or_at_the_instruction_after_the_load() {
    let bytes = assemble("nop / write_flag $123:set / lda #$0004 / tsb $06C0");
    let uses = with_mod((SCRIPT, bytes, at(ORIGIN)), |game, files| game.references(files));
    let found: Vec<_> =
        uses.iter().map(|it| (it.kind, it.id, it.place.offset, &*it.place.location)).collect();
    assert_eq!(found, [("flag", 0x123, 1, "$88:8001"), ("flag", 2, 8, "$88:8008")]);
}
