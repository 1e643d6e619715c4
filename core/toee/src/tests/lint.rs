//! Each lint rule with a case that raises it and a near miss, and the references.

use std::path::Path;

use super::{MOB, RULES, SCR, lint, object, recognised, script, table, traps};
use crate::Toee;
use crate::testing::assemble;
use crate::testing::registry;
use opproof_base::game::{Game, Mod, Report};
use opproof_base::{MemoryFiles, Options, Site, World};

pub(super) const BASE: &[&str] = &["base"];

/// A mod that works, and in it an NPC of prototype 14001 with these lines.
pub(super) fn keep(lines: &str) -> MemoryFiles {
    MemoryFiles::default()
        .with(format!("{SCR}/py00001a.py"), script(["san_use", "san_trap", "san_bust"]))
        .with("base/py00002b.py", script(["san_use"]))
        .with(format!("{RULES}/protos.tab"), table(&[(14001, "")]))
        .with(format!("{RULES}/traps.tab"), traps())
        .with(MOB, npc(14001, lines))
}

pub(super) fn npc(prototype: u32, lines: &str) -> Vec<u8> {
    assemble("toee-mob", &object("npc", prototype, lines)).0
}

pub(super) fn with_row(files: MemoryFiles, number: u32, lines: &str) -> MemoryFiles {
    files.with(format!("{RULES}/protos/new.tab"), table(&[(number, lines)]))
}

fn summary(report: &Report) -> Vec<String> {
    let findings = report.findings.iter();
    findings.map(|f| format!("{:?} {} {}", f.severity, f.rule.name, f.place.location)).collect()
}

#[track_caller]
pub(super) fn check(files: MemoryFiles, expected: &[&str]) -> Report {
    let report = lint(files, "game", BASE);
    assert_eq!(summary(&report), expected);
    report
}

/// Checks that there is no finding, and one note that holds `words`.
#[track_caller]
fn check_only_notes(report: &Report, words: &str) {
    assert_eq!(summary(report), [""; 0]);
    assert!(matches!(&report.notes[..], [note] if note.contains(words)), "{:?}", report.notes);
}

#[test]
fn the_files_of_temple_plus_alone_are_no_base_game() {
    let files = || keep("san_use 3").with("co8fixes/scr/py00002b.py", "");
    for fixes in ["co8fixes", "co8fixes/scr"] {
        check_only_notes(&lint(files(), "game", &[fixes]), "plainly incomplete");
    }
    assert_eq!(lint(files(), "game", &["co8fixes", "base"]).findings.len(), 1);
}

#[test]
fn missing_script() {
    check(keep("san_use 3"), &["Error missing-script npc#0, san_use"]);
    assert!(check(keep("san_use 2|san_get 0"), &[]).notes.is_empty());
    check_only_notes(&lint(keep("san_use 3|san_get 4"), "game", &[]), "(3, 4); --scripts");
    assert_eq!(
        summary(&lint(keep("san_use -1"), "game", &[])),
        ["Error missing-script npc#0, san_use"]
    );
}

#[test]
fn missing_handler() {
    check(keep("san_get 1"), &["Error missing-handler npc#0, san_get"]);
    check(keep("san_use 1"), &[]);
    let imports = keep("san_get 3").with(format!("{SCR}/py00003.py"), "from gone import *");
    check_only_notes(&lint(imports, "game", BASE), "absent module");
}

#[test]
fn duplicate_script_id() {
    let with = |lines, name| keep(lines).with(format!("{SCR}/{name}"), script(["san_use"]));
    check(with("san_use 2", "py00002c.py"), &["Warning duplicate-script-id npc#0, san_use"]);
    check(with("", "py00002c.py"), &["Warning duplicate-script-id script 2"]);
    check(with("san_use 2", "PY00002B.py"), &[]);
}

#[test]
fn dead_event() {
    check(keep("san_bust 1"), &["Warning dead-event npc#0, san_bust"]);
    check(
        keep("san_bust 1").with(format!("{SCR}/a.py"), "o.object_script_execute(t, sn_bust)"),
        &[],
    );
}

#[test]
fn hidden_attachment() {
    let with = |lines| with_row(keep(lines), 14001, "san_use 1");
    check(with("san_trap 1"), &["Warning hidden-attachment npc#0"]);
    check(with("obj_f_scripts_idx presence=0"), &["Warning hidden-attachment npc#0"]);
    check(with("san_trap 1|san_use 0"), &[]);
    check(with(""), &[]);
}

#[test]
fn unknown_prototype() {
    let stranger = || keep("").with(MOB, npc(14002, ""));
    check(stranger(), &["Error unknown-prototype npc#0"]);
    check(with_row(stranger(), 14002, ""), &[]);
    let no_base = with_row(MemoryFiles::default(), 1, "").with(MOB, npc(14002, ""));
    check_only_notes(&lint(no_base, "game", BASE), "protos.tab (14002)");
}

#[test]
fn unknown_trap() {
    check(keep("san_trap 1 counters=5"), &["Error unknown-trap npc#0, san_trap"]);
    check(keep("san_trap 1 counters=4|san_use 1 counters=5"), &[]);
    check(keep("san_trap 1"), &[]);
}

#[test]
fn misnamed_object() {
    let named = |name: &str| {
        MemoryFiles::default().with(Path::new(MOB).with_file_name(name), npc(14001, ""))
    };
    check(named("G_00000000_0000_0000_0000_000000000002.mob"), &["Warning misnamed-object npc#0"]);
    check(named("g_00000000_0000_0000_0000_000000000001.MOB"), &[]);
}

