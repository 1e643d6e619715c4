//! The checks between scenes and scripts.

use super::*;
use crate::testing::{SCENE, scene};

const OTHER_SCENE: &str = "/game/Resources/Worlds/sc_0008.scn";
const GUARD: &str = "1 kind=npc npc=14 modifier=0";

/// Scene 7 places NPC 14, and has camera 3 and waypoint 4 of group 2.
fn village() -> MemoryFiles {
    let triggers = [GUARD, "20 kind=camera number=3", "21 kind=waypoint number=4 group=2"];
    game().with(SCENE, scene(&triggers))
}

fn lint_npc(files: MemoryFiles, trigger: &str, update: &str) -> Report {
    lint(files, NPCS, table(5, &npc("14", [trigger, "", update, "", ""])))
}

#[test]
fn a_trigger_needs_its_npc_and_an_id_of_its_own() {
    let findings = |triggers: &[&str]| {
        let files = game().with(NPCS, table(5, &npc("14", [""; 5])));
        summary(&lint(files, SCENE, scene(triggers)))
    };
    assert_eq!(findings(&[GUARD, "2 kind=camera number=1"]), [""; 0]);
    assert_eq!(findings(&["2 kind=npc npc=24 modifier=0"]), ["missing-npc! at trigger 2"]);
    let wild = "3 kind=wild_fairy npc=24 chance=5 wild_group=0";
    assert_eq!(findings(&[wild]), ["missing-npc! at trigger 3"]);
    // The game itself has this one.
    assert_eq!(findings(&["2 kind=npc npc=97182704 modifier=0"]), ["missing-npc at trigger 2"]);
    assert_eq!(findings(&[GUARD, GUARD]), ["duplicate-trigger at trigger 1"]);
}

#[test]
fn a_script_names_only_what_its_scene_has() {
    let present = "setCamera.3003; setCamera.1000; P.20.0; V.-1.-1.1; V.7.21.1; V.9.99.1";
    let report = lint_npc(village(), present, "changeWaypoint.-1.4; moveSystem.1.2");
    assert_eq!(messages(&report), [""; 0]);
    for (trigger, update, expected) in [
        ("setCamera.5004", "", "!sc_0007.scn has no camera 4"),
        ("deployNpcAtTrigger.3.0", "", "!sc_0007.scn has no trigger 3"),
        ("setNpcModifier.7.2.1", "", "!sc_0007.scn has no trigger 2"),
        ("", "changeWaypoint.4.21", "!sc_0007.scn has no waypoint 21"),
        ("", "changeWaypoint.5.4", "sc_0007.scn has no waypoint 5"),
        ("", "moveSystem.1.4", "sc_0007.scn has no waypoint in group 4"),
    ] {
        assert_eq!(messages(&lint_npc(village(), trigger, update)), [expected]);
    }
}

#[test]
fn what_only_one_scene_of_an_npc_lacks_is_a_warning() {
    let files = village().with(OTHER_SCENE, scene(&[GUARD]));
    let expected = [
        "sc_0008.scn has no camera 3",
        "!sc_0007.scn has no camera 9, nor has 1 other scene of this NPC",
    ];
    assert_eq!(messages(&lint_npc(files, "setCamera.3; setCamera.9", "")), expected);
}

#[test]
fn a_row_is_checked_in_the_scene_of_the_npc_that_changes_to_it() {
    let rows = npc("14", ["changeDatabase.24", "", "", "", ""])
        + &npc("24", ["setCamera.9", "", "", "", ""]);
    assert_eq!(summary(&lint(village(), NPCS, table(5, &rows))), ["missing-camera! at line 1"]);
}

#[test]
fn with_no_scene_at_hand_there_is_a_note() {
    let report = lint_npc(game(), "setCamera.9", "");
    assert!(report.findings.is_empty() && report.notes.concat().contains("--scenes"));
}

#[test]
fn a_loose_scene_hides_the_one_in_the_archive() {
    let hex: String = scene(&[GUARD]).iter().map(|byte| format!("{byte:02x}")).collect();
    let entry = format!("entry WORLDS/SC_0007.SCN {{\nbytes 01010000 {hex} 02020000\n}}");
    let packed = |files: MemoryFiles| {
        let files = files.with("/game/Resources/DATA_0.PAK", assemble("zanzarah-pak", &entry).0);
        summary(&lint_npc(files, "setCamera.3", ""))
    };
    assert_eq!(packed(game()), ["missing-camera! at line 1"]);
    assert_eq!(packed(village()), [""; 0]);
}

#[test]
fn references_say_where_an_npc_stands_and_name_cards() {
    let npcs = table(5, &npc("14", ["givePlayerCards.1.0.4", "", "", "", ""]));
    let world = world(village().with(NPCS, npcs));
    let found = with_mod(&world, &[NPCS, SCENE], |files| Zanzarah.references(files));
    let with_role = |role| {
        let found = found.iter().find(|reference| reference.role == role).unwrap();
        (&*found.subject, found.name.as_deref(), &*found.place.location)
    };
    assert_eq!(
        with_role("stands"),
        ("00000014", Some("Name"), "scene 7, trigger 1, at 0.0,0.0,0.0")
    );
    assert_eq!(with_role("givePlayerCards"), ("4", Some("Name"), "NPC 00000014, trigger, line 1"));
}
