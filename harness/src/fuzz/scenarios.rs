//! Changes to scenarios that keep their keys valid, so that a program still runs.

use opproof_base::trace::{Answer, Answers, Question, Scenario};
use opproof_base::{Dice, Document, Site};
use toml::{Table, Value};

use super::compare::observe::STEPS;

/// The keys whose numbers no program sees.
const NOT_FOR_THE_PROGRAM: [&str; 2] = ["version", "max_steps"];

/// Runs a program with random answers, and gives a scenario that takes the same path.
pub(super) fn answered(
    document: &Document<'_>,
    base: &Scenario,
    site: Site<'_>,
    dice: &mut Dice<'_>,
) -> Option<Scenario> {
    let mut scenario = base.clone();
    if let programs @ [_, ..] = &document.survey().programs[..] {
        scenario.set("select", dice.pick(programs).as_str());
    }
    let mut player = Player { dice, given: Scenario::default() };
    document.start(&scenario, site).ok()?.finish(&mut player, STEPS);
    scenario.override_with(&player.given);
    Some(scenario)
}

/// Changes one value, however deep it lies, and keeps its type. A number may become `number`.
pub(super) fn changed(scenario: &Scenario, number: i64, dice: &mut Dice<'_>) -> Option<Scenario> {
    let mut keys = Value::Table(scenario.clone().into());
    change(&mut keys, number, dice);
    keys.try_into().ok()
}

/// `base`, with each key that holds a number in `model` set to `number`.
pub(super) fn with_all_numbers(model: &Scenario, number: i64, base: &Scenario) -> Option<Scenario> {
    fn keep_numbers(keys: &mut Table, number: i64) {
        keys.retain(|key, value| match value {
            Value::Integer(old) if !NOT_FOR_THE_PROGRAM.contains(&key) => {
                *old = number;
                true
            }
            Value::Table(inner) => {
                keep_numbers(inner, number);
                !inner.is_empty()
            }
            _ => false,
        });
    }
    let (mut keys, mut scenario) = (model.clone().into(), base.clone());
    keep_numbers(&mut keys, number);
    scenario.override_with(&Value::Table(keys).try_into().ok()?);
    Some(scenario)
}

/// Each scenario in which one number is one more or one less.
pub(super) fn one_step_away(scenario: &Scenario) -> Vec<Scenario> {
    fn numbers_in(value: &mut Value) -> Vec<&mut i64> {
        match value {
            Value::Integer(number) => vec![number],
            Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
            Value::Table(keys) => {
                let seen =
                    keys.iter_mut().filter(|(key, _)| !NOT_FOR_THE_PROGRAM.contains(&&key[..]));
                seen.flat_map(|(_, value)| numbers_in(value)).collect()
            }
            _ => Vec::new(),
        }
    }
    let mut keys = Value::Table(scenario.clone().into());
    let steps = (0..numbers_in(&mut keys).len()).flat_map(|index| [(index, 1), (index, -1)]);
    let stepped = |(index, step)| {
        let mut keys = keys.clone();
        let number: &mut i64 = numbers_in(&mut keys).swap_remove(index);
        *number = number.wrapping_add(step);
        keys.try_into().ok()
    };
    steps.filter_map(stepped).collect()
}

/// Each scenario that lacks one key or one item of a list.
pub(super) fn simpler(scenario: &Scenario) -> Vec<Scenario> {
    let keys = Value::Table(scenario.clone().into());
    without_one(&keys).into_iter().filter_map(|keys| keys.try_into().ok()).collect()
}

fn change(value: &mut Value, other: i64, dice: &mut Dice<'_>) {
    match value {
        Value::Integer(number) if dice.one_in(3) => {
            *number = number.wrapping_add(*dice.pick(&[1, -1]))
        }
        Value::Integer(number) => *number = other,
        Value::Boolean(truth) => *truth = !*truth,
        Value::Array(items) if !items.is_empty() => {
            let index = dice.below(items.len());
            match dice.below(4) {
                0 => _ = items.remove(index),
                1 => items.push(items[index].clone()),
                _ => change(&mut items[index], other, dice),
            }
        }
        Value::Table(keys) => {
            let index = dice.below(keys.len());
            keys.iter_mut().skip(index).take(1).for_each(|(_, value)| change(value, other, dice));
        }
        _ => {}
    }
}

fn without_one(value: &Value) -> Vec<Value> {
    match value {
        Value::Table(keys) => {
            let edited = |edit: &dyn Fn(&mut Table)| {
                let mut keys = keys.clone();
                edit(&mut keys);
                Value::Table(keys)
            };
            let mut all: Vec<_> = keys.keys().map(|key| edited(&|t| _ = t.remove(key))).collect();
            for (key, value) in keys {
                let with = |simpler: Value| edited(&|t| _ = t.insert(key.clone(), simpler.clone()));
                all.extend(without_one(value).into_iter().map(with));
            }
            all
        }
        Value::Array(items) => {
            let without = |index| [&items[..index], &items[index + 1..]].concat().into();
            (0..items.len()).rev().map(without).collect()
        }
        _ => Vec::new(),
    }
}

/// Answers at random, and writes its answers down.
struct Player<'p, 'd> {
    dice: &'p mut Dice<'d>,
    given: Scenario,
}

impl Player<'_, '_> {
    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.dice.below(items.len())).cloned()
    }

    fn append(&mut self, key: &str, items: impl IntoIterator<Item = Answer>) {
        let mut list = self.given.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
        list.extend(items.into_iter().map(Value::from));
        self.given.set(key, list);
    }
}

impl Answers for Player<'_, '_> {
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer> {
        let (key, answer) = match *question {
            Question::Next { key, options } => (key, self.pick(options)?),
            Question::Draw { distinct, .. } => ("draws", Answer::Int(self.pick(distinct)?.into())),
            Question::Fact { key, candidates } => {
                let answer = self.pick(candidates)?;
                self.given.set(key, answer.clone());
                return Some(answer);
            }
            Question::Holds { key, item } => {
                let holds = self.dice.one_in(2);
                self.append(key, holds.then_some(Answer::Int(item)));
                return Some(Answer::Bool(holds));
            }
            _ => return None,
        };
        self.append(key, [answer.clone()]);
        Some(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_keys_that_hold_numbers_are_lent_and_set() {
        let parse = |text| Scenario::parse(text).unwrap();
        let model =
            parse("version = 1\nchoices = [1]\nmax_steps = 9\nplayer.distance = 3\nslot = 'use'");
        let changed = with_all_numbers(&model, 70, &parse("choices = [2]")).unwrap();
        assert_eq!(changed.to_string(), parse("choices = [2]\nplayer.distance = 70").to_string());
    }

    #[test]
    fn simpler_scenarios_lack_one_key_or_item() {
        let scenario = Scenario::parse("choices = [1, 2]\nnpc.modifier = 3").unwrap();
        let inline = |scenario: Scenario| Value::Table(scenario.into()).to_string();
        assert_eq!(
            simpler(&scenario).into_iter().map(inline).collect::<Vec<_>>(),
            [
                "{ npc = { modifier = 3 } }",
                "{ choices = [1, 2] }",
                "{ choices = [1], npc = { modifier = 3 } }",
                "{ choices = [2], npc = { modifier = 3 } }",
                "{ choices = [1, 2], npc = {} }",
            ]
        );
    }
}