#[test]
fn duplicate_guid() {
    let copied = |from, to| keep("").with(MOB.replace(from, to), npc(14001, ""));
    check(copied("gate", "yard"), &["Warning duplicate-guid npc#0"]);
    check(copied("keep", "town"), &[]);
}

#[test]
fn a_prototypes_attachment_is_reported_once_with_its_heirs() {
    let sector = assemble("toee-sec", &"object npc {\nproto 14001\n}\n".repeat(2)).0;
    let inherited =
        with_row(keep(""), 14001, "san_get 1").with("game/modules/keep/maps/gate/1.sec", sector);
    for root in ["game", "game/modules/keep"] {
        let report = lint(inherited.clone(), root, BASE);
        assert_eq!(summary(&report), ["Error missing-handler proto#14001, san_get"]);
        assert!(report.findings[0].place.path.ends_with("new.tab"));
        assert!(report.findings[0].message.contains("3 placed objects"));
    }
    let unplaced = check(
        with_row(keep(""), 14002, "san_get 1"),
        &["Warning missing-handler proto#14002, san_get"],
    );
    assert_eq!(unplaced.findings[0].fold.as_deref(), Some("script 1"));
}

#[test]
fn an_overridden_row_is_not_judged() {
    let files = keep("").with(format!("{RULES}/protos.tab"), table(&[(14001, "san_get 1")]));
    check(with_row(files, 14001, ""), &[]);
}

#[test]
fn doubts_about_rows_get_a_note() {
    let with = |rows: &[_]| keep("").with(format!("{RULES}/protos/new.tab"), table(rows));
    let twice = with(&[(7, ""), (7, "san_get 1"), (14001, "")]);
    check_only_notes(&lint(twice, "game", BASE), "only the first was checked (prototypes 7)");
    let spoilt = with(&[(6, "cell 269 \" \""), (7, "cell 269 \"py00001\"")]);
    check_only_notes(&lint(spoilt, "game", BASE), "no attachment (prototypes 7)");
    let core = lint(with(&[(14001, "san_use 1")]), "game/modules/keep_core", BASE);
    check_only_notes(&core, "name the maps too");
}

#[test]
fn a_table_outside_any_rules_folder_is_judged_alone() {
    let files = keep("").with("game/drafts/protos.tab", table(&[(7, "san_use 3")]));
    check(files, &["Warning missing-script proto#7, san_use"]);
}

#[test]
fn assignments_in_python_and_tile_scripts_get_warnings() {
    let source = "o.scripts[sn_use] = 1\no.scripts[sn_get] = 0\no.scripts[sn_get] = 1\n";
    let files = keep("").with(format!("{SCR}/a.py"), source).with("base/b.py", source);
    check(files, &["Warning missing-handler line 3, san_get"]);
    let sector = assemble("toee-sec", "tile_script 3 x=0 y=0\nsector_script 1").0;
    check(
        keep("").with("game/modules/keep/maps/gate/1.sec", sector),
        &["Warning missing-script tile#0, san_use"],
    );
}

#[test]
fn findings_point_at_their_lines() {
    let objects = object("npc", 14002, "obj_f_hp_pts 1")
        + "object npc {\nproto 14001\nsan_use 1\nsan_get 1\n}\n";
    let sector =
        format!("light x=1 y=1 flags=0x40\ntile_script 3 x=0 y=0\nsector_script 4\n{objects}");
    let (sector, rows) =
        (assemble("toee-sec", &sector).0, table(&[(1, "cell 1 x"), (2, "san_use 1|san_get 5")]));
    let files = keep("")
        .with("game/modules/keep/maps/yard/1.sec", sector)
        .with(format!("{RULES}/protos/a.tab"), rows);
    let world = World::new(files.clone(), "");
    let report = lint(files, "game", BASE);
    let lines = report.findings.iter().map(|finding| {
        let (registry, bytes) = (registry(), world.read(&finding.place.path).unwrap());
        let document =
            registry.recognise(&finding.place.path).unwrap().decode(&bytes, &Options::default());
        document
            .unwrap()
            .tree(Site::alone())
            .locate(finding.place.offset)
            .unwrap()
            .node
            .text
            .clone()
    });
    let id = "id G_00000000_0000_0000_0000_000000000001";
    let expected =
        ["tile_script 3 x=0 y=0", "sector_script 4", "san_get 1", "san_get 5", "proto 14002", id];
    assert_eq!(Vec::from_iter(lines), expected);
}

#[test]
fn references_list_every_user_of_a_script_id() {
    let files =
        with_row(keep(""), 14001, "san_use 1").with(format!("{SCR}/a.py"), "o.scripts[4] = 1");
    let (found, world) = (recognised(&files, Path::new("game")), World::new(files, ""));
    let mut references = Toee.references(&Mod::new(&found, &["game".into()], &world));
    references.sort();
    let uses =
        references.iter().map(|used| format!("{} {} {}", used.id, used.role, used.place.location));
    let expected = [
        "1 assigns line 1, san_get",
        "1 attaches proto#14001, san_use",
        "1 defines the script's file",
        "1 inherits npc#0, san_use of proto#14001",
    ];
    assert_eq!(Vec::from_iter(uses), expected);
}
