//! Scenarios that give the attached handlers something to do.

use toml::{Table, Value};

use crate::model::owner::ScriptOwner;
use crate::tables::event::San;
use opproof_base::Dice;
use opproof_base::trace::Scenario;

/// Gives the handlers of some events of the `owners` something to do.
pub(crate) fn generate_scenario(
    owners: impl IntoIterator<Item = ScriptOwner>,
    dice: &mut Dice<'_>,
) -> Scenario {
    let attached: Vec<_> = owners.into_iter().flat_map(|owner| owner.slots).collect();
    let event = |dice: &mut Dice<'_>| match attached.is_empty() || dice.one_in(6) {
        true => San::generate(dice).name(),
        false => dice.pick(&attached).san.name(),
    };
    let action = |dice: &mut Dice<'_>| {
        let keys: Vec<(_, Value)> = match dice.below(4) {
            0 => vec![("counter", dice.range(0..=3).into()), ("value", dice.range(0..=300).into())],
            1 => vec![("new_sid", dice.range(-1..=2).into())],
            2 => vec![("attach", event(dice).into()), ("script", dice.range(0..=2).into())],
            _ => vec![("raise", event(dice).into())],
        };
        Table::from_iter(keys.into_iter().map(|(key, value)| (key.to_owned(), value)))
    };
    let mut scenario = Scenario::default();
    for san in dice.list(0..=3, event) {
        let results = [0.into(), 1.into(), 2.into(), "none".into(), Value::from("exception")];
        scenario.set(&format!("handlers.{san}.result"), dice.pick(&results).clone());
        scenario.set(&format!("handlers.{san}.do"), dice.list(0..=2, action));
    }
    if dice.one_in(2) {
        scenario.set("events", dice.list(1..=5, event));
    }
    if dice.one_in(4) {
        scenario.set("notices", dice.list(1..=2, |dice| dice.one_in(2)));
    }
    scenario
}
