//! Each rule has a case that raises it and a near miss that does not.

use super::*;
use crate::testing::real;
use opproof_base::trace::{End, Scenario, Step, explore};
use opproof_base::{Dice, Generated, Site};

/// Checks the findings of a script in a slot. `!` marks an error.
#[track_caller]
fn check(slot: &str, text: &str, expected: &[&str]) {
    let files = game().with(NPCS, table(5, &npc("14", [""; 5])));
    let report = lint(files, &format!("/game/Data/test.{slot}.zzs"), script(text));
    assert_eq!(summary(&report), expected);
    assert_eq!(report.notes, [""; 0]);
}

#[track_caller]
fn check_table(bytes: Vec<u8>, expected: &[&str]) {
    assert_eq!(summary(&lint(game(), NPCS, bytes)), expected);
}

#[test]
fn unknown_command() {
    check(
        "trigger",
        "raw v.1; raw %x; raw exit",
        &["unknown-command! at line 1", "unknown-command! at line 2", "unknown-command! at line 3"],
    );
    check("trigger", "blank; u.1 end=crlf; .", &[]);
}

#[test]
fn wrong_context() {
    check("update", "say.15.0", &["wrong-context! at line 1"]);
    check("use", "evolveWizForm.1", &["wrong-context! at line 1"]);
    check("win", "say.15.0", &[]);
}

#[test]
fn a_script_of_no_known_slot_must_only_fit_some_context() {
    assert_eq!(summary(&lint(game(), SCRIPT, script("idle"))), [""; 0]);
    let report = lint(game(), SCRIPT, script("idle; idle; waitForUser"));
    assert_eq!(summary(&report), ["wrong-context! at line 3"]);
    assert_eq!(report.notes.len(), 1);
}

#[test]
fn argument_count() {
    check("trigger", "say.15; exit.1", &["argument-count at line 1", "argument-count at line 2"]);
    check("trigger", "talk.15; #; talk.15.0; #", &[]);
}

#[test]
fn bad_argument() {
    for text in [
        "delay.x as_is=yes",
        "setGlobal.49.0",
        "givePlayerCards.1.3.0",
        "L.0.0",
        "changeDatabase.15",
    ] {
        check("trigger", text, &["bad-argument! at line 1"]);
    }
    for text in ["playAnimation.41.0", "lockUserInput.3", "say.14.0"] {
        check("trigger", text, &["bad-argument at line 1"]);
    }
    check("init", "defaultWizForm.5.5.1", &["bad-argument! at line 1"]);
    check("init", "defaultWizForm.-1.5.1; setGlobal.48.007; playAnimation.40.0; &.2101", &[]);
}

#[test]
fn missing_label() {
    for jump in ["goto.1", "choice.1.15", "R.50.1", "subGame.0.1.1", "setTalkLabels.0.1.1", "L.2.0"]
    {
        check("trigger", &format!("{jump}; label.0"), &["missing-label! at line 1"]);
        check("trigger", &format!("{jump}; label.0; label.1"), &[]);
    }
    check("trigger", "setTalkLabels.-1.-1.2", &[]);
    check("trigger", "L.3.1; label.-1; label.1; label.3", &["missing-label! at line 1"]);
    check("trigger", "L.1.2147483647; label.2147483647", &[]);
    check("trigger", "L.2147483647.2147483647", &["missing-label! at line 1"]);
}

#[test]
fn duplicate_label() {
    check("trigger", "label.1; label.01", &["duplicate-label at line 2"]);
    check("trigger", "label.1; label.-1", &[]);
}

#[test]
fn nested_condition() {
    check("trigger", "U.1; U.2; endIf; endIf", &["nested-condition at line 2"]);
    check("trigger", "U.1; else; U.2; endIf; endIf", &["nested-condition at line 3"]);
    check("trigger", "U.1; else; endIf; U.2; endIf", &[]);
}

#[test]
fn unreachable() {
    check("trigger", "exit; label.1; delay.1; delay.2", &["unreachable at line 3"]);
    check("trigger", "U.1; exit; endIf; fight.1.0; exit", &[]);
    check("trigger", "choice.1.15; waitForUser; delay.1; label.1", &["unreachable at line 3"]);
    check("trigger", "U.1; choice.1.15; endIf; waitForUser; delay.1; label.1", &[]);
    check(
        "trigger",
        "choice.1.15; talk.15; waitForUser; exit; label.1; Q.1",
        &["unreachable at line 6"],
    );
    check(
        "trigger",
        "setTalkLabels.1.1.1; talk.15; waitForUser; Q.1; label.1",
        &["unreachable at line 4"],
    );
    check("init", "idle; setNpcType.1", &["unreachable at line 2"]);
    check("update", "idle; setNpcType.1", &[]);
    check("update", "lookAtPlayer.201.1; idle", &["unreachable at line 2"]);
    check("update", "lookAtPlayer.200.1; idle", &[]);
}

