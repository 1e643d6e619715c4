//! The search of all paths.

use opproof_base::trace::explore;

use super::*;

#[test]
fn the_explorer_starts_with_enough_for_a_test_after_a_payment() {
    for text in [
        "6.2.0.9\n9.2.0.9\nelse\nexit\nendIf\n6.1.0.9\nendGame",
        "@.0.0\nelse\nexit\nendIf\n@.0.0\nendGame",
    ] {
        let script = codec("script").parse(text, &Options::default()).unwrap();
        assert_eq!(explore(&script, &Scenario::default(), Site::alone()).unwrap().unreached, []);
    }
}

#[test]
fn the_explorer_reaches_what_only_some_starting_state_allows() {
    let conditions =
        ["U.7", "6.3.0.9", "6.-1.2.4", "6.1.2.4", "@.0.0", "@.2.6", "@.3.2", "I.1.5", "Y.9", "d.2"];
    for condition in conditions {
        let text = format!("{condition}\nendGame\nelse\nkillPlayer\nendIf");
        let script = codec("script").parse(&text, &Options::default()).unwrap();
        let found = explore(&script, &Scenario::default(), Site::alone()).unwrap();
        let firsts: Vec<_> = found.outcomes.iter().map(|outcome| &*outcome.changes[0]).collect();
        assert_eq!(firsts, ["killPlayer", "endGame"], "{condition}");
        assert_eq!(found.unreached, []);
    }
}

/// The last line and the changes of each outcome, from a search that must be complete.
#[track_caller]
fn outcomes(text: &str) -> Vec<(u32, String)> {
    let script = codec("script").parse(&text.replace(' ', "\n"), &Options::default()).unwrap();
    let found = explore(&script, &Scenario::default(), Site::alone()).unwrap();
    assert_eq!(found.exhausted, None);
    let outcomes = found.outcomes.into_iter();
    outcomes.map(|outcome| (outcome.last.unwrap().at, outcome.changes.join(", "))).collect()
}

#[test]
fn paths_that_end_at_different_lines_or_texts_are_different_outcomes() {
    assert_eq!(outcomes("subGame.0.1.1 # exit label.1 delay.1"), [(5, "".into()), (3, "".into())]);
    assert_eq!(
        outcomes("R.50.1 say.15.0 goto.2 label.1 say.25.0 label.2 exit"),
        [(7, "last text: 00000015".into()), (7, "last text: 00000025".into())]
    );
}

#[test]
fn a_loop_that_gives_or_takes_cards_is_explored_to_its_end() {
    let menu = "label.0 choice.1.15 choice.2.15 # label.1 givePlayerCards.1.0.5 goto.0 label.2 %";
    assert_eq!(outcomes(menu), [(9, "".into()), (9, "player.items.5 +1".into())]);
    // A count that a script tests stays exact.
    let counting = "label.0 1.1.0.5 ifPlayerHasCards.3.0.5 exit endIf goto.0";
    assert!(outcomes(counting).contains(&(4, "player.items.5 +3".into())));
    // Each wild fairy that is caught costs a sphere.
    assert!(!outcomes("label.0 ifPlayerIsClose.9 startPrelude endIf idle goto.0").is_empty());
}

#[test]
fn an_outcome_sums_up_the_cards_that_were_given_and_taken() {
    for (script, changes) in [
        ("1.3.0.7 9.1.0.7", "player.items.7 +2"),
        ("9.2.0.7", "player.items.7 -2"),
        ("1.2.0.7 9.2.0.7", ""),
        // Taking stops at 0, so what is given after it stays.
        ("9.2.0.7 1.2.0.7", "player.items.7 +0, and at least 2"),
        ("9.5.0.7 1.2.0.7", "player.items.7 -3, and at least 2"),
        ("9.1.1.7 1.2.1.7", "player.spells.7 = 2"),
    ] {
        assert_eq!(outcomes(&format!("{script} exit"))[0].1, changes);
    }
}

#[test]
fn an_outcome_holds_what_lasts_and_nothing_else() {
    for (script, changes) in [
        (
            "V.-1.-1.3 H.1.2 V.9.2.4",
            "npc.modifier = 3, globals.1 = 2, modifier of scene 9, trigger 2 = 4",
        ),
        ("changeDatabase.24 removeNpc", "the NPC is removed, npc.row = 00000024"),
        (
            "unlockDoor.3.1 a.8 _.4.6.-1",
            "createDynamicItems.4.6.-1, removeNpcAtTrigger.8, unlockDoor.3.1",
        ),
        (";.18.0 ;.7.9 ;.0.5 ;.0.5", "the target is renamed, target.id = 9, target.hp = 20"),
        ("setCamera.1000 playVideo.1 playSound.2", ""),
    ] {
        assert_eq!(outcomes(script)[0].1, changes);
    }
}

#[test]
fn fairies_that_a_loop_gives_are_counted_exactly() {
    let bytes =
        assemble("script", "label.0; 1.1.2.5; ifPlayerHasSpecials.2.9; exit; endIf; goto.0");
    let keys = scenario("player = { other_fairies = 0, deck.0 = 1 }");
    let found = explore(&decode("script", &bytes), &keys, Site::alone()).unwrap();
    assert_eq!(found.outcomes[0].changes.last().unwrap(), "player.fairies.5 +8");
}

#[test]
fn the_same_line_of_another_script_is_another_state() {
    // The second Trigger and the Win after it start with all else alike.
    let bytes = assemble("fbs", &scripted("14", &["fight.1.0", "", "E; E", "Q.1", "Q.1"]));
    let found =
        explore(&decode("fbs", &bytes), &scenario("slot = 'update'"), Site::alone()).unwrap();
    assert!(found.outcomes.iter().any(|o| o.changes == ["duel: won"] && !o.is_endless));
}
