//! Each lint rule with a mistake and a near miss.

use std::path::Path;

use crate::registry;
use opproof_base::game::{Game, Mod, ModFile, Report, Severity};
use opproof_base::{MemoryFiles, Options, Setting, World};

use crate::{ORIGIN, ROM, SCRIPT, SPAWNS, assemble, at, entered_at, hex, image};

pub(crate) fn with_mod<T>(
    (format, bytes, options): (&'static str, Vec<u8>, Options),
    run: impl FnOnce(&dyn Game, &Mod<'_>) -> T,
) -> T {
    let (path, mut setting) = (Path::new("mod").join("file"), Setting::default());
    setting.options = options;
    let world = World::new(MemoryFiles::default().with(&path, bytes), "mod");
    let registry = registry();
    let game = registry.games().find(|game| game.name() == "terranigma").unwrap();
    run(game, &Mod::new(&[ModFile::new(&path, format, setting)], &[], &world))
}

fn lint(file: (&'static str, Vec<u8>, Options)) -> Report {
    let mut report = Report::default();
    with_mod(file, |game, files| game.lint(files, &mut report));
    report
}

/// Checks the rule and the offset of each finding in a script.
#[track_caller]
fn check(source: &str, expected: &[(&str, usize)]) {
    let report = lint((SCRIPT, assemble(source), at(ORIGIN)));
    let found: Vec<_> = report.findings.iter().map(|it| (it.rule.name, it.place.offset)).collect();
    assert_eq!(found, expected);
}

#[test]
fn unknown_length() {
    check("nop / bytes 024D", &[("unknown-length", 1)]);
    check("rtl / bytes 024D", &[]);
    check("cmd_1d args=0000 / rtl", &[]);
    let severity = |bytes| lint((SCRIPT, hex(bytes), at(ORIGIN))).findings[0].severity;
    assert_eq!([severity("024D"), severity("0279")], [Severity::Warning, Severity::Error]);
}

#[test]
fn bad_target_outside_the_rom() {
    check("nop / jmp $7FFF", &[("bad-target", 1)]);
    check("nop / jmp $9000", &[]);
    check("text text=$1234 / jml $7E:8000", &[("bad-target", 0), ("bad-target", 4)]);
    check("on_talk callback=none / hdma table=$7E:8000 register=0 / jml $C8:0000", &[]);
}

#[test]
fn bad_target_inside_an_instruction() {
    check("beq here+1 / here: lda $1234 / rtl", &[("bad-target", 0)]);
    check("beq here+3 / here: lda $1234 / rtl", &[]);
}

#[test]
fn a_switch_full_of_bad_targets_gets_only_a_few_findings() {
    check("switch 1 9 1,2,3,4,5,6,7,8,9 / rtl", &[("bad-target", 0); 4]);
}

#[test]
fn width_conflict() {
    check("beq both / sep #$20 / both: lda #$01 / rtl", &[("width-conflict", 4)]);
    check("beq both / sep #$20 / both: ldx #$0001 / rtl", &[]);
}

#[test]
fn width_conflict_on_the_second_pass_of_a_loop() {
    check("loop_begin 2 / lda #$0001 / sep #$20 / loop_next / rtl", &[("width-conflict", 4)]);
    check("loop_begin 2 / lda #$0001 / sep #$20 / loop_next_yield / rtl", &[]);
    check("sep #$20 / loop_begin 2 / lda #$01 / loop_next_yield / rtl", &[("width-conflict", 6)]);
    check("sep #$20 / loop_begin 2 / lda #$01 / loop_next / rtl", &[]);
}

#[test]
fn nested_loop() {
    check("loop_begin 2 / loop_begin 3 / loop_next / loop_next_yield / rtl", &[("nested-loop", 4)]);
    check("loop_begin 2 / loop_next / loop_begin 3 / loop_next_yield / rtl", &[]);
    check("loop_begin 2 / beq out / loop_next / out: loop_begin 3 / loop_next / rtl", &[]);
}

#[test]
fn nested_loop_in_a_routine() {
    let caller = "loop_begin 2 / call sub / loop_next / rtl / sub:";
    check(&format!("{caller} loop_begin 3 / loop_next / return"), &[("nested-loop", 4)]);
    check(&format!("{caller} nop / return"), &[]);
}

#[test]
fn nested_call() {
    check("call a / rtl / a: call b / return / b: return", &[("nested-call", 6)]);
    check("call a / call b / rtl / a: return / b: return", &[]);
    check("call a / rtl / a: jsr b / return / b: rts", &[]);
}

#[test]
fn nesting_that_nothing_comes_back_to_is_a_warning() {
    let severities = |source| -> Vec<_> {
        let report = lint((SCRIPT, assemble(source), at(ORIGIN)));
        report.findings.iter().map(|it| (it.rule.name, it.severity)).collect()
    };
    let call = |end| format!("call a / rtl / a: call b / {end} / b: return");
    let (returns, stays) = (call("return"), call("rtl"));
    assert_eq!(severities(&returns), [("nested-call", Severity::Error)]);
    assert_eq!(severities(&stays), [("nested-call", Severity::Warning)]);
    let one_end = "loop_begin 2 / nop / loop_begin 3 / loop_next / rtl";
    assert_eq!(severities(one_end), [("nested-loop", Severity::Warning)]);
}

#[test]
fn endless_loop() {
    check("nop / top: mirror_toggle / bra top", &[("endless-loop", 3)]);
    check("top: resume_here / bra top", &[("endless-loop", 2)]);
    check("top: yield / bra top", &[]);
    check("top: dex / bne top / rtl", &[]);
    check("top: yield_to top", &[]);
}

#[test]
fn endless_loop_around_a_routine() {
    check("top: call sub / bra top / sub: return", &[("endless-loop", 5)]);
    check("top: call sub / bra top / sub: sleep 1 / return", &[]);
}

#[test]
fn a_finding_in_a_rom_has_its_address_and_its_offset_in_the_file() {
    let rom = image(&[(0x83_8002, &hex("0090")), (0x83_9000, &hex("0100 FA 0500 0290 FF"))]);
    let report = lint((ROM, [vec![0; 512], rom].concat(), Options::default()));
    let [finding] = &report.findings[..] else { panic!("{report:?}") };
    let found = (finding.rule.name, finding.place.location.as_str(), finding.place.offset);
    assert_eq!(found, ("endless-loop", "$83:9002", 512 + 0x3_9002));
}

#[test]
fn a_file_without_an_origin_gets_a_note_and_no_guess() {
    let report = lint((SCRIPT, hex("4C 0010"), Options::default()));
    assert_eq!((report.findings.len(), report.notes.len()), (0, 1));
}

#[test]
fn the_game_lists_its_rules() {
    let rules = with_mod((SCRIPT, vec![], at(ORIGIN)), |game, _| game.rules());
    let names: Vec<_> = rules.iter().map(|rule| rule.name).collect();
    let expected = "unknown-length bad-target width-conflict nested-loop nested-call endless-loop narrow-index open-push";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn every_stop_is_a_finding_unless_the_file_ends_there() {
    check("plp / lda #$0001", &[("unknown-length", 1)]);
    check("nop / bytes 0222 0201", &[("unknown-length", 1)]);
    check("beq a / bra b / a: bytes A5 / b: rtl", &[("bad-target", 4)]);
    check("nop / bytes AD00", &[]);
    check("nop / bytes 0230", &[]);
    let report = lint((SPAWNS, hex("0100 77"), at(ORIGIN)));
    assert_eq!((report.findings[0].rule.name, report.notes.len()), ("unknown-length", 0));
    assert!(lint((SCRIPT, hex("6B"), entered_at(&[0x88_9000]))).findings.is_empty());
}

#[test]
fn only_stops_at_one_unknown_command_are_folded() {
    let fold = |bytes| lint((SCRIPT, hex(bytes), at(ORIGIN))).findings.remove(0).fold;
    assert_eq!(fold("024D").unwrap(), "decoding stops at command 4D: its length is not known");
    assert_eq!([fold("0279"), fold("4C0010")], [None, None]);
}

#[test]
fn a_stop_is_located_in_the_mirror_of_the_code_before_it() {
    let location = |file| lint(file).findings.remove(0).place.location;
    let bytes = hex("EA AD3412 024D");
    let rom = image(&[(ORIGIN, &bytes)]);
    assert_eq!(location((ROM, rom, entered_at(&[ORIGIN]))), "$88:8004");
    assert_eq!(location((SCRIPT, bytes, Options::default())), "offset 4");
    assert_eq!(location((SCRIPT, hex("024D"), at(ORIGIN))), "$88:8000");
}

#[test]
fn a_finding_about_nesting_names_the_outer_place() {
    for (source, expected) in [
        (
            "nop / loop_begin 2 / loop_begin 3 / loop_next / nop / loop_next / rtl",
            "$88:8005: this starts a loop while the one of $88:8001 is running",
        ),
        (
            "nop / loop_begin 2 / a: dex / bne a / loop_begin 3 / loop_next / rtl",
            "$88:8008: this starts a loop, but the one of $88:8001 never came to its end",
        ),
        (
            "nop / call a / call a / rtl / a: nop / call b / return / b: return",
            "$88:800D: this overwrites the return point of the call at $88:8001",
        ),
    ] {
        let findings = lint((SCRIPT, assemble(source), at(ORIGIN))).findings;
        let found = findings.iter().map(|it| format!("{}: {}", it.place.location, it.message));
        assert_eq!(found.collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_loop_that_has_ended_or_was_left_early_holds_no_other() {
    let inner = "loop_begin 3 / nop / loop_next";
    check(&format!("loop_begin 2 / loop_next / {inner} / loop_next / rtl"), &[]);
    check(
        &format!("loop_begin 2 / a: bne a / beq out / loop_next / out: {inner} / {inner} / rtl"),
        &[],
    );
    // The outer end may lie outside the file.
    check(&format!("loop_begin 2 / bne $8040 / {inner} / rtl"), &[]);
    check("top: loop_begin 2 / yield / bra top", &[]);
}

#[test]
fn what_another_entity_does_is_not_nested() {
    check(
        "loop_begin 2 / spawn_after a / loop_next / rtl / a: loop_begin 3 / loop_next / rtl",
        &[],
    );
    check("call a / rtl / a: spawn_after b / return / b: call c / rtl / c: return", &[]);
    check("top: on_talk a / bra top / a: yield / rtl", &[("endless-loop", 4)]);
}

#[test]
fn nesting_is_found_through_a_plain_subroutine() {
    check("call a / rtl / a: jsr b / return / b: call c / rts / c: return", &[("nested-call", 11)]);
    let source = "loop_begin 2 / jsr a / loop_next / rtl / a: jsr b / rts / \
                  b: loop_begin 3 / loop_next / rts";
    check(source, &[("nested-loop", 4)]);
}

#[test]
fn a_loop_is_not_endless_if_it_may_pause_or_does_something_unknown() {
    let bodies = "wait_pose, text_block, loop_next_yield, delete_if_map 1, cmd_45, wai, \
                  face_player top, jsr ($9000,x), jsr $9000, bne $8040, return";
    for body in bodies.split(", ") {
        check(&format!("top: {body} / bra top"), &[]);
    }
    check("top: choice 0 table / table: choices top top,top", &[]);
    let routine = |body| format!("top: jsr a / bra top / a: {body}");
    check(&routine("jmp ($1234)"), &[]);
    check(&routine("animate_and_end"), &[]);
    check(&routine("rts"), &[("endless-loop", 3)]);
}

#[test]
fn a_pause_before_a_loop_does_not_help_it() {
    check("yield / a: bne b / bra a / b: bra b", &[("endless-loop", 4), ("endless-loop", 6)]);
}

#[test]
fn the_table_of_2016_gets_a_note_and_no_finding() {
    let report = lint(("terranigma-2016", hex("024D"), at(ORIGIN)));
    assert_eq!(report.notes, ["the game does not use terranigma-2016, so no rule applies to it"]);
    assert!(report.findings.is_empty());
}

#[test]
fn narrow_index() {
    check("sep #$10 / write_flag $026:set / occupy / rtl", &[("narrow-index", 2)]);
    check("beq on / sep #$30 / on: occupy / rtl", &[("narrow-index", 4)]);
    check("jsr sub / rtl / sub: sep #$10 / occupy / rts", &[("narrow-index", 6)]);
    check("sep #$10 / jsr sub / occupy / rtl / sub: nop / rts", &[("narrow-index", 5)]);
    check("top: occupy / sep #$10 / bne top / rtl", &[("narrow-index", 0)]);
    check("sep #$20 / occupy / rtl", &[]);
    check("sep #$30 / rep #$10 / occupy / rtl", &[]);
    check("php / sep #$30 / plp / occupy / rtl", &[]);
    check("sep #$10 / jsr sub / occupy / rtl / sub: rep #$10 / rts", &[]);
    check("sep #$10 / jsl $90:8000 / occupy / rtl", &[]);
}

#[test]
fn open_push() {
    check("pha / sleep 16 / yield / pla / rtl", &[("open-push", 1)]);
    check("phx / wait_flag $026:set / plx / rtl", &[("open-push", 1)]);
    check("pea $8181 / plb / yield_to end / end: rtl", &[("open-push", 4)]);
    check("pha / beq on / pla / on: yield / rtl", &[("open-push", 4)]);
    check("on_talk talk / rtl / talk: php / yield / rtl", &[("open-push", 6)]);
    check("pha / occupy / pla / yield / rtl", &[]);
    check("pea $8181 / plb / plb / yield / rtl", &[]);
    check("sep #$20 / pha / plb / rep #$20 / yield / rtl", &[]);
    check("pha / spawn_after child / pla / rtl / child: yield / rtl", &[]);
}