#[test]
fn endless_loop() {
    check("update", "idle; label.0; setCamera.1000; goto.0", &["endless-loop! at line 4"]);
    check("update", "label.0; playAnimation.0.0; goto.0", &["endless-loop! at line 3"]);
    check("update", "label.0; playAnimation.0.1; goto.0", &[]);
    check("update", "label.0; R.0.0", &["endless-loop! at line 2"]);
    check("update", "label.0; R.1.0", &[]);
    check("update", "label.0; ifPlayerIsClose.9; exit; endIf; goto.0", &[]);
}

#[test]
fn dangling_uid() {
    check("trigger", "say.25.0; P.1.24", &["dangling-uid! at line 1", "dangling-uid! at line 2"]);
    check("trigger", "say.15.0; P.1.14; P.1.1; choice.0.11; label.0", &[]);
    check_table(table(5, &npc("14", [""; 5]).replace("11", "21")), &["dangling-uid at cell 0"]);
    check_table(table(5, &npc("14", [""; 5])), &[]);
}

#[test]
fn what_is_not_at_hand_gets_one_note() {
    let rows = npc("14", ["say.25.0; say.35.0", "setModel.a; setModel.b", "", "", ""]);
    let report = lint(MemoryFiles::default(), NPCS, table(5, &rows));
    assert_eq!((report.findings.len(), report.notes.len()), (0, 3), "{:?}", report.notes);
}

#[test]
fn duplicate_uid() {
    let with = |uid| table(5, &(npc("14", [""; 5]) + &npc(uid, [""; 5])));
    check_table(with("14"), &["duplicate-uid at NPC 00000014"]);
    check_table(with("24"), &[]);
}

#[test]
fn wrong_row_count() {
    let counting = |count: u8| {
        let mut bytes = table(5, &(npc("14", [""; 5]) + &npc("24", [""; 5])));
        bytes[0] = count;
        bytes
    };
    check_table(counting(3), &["wrong-row-count at row count"]);
    check_table(counting(1), &["wrong-row-count at row count"]);
    check_table(counting(2), &[]);
}

#[test]
fn trailing_bytes() {
    check_table([0; 12].into(), &["trailing-bytes at after the last row"]);
    check_table([0; 4].into(), &[]);
    let findings = |path, bytes| summary(&lint(game(), path, bytes));
    assert_eq!(findings("/_fb0x00.fbs", vec![0; 5]), ["trailing-bytes at after the last column"]);
    assert_eq!(findings("/_fb0x00.fbs", vec![0; 4]), [""; 0]);
    let actor = |listing| assemble("zanzarah-aed", listing).0;
    assert_eq!(
        findings("/a.aed", actor("trailing 02")),
        ["trailing-bytes at after the end marker"]
    );
    assert_eq!(findings("/a.aed", actor("")), [""; 0]);
}

#[test]
fn missing_actor() {
    check("init", "setModel.gaurd", &["missing-actor at line 1"]);
    check("init", "setModel.GUARD", &[]);
    let fairies = table(1, "row 10 {; string ghost; }");
    assert_eq!(
        summary(&lint(game(), "/game/Data/_fb0x01.fbs", fairies)),
        ["malformed-row at fairy 00000010", "missing-actor at cell 0"]
    );
}

#[test]
fn an_actor_that_is_damaged_inside_an_archive_is_missing() {
    let archive = assemble("zanzarah-pak", "entry torn.aed {\nbytes 0101000018\n}").0;
    let files = game().with("/game/Resources/DATA_0.PAK", archive);
    let report = lint(files, "/game/Data/a.init.zzs", script("setModel.torn"));
    assert_eq!(summary(&report), ["missing-actor! at line 1"]);
}

#[test]
fn many_missing_actors_count_only_where_an_archive_is_at_hand() {
    let text: String = (0..9).map(|n| format!("setModel.base{n};")).collect();
    let path = "/game/Data/a.init.zzs";
    let loose = lint(game(), path, script(&text));
    assert_eq!((loose.findings.len(), loose.notes.len()), (0, 1));
    let archive = assemble("zanzarah-pak", "actor ..\\X\\BASE0.AED {\n}").0;
    let whole = lint(game().with("/game/Resources/DATA_0.PAK", archive), path, script(&text));
    assert_eq!((whole.findings.len(), whole.notes.len()), (8, 0));
    assert_eq!(summary(&whole)[0], "missing-actor! at line 2");
}

