//! What commands do at the ends of their ranges, and with what is not at hand.

use super::*;
use crate::testing::npc;
use crate::testing::registry;
use opproof_base::ErrorKind;
use opproof_base::trace::Scenario;

/// The events and the way of the last step of a run, which must finish.
#[track_caller]
fn last_step(mut trace: Trace) -> String {
    assert_eq!(trace.end, End::Finished, "{trace}");
    trace.steps.drain(..trace.steps.len() - 1);
    let way = trace.steps[0].way.map(|way| format!(" -> {way}")).unwrap_or_default();
    (events(&trace) + &way).trim_start().to_owned()
}

/// Checks the last step of each script under its scenario.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    let world = world(game());
    for (script, scenario, expected) in cases {
        let site = world.site(Path::new(SCRIPT));
        let trace = testing::trace("zanzarah-script", &lines(script), &lines(scenario), site);
        assert_eq!(last_step(trace), *expected, "{script}");
    }
}

#[test]
#[rustfmt::skip]
fn the_npc_and_its_place() {
    check(&[
        ("setNpcModifier.0.-1.7", "", "modifier value=7 scene=0 trigger=-1"),
        ("setNpcModifier.9.0.7", "npc = { scene = 9, trigger = 2 }", "modifier value=7 scene=9 trigger=0"),
        ("changeWaypoint.1.2", "npc.waypoint = 3", "waypoint id=-1 -> refused"),
        ("moveSystem.1.4", "waypoints = [-1]", "move mode=nearest group=4 -> stayed"),
        ("P.3.24", "slot = 'init'", "warning message=\"only a dialog can move an NPC by its UID\""),
        ("changeDatabase.24; P.3.24", "", "position who=00000024 trigger=3; waypoint id=-1"),
        ("changeDatabase.24; P.3.14", "", "position who=00000014 trigger=3"),
        ("lookAtPlayer.1.-1", "", "face_player mode=-1; wait tenths=1"),
        ("lookAtPlayer.0.1", "", "face_player mode=1; wait endless=yes"),
        ("setGlobal.0.1; beginIf_global.0.1", "", "read globals.0=1 -> true"),
        ("ifTriggerIsEnabled.4", "triggers.enabled = [5]", "read triggers.enabled.4=no -> false"),
        ("L.1.7; label.7", "", "draw value=0; jump label=7"),
    ]);
    let own = in_table(&npc("14", ["P.3.14", "", "", "", ""]), "");
    assert_eq!(last_step(own), "position who=00000014 trigger=3; waypoint id=-1");
}

#[test]
#[rustfmt::skip]
fn actors_and_animations() {
    check(&[
        ("setModel.ghost", "", "model actor=ghost; warning message=\"no actor file at hand has this name\""),
        ("setModel.ghost; playAnimation.41.0", "", "animation type=41"),
        ("playAnimation.13.5", "slot = 'trigger'; npc.model = 'guard'", "animation type=Talk0 file=talk.ska"),
        ("playPlayerAnimation.13.0", "npc.model = 'guard'", "player_animation type=Talk0"),
    ]);
    assert_eq!(events(&alone("setModel.ghost", "")), "model actor=ghost");
}

#[test]
fn a_model_is_taken_from_init_only_if_that_has_run_and_sets_no_other() {
    let first = |init, scenario| {
        in_table(&npc("14", ["A.13.0", init, "", "", ""]), scenario).steps[0].events[0].to_string()
    };
    assert_eq!(first("C.guard; C.guard", ""), "animation type=Talk0 file=talk.ska");
    assert_eq!(first("C.guard; C.ghost", ""), "animation type=Talk0");
    assert_eq!(first("C.guard", "npc.model = 'ghost'"), "animation type=Talk0");
    assert_eq!(first("A.13.0; C.guard", "slot = 'init'"), "animation type=Talk0");
}

