//! The scenario keys of ToEE. They give the state of the game, answers, and handlers that are not
//! to be run.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::python::engine::QUEST_STATES;
use crate::tables::event::{RUN_DEFAULT, SKIP_DEFAULT, San};
use opproof_base::trace::Answer;

/// How many global flags, global variables and quests the game has.
pub(super) const FLAGS: i64 = 3200;
pub(super) const VARS: i64 = 2000;
pub(super) const QUESTS: i64 = 200;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Setup {
    /// The events to raise in order. Without it each attached event is raised on its own.
    pub(super) events: Option<Vec<San>>,
    pub(super) triggerer: Triggerer,
    pub(super) heartbeat: Heartbeat,
    /// Whether the layers at hand hold every script, so that any other id has no file.
    pub(super) all_scripts: bool,
    /// The script ids whose import fails.
    pub(super) failed_imports: Vec<i32>,
    /// Whether there is a fight, where the event is not to decide that.
    pub(super) combat: Option<bool>,
    /// The flags that are set at the start, which are asked for one by one.
    #[serde(rename = "global_flags")]
    _global_flags: Vec<Numbered<FLAGS>>,
    #[serde(deserialize_with = "global_vars")]
    pub(super) global_vars: BTreeMap<i64, i32>,
    #[serde(deserialize_with = "quests")]
    pub(super) quests: BTreeMap<i64, i32>,
    pub(super) story_state: Option<i32>,
    pub(super) pc: Player,
    /// The replies to pick, which are asked for one by one.
    #[serde(rename = "choices")]
    _choices: Vec<u32>,
    /// The key at which a dialog starts that is traced alone.
    pub(super) line: Option<i32>,
    /// What the game gives a script, by the Python that asks for it.
    pub(super) answers: BTreeMap<String, Given>,
    /// What each event's handler does, in any script.
    handlers: BTreeMap<San, Handling>,
    /// The same for one script id, which goes first.
    scripts: BTreeMap<ScriptId, BTreeMap<San, Handling>>,
    /// The results of the rolls to notice a trap, which are asked for one by one.
    #[serde(rename = "notices")]
    _notices: Vec<bool>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Triggerer {
    #[default]
    Party,
    Other,
    /// The attachee itself, as the engine has it for a heartbeat.
    Attachee,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Player {
    /// It is asked for when it matters.
    #[serde(rename = "intelligence")]
    _intelligence: Option<i32>,
    pub(super) gender: Option<Gender>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Gender {
    Male,
    Female,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "an answer is a number, a name or a list; put a key with dots in quotes"
)]
pub(super) enum Given {
    Int(i64),
    Bool(bool),
    Float(f64),
    Word(String),
    List(Vec<Given>),
}

/// The number of one of `COUNT` things.
#[derive(Debug, Deserialize)]
#[serde(try_from = "i64")]
struct Numbered<const COUNT: i64>(i64);

/// The same as the key of a table.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct NumberedKey<const COUNT: i64>(i64);

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct QuestState(i32);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Heartbeat {
    #[default]
    Tick,
    Combat,
}

/// What a handler does.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Handling {
    #[serde(rename = "do")]
    actions: Vec<Action>,
    /// Short for a last action.
    new_sid: Option<i32>,
    /// It is asked for when the handler returns.
    #[serde(rename = "result")]
    _result: Option<Returned>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "ActionKeys")]
pub(super) enum Action {
    /// `game.counters[index] = value`, or `counter_set` on the slot `of`.
    Counter { of: Option<San>, index: usize, value: u8 },
    /// `game.new_sid = id`.
    NewSid(i32),
    /// `attachee.scripts[san] = id`.
    Attach(San, i32),
    /// `attachee.object_script_execute(triggerer, san)`.
    Raise(San),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionKeys {
    counter: Option<usize>,
    value: Option<i64>,
    of: Option<San>,
    new_sid: Option<i32>,
    attach: Option<San>,
    script: Option<i32>,
    raise: Option<San>,
}

/// How a handler ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Value")]
pub(super) enum Returned {
    Integer(i64),
    /// `None`, or anything else that is no integer.
    Other,
    Exception,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct ScriptId(i32);

impl Setup {
    pub(super) fn first_line(&self) -> i32 {
        self.line.unwrap_or(1)
    }

