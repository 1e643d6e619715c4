//! What goes on after a dialog, a shop or an endless wait, and what does not.

use super::*;
use crate::testing::npc;

/// The script and the line of each step.
fn places(trace: &Trace) -> Vec<String> {
    trace.steps.iter().map(|step| format!("{} {}", &step.within[6..], step.at)).collect()
}

#[test]
fn a_shop_a_lottery_and_a_mini_game_drop_the_pending_choices() {
    let around = |opening| format!("choice.1.15; {opening}; #; exit; label.1; delay.1");
    runs(
        &around("tradingCurrency.13; tradingItem.5.13; #"),
        "choices = [2, 1]",
        &[1, 2, 3, 4, 5, 6],
    );
    runs(&around("setupGambling.1.1.7; #"), "choices = [2, 1]", &[1, 2, 3, 4, 5]);
    runs(&around("subGame.0.1.2; label.2"), "choices = [1]", &[1, 2, 4, 5]);
}

#[test]
fn a_dialog_is_open_until_the_init_that_its_last_line_starts_is_over() {
    for trigger in ["changeDatabase.24", "changeDatabase.24; exit"] {
        let rows = npc("14", [trigger, "", "", "", ""])
            + &npc("24", ["givePlayerCards.1.0.4", "startPrelude", "", "", ""]);
        let events = events(&in_table(&rows, "select = '14/trigger'"));
        assert!(
            events.contains("a dialog is open already") && !events.contains("cards"),
            "{events}"
        );
    }
}

#[test]
fn update_never_takes_over_from_an_endless_wait_in_init() {
    let after = |init| in_table(&npc("14", ["", init, "idle", "", ""]), "select = '14/init'");
    let stuck = after("lookAtPlayer.0.1");
    assert_eq!(places(&stuck), ["14/init 1"]);
    assert_eq!(stuck.reason, "the wait at line 1 has no time limit, and never ends");
    assert_eq!(places(&after("lookAtPlayer.5.1")), ["14/init 1", "14/update 1"]);
}

#[test]
fn a_trace_ends_with_the_dialog_in_which_the_player_is_killed() {
    let rows = npc("14", ["fight.1.0", "", "startPrelude; startPrelude", "", "killPlayer; exit"]);
    let trace = in_table(&rows, "select = '14/update'; duels = ['lost']");
    assert_eq!(places(&trace), ["14/update 1", "14/trigger 1", "14/lose 1", "14/lose 2"]);
    assert_eq!((trace.end, &*trace.reason), (End::Finished, "the player is dead"));
}
