//! What findings, notes and references say, where they point, and which layers judge them.

use std::path::Path;

use super::lint::{BASE, check, keep, npc, with_row};
use super::{MOB, RULES, SCR, lint, object, parsed, recognised, script, table};
use crate::Toee;
use opproof_base::game::{Game, Mod};
use opproof_base::{MemoryFiles, World};

const SECTOR: &str = "game/modules/keep/maps/gate/1.sec";

/// Where the objects of a sector start if it has nothing else.
const OBJECTS: usize = 65_588;

/// Each finding as its offset and message, and what it is folded by.
fn findings(files: MemoryFiles) -> Vec<String> {
    let findings = lint(files, "game", BASE).findings.into_iter();
    let fold = |fold: Option<_>| fold.map(|fold| format!(" [{fold}]")).unwrap_or_default();
    findings.map(|f| format!("{}: {}{}", f.place.offset, f.message, fold(f.fold))).collect()
}

fn with_sector(files: MemoryFiles, listing: &str) -> MemoryFiles {
    files.with(SECTOR, parsed("toee-sec", listing).encode())
}

#[test]
fn a_finding_in_an_object_points_at_its_element() {
    // The values of an NPC start at 110, and the elements 13 bytes into their array.
    for (lines, expected) in [
        ("san_use 3", "123: san_use names script 3, which has no file"),
        ("san_use 1|san_get 1", "135: py00001a.py has no function san_get"),
        ("obj_f_hp_pts 1|san_bust 1", "127: nothing raises san_bust, which names script 1"),
        ("obj_f_location x=1 y=1|san_trap 1 counters=9", "132: traps.tab has no trap of type 9"),
    ] {
        assert_eq!(findings(keep(lines)), [expected]);
    }
    let rivals = keep("san_use 2").with(format!("{SCR}/py00002c.py"), "");
    assert_eq!(findings(rivals), ["123: script 2 could be py00002c.py or py00002b.py"]);
}

#[test]
fn a_finding_in_a_sector_counts_from_the_start_of_its_object() {
    let rows = || with_row(keep(""), 7, "san_use 1|san_trap 1");
    let hides = "this array hides san_use 1, san_trap 1 of prototype 7 [prototype 7]";
    for (listing, offset, message) in [
        ("object npc {|proto 8|}", 4, "no table has prototype 8 [prototype 8]"),
        ("object npc {|proto 7|obj_f_hp_pts 1|san_get 0|}", 114, hides),
        ("object npc {|proto 14001|san_use 3|}", 123, "san_use names script 3, which has no file"),
    ] {
        let offset = OBJECTS + offset;
        assert_eq!(findings(with_sector(rows(), listing)), [format!("{offset}: {message}")]);
    }
}

#[test]
fn the_later_of_two_objects_with_one_guid_is_reported() {
    let twins = object("npc", 14001, "").replace("0001\n", "0002\n").repeat(2);
    let expected = format!("{}: an object in {SECTOR} has this GUID too", OBJECTS + 110 + 28);
    assert_eq!(findings(with_sector(keep(""), &twins)), [expected]);
}

#[test]
fn a_misnamed_file_is_told_its_name() {
    let named = |id: &str| {
        let listing = format!("object npc {{|proto 14001|id {id}|}}");
        findings(keep("").with(MOB, parsed("toee-mob", &listing).encode()))
    };
    let guid = "G_00000000_0000_0000_0000_000000000002";
    assert_eq!(named(guid), [format!("28: this file should be called {guid}.mob")]);
    assert_eq!(named("null"), ["28: this object has no GUID to name its file after"]);
}

#[test]
fn a_finding_in_a_prototype_counts_its_heirs() {
    // The first row has a digit, 333 tabs and its end, and the cell follows a digit and 269 tabs.
    let rows = table(&[(6, ""), (7, "san_use 3")]);
    for (heirs, expected) in [
        (0, "no placed object inherits this [script 3]"),
        (1, "1 placed object inherits this"),
        (2, "2 placed objects inherit this"),
    ] {
        let objects = "object npc {|proto 7|}|".repeat(heirs) + "object npc {|proto 7|san_use 0|}";
        let files = with_sector(keep(""), &objects).with(format!("{RULES}/protos/a.tab"), &*rows);
        let expected = format!("605: san_use names script 3, which has no file; {expected}");
        assert_eq!(findings(files), [expected]);
    }
}

#[test]
fn findings_on_the_ground_and_in_python_are_folded_by_script() {
    let missing =
        |offset| [format!("{offset}: san_use names script 3, which has no file [script 3]")];
    assert_eq!(findings(with_sector(keep(""), "sector_script 3")), missing(65_552));
    assert_eq!(findings(keep("").with(format!("{SCR}/a.py"), "npc.scripts[1] = 3")), missing(3));
}