    /// What the handler of `san` in a script does, and the key of its result.
    pub(super) fn handling(&self, script: i32, san: San) -> (Option<&Handling>, String) {
        match self.scripts.get(&ScriptId(script)).and_then(|handlers| handlers.get(&san)) {
            Some(handling) => (Some(handling), format!("scripts.{script}.{san}.result")),
            None => (self.handlers.get(&san), format!("handlers.{san}.result")),
        }
    }
}

impl Handling {
    pub(super) fn actions(&self) -> impl Iterator<Item = Action> {
        self.actions.iter().copied().chain(self.new_sid.map(Action::NewSid))
    }
}

impl TryFrom<ActionKeys> for Action {
    type Error = &'static str;

    fn try_from(keys: ActionKeys) -> Result<Self, Self::Error> {
        let ActionKeys { counter, value, of, new_sid, attach, script, raise } = keys;
        match ((counter, value, of), new_sid, (attach, script), raise) {
            ((Some(4..), ..), ..) => Err("a counter's index is from 0 to 3"),
            // The game cuts a counter to 8 bits.
            ((Some(index), Some(value), of), None, (None, None), None) => {
                Ok(Self::Counter { of, index, value: value as u8 })
            }
            ((None, None, None), Some(id), (None, None), None) => Ok(Self::NewSid(id)),
            ((None, None, None), None, (Some(san), Some(id)), None) => Ok(Self::Attach(san, id)),
            ((None, None, None), None, (None, None), Some(san)) => Ok(Self::Raise(san)),
            _ => Err("an action is one of {counter, value}, {counter, value, of}, {new_sid}, \
                      {attach, script} and {raise}"),
        }
    }
}

impl Returned {
    pub(super) fn from_answer(answer: Answer) -> Option<Self> {
        Self::try_from(Value::from(answer)).ok()
    }
}

impl TryFrom<Value> for Returned {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value.as_str() {
            Some(RUN_DEFAULT) => Ok(Self::Integer(1)),
            Some(SKIP_DEFAULT) => Ok(Self::Integer(0)),
            Some("none") => Ok(Self::Other),
            Some("exception") => Ok(Self::Exception),
            _ => value.as_integer().map(Self::Integer).ok_or(
                "a result is a number, \"run_default\", \"skip_default\", \"none\" or \"exception\"",
            ),
        }
    }
}

impl TryFrom<String> for ScriptId {
    type Error = &'static str;

    fn try_from(key: String) -> Result<Self, Self::Error> {
        let id = key.parse().ok().filter(|id: &i32| id.to_string() == key);
        id.map(Self).ok_or("a script id is a number with no leading zeros")
    }
}

impl<const COUNT: i64> TryFrom<i64> for Numbered<COUNT> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let known = (0..COUNT).contains(&number).then_some(Self(number));
        known.ok_or_else(|| format!("the game has those from 0 to {}, and no {number}", COUNT - 1))
    }
}

impl<const COUNT: i64> TryFrom<String> for NumberedKey<COUNT> {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let number = key.parse().ok().filter(|number: &i64| number.to_string() == key);
        let number = number.ok_or("the key must be a number with no leading zeros")?;
        Numbered::<COUNT>::try_from(number).map(|known| Self(known.0))
    }
}

impl TryFrom<Value> for QuestState {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let name = value.as_str().map(|name| name.strip_prefix("qs_").unwrap_or(name));
        let named = QUEST_STATES.iter().position(|&known| Some(known) == name);
        let state = named.map(|place| place as i64).or(value.as_integer());
        (state.and_then(|state| state.try_into().ok()).map(Self)).ok_or_else(|| {
            format!("a quest's state is a number, or one of {}", QUEST_STATES.join(", "))
        })
    }
}

fn global_vars<'de, D: Deserializer<'de>>(table: D) -> Result<BTreeMap<i64, i32>, D::Error> {
    let vars = BTreeMap::<NumberedKey<VARS>, i32>::deserialize(table)?;
    Ok(vars.into_iter().map(|(number, value)| (number.0, value)).collect())
}

fn quests<'de, D: Deserializer<'de>>(table: D) -> Result<BTreeMap<i64, i32>, D::Error> {
    let quests = BTreeMap::<NumberedKey<QUESTS>, QuestState>::deserialize(table)?;
    Ok(quests.into_iter().map(|(number, state)| (number.0, state.0)).collect())
}
