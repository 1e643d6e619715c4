//! The checks that look at whole files, and from one file of a mod into others.

use super::*;

const INIT: &str = "/mod/scripts/a.init.zzs";

fn actor(listing: &str) -> Vec<u8> {
    assemble("zanzarah-aed", listing).0
}

/// The listing of a text with its three cells, and `more` after them.
fn text_row(uid: &str, more: &str) -> String {
    format!("row {uid} {{; string \"\"; integer 0; string \"\"; {more};}};")
}

/// The offset and the message of the only finding in a file.
#[track_caller]
fn only(path: &str, bytes: &[u8]) -> (usize, String) {
    let mut findings = lint(game(), path, bytes.into()).findings;
    assert_eq!(findings.len(), 1, "{findings:?}");
    (findings[0].place.offset, findings.remove(0).message)
}

#[test]
fn a_wrong_count_points_at_itself_or_at_the_first_row_beyond_it() {
    // Each row has 8 bytes, and cells of 13, 16 and 13.
    let mut bytes = table(2, &["11", "21", "31"].map(|uid| text_row(uid, "")).concat());
    for (count, offset) in [(4, 0), (2, 104), (1, 54)] {
        bytes[0] = count;
        let message = format!("the row count is {count}, but the table holds 3");
        assert_eq!(only("/a.fbs", &bytes), (offset, message));
    }
    bytes.push(0);
    assert_eq!(only("/a.fbs", &bytes), (54, "101 bytes follow the last row".into()));
}

#[test]
fn trailing_bytes_are_counted_from_where_they_start() {
    assert_eq!(only("/_fb0x00.fbs", &[0; 5]), (4, "1 byte follows the last column".into()));
    assert_eq!(
        only("/a.aed", &actor("trailing 0202")),
        (37, "2 bytes follow the end marker".into())
    );
}

#[test]
fn a_finding_in_a_table_points_at_its_row_or_its_cell() {
    let bytes = table(2, &(text_row("11", "") + &text_row("11", "reference 91")));
    let report = lint(game(), "/game/Data/my_fb0x02.fbs", bytes);
    let places: Vec<_> =
        report.findings.iter().map(|f| (f.place.offset, &*f.place.location)).collect();
    assert_eq!(places, [(54, "text 00000011"), (104, "text 00000011, cell 3")]);
    let expected = ["an earlier row has the UID 00000011", "_fb0x02.fbs has no text row 00000091"];
    assert_eq!(messages(&report), expected);
}

#[test]
fn a_script_is_held_against_the_nearest_table_of_the_mod_and_then_the_database() {
    // The script names five rows, and each table holds only one of them.
    let [script_path, beside, other, third, base] = [
        "/mod/a/s.trigger.zzs",
        "/mod/a/_fb0x06.fbs",
        "/mod/b/_fb0x06.fbs",
        "/mod/c/_fb0x06.fbs",
        "/base/_fb0x06.fbs",
    ];
    let renamed = "/mod/a/new_fb0x06.fbs";
    let uids = [(beside, 15), (other, 25), (third, 35), (base, 45), (renamed, 55)];
    let used = |present: &[&str], listed: &[&str]| {
        let mut files =
            MemoryFiles::default().with(script_path, script("J.15; J.25; J.35; J.45; J.55"));
        for (path, uid) in uids.iter().filter(|(path, _)| *path == base || present.contains(path)) {
            files = files.with(path, table(6, &format!("row {uid} {{;}}")));
        }
        let report =
            lint_mod(&world(files).with("database", "/base"), &[&[script_path], listed].concat());
        let missing = messages(&report).concat();
        uids.iter().find(|(_, uid)| !missing.contains(&format!("000000{uid}"))).unwrap().0
    };
    assert_eq!(used(&[beside, other, renamed], &[other, renamed]), renamed);
    assert_eq!(used(&[beside, other], &[other]), beside);
    assert_eq!(used(&[other], &[other]), other);
    assert_eq!(used(&[other, third], &[other, third]), base);
}

#[test]
fn a_table_that_is_not_at_hand_is_named_in_a_note() {
    let report = lint(MemoryFiles::default(), "/a.win.zzs", script("talk.15"));
    let note = "dialog UIDs are not checked: give the folder of _fb0x06.fbs with --database";
    assert_eq!(report.notes, [note]);
}