#[test]
fn missing_animation() {
    let playing = |line| table(5, &npc("14", [line, "setModel.guard", "", "", ""]));
    check_table(playing("playAnimation.Run.0"), &["missing-animation at line 1"]);
    check_table(playing("playAnimation.Talk0.0"), &[]);
}

#[test]
fn malformed_row() {
    check_table(
        table(5, "row 14 {; reference 11; string \"\"; }"),
        &["malformed-row! at NPC 00000014"],
    );
    let replacing = |old, new| table(5, &npc("14", [""; 5]).replace(old, new));
    check_table(replacing("script win {;;}", "integer 0"), &["malformed-row! at cell 4"]);
    check_table(replacing("string someone", "integer 0"), &["malformed-row at cell 6"]);
    check_table(replacing("string someone", "string a; integer 0"), &[]);
}

#[test]
fn uid_of_another_table() {
    check_table(table(5, &npc("E5000001", [""; 5])), &["uid-of-another-table at NPC E5000001"]);
    check_table(table(5, &npc("E5000004", [""; 5])), &[]);
}

#[test]
fn unknown_card() {
    for text in ["givePlayerCards.1.0.77", "givePlayerCards.1.1.4", "setupGambling.1.1.8"] {
        check("trigger", text, &["unknown-card! at line 1"]);
    }
    check("init", "wizform.0.7.1", &["unknown-card! at line 1"]);
    check("trigger", "ifPlayerHasCards.1.0.77", &["unknown-card at line 1"]);
    check("trigger", "1.1.0.4; 1.1.1.7; 1.1.2.5; setupGambling.1.0.77", &[]);
}

#[test]
fn duplicate_card_id() {
    let item = |uid, card: i32| {
        format!(
            "row {uid} {{; reference 11; integer {}; reference 11; byte 0; string \"\";}};",
            card << 16
        )
    };
    let findings = |card| {
        summary(&lint(game(), "/game/Data/_fb0x04.fbs", table(4, &(item(13, 8) + &item(23, card)))))
    };
    assert_eq!(findings(8), ["duplicate-card-id at item 00000023"]);
    assert_eq!(findings(9), [""; 0]);
}

#[test]
fn disputed_count() {
    check("trigger", "ifPlayerHasCards.-1.2.5", &["disputed-count at line 1"]);
    check("trigger", "ifPlayerHasCards.0.0.4", &[]);
}

#[test]
fn offer_without_currency() {
    for (text, line) in [
        ("tradingItem.5.13; #", 1),
        ("U.1; tradingCurrency.13; endIf; tradingSpell.5.12; #", 4),
        ("tradingCurrency.13; #; tradingWizform.5.10; #", 3),
    ] {
        check("trigger", text, &[&format!("offer-without-currency! at line {line}")]);
    }
    // The page is served first, and the shop stays pending.
    check("trigger", "tradingCurrency.13; talk.15; #; tradingItem.5.13; #", &[]);
}

#[test]
fn talk_never_shown() {
    let expected = ["talk-never-shown at line 1", "talk-never-shown at line 4"];
    check("trigger", "talk.15; talk.15; #; talk.15", &expected);
    check("trigger", "talk.15; U.1; #; endIf", &[]);
}

#[test]
fn spell_in_empty_slot() {
    check("init", "spell.0.0.7; wizform.0.5.1", &["spell-in-empty-slot at line 1"]);
    check(
        "init",
        "defaultDeck.0.9.0; spell.2.0.7; spell.3.0.7",
        &["spell-in-empty-slot at line 3"],
    );
    check("init", "U.1; wizform.1.5.1; endIf; spell.1.0.7", &[]);
    let after = |init| table(5, &npc("14", ["", init, "spell.1.0.7", "", ""]));
    check_table(after("wizform.0.5.1"), &["spell-in-empty-slot at line 1"]);
    check_table(after("wizform.1.5.1"), &[]);
    check_table(after(""), &["spell-in-empty-slot at line 1"]);
}

#[test]
fn update_is_unreachable_if_init_always_waits_for_ever() {
    let after = |init| table(5, &npc("14", ["", init, "idle", "", ""]));
    check_table(after("lookAtPlayer.0.1"), &["unreachable at line 1"]);
    check_table(after("U.1; lookAtPlayer.0.1; endIf"), &[]);
    check_table(after("lookAtPlayer.5.1"), &[]);
}

