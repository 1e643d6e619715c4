//! What a trace takes from the trigger that places its NPC.

use super::*;
use crate::testing::{SCENE, npc, scene};

/// Traces NPC 14, which trigger 1 places with the modifier 2, and trigger 5 with 3.
fn placed(script: &str, scenario: &str) -> Trace {
    let triggers = ["1 kind=npc npc=14 modifier=2", "5 kind=npc npc=14 modifier=3"];
    let world = world(game().with(SCENE, scene(&triggers)));
    let row = lines(&npc("14", [script, "", "", "", ""]));
    testing::trace("zanzarah-fbs", &row, &lines(scenario), world.site(Path::new(NPCS)))
}

#[test]
fn the_modifier_comes_from_the_trigger_unless_the_scenario_gives_it() {
    for (scenario, modifier) in
        [("", 2), ("npc.trigger = 5", 3), ("npc.modifier = 9", 9), ("npc.scene = 8", 0)]
    {
        let trace = placed("ifNpcModifierHasValue.0", scenario);
        assert_eq!(events(&trace), format!("read npc.modifier={modifier}"), "{scenario}");
    }
    let note = placed("exit", "").to_string();
    assert!(note.contains("trigger 1 of sc_0007.scn") && note.contains("1 more"), "{note}");
}

#[test]
fn an_npc_can_name_itself_by_its_scene_and_trigger() {
    let read_after = |set| events(&placed(&format!("{set}; ifNpcModifierHasValue.0"), ""));
    assert!(read_after("setNpcModifier.7.1.6").ends_with("npc.modifier=6"));
    assert!(read_after("setNpcModifier.7.5.6").ends_with("npc.modifier=2"));
}
