//! What the findings in a script say, and on which line.

use super::*;

/// Checks the findings of each script in a slot, as their lines and messages.
#[track_caller]
fn check(slot: &str, cases: &[(&str, &[&str])]) {
    let files = game().with(NPCS, table(5, &npc("14", [""; 5])));
    for (text, expected) in cases {
        let report = lint(files.clone(), &format!("/game/Data/a.{slot}.zzs"), script(text));
        let lines =
            report.findings.iter().map(|f| f.place.location.replace(&format!("{slot}, line "), ""));
        let found: Vec<_> =
            lines.zip(messages(&report)).map(|(at, text)| format!("{at} {text}")).collect();
        assert_eq!(found, *expected, "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn arguments_out_of_range() {
    check("update", &[
        ("spell.4.3.7; spell.0.0.7; lookAtPlayer.5.0", &[]),
        ("spell.-1.4.7", &["1 !deckSlot is -1, which is not from 0 to 4", "1 !spellSlot is 4, which is not from 0 to 3"]),
        ("moveSystem.3.0", &["1 !mode is 3, which is not one of 0, 1, 2"]),
        ("setCollision.2", &["1 solid is 2, which is not one of 0, 1"]),
        ("playAnimation.-1.0", &["1 animation is -1, which is not a known animation type"]),
        ("W.5.0.1; W.5.4.1; W.-1.9.1", &[]),
        ("W.5.5.1", &["1 !deckSlot is 5, which is not from 0 to 4"]),
        ("R.0.1; $.1; R.100.1", &[]),
        ("R.101.1; $.1", &["1 stayPercent is 101, which is not from 0 to 100"]),
        ("R.-1.1; $.1", &["1 stayPercent is -1, which is not from 0 to 100"]),
        ("L.0.1", &["1 !count is 0, but a draw needs 1 or more"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_line_that_cannot_run_gets_one_finding() {
    check("update", &[
        ("L.x.1 as_is=yes", &["1 !count must be a whole number of 32 bits, but is `x`"]),
        ("goto.x as_is=yes", &["1 !target must be a whole number of 32 bits, but is `x`"]),
        ("C.guard; A.x.y as_is=yes", &["2 !animation must be a whole number of 32 bits, but is `x`"]),
        ("setModel", &["1 setModel takes 1 argument (actor), but has 0"]),
        ("raw v", &["1 !`v` is no command"]),
        ("waitForUser", &["1 !waitForUser needs the context dialog, but update scripts run in npc"]),
        ("evolveWizForm.1", &["1 !evolveWizForm runs in no context"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn labels() {
    check("trigger", &[
        ("setTalkLabels.1.2.1", &["1 !setTalkLabels leads to label 1 and label 2, which this script lacks"]),
        ("setTalkLabels.2.2.1", &["1 !setTalkLabels leads to label 2, which this script lacks"]),
        ("setTalkLabels.1.2.0; setTalkLabels.2.2.0", &[]),
        ("L.3.5; $.5; $.7", &["1 !gotoRandomLabel draws from 5 to 7, but this script lacks label 6"]),
        ("L.3.5; $.1; $.5; $.6; $.9", &["1 !gotoRandomLabel draws from 5 to 7, but this script lacks label 7"]),
        ("L.3.5; $.6; $.7", &["1 !gotoRandomLabel draws from 5 to 7, but this script lacks label 5"]),
        ("L.2.5; $.3; $.5; $.6", &[]),
        ("Q.1; $.4; $.4; $.4", &["3 line 2 defines label 4 already", "4 line 2 defines label 4 already"]),
        // A label that does not parse is not label 0.
        ("$.0; $.x as_is=yes", &["2 !id must be a whole number of 32 bits, but is `x`"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn blocks_and_unreachable_lines() {
    check("trigger", &[
        ("Q.1; U.1; Q.1; U.2; endIf", &["4 this condition is inside the block that line 2 opens"]),
        ("exit; Q.1; Q.2; Q.3; label.1; else; endIf", &["2 nothing leads to lines 2 to 4"]),
        ("K.1; Q.1; Q.2; $.1; Q.3; K.2; Q.4; $.2; Q.5", &["2 nothing leads to lines 2 to 3", "7 nothing leads to this line"]),
        ("exit; exit", &["2 nothing leads to this line"]),
        ("goto.1; exit; label.1", &["2 nothing leads to this line"]),
        ("removeNpc; exit; Q.1", &["3 nothing leads to this line"]),
        ("choice.1.15; #; Q.1; $.1", &["3 nothing leads to this line"]),
    ]);
    check("init", &[
        ("O.1; idle; O.1", &["3 nothing leads to this line: Init ends at its first pause, on line 2"]),
        ("+.0.1; O.1", &["2 nothing leads to this line: Init ends at its first pause, on line 1"]),
        ("exit; O.1", &["2 nothing leads to this line"]),
    ]);
    check("update", &[("O.1; +.0.1; O.1", &["3 nothing leads to this line: the wait on line 2 has no time limit"])]);
}

#[test]
#[rustfmt::skip]
fn each_endless_loop_is_reported_once_at_its_jump() {
    check("update", &[
        ("O.1; $.0; O.1; O.2; K.0", &["5 !this jump repeats from line 3 for ever, and never pauses"]),
        ("U.1; $.0; K.0; endIf; $.1; O.1; K.1", &[
            "3 !this jump repeats from line 3 for ever, and never pauses",
            "7 !this jump repeats from line 6 for ever, and never pauses",
        ]),
        ("exit; $.0; K.0", &["3 nothing leads to this line"]),
        ("$.0; U.1; K.0", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn uids_and_actors() {
    check("trigger", &[
        ("say.25.0", &["1 !_fb0x06.fbs has no dialog row 00000025"]),
        ("choice.0.21; choice.0.2F; $.0", &["1 !_fb0x02.fbs has no text row 00000021", "2 !_fb0x06.fbs has no dialog row 0000002F"]),
        ("say.14.0", &["1 00000014 is a row of _fb0x05.fbs, not of _fb0x06.fbs"]),
    ]);
    check("update", &[
        ("setModel.Gaurd", &["1 there is no actor file gaurd.aed among the loose ones; did you mean guard?"]),
        ("setModel.guard; playAnimation.Run.0", &["2 the actor guard has no Run animation"]),
    ]);
}

#[test]
fn a_script_with_too_many_paths_gets_a_note() {
    let text: String = (0..130).map(|label| format!("label.{label}; L.130.0;")).collect();
    let report = lint(MemoryFiles::default(), "/a.update.zzs", script(&text));
    assert_eq!(messages(&report), [""; 0]);
    assert_eq!(
        report.notes,
        ["a script has too many paths to look for unreachable lines and endless loops"]
    );
}

#[test]
fn the_scenario_of_a_file_gives_its_slot_and_its_label_search() {
    let text = "idle; label.1; goto.1; label.1";
    let files = MemoryFiles::default().with(SCRIPT, script(text));
    let world = world(files.with(NPCS, table(5, &npc("14", ["", "", text, "", ""]))));
    let mut setting = Setting::default();
    setting.scenario.set("slot", "update").set("label_search", "forward");
    let files = [(SCRIPT, "zanzarah-script"), (NPCS, "zanzarah-fbs")];
    let files = files.map(|(path, format)| ModFile::new(path, format, setting.clone()));
    let mut report = Report::default();
    Zanzarah.lint(&Mod::new(&files, &[], &world), &mut report);
    let found: Vec<_> = report.findings.iter().map(|f| (f.rule.name, &*f.place.location)).collect();
    let places = ["update, line 4", "NPC 00000014, update, line 4"];
    assert_eq!(found, places.map(|place| ("duplicate-label", place)));
}

#[test]
fn a_name_is_shown_in_the_code_page_of_its_file() {
    let world = world(game().with(SCRIPT, *b"C.\xE4\xE0\n"));
    let mut setting = Setting::default();
    setting.options.code_page = Some("1251".parse().unwrap());
    let (files, mut report) =
        ([ModFile::new(SCRIPT, "zanzarah-script", setting)], Report::default());
    Zanzarah.lint(&Mod::new(&files, &[], &world), &mut report);
    assert_eq!(messages(&report), ["there is no actor file да.aed among the loose ones"]);
}

#[test]
fn a_script_in_another_encoding_gets_one_finding_that_says_so() {
    let utf_16 =
        |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect();
    for (bytes, cause) in [
        (b"\xEF\xBB\xBF$.1\r\nK.1\r\n".to_vec(), "byte order mark"),
        (utf_16(u16::to_le_bytes, "\u{FEFF}Q.1\r\n%\r\n"), "UTF-16"),
        (utf_16(u16::to_be_bytes, "\u{FEFF}Q.1\n%\n"), "UTF-16"),
        (utf_16(u16::to_le_bytes, "Q.1\n%\n"), "UTF-16"),
    ] {
        let found = messages(&lint(game(), "/a.trigger.zzs", bytes));
        assert!(matches!(&found[..], [only] if only.contains(cause)), "{found:?}");
    }
}
