//! What each command changes.

use super::*;
use crate::tables::{Command, Control, SPECS};
use crate::testing::npc;
use opproof_base::Behaviour;

/// A script, a scenario, and the events of the script's last step.
#[rustfmt::skip]
const EFFECTS: &[(&str, &str, &str)] = &[
    ("say.15.1", "", "subtitle uid=00000015 text=Hello silent=yes"),
    ("say.25.0", "", "subtitle uid=00000025 silent=no"),
    ("talk.15", "", "page uid=00000015 text=Hello"),
    ("choice.0.15; choice.1.11", "", "choice target=1 uid=00000011 text=Name number=2"),
    ("setTalkLabels.4.5.1", "", "buttons yes=4 no=5 buttons=Yes/No"),
    ("setCamera.3012", "", "camera mode=3012"),
    ("setGlobal.48.-2", "", "global variable=48 value=-2"),
    ("lockUserInput.1", "", "input mode=lock"),
    ("delay.15", "", "wait tenths=15"),
    ("idle", "", "wait tenths=1"),
    ("killPlayer", "", "player_killed"),
    ("modifyEffect.1.2.3", "", ""),
    ("playSound.3", "", "sound sound=3"),
    ("playSound.3", "slot = 'update'", "sound sound=pixie"),
    ("playAmyVoice.abc", "", "voice sample=abc"),
    ("createDynamicItems.4.6.-1", "", "items_dropped itemId=4 count=6 trigger=-1"),
    ("removeNpcAtTrigger.8", "", "npc_removed trigger=8"),
    ("removeNpc", "", "npc_removed"),
    ("revive", "", "mana deck=player"),
    ("revive", "slot = 'init'", "mana deck=npc"),
    ("setModel.guard", "", "model actor=guard"),
    ("setModel.guard; playAnimation.13.5", "", "animation type=Talk0 file=talk.ska; wait tenths=5"),
    ("setModel.guard; playAnimation.2.0", "", "animation type=Run; warning message=\"the actor has no such animation\""),
    ("playPlayerAnimation.13.0", "player.model = 'guard'", "player_animation type=Talk0 file=talk.ska"),
    ("setNpcType.3", "", "npc_type type=flying"),
    ("setCollision.2", "", "collision solid=yes"),
    ("movementSpeed.25", "", "speed tenths=25"),
    ("lookAtPlayer.5.2", "", "face_player mode=2; wait tenths=5"),
    ("lookAtTrigger.500.6", "", "face duration=500 trigger=6"),
    ("startActorEffect.0", "", "effect effect=\"rain cloud\""),
    ("setNpcModifier.-1.-1.7", "", "modifier value=7"),
    ("setNpcModifier.-1.4.7", "", "modifier value=7 scene=-1 trigger=4"),
    ("changeDatabase.24", "", "row row=00000024"),
    ("changeWaypoint.1.2", "npc.waypoint = 1", "waypoint id=2"),
    ("moveSystem.2.1", "waypoints = [9]", "move mode=random group=1; waypoint id=9"),
    ("deployNpcAtTrigger.3.0", "", "position who=npc trigger=3; waypoint id=-1"),
    ("deployNpcAtTrigger.3.0", "slot = 'init'", "position who=npc trigger=3"),
    ("deployNpcAtTrigger.3.1", "", "position who=player trigger=3"),
    ("deployNpcAtTrigger.3.01", "", "position who=00000001 trigger=3"),
    ("wizform.2.30.12", "", "npc_deck slot=2 fairy=30 level=12"),
    ("wizform.2.30.12; spell.2.3.40", "", "npc_spell slot=2 spell_slot=3 spell=40"),
    ("defaultWizForm.30.2.12", "", "npc_deck slot=2 fairy=30 level=12; npc_spell slot=2 spell=random"),
    ("defaultWizForm.-1.9.0", "", "npc_deck slot=0 wild_group=9; npc_spell slot=0 spell=random"),
    ("defaultDeck.1.20.0", "", "npc_deck random_fairies=4 below_level=20"),
    ("removeWizForms", "", "npc_deck fairies=0"),
    ("givePlayerCards.2.0.7", "player.items.7 = 3", "cards type=item id=7 change=2 count=5"),
    ("givePlayerCards.1.2.5", "", "cards type=fairy id=5 change=1 count=1; deck slot=0 fairy=5 level=9; cards type=spell id=10 change=1 count=1"),
    ("givePlayerCards.1.2.6", "player.deck.0 = 1; basic_spells.9 = 44", "cards type=fairy id=6 change=1 count=1; deck slot=1 fairy=6 level=3; cards type=spell id=44 change=1 count=1"),
    ("givePlayerCards.1.2.6", "player.deck = { 0 = 1, 1 = 1, 2 = 1, 3 = 1, 4 = 1 }", "cards type=fairy id=6 change=1 count=1; cards type=spell id=unknown change=1"),
    ("givePlayerPresent.0", "player = { deck.0 = 0, fairies.1 = 1 }", "cards type=fairy id=2 change=1 count=1; deck slot=1 fairy=2 level=3; cards type=spell id=unknown change=1"),
    ("removePlayerCards.5.0.7", "player.items.7 = 3", "cards type=item id=7 change=-5 count=0"),
    ("removePlayerCards.1.0.7", "player.items.7 = 3", "cards type=item id=7 change=-1 count=2"),
    ("removePlayerCards.1.1.7", "player.spells.7 = 3", "cards type=spell id=7 count=0"),
    ("removePlayerCards.1.2.7", "player.deck.3 = 7", "cards type=fairy id=7 count=0; deck slot=3 fairy=none"),
    ("ifPlayerHasSpecials.0.0", "player.pixies = 7", "pixies count=2"),
    ("tradingCurrency.13", "", "shop currency=00000013 currency_text=Name"),
    ("5.13; tradingItem.6.13", "", "offer price=6 card=00000013 card_text=Name type=item number=1"),
    ("5.13; tradingWizform.6.13; tradingSpell.8.12", "", "offer price=8 card=00000012 card_text=Name type=spell number=2"),
    ("5.13; tradingWizform.6.30", "", "offer price=6 card=00000030 type=fairy number=1"),
    ("5.13; 3.8.12; waitForUser", "choices = [1]; player.items.4 = 8", "answer number=1 text=\"buy Name for 8\"; cards type=item id=4 change=-8 count=0; cards type=spell id=7 change=1 count=1"),
    ("5.13; 3.8.12; waitForUser", "choices = [1, 2]; purchases = 9; player.items.4 = 7", "answer number=1 text=\"buy Name for 8\"; refused price=8 held=7; answer number=2 text=leave"),
    ("setupGambling.3.2.9", "", "lottery count=3 prize=blank"),
    ("modifyWizform.0.15", "", "target hp=25"),
    ("modifyWizform.0.99", "", "target hp=30"),
    ("modifyWizform.0.15", "target.hp = 0", "target hp=0"),
    ("modifyWizform.1.15", "target.xp = 4", "target xp=19"),
    ("modifyWizform.2.0", "", "target status=0"),
    ("modifyWizform.8.0", "target.next_level_xp = 60", "target xp=59"),
    ("modifyWizform.16.0", "target = { hp = 0, max_hp = 100 }", "target hp=33"),
    ("modifyWizform.17.0", "target.max_mana = 45", "target mana=45"),
    ("modifyWizform.18.0", "", "target renamed=yes"),
];

