//! The lint rules for dialogs, each with cases that raise it and near misses.

use super::lint::{BASE, check, keep};
use super::{SCR, lint};
use opproof_base::MemoryFiles;

const DLG: &str = "game/modules/keep_core/dlg";

/// A dialog's text. Lines are split by `|`, and fields by `,`. `N 1` is short for a line of the NPC.
pub(super) fn dialog(lines: &str) -> String {
    let line = |line: &str| match line.strip_prefix("N ") {
        Some(key) => format!("{{{key}}}{{Hi.}}{{Hi.}}{{}}{{}}{{}}{{}}\n"),
        None if line.contains('{') => format!("{line}\n"),
        None => format!("{{{}}}\n", line.replace(',', "}{").replace('~', ",")),
    };
    lines.split('|').map(line).collect()
}

/// A mod with dialog 5 and its script, and with an empty `utilities.py` beneath it.
pub(super) fn talker(lines: &str, script: &str) -> MemoryFiles {
    keep("")
        .with(format!("{DLG}/00005e.dlg"), dialog(lines))
        .with(format!("{SCR}/py00005e.py"), script)
        .with("base/utilities.py", "")
}

#[track_caller]
fn check_lines(lines: &str, expected: &[&str]) -> String {
    let report = check(talker(lines, ""), expected);
    report.findings.first().map(|finding| finding.message.clone()).unwrap_or_default()
}

#[test]
fn dialog_stops_loading() {
    let stops = |place| format!("Error dialog-stops-loading {place}");
    let message = check_lines("N 1|2,a,,1,,10,|3,a,,0,,0,|N 10", &[&stops("line 3, key 3")]);
    assert!(message.ends_with("2 lines are lost"), "{message}");
    check_lines("N 1|{2]{a}{}{1}{x}{0}{}|N 10", &[&stops("line 2, key 2")]);
    check_lines("N 1|2,a,,1,,0", &[&stops("line 2, key 2")]);
    check_lines("// {1}", &[&stops("line 1")]);
    let old_line_ends =
        talker("", "").with(format!("{DLG}/00005e.dlg"), "// a\r{1}{a}{a}{}{}{}{}\r");
    assert!(check(old_line_ends, &[&stops("line 1")]).findings[0].message.contains("CR alone"));
    check_lines("N 1|to do: {more}", &["Warning dialog-stops-loading line 2"]);
}

#[test]
fn a_slip_is_blamed_on_its_line_and_not_on_those_that_it_garbles() {
    let blamed = ["Error dialog-stops-loading line 2, reply 2"];
    check_lines("N 1|2,a,,1,,10|N 10|N 20|21,a,,1,x,0,|N 30", &blamed);
    check_lines("N 1|2,a,,1,,10|11,a,,1,x,0,", &blamed);
    check_lines("N 1|2,a,,1,,10,,|N 10", &blamed);
    check_lines("N 1|2,a,,1,,0|10,a,b,,,,,|N 20", &["Error misread-dialog-line line 2, reply 2"]);
    check_lines("N 1|x,a,,1,,0,|N 20", &["Error misread-dialog-line line 2, reply 0"]);
}

#[test]
fn a_goto_must_lead_to_a_line_of_the_npc() {
    let missing = ["Error missing-dialog-line line 2, reply 2"];
    assert!(check_lines("N 1|2,a,,1,,7,", &missing).contains("7, which no line has"));
    assert!(check_lines("N 1|2,a,,1,,2,", &missing).contains("a player's line"));
    check_lines("N 1|2,B:,,1,,-7,", &missing);
    check_lines("1,R:,,,,7,", &["Error missing-dialog-line line 1, npc_line 1"]);
    check_lines("1,a,a,,,7,|2,a,,1,,-1,|3,a,,1,,0,|4,a,,1,,,|N 10000", &[]);
}

#[test]
fn duplicate_dialog_key() {
    let repeated = ["Warning duplicate-dialog-key line 3, npc_line 1"];
    assert_eq!(check_lines("N 1|N 2|N 01", &repeated), "line 1 has the key 1 too");
}

#[test]
fn blank_for_women() {
    check_lines("1,Sir., ,,,,", &["Warning blank-for-women line 1, npc_line 1"]);
    check_lines("1,G:,,,,,|2,a,,1,,0,|10, ,,,,,|20,,Madam.,,,,", &[]);
    let for_men = "N 1|2,a,,1,pc.stat_level_get(stat_gender) == gender_male,10,|10,Sir.,,,,,";
    check_lines(for_men, &[]);
    check_lines(
        &format!("{for_men}|11,a,,1,,10,"),
        &["Warning blank-for-women line 3, npc_line 10"],
    );
}

#[test]
fn too_many_replies() {
    for (replies, is_too_many) in [
        ("1, 1, 1, 1, 1,", false),
        ("1, 1, 1, 1, 1, 1,", true),
        ("1, 1, 1, 1, 1, 1,pc", false),
        ("1, 1, 1, 1, 1, 1,True", true),
        ("1, 8, 8, 8, 8, -7, -7, -7, -7,", false),
        ("1, 1, 8, 8, 8, 8,", true),
        ("7, 7, 7, -7, -7, -7,", true),
        ("1, 1, 1, 1, 1, 99,", false),
    ] {
        let replies =
            (2..).zip(replies.split(' ')).map(|(key, fields)| format!("|{key},a,,{fields},0,"));
        let expected = ["Warning too-many-replies line 1, npc_line 1"];
        check_lines(&format!("N 1{}", String::from_iter(replies)), &expected[..is_too_many.into()]);
    }
}