#[test]
fn the_actors_of_a_mod_count_wherever_they_lie() {
    let files = MemoryFiles::default()
        .with(INIT, script("setModel.loose; setModel.packed; setModel.torn; setModel.ghost"))
        .with("/mod/actors/loose.aed", actor(""))
        .with("/mod/actors/torn.aed", [0])
        .with("/mod/more.pak", assemble("zanzarah-pak", "actor packed.aed {\n}").0);
    let report = lint_mod(&world(files), &[INIT, "/mod/actors/loose.aed", "/mod/more.pak"]);
    let expected =
        ["!the actor file torn.aed does not decode", "!there is no actor file ghost.aed"];
    assert_eq!(messages(&report), expected);
}

/// Lints a script that names `found` loose actors, and `missing` that are one letter off.
fn naming(found: usize, missing: usize, named: Option<&str>) -> Report {
    let names =
        (0..found).map(|n| format!("actor{n}")).chain((0..missing).map(|n| format!("actar{n}")));
    let text: String = names.map(|name| format!("setModel.{name};")).collect();
    let (empty, mut files) = (actor(""), MemoryFiles::default().with(INIT, script(&text)));
    for n in 0..found {
        files = files.with(format!("/mod/scripts/actor{n}.aed"), empty.clone());
    }
    lint_mod(
        &named.into_iter().fold(world(files), |world, path| world.with("actors", path)),
        &[INIT],
    )
}

#[test]
fn more_than_eight_missing_actors_are_a_note_if_they_are_also_most() {
    for (found, missing, expected) in [
        (0, 0, (0, 0)),
        (0, 1, (0, 1)),
        (1, 8, (8, 0)),
        (1, 9, (0, 1)),
        (9, 9, (9, 0)),
        (9, 10, (0, 1)),
    ] {
        let report = naming(found, missing, None);
        assert_eq!((report.findings.len(), report.notes.len()), expected, "{found} {missing}");
    }
}

#[test]
fn named_actors_are_all_that_there_are_and_only_a_few_missing_get_hints() {
    let first = |missing| messages(&naming(1, missing, Some("/mod/scripts"))).remove(0);
    assert_eq!(first(8), "!there is no actor file actar0.aed; did you mean actor0?");
    assert_eq!(first(9), "!there is no actor file actar0.aed");
}

#[test]
fn an_animation_is_missing_only_if_every_model_that_the_npc_can_have_lacks_it() {
    let files = game()
        .with("/game/Data/runner.aed", actor("AnimationFilename_Body run.ska Run"))
        .with("/game/Data/statue.aed", actor(""))
        .with("/game/Data/torn.aed", [0]);
    for (trigger, init, update, lacking) in [
        ("A.Run.0", "C.guard", "C.statue", Some("guard or statue")),
        ("A.Run.0", "C.guard", "C.runner", None),
        ("A.Run.0", "C.guard", "C.ghost", None),
        ("A.Run.0", "C.torn", "", None),
        ("A.Run.0", "", "C.guard", None),
        ("A.Run.0; changeDatabase.14", "C.guard", "", None),
        ("A.41.0", "C.guard", "", None),
    ] {
        let report =
            lint(files.clone(), NPCS, table(5, &npc("14", [trigger, init, update, "", ""])));
        let found = report.findings.iter().find(|f| f.rule.name == "missing-animation");
        let expected = lacking.map(|names| format!("the actor {names} has no Run animation"));
        assert_eq!(found.map(|f| f.message.clone()), expected, "{trigger}; {init}; {update}");
    }
}

#[test]
fn references_come_from_loose_scripts_and_from_speakers_other_than_0() {
    let dialog = "row 15 {; string a; integer 0; integer 7;}; row 25 {; string a; integer -12;}";
    let files = MemoryFiles::default()
        .with(SCRIPT, script("raw v; P.1.1; P.1.A4; N.15.25.35"))
        .with("/_fb0x06.fbs", table(6, dialog))
        .with("/_fb0x02.fbs", table(2, "row 11 {; string a; integer 7;}"));
    let paths = [SCRIPT, "/_fb0x06.fbs", "/_fb0x02.fbs"];
    let found = with_mod(&world(files), &paths, |files| Zanzarah.references(files));
    let found: Vec<_> = found.iter().map(|r| (&*r.subject, r.role, r.place.offset)).collect();
    let expected = [
        ("000000A4", "deployNpcAtTrigger", 8),
        ("00000015", "chafferWizForms", 15),
        ("00000025", "chafferWizForms", 15),
        ("00000035", "chafferWizForms", 15),
        ("00000015", "defines", 4),
        ("00000025", "defines", 58),
        ("FFFFFFF4", "speaker", 80),
        ("00000011", "defines", 4),
    ];
    assert_eq!(found, expected);
}