/// Only the crash on a first fairy depends on the player's state, and it needs the fairies' table.
#[test]
fn every_fault_that_some_path_reaches_is_an_error() {
    let codec = registry().find("zanzarah-script").unwrap().clone();
    let mut faulty = 0;
    for index in 0..200 {
        let entropy = Dice::entropy(4, index);
        let mut dice = Dice::new(&entropy);
        let Generated { bytes, setting, .. } = codec.generate(&mut dice);
        let mut lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').take(14).collect();
        if !lines.is_empty() {
            lines.remove(dice.below(lines.len()));
        }
        let (bytes, slot) = (lines.concat(), setting.scenario.get("slot").unwrap());
        let path = format!("/a.{}.zzs", slot.as_str().unwrap());
        let mut scenario = Scenario::default();
        scenario.set("slot", slot.clone()).set("max_steps", 40);
        let script = codec.decode(&bytes, &setting.options).unwrap();
        let outcomes = explore(&script, &scenario, Site::alone()).unwrap().outcomes;
        if let Some(fault) = outcomes.iter().find(|outcome| outcome.end == End::Fault) {
            let report = lint(MemoryFiles::default(), &path, bytes.clone());
            let has_error = report.findings.iter().any(|f| f.severity == Severity::Error);
            assert!(has_error, "{}{fault:?}", script.listing(Site::alone()));
            faulty += 1;
        }
    }
    assert!(faulty > 20, "{faulty}");
}

#[test]
fn a_finding_points_at_the_bytes_of_its_line() {
    let bytes =
        table(5, &(npc("14", [""; 5]) + &npc("24", ["", "", "idle; blank; goto.7", "", ""])));
    let place = lint(game(), NPCS, bytes.clone()).findings.remove(0).place;
    assert_eq!(place.location, "NPC 00000024, update, line 3");
    assert!(bytes[place.offset..].starts_with(b"K.7\n"));
}

#[test]
fn references_list_who_defines_and_uses_a_uid() {
    let world = world(game().with(NPCS, table(5, &npc("14", ["exit; say.15.0", "", "", "", ""]))));
    let found =
        with_mod(&world, &[NPCS, "/game/Data/_fb0x06.fbs"], |files| Zanzarah.references(files));
    let found: Vec<_> = found.iter().map(|r| (r.id, r.role, r.place.location.as_str())).collect();
    assert_eq!(
        found,
        [
            (0x14, "defines", "NPC 00000014"),
            (0x11, "refers", "NPC 00000014, cell 0"),
            (0x15, "say", "NPC 00000014, trigger, line 2"),
            (0x15, "defines", "dialog 00000015"),
            (0x14, "speaker", "dialog 00000015, cell 1"),
        ]
    );
}

/// The walk over all paths and the emulator are written apart, and must agree.
#[test]
fn no_line_that_runs_is_called_unreachable() {
    let codec = registry().find("zanzarah-script").unwrap().clone();
    let mut reported = 0;
    for index in 0..400 {
        let entropy = Dice::entropy(3, index);
        let mut dice = Dice::new(&entropy);
        let file = codec.generate(&mut dice);
        let extreme = *dice.pick(&[".3", ".2147483647", ".-2147483648"]);
        let bytes = String::from_utf8(file.bytes).unwrap().replace(".3", extreme).into_bytes();
        let slot = file.setting.scenario.get("slot").unwrap().as_str().unwrap();
        let report = lint(MemoryFiles::default(), &format!("/a.{slot}.zzs"), bytes.clone());
        let script = codec.decode(&bytes, &file.setting.options).unwrap();
        let trace = script.trace(&file.setting.scenario, Site::alone()).unwrap();
        for finding in report.findings.iter().filter(|f| f.rule.name == "unreachable") {
            let is_there = |step: &Step| {
                finding.place.location == format!("{}, line {}", step.within, step.at)
            };
            assert!(!trace.steps.iter().any(is_there), "{script:?}{trace}");
            reported += 1;
        }
    }
    assert!(reported > 20, "{reported}");
}

#[test]
fn real_scripts_raise_no_error() {
    let Some(folder) = real("zanzarah/scripts") else { return };
    let mut checked = 0;
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let Some(stem) = name.strip_suffix(".txt") else { continue };
        let bytes = assemble("zanzarah-script", &std::fs::read_to_string(&path).unwrap()).0;
        let report = lint(MemoryFiles::default(), &format!("/{stem}.zzs"), bytes);
        // The merchant has a goto after a page whose Yes and No both jump.
        let expected = name.starts_with("magic-merchant").then_some("unreachable at line 20");
        assert_eq!(summary(&report), expected.as_slice(), "{name}");
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
fn the_game_lists_its_rules() {
    let names: Vec<_> = Zanzarah.rules().iter().map(|rule| rule.name).collect();
    let expected = "unknown-command wrong-context argument-count bad-argument missing-label \
        duplicate-label nested-condition unreachable endless-loop dangling-uid duplicate-uid \
        wrong-row-count trailing-bytes missing-actor missing-animation";
    // Users name rules in `opproof.toml`, so those of the first release keep their names.
    assert!(names.join(" ").starts_with(expected), "{names:?}");
}
