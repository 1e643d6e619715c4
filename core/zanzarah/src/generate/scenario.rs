//! Makes scenarios.

use opproof_base::Dice;
use opproof_base::trace::Scenario;

use crate::tables::DUEL_RESULTS;

/// Makes a scenario under which generated scripts branch, and endless ones end soon.
pub(super) fn fill(dice: &mut Dice<'_>, scenario: &mut Scenario) {
    scenario.set("max_steps", 100).set("seed", dice.u8()).set("npc.modifier", dice.range(0..=2));
    scenario.set("choices", dice.list(0..=6, |dice| dice.range(1..=2)));
    if dice.one_in(2) {
        scenario.set("conditions", dice.list(0..=4, |dice| dice.one_in(2)));
        scenario.set("duels", vec![*dice.pick(DUEL_RESULTS)]);
        scenario.set("waypoints", vec![dice.range(0..=3)]);
        scenario.set("player.items.4", dice.range(0..=20)).set("player.deck.0", dice.range(0..=3));
    }
}
