//! What a trace shows of each step.

use super::*;

/// The events of the last line of a script whose lines all run once.
#[track_caller]
fn last_effects(script: &str, scenario: &str) -> String {
    let trace = trace(&format!("{script} / on: / {END}"), scenario);
    events(&trace.steps[script.matches(" / ").count()])
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (script, events) in cases {
        assert_eq!(last_effects(script, ""), *events, "{script}");
    }
}

#[test]
fn an_instruction_shows_the_registers_that_it_changed() {
    check(&[
        ("nop", ""),
        ("lda #$8001", "registers a=$8001 p=$80"),
        ("txy", "registers y=$1040"),
        ("sep #$10", "registers x=$0040 p=$10"),
        ("txa / tcd", "registers d=$1040"),
        ("phk / plb", "registers s=$01FC dbr=$88 p=$80"),
        ("wai", "ignored"),
    ]);
}

#[test]
fn stored_bytes_are_one_value_if_they_adjoin_and_share_their_fate() {
    check(&[
        ("stx $10", "write at=$7E0010 value=$1040"),
        ("stx $2100", "dropped_write at=$812100 value=$1040"),
        ("txa / sep #$20 / sta $7F:0001", "write at=$7F0001 value=$40"),
        ("phx", "registers s=$01FA; write at=$7E01FB value=$1040"),
        ("jsl on", "registers s=$01F9; write at=$7E01FA value=$888003"),
        ("txa / sta $7F:FFFF", "write at=$7E0000 value=$10; write at=$7FFFFF value=$40"),
        ("txa / sta $7D:FFFF", "dropped_write at=$7DFFFF value=$40; write at=$7E0000 value=$10"),
    ]);
}

#[test]
fn a_store_names_only_the_flags_that_it_changed() {
    let flags = |script: &str, scenario| {
        let events = last_effects(script, scenario).replace("flag number=", "");
        events.split("; ").skip(1).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        flags("lda #$8205 / sta $06C4", "flags = [0x20, 0x21]"),
        "$021 set=no, $022 set=yes, $029 set=yes, $02F set=yes"
    );
    // One byte of each word lies outside the flags.
    assert_eq!(flags("lda #$0180 / sta $06BF", ""), "$000 set=yes");
    assert_eq!(flags("lda #$0180 / sta $08BF", ""), "$FFF set=yes");
    assert_eq!(flags("lda #$0180 / sta $7F:06C0", ""), "");
}

#[test]
fn a_command_shows_the_values_that_it_set() {
    check(&[
        ("write_flag $123:set", "flag number=$123 set=yes"),
        ("set_counter $85 $0012", "counter number=5 value=$0012"),
        ("pad_lock $0180 / pad_lock $0300", "pad locked=$0380"),
        ("pad_lock $0180 / pad_unlock $0300", "pad locked=$0080"),
        ("call on", "set return_point=$888005"),
        ("sleep 3", "set resume=$888004 sleep=$0003"),
        ("on_wall on", "set on_wall=$8004"),
        ("on_hit on on / on_hit on on", "set status=$0200 profile=$0000 on_hit=$800E"),
        (
            "flip_v_on / mirror_on / place 1 2 2",
            "vacate; set x=$0018 y=$0020 facing=$0002 sprite=$C000",
        ),
        (
            "spawn_after_at on 1 2 3",
            "spawn entity=$1080 script=$88800B x=$0001 y=$0002 status=$0003",
        ),
        ("take_player on", "player script=$888005"),
        ("if_wall_up on", "condition answer=no"),
        ("delete", "delete entity=$1040"),
        ("delete / delete", ""),
    ]);
}

#[test]
fn recorded_operands_keep_their_sign_and_their_width() {
    check(&[
        ("ease_start pose=1 dx=-2 dy=300", "command pose=$01 dx=-2 dy=300"),
        ("hdma table=$90:1234 register=5", "command table=$901234 register=$05"),
        ("fade_6b word=5", "command word=$0005"),
        ("cmd_1e args=010A00", "command args=010A00"),
    ]);
}

#[test]
fn a_conditional_branch_names_its_way() {
    let way = |script| trace(&format!("{script} / on: / {END}"), "").steps[0].way;
    assert_eq!(["bne on", "beq on", "bra on"].map(way), [Some("taken"), Some("not_taken"), None]);
}
