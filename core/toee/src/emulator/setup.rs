//! The scenario keys of ToEE. As Python is never run, they say what each handler does.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Value;

use crate::tables::event::{RUN_DEFAULT, SKIP_DEFAULT, San};
use opproof_base::trace::Answer;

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
}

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
