//! Which lines and scripts run.

use super::*;
use crate::testing::npc;
use crate::testing::registry;

/// Checks whether the condition that ends a script holds.
#[track_caller]
fn holds(script: &str, scenario: &str, expected: bool) {
    let trace = in_game(script, scenario);
    assert_eq!(trace.steps.last().unwrap().way, Some(&*expected.to_string()), "{trace}");
}

fn ops(trace: &Trace) -> String {
    trace.steps.iter().map(|step| step.op.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn conditions_skip_to_the_next_else_or_end_if() {
    let script = "U.1; Q.1; else; Q.2; endIf; Q.3";
    runs(script, "npc.modifier = 1", &[1, 2, 3, 6]);
    runs(script, "", &[1, 4, 5, 6]);
    runs("U.1; U.2; Q.1; endIf; Q.2; endIf", "", &[1, 5, 6]);
    runs("U.1; Q.1", "", &[1]);
    runs("endIf; blank; exit; Q.1", "", &[1, 3]);
}

#[test]
fn jumps_go_on_after_their_label() {
    runs("goto.2; label.1; exit; label.2; goto.1", "", &[1, 5, 3]);
    let twice = "goto.0; label.1; exit; label.0; goto.1; label.1; exit";
    runs(twice, "", &[1, 5, 3]);
    runs(twice, "label_search = 'forward'", &[1, 5, 7]);
    runs("goto.2; label.1; exit; label.2; goto.1", "label_search = 'forward'", &[1, 5, 3]);
    faults(alone("goto.3", ""), "no label 3");
    assert_eq!(alone("label.0; goto.0", "max_steps = 50").end, End::Budget);
}

#[test]
fn random_jumps() {
    let script = "gotoRandomLabel.2.7; label.7; exit; label.8; exit";
    runs(script, "draws = [0]", &[1, 3]);
    runs(script, "draws = [1]", &[1, 5]);
    faults(alone("gotoRandomLabel.0.0", ""), "1 or more");
    faults(alone("gotoRandomLabel.2.2147483647", "draws = [1]"), "32 bits");
    let script = "gotoLabelByRandom.30.1; exit; label.1; exit";
    runs(script, "draws = [29]", &[1, 2]);
    runs(script, "draws = [30]", &[1, 4]);
}

#[test]
fn faults_and_warnings() {
    faults(alone("idle", "slot = 'trigger'"), "context npc");
    faults(alone("evolveWizForm.1", ""), "no context");
    faults(alone("delay.x as_is=yes", ""), "whole number");
    faults(alone("raw v", ""), "no command");
    faults(alone("setGlobal.49.1", ""), "from 0 to 48");
    faults(alone("tradingItem.1.13", ""), "tradingCurrency");
    for script in
        ["1.1.3.0", "6.1.3.0", "@.4.0", "setTalkLabels.0.0.3", "subGame.2.0.0", "moveSystem.3.0"]
    {
        faults(alone(script, ""), "not one of");
    }
    assert!(events(&alone("delay", "")).ends_with("but has 0\"; wait tenths=0"));
    assert!(events(&alone("delay.1.2", "")).ends_with("but has 2\"; wait tenths=1"));
}

#[test]
fn conditions_on_the_npc_and_the_scene() {
    holds("setNpcModifier.-1.-1.4; U.4", "", true);
    holds("setNpcModifier.9.2.4; U.4", "", false);
    holds("setNpcModifier.9.2.4; U.4", "npc = { scene = 9, trigger = 2 }", true);
    holds("setGlobal.3.8; beginIf_global.3.8", "", true);
    holds("beginIf_global.3.8", "globals.8 = 3", false);
    holds("ifCloseToWaypoint.2", "npc.waypoint = 2", true);
    holds("changeWaypoint.2.5; ifCloseToWaypoint.5", "", true);
    holds("changeWaypoint.2.5; ifCloseToWaypoint.-1", "npc.waypoint = 3", true);
    holds("moveSystem.0.1; ifCloseToWaypoint.6", "waypoints = [6]", true);
    holds("moveSystem.0.1; ifCloseToWaypoint.3", "npc.waypoint = 3", true);
    holds("ifPlayerIsClose.100", "player.distance = 99", true);
    holds("ifPlayerIsClose.100", "player.distance = 100", false);
    holds("ifPlayerIsClose.100; endIf; ifPlayerIsClose.100", "conditions = [false, true]", true);
    holds("ifTriggerIsActive.4", "triggers.active = [4]", true);
    holds("ifTriggerIsActive.4", "triggers.enabled = [4]", false);
    holds("ifTriggerIsEnabled.4", "triggers.enabled = [4]", true);
    holds("ifNumberOfNpcsIs.2.A4", "npcs.a4 = 2", true);
    holds("ifNumberOfNpcsIs.2.A4", "npcs.a4 = 3", false);
    holds("ifIsWizform.9", "target.id = 8", false);
    holds("modifyWizform.7.9; ifIsWizform.9", "target.id = 8", true);
}

#[test]
fn conditions_on_the_player() {
    holds("ifPlayerHasCards.0.0.7", "", true);
    holds("ifPlayerHasCards.0.0.7", "player.items.7 = 1", false);
    holds("ifPlayerHasCards.2.1.7", "player.spells.7 = 2", true);
    holds("ifPlayerHasCards.3.1.7", "player.spells.7 = 2", false);
    holds("9.5.0.7; 1.1.0.7; ifPlayerHasCards.1.0.7", "player.items.7 = 2", true);
    holds("ifPlayerHasCards.-1.2.5", "player.deck.1 = 5", true);
    holds("ifPlayerHasCards.1.2.5", "player.deck.1 = 5", false);
    holds("ifPlayerHasCards.1.2.5", "player.deck.0 = 5", true);
    holds("9.1.2.5; ifPlayerHasCards.-1.2.5", "player.fairies.5 = 3", false);
    holds("@.0.0", "player.pixies = 5", true);
    holds("@.0.0; endIf; @.0.0", "player.pixies = 9", false);
    holds("@.1.0", "", true);
    holds("@.1.7", "player.deck.0 = 0", true);
    holds("@.2.4", "player = { deck.0 = 5, fairies.6 = 2, other_fairies = 1 }", true);
    holds("@.2.4", "player = { deck.0 = 6, fairies.6 = 2, other_fairies = 1 }", false);
    holds("@.3.9", "player.fairies.6 = 1", true);
    holds("@.3.9", "player.fairies.5 = 1", false);
    holds("@.3.9", "player.fairies.5 = 1; elements.5 = 9", true);
    holds("@.3.9", "player.elements = [9]", true);
}

#[test]
fn wait_for_user_serves_the_first_thing_pending() {
    let choices = "choice.1.15; choice.2.15; waitForUser; label.1; exit; label.2; waitForUser";
    runs(choices, "choices = [1]", &[1, 2, 3, 5]);
    runs(choices, "choices = [2]", &[1, 2, 3, 7]);
    faults(alone(choices, "choices = [3]"), "none of 1, 2");
    let unanswered = in_game(choices, "");
    assert!(unanswered.end == End::Input && unanswered.reason.ends_with("1 = Hello, 2 = Hello"));

    let page = "setTalkLabels.1.2.1; talk.15; waitForUser; label.1; exit; label.2; waitForUser";
    runs(page, "choices = [1]", &[1, 2, 3, 5]);
    runs(page, "choices = [2]", &[1, 2, 3, 7]);
    runs("choice.9.15; talk.15; waitForUser; waitForUser", "", &[1, 2, 3, 4]);

    let all = alone(
        "choice.0.15; B.1.3.0; tradingCurrency.13; #; #; #; label.0; #",
        "choices = [1, 2, 1]",
    );
    let ways: Vec<_> = all.steps.iter().filter_map(|step| step.way).collect();
    assert_eq!(ways, ["shop", "lottery", "click", "click"]);
}

#[test]
fn a_solved_mini_game_jumps() {
    runs("subGame.0.1.4; exit; label.4; exit", "", &[1, 4]);
    runs("subGame.0.1.4; exit; label.4; exit", "sub_games = ['cancelled']", &[1, 2]);
}

#[test]
fn waits_outside_a_dialog() {
    runs("lookAtPlayer.200.1; idle", "", &[1, 2]);
    runs("lookAtPlayer.0.1; idle", "", &[1]);
    runs("playAnimation.0.201; idle", "", &[1]);
    runs("playAnimation.0.201; delay.1", "", &[1, 2]);
    runs("playAnimation.0.-1; playAnimation.0.1; idle", "slot = 'init'", &[1, 2]);
    runs("removeNpc; setNpcType.1; idle; idle", "", &[1, 2, 3]);
    runs("removeNpc; delay.1", "", &[1]);
}

#[test]
fn a_fight_goes_on_into_win_or_lose() {
    let own = npc("14", ["fight.1.0; exit", "", "", "endGame", "playVideo.1"]);
    assert_eq!(ops(&in_table(&own, "")), "fight endGame");
    assert_eq!(ops(&in_table(&own, "duels = ['caught']")), "fight endGame");
    assert_eq!(ops(&in_table(&own, "duels = ['lost']")), "fight playVideo");
    assert_eq!(ops(&alone("fight.1.0", "")), "fight delay npcWizFormEscapes");
    assert_eq!(ops(&alone("fight.1.0", "duels = ['lost']")), "fight killPlayer exit");
    assert_eq!(ops(&alone("fight.1.0", "duels = ['fled']")), "fight npcWizFormEscapes");
    let caught = alone("fight.1.0", "duels = ['caught']; choices = [1]; player.sphere = 19");
    assert!(events(&caught).contains("cards type=item id=19 change=-1"), "{caught}");
    assert!(ops(&caught).ends_with("removePlayerCards catchWizform waitForUser exit"));
}

#[test]
fn init_gives_way_to_update_which_rests_during_a_dialog() {
    let rows = npc("14", ["delay.1", "idle; revive", "startPrelude; setNpcType.1", "", ""]);
    assert_eq!(ops(&in_table(&rows, "select = '14/init'")), "idle startPrelude delay setNpcType");
    let wild = alone("startPrelude; idle", "");
    assert_eq!(ops(&wild), "startPrelude playInArena exit delay npcWizFormEscapes idle");
}

#[test]
fn change_database_runs_the_new_init_before_the_next_line() {
    let rows = npc("14", ["V.-1.-1.3; changeDatabase.24; fight.1.0", "", "", "killPlayer", ""])
        + &npc("24", ["", "U.3; setModel.guard; endIf", "idle", "endGame", ""]);
    let trace = in_table(&rows, "select = '14'");
    let expected = "ifNpcModifierHasValue setModel endIf fight endGame";
    assert_eq!(ops(&trace), format!("setNpcModifier changeDatabase {expected}"));
    assert_eq!(&*trace.steps[2].within, "00000024/init");
    assert!(events(&trace).contains("update_installed script=00000024/update"), "{trace}");
    let roaming = npc("14", ["changeDatabase.24; delay.1", "", "startPrelude; idle", "", ""])
        + &npc("24", ["", "", "setNpcType.1", "", ""]);
    let trace = in_table(&roaming, "select = '14/update'");
    assert_eq!(ops(&trace), "startPrelude changeDatabase delay setNpcType");
    let vanishing = npc("14", ["changeDatabase.24; delay.1", "", "", "", ""])
        + &npc("24", ["", "removeNpc", "idle", "", ""]);
    assert_eq!(ops(&in_table(&vanishing, "select = '14'")), "changeDatabase removeNpc");
    faults(in_table(&npc("14", ["changeDatabase.24", "", "", "", ""]), ""), "no row 00000024");
}

#[test]
fn every_default_script_runs_to_its_end() {
    let codec = registry().find("zanzarah-script").unwrap().clone();
    for mut builtin in codec.builtins() {
        let document = codec.decode(&builtin.bytes, &Default::default()).unwrap();
        assert_eq!(document.survey().warnings, []);
        let trace =
            document.trace(builtin.scenario.set("choices", vec![2]), Site::alone()).unwrap();
        assert_eq!(trace.end, End::Finished, "{trace}");
    }
}