/// The commands whose whole effect is on the order of lines, which `order` tests.
const STEERING: [Command; 6] = {
    use Command::*;
    [Label, EndIf, Exit, Fight, SubGame, StartPrelude]
};

#[test]
fn each_modelled_command_has_its_effect() {
    let mut tested = Vec::new();
    for (script, scenario, expected) in EFFECTS {
        let mut trace = in_game(script, scenario);
        trace.steps.drain(..trace.steps.len() - 1);
        assert_eq!((&*events(&trace), trace.end), (*expected, End::Finished), "{script}");
        assert!(trace.steps[0].modelled, "{script}");
        tested.push(trace.steps[0].op);
    }
    for spec in SPECS.iter().filter(|spec| spec.behaviour == Behaviour::Modelled) {
        let steers = matches!(spec.control, Control::Condition | Control::Skip | Control::Jump);
        let is_tested = tested.contains(&spec.command.op());
        assert!(is_tested || steers || STEERING.contains(&spec.command), "{}", spec.name);
    }
}

#[test]
fn commands_of_unknown_effect_are_bare_events() {
    assert_eq!(SPECS.iter().filter(|spec| spec.behaviour != Behaviour::Modelled).count(), 21);
    let trace = alone("unlockDoor.3.1", "");
    assert_eq!((&*events(&trace), trace.steps[0].modelled), ("unlockDoor door=3 metal=yes", false));
}

#[test]
fn a_first_fairy_of_another_element_crashes_the_game() {
    faults(in_game("givePlayerCards.1.2.6", ""), "element 9");
}

#[test]
fn a_player_with_every_fairy_gets_items_for_a_present() {
    let all: String = (0..77).map(|id| format!("player.fairies.{id} = 1;")).collect();
    assert_eq!(
        events(&alone("givePlayerPresent.0", &all)),
        "cards type=item id=13 change=20 count=20"
    );
}

#[test]
fn an_arena_is_drawn_by_the_level_of_the_first_fairy() {
    let duel = |script, scenario| alone(script, scenario).steps[0].events[0].to_string();
    assert_eq!(duel("fight.-1.0", "npc.level = 25; draws = [2]"), "duel arena=229 group=no");
    assert_eq!(duel("fight.-1.0", "npc.level = 26; draws = [3]"), "duel arena=230 group=no");
    assert_eq!(duel("fight.-1.1", "npc.level = 41; draws = [0]"), "duel arena=1222 group=yes");
    assert_eq!(duel("fight.300.0", ""), "duel arena=300 group=no");
    let rows = npc("14", ["fight.-1.0", "wizform.0.1.40", "startPrelude", "exit", ""]);
    assert!(events(&in_table(&rows, "slot = 'init'; draws = [0]")).contains("arena=221"));
}

#[test]
fn a_lottery_round_draws_five_and_keeps_one() {
    let script = "setupGambling.2.3.0; setupGambling.1.1.8; setupGambling.1.1.9; waitForUser";
    let round =
        events(&alone(script, "player.items.4 = 12; choices = [1, 2]; draws = [0, 2, 1, 3, 2]"));
    assert!(round.contains("cards type=item id=4 change=-10 count=2"), "{round}");
    assert_eq!(round.matches("draw prize").count(), 5);
    assert!(round.ends_with("cards type=spell id=9 change=1 count=1"), "{round}");
    assert!(events(&alone(script, "player.items.4 = 9; choices = [1]")).ends_with("held=9"));
    let lucky = events(&alone(script, "player.items.10 = 1; choices = [2]; draws = [79, 80]"));
    assert!(lucky.contains("blanks_dropped count=1"), "{lucky}");
    assert_eq!(alone("setupGambling.2000000000.3.0", "").end, End::Budget);
}

#[test]
fn a_dialog_uses_the_model_that_init_sets() {
    let rows = npc("14", ["playAnimation.13.0", "setModel.guard", "", "", ""]);
    assert_eq!(events(&in_table(&rows, "")), "animation type=Talk0 file=talk.ska");
}