#[test]
fn tests_and_effects_must_be_python() {
    let syntax = |field| format!("Error python-syntax line 2, reply 2, {field}");
    check_lines("N 1|2,a,,1,pc.x = 1,0,", &[&syntax("test")]);
    check_lines("N 1|2,a,,1,,0,pc.f('a;b')", &[&syntax("effect"), &syntax("effect")]);
    check_lines("1,a,a,,no code here,,|2,a,,1, pc ,0, x = 1 ; pc.f(x) ;", &[]);
}

#[test]
fn a_dialog_has_its_own_locals() {
    let undefined = |field| format!("Error undefined-name line 2, reply 2, {field}");
    let message = check_lines("N 1|2,a,,1,triggerer,0,", &[&undefined("test")]);
    assert!(message.contains("calls the player `pc`"), "{message}");
    check_lines("N 1|2,a,,1,picker_obj,0,picker_obj", &[&undefined("test")]);
    check_lines("N 1|2,a,,1,,0,x = 1|3,a,,1,,0,x = pc", &[]);
    check_lines("1,a,a,,,,x = 1|2,a,,1,,0,f = x", &[&undefined("effect")]);
    check_lines("N 1|2,a,,1,[p for p in game.party if p != npc] and picked_line,0,", &[]);
    check(talker("N 1|2,a,,1,helper(pc),0,", "def helper(pc): pass"), &[]);
}

#[test]
fn only_the_parameters_of_handlers_are_claimed_without_the_base_game() {
    let names = |script: Option<&str>| {
        let mut files = MemoryFiles::default();
        files = files.with(format!("{DLG}/5.dlg"), dialog("N 1|2,a,,1,f(triggerer),0,"));
        if let Some(script) = script {
            files = files.with(format!("{SCR}/py00005.py"), script);
        }
        let report = lint(files, "game", &[]);
        assert!(report.notes.iter().any(|note| note.contains("not checked (f")), "{report:?}");
        report.findings.len()
    };
    assert_eq!(names(Some("from toee import *\nfrom utilities import *")), 1);
    assert_eq!(names(Some("from elsewhere import *")), 0);
    assert_eq!(names(Some("triggerer = 1")), 0);
    assert_eq!(names(None), 0);
}

#[test]
fn begin_dialog_is_checked_where_the_npc_is_known() {
    let lines = "N 1|2,a,,1,,0,";
    let handler = |body: &str| format!("def san_dialog(me, you):\n {}\n", body.replace('|', "\n "));
    let missing = ["Error missing-dialog-line line 2"];
    for (body, is_missing) in [
        ("you.begin_dialog(me, 1)", false),
        ("you.begin_dialog(me, 2)", true),
        ("you.begin_dialog(me, 3)", true),
        ("you.begin_dialog(me, line)|line = 3", true),
        ("you.begin_dialog(me, line)|line = 3|line = 1", false),
        ("you.begin_dialog(you, 3)", false),
        ("you.begin_dialog(me, 3)|me = you", false),
        ("you.begin_dialog(me, 3)|me.scripts[9] = 6", false),
        ("you.begin_dialog(me, 3)|me.scripts[9] = you.id", false),
        ("you.begin_dialog(me, 3)|game.new_sid = 6", false),
        ("you.begin_dialog(me, 3)|game.new_sid = 0", true),
    ] {
        let files = talker(lines, &handler(body)).with(format!("{DLG}/6.dlg"), dialog("N 3"));
        check(files, &missing[..is_missing.into()]);
    }
    let helper = "def talk(pc, who):\n pc.begin_dialog(who, 3)\n";
    check(talker(lines, helper), &[]);
    check(talker(lines, &format!("{helper}{}", handler("talk(you, me)"))), &missing);
    check(talker(&format!("{lines}talk(pc~ npc)"), helper), &missing);
    let in_effect = format!("{lines}pc.begin_dialog(npc~ 3)");
    check(talker(&in_effect, ""), &["Error missing-dialog-line line 2, reply 2, effect"]);
}

#[test]
fn another_handler_starts_the_dialog_that_its_attachee_has() {
    let with = |slots: &str, key: i32| {
        let script = format!("def san_use(a, t):\n t.begin_dialog(a, {key})");
        keep(slots)
            .with(format!("{SCR}/py00007.py"), script)
            .with(format!("{DLG}/6.dlg"), dialog("N 3"))
    };
    check(with("san_use 7|san_dialog 6", 3), &[]);
    check(with("san_use 7|san_dialog 6", 4), &["Error missing-dialog-line line 2"]);
    assert!(check(with("san_use 7", 4), &[]).notes[0].contains("cannot be told (1 in all)"));
}

#[test]
fn a_dialog_with_no_file_is_missing_only_if_the_base_games_are_at_hand() {
    let script = "def san_dialog(a, t):\n t.begin_dialog(a, 1)";
    let files = || keep("").with(format!("{SCR}/py00007.py"), script);
    assert!(check(files(), &[]).notes[0].contains("dialogs that are not at hand (7)"));
    let files = files().with("base/dlg/00002b.dlg", dialog("N 1"));
    assert_eq!(lint(files, "game", BASE).findings[0].rule.name, "missing-dialog-line");
}

#[test]
fn a_slot_that_picks_a_dialog_needs_no_handler() {
    let with = |slot, name: &str, lines| keep(slot).with(format!("{DLG}/{name}"), dialog(lines));
    check(with("san_dialog 1", "00001a.dlg", "N 1"), &[]);
    check(with("san_dialog 1", "00002b.dlg", "N 1"), &["Error missing-handler npc#0, san_dialog"]);
    check(with("san_dialog 3", "3.DLG", "N 1"), &[]);
    check(
        with("san_dialog 3", "3.dlg", "1,a,a,,,,pc.f()"),
        &["Error missing-script npc#0, san_dialog"],
    );
}
