//! Each lint rule with a mistake and a near miss, and the uses of flags.

use std::path::Path;

use opproof_core::game::{Game, Mod, ModFile, Report, Severity};
use opproof_core::{MemoryFiles, Options, Setting, World, registry};

use crate::{ORIGIN, ROM, SCRIPT, SPAWNS, assemble, at, hex, image};

fn with_mod<T>(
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

#[track_caller]
fn check_uses(format: &'static str, bytes: Vec<u8>, expected: &str) {
    let uses = with_mod((format, bytes, at(ORIGIN)), |game, files| game.references(files));
    let uses: Vec<_> = uses.iter().map(|it| format!("{} {}", it.role, it.subject)).collect();
    assert_eq!(uses.join(", "), expected);
}

#[test]
fn unknown_length() {
    check("nop / bytes 0227", &[("unknown-length", 1)]);
    check("rtl / bytes 0227", &[]);
    check("cmd_1d args=0000 / rtl", &[]);
    let severity = |bytes| lint((SCRIPT, hex(bytes), at(ORIGIN))).findings[0].severity;
    assert_eq!([severity("0227"), severity("0279")], [Severity::Warning, Severity::Error]);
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