#[test]
#[rustfmt::skip]
fn the_deck_of_the_npc() {
    check(&[
        ("defaultWizForm.0.4.12", "", "npc_deck slot=4 fairy=0 level=12; npc_spell slot=4 spell=random"),
        ("defaultDeck.0.20.0", "", "npc_deck random_fairies=3 below_level=20"),
        ("defaultDeck.2.20.0", "", "npc_deck random_fairies=5 below_level=20"),
        ("defaultDeck.3.20.0", "", "warning message=\"3 is no known group, so the deck stays as it is\""),
        ("defaultDeck.1.20.0; spell.3.0.1", "", "npc_spell slot=3 spell_slot=0 spell=1"),
        ("defaultDeck.1.20.0; spell.4.0.1", "", "npc_spell slot=4 spell_slot=0 spell=1; warning message=\"no fairy was put in slot 4\""),
    ]);
    faults(alone("defaultWizForm.0.5.1", ""), "deckSlot is 5");
    assert!(events(&alone("removeWizForms; fight.-1.1", "npc.level = 9")).contains("arena=by_level"));
    assert!(events(&alone("fight.300.1", "")).starts_with("duel arena=300 group=yes"));
}

#[test]
#[rustfmt::skip]
fn the_cards_of_the_player() {
    check(&[
        ("givePlayerCards.-2.0.7", "player.items.7 = 3", "cards type=item id=7 change=0 count=3"),
        ("removePlayerCards.-2.0.7", "player.items.7 = 3", "cards type=item id=7 change=0 count=3"),
        ("removePlayerCards.1.3.7", "", "warning message=\"3 is no card type, so nothing is taken\""),
        ("removePlayerCards.1.1.7", "player.deck.0 = 7", "cards type=spell id=7 count=0"),
        ("9.1.1.7; 1.2.1.7", "player.spells.7 = 3", "cards type=spell id=7 change=2 count=2"),
        ("1.1.2.8", "elements.8 = 1", "cards type=fairy id=8 change=1 count=1; deck slot=0 fairy=8 level=9; cards type=spell id=0 change=1 count=1"),
        ("1.1.2.8", "elements.8 = 7", "cards type=fairy id=8 change=1 count=1; deck slot=0 fairy=8 level=9; cards type=spell id=30 change=1 count=1"),
        ("1.4.2.6", "player.deck = { 0 = 1, 2 = 1, 3 = 1 }; basic_spells.9 = 44", "cards type=fairy id=6 change=4 count=4; \
            deck slot=1 fairy=6 level=3; cards type=spell id=44 change=1 count=1; \
            deck slot=4 fairy=6 level=3; cards type=spell id=44 change=1 count=2; cards type=spell id=44 change=2 count=4"),
        ("ifPlayerHasCards.-1.2.5", "player.deck = { 1 = 5, 4 = 5 }", "read player.fairies.5=2 -> true"),
        // An empty deck slot is no fairy, and a fairy is no item.
        ("ifPlayerHasCards.-1.2.-1", "", "read player.fairies.-1=0 -> false"),
        ("ifPlayerHasCards.1.0.5", "player.deck.0 = 5", "read player.items.5=0 -> false"),
        ("@.0.0", "player.pixies = 4", "-> false"),
        ("@.0.0; @.0.0", "player.pixies = 12", "pixies count=2 -> true"),
        ("@.1.0", "player.deck.0 = 0", "-> false"),
        ("@.1.1", "", "-> false"),
        ("1.1.2.5; @.2.1", "", "-> true"),
        ("1.1.0.5; @.2.1", "", "-> false"),
        ("@.3.9", "player.fairies.6 = 0", "-> false"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_purchase_goes_as_far_as_the_tables_do() {
    check(&[
        ("5.13; 3.-8.12; #", "choices = [1]", "answer number=1 text=\"buy Name for -8\"; cards type=item id=4 change=0 count=0; cards type=spell id=7 change=1 count=1 -> shop"),
        ("5.13; 4.6.30; #", "choices = [1]; player.items.4 = 7", "answer number=1 text=\"buy 00000030 for 6\"; cards type=item id=4 change=-6 count=1; purchase card=00000030 price=6 -> shop"),
        ("5.23; 4.6.20; #", "choices = [1]", "answer number=1 text=\"buy Name for 6\"; cards type=fairy id=6 change=1 count=1; purchase card=00000020 price=6 -> shop"),
        ("5.13; 3.8.12; 5.13; #", "choices = [1]", "answer number=1 text=leave -> shop"),
        ("5.13; 3.8.12; #", "purchases = 0", "-> shop"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_lucky_charm_drops_blanks_and_a_lottery_of_blanks_gives_nothing() {
    check(&[
        ("B.3.3.0; B.1.1.8; #", "player.items.10 = 1; choices = [2]; draws = [0, 0, 79]", "blanks_dropped count=3; answer number=2 text=leave -> lottery"),
        ("B.1.3.0; #", "player.items = { 4 = 10, 10 = 1 }; choices = [1]; draws = [0]", "blanks_dropped count=1; answer number=1 text=\"play for 10\"; cards type=item id=4 change=-10 count=0 -> lottery"),
        ("B.-1.1.8; #", "", "-> click"),
        ("B.600.3.0; B.400.1.8", "", "lottery count=400 prize=\"spell 8\""),
    ]);
    assert_eq!(alone("B.600.3.0; B.401.1.8", "").end, End::Budget);
    let round = |draws| {
        alone("B.1.3.0; B.1.1.8; B.1.1.9; #", &format!("player.items.4 = 10; choices = [1]; draws = {draws}"))
    };
    assert!(last_step(round("[0, 0, 0, 0, 0]")).ends_with("draw prize=blank -> lottery"));
    let prizes = "1 = keep spell 9, 2 = keep spell 8, 3 = keep none";
    assert_eq!(round("[2, 2, 0, 1, 2]").reason, format!("`choices` needs an answer: {prizes}"));
}

#[test]
fn an_item_heals_within_bounds_and_only_records_the_unused_changes() {
    check(&[("modifyWizform.0.-99", "", "target hp=0"), ("modifyWizform.7.9", "", "target id=9")]);
    let trace = alone("modifyWizform.14.3", "");
    assert_eq!(
        (&*events(&trace), trace.steps[0].modelled),
        ("target what=happiness value=3", false)
    );
}

#[test]
fn a_wait_with_no_limit_is_the_reason_for_the_end() {
    let trace = alone("idle; lookAtPlayer.0.1; idle", "");
    assert_eq!(trace.reason, "the wait at line 2 has no time limit, and never ends");
    assert_eq!(alone("lookAtPlayer.200.1", "slot = 'init'").reason, "");
}

#[test]
fn a_dialog_starts_afresh_but_not_while_one_is_open() {
    let rows = npc("14", ["choice.1.15; fight.1.0", "", "", "waitForUser", ""]);
    assert_eq!(last_step(in_table(&rows, "")), "-> click");
    let rows = npc("14", ["changeDatabase.24; choice.1.15", "", "", "", ""])
        + &npc("24", ["exit", "startPrelude", "", "", ""]);
    let trace = in_table(&rows, "select = '14'");
    assert_eq!(
        trace.steps[1].events[0].to_string(),
        "warning message=\"a dialog is open already\""
    );
    assert_eq!(trace.steps[2].place(), "00000014/trigger 2");
}

#[test]
fn what_is_empty_or_not_at_hand_gets_a_note() {
    for (slot, first) in [("win", "default:won 1"), ("lose", "default:lost 1")] {
        let trace = alone("blank", &format!("slot = '{slot}'"));
        assert_eq!(trace.notes, [format!("the {slot} script is empty")]);
        assert_eq!(trace.steps[0].place(), first);
    }
    let notes = alone("changeDatabase.24", "slot = 'trigger'").notes;
    assert_eq!(notes, ["row 00000024 is not at hand, so its scripts count as empty"]);
}

#[test]
fn a_fairy_is_caught_with_the_silver_sphere_by_default() {
    let caught = alone("fight.1.0", "duels = ['caught']; choices = [1]");
    assert!(events(&caught).contains("cards type=item id=17 change=-1"), "{caught}");
}

#[test]
fn the_keys_of_a_scenario_must_be_numbers_or_uids() {
    let script =
        registry().find("zanzarah-script").unwrap().decode(b"", &Default::default()).unwrap();
    for (keys, cause) in [
        ("globals.x = 1", "the key `x` must be a whole number"),
        ("npcs.x = 1", "`x` is no UID of up to 8 hex digits"),
    ] {
        let error = script.trace(&Scenario::parse(keys).unwrap(), Site::alone()).unwrap_err();
        assert!(error.kind() == ErrorKind::Scenario && error.message().contains(cause), "{error}");
    }
}