#[test]
fn a_note_names_the_first_five_ids() {
    let notes = |lines: &str| lint(keep(lines), "game", &[]).notes.concat();
    let five = "san_use 99999|san_get 5|san_dialog 6|san_dying 7|san_join 8";
    assert!(notes(five).contains("(5, 6, 7, 8, 99999);"));
    assert!(
        notes(&format!("{five}|san_disband 3|san_new_map 4"))
            .contains("(3, 4, 5, 6, 7 and 2 more);")
    );
    assert_eq!(notes("san_use 100000"), "");
}

#[test]
fn types_of_trap_are_not_checked_without_their_table() {
    let notes = |lines| {
        let files = MemoryFiles::default().with("base/py00001.py", script(["san_trap"]));
        check(with_row(files, 14001, "").with(MOB, npc(14001, lines)), &[]).notes.concat()
    };
    assert!(notes("san_trap 1 counters=1").contains("no layer has rules/traps.tab"));
    assert_eq!(notes("san_trap 1"), "");
}

#[test]
fn doubts_are_noted_only_of_what_was_asked_about() {
    let doubtful = table(&[(7, "cell 269 x"), (7, "")]);
    let files = keep("").with(format!("{RULES}/protos/a.tab"), doubtful);
    assert_eq!(lint(files.clone(), "game", BASE).notes.len(), 2);
    assert_eq!(lint(files, "game/modules/keep", BASE).notes, [""; 0]);
    // With no attachment in a table, nothing depends on what is placed.
    let assigns = keep("").with(format!("{SCR}/a.py"), "def f(o): o.scripts[1] = 1");
    assert_eq!(lint(assigns, "game/modules/keep_core", BASE).notes, [""; 0]);
    assert_eq!(lint(with_row(keep(""), 7, "san_use 1"), "game", BASE).notes, [""; 0]);
}

#[test]
fn a_shared_table_is_judged_by_a_module_with_maps_and_a_core() {
    let with_script_in = |layer: &str| {
        MemoryFiles::default()
            .with("game/data/rules/protos.tab", table(&[(7, "san_use 3"), (14001, "")]))
            .with(MOB.replace("keep", "cave"), npc(14001, ""))
            .with(MOB, npc(14001, ""))
            .with(format!("{SCR}/a.py"), "")
            .with(format!("game/modules/{layer}/scr/py00003.py"), script(["san_use"]))
    };
    check(with_script_in("keep_core"), &[]);
    check(with_script_in("cave"), &["Warning missing-script proto#7, san_use"]);
}

#[test]
fn files_with_one_id_are_reported_once_if_one_is_the_mods() {
    let in_base = keep("").with("base/py00002c.py", "");
    check(in_base, &[]);
    // The keep attaches script 2 and sees one file of it, but the town has a second.
    let in_town = keep("san_use 2")
        .with(MOB.replace("keep", "town"), npc(14001, ""))
        .with("game/modules/town/scr/py00002c.py", "");
    let report = check(in_town, &["Warning duplicate-script-id script 2"]);
    assert!(report.findings[0].place.path.ends_with("town/scr/py00002c.py"));
    let in_both = keep("")
        .with(MOB.replace("keep", "town"), npc(14001, ""))
        .with("game/data/scr/py00002c.py", "");
    check(in_both, &["Warning duplicate-script-id script 2"]);
}

#[test]
fn a_folder_of_scripts_alone_is_checked() {
    let files = MemoryFiles::default().with("patch/scr/py00001.py", "o.scripts[sn_get] = 1");
    let report = lint(files, "patch", &[]);
    let messages = report.findings.iter().map(|finding| &finding.message);
    assert_eq!(Vec::from_iter(messages), ["py00001.py has no function san_get"]);
}

#[test]
fn references_leave_out_the_base_games_scripts_that_nothing_uses() {
    let files = with_sector(
        with_row(keep("san_use 2"), 7, "san_get 4|san_hit 0"),
        "object key {|proto 7|}",
    )
    .with("base/py00003.py", "o.scripts[1] = 3");
    let found = recognised(&files, Path::new("game"));
    let world = World::new(files, "").with("scripts", "base");
    let mut references = Toee.references(&Mod::new(&found, &["game".into()], &world));
    references.sort();
    // Each module lists the files that it sees, and the harness drops the repeats.
    references.dedup();
    let describe = references.iter().map(|used| {
        format!(
            "{} {} {} {}@{}",
            used.kind,
            used.subject,
            used.role,
            world.show(&used.place.path),
            used.place.offset
        )
    });
    let expected = [
        format!("script 1 defines {SCR}/py00001a.py@0"),
        format!("script 2 attaches {MOB}@123"),
        "script 2 defines base/py00002b.py@0".to_owned(),
        format!("script 4 attaches {RULES}/protos/new.tab@273"),
        format!("script 4 inherits {SECTOR}@{OBJECTS}"),
    ];
    assert_eq!(Vec::from_iter(describe), expected);
}
