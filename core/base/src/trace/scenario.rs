//! A scenario: the starting state and the answers of one run, in TOML.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{Answer, Answers, Question};
use crate::dice::split_mix;
use crate::text::{excerpt, printable};
use crate::{Error, ErrorKind, Result, limits};

const VERSION: i64 = 1;

/// The keys that every game takes.
const COMMON_KEYS: [&str; 5] = ["version", "seed", "max_steps", "draws", "select"];

/// Everything that a run takes from outside its program. Every key has a default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Table", into = "Table")]
pub struct Scenario {
    keys: Table,
    /// The file that it was read from, in which errors are placed.
    source: Option<Arc<str>>,
}

impl Scenario {
    /// Reads a scenario file. The game's own keys are checked when it runs.
    pub fn parse(text: &str) -> Result<Self> {
        let keys: Table = text.parse().map_err(|error| toml_error(&error, Some(text)))?;
        let scenario = Self::try_from(keys)?;
        Ok(Self { source: Some(text.into()), ..scenario })
    }

    /// Reads `KEY=VALUE`, with the value in TOML. A bare word counts as a string.
    pub fn assignment(text: &str) -> Result<Self> {
        let wrong = |cause: &str| refusal(format!("`{}`: {cause}", excerpt(text)));
        let (key, value) = text.split_once('=').ok_or_else(|| wrong("expected KEY=VALUE"))?;
        let is_word = value.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c));
        let keys = text.parse::<Table>().or_else(|error| {
            if is_word { format!("{key}={}", Value::from(value)).parse() } else { Err(error) }
        });
        Self::try_from(keys.map_err(|error| wrong(error.message()))?)
    }

    /// Sets a key, whose dots lead into tables. Its last part may be in quotes, and hold dots.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        let mut names = parts_of(key);
        let outer = names.next().unwrap_or_default();
        let nest = |inner, name: &str| Value::Table(Table::from_iter([(name.to_owned(), inner)]));
        let value = names.rfold(value.into(), nest);
        merge(&mut self.keys, Table::from_iter([(outer.to_owned(), value)]));
        self
    }

    /// Takes over every key that `other` sets, key by key inside tables too.
    pub fn override_with(&mut self, other: &Scenario) {
        merge(&mut self.keys, other.keys.clone());
        self.source = other.source.clone().or(self.source.take());
    }

    /// The value of a key, whose dots lead into tables.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let mut names = parts_of(key);
        let outer = self.keys.get(names.next()?)?;
        names.try_fold(outer, |table, name| table.get(name))
    }

    /// Whether it sets no key.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The seed of random draws.
    pub fn seed(&self) -> u64 {
        self.get("seed").and_then(Value::as_integer).unwrap_or(0) as u64
    }

    /// The step budget.
    pub fn max_steps(&self) -> usize {
        let steps = self.get("max_steps").and_then(Value::as_integer);
        steps.map_or(limits::DEFAULT_STEPS, |steps| (steps as usize).min(limits::STEPS))
    }

    /// The part of a container to run.
    pub fn part(&self) -> Option<&str> {
        self.get("select")?.as_str()
    }

    /// The game's own keys as a `T`, which should deny unknown fields and default all others.
    /// It must also declare the keys that the machine asks [`Outside`](super::Outside) for.
    pub fn setup<T: DeserializeOwned>(&self) -> Result<T> {
        let mut keys = self.keys.clone();
        keys.retain(|key, _| !COMMON_KEYS.contains(&key));
        keys.try_into()
            .map_err(|error| self.placed::<T>().unwrap_or_else(|| toml_error(&error, None)))
    }

    /// A source of answers that starts at the head of each list.
    pub fn answers(&self) -> impl Answers + '_ {
        ScenarioAnswers { scenario: self, taken: HashMap::new(), random: self.seed() }
    }

    /// The error that the source file has on its own, with its line.
    fn placed<T: DeserializeOwned>(&self) -> Option<Error> {
        let text = self.source.as_deref()?;
        let mut keys = toml::de::DeTable::parse(text).ok()?;
        COMMON_KEYS.iter().for_each(|&key| _ = keys.get_mut().remove(key));
        let error = T::deserialize(toml::de::Deserializer::from(keys)).err()?;
        Some(toml_error(&error, Some(text)))
    }
}

impl TryFrom<Table> for Scenario {
    type Error = Error;

    fn try_from(keys: Table) -> Result<Self> {
        let steps = 0..=limits::STEPS as i64;
        for (key, value) in &keys {
            let expected = match (key.as_str(), value) {
                ("version", Value::Integer(VERSION)) | ("seed", Value::Integer(_)) => continue,
                ("max_steps", Value::Integer(count)) if steps.contains(count) => continue,
                ("draws", Value::Array(draws)) if draws.iter().all(Value::is_integer) => continue,
                ("select", Value::String(_)) => continue,
                ("version", _) => format!("{VERSION}, the newest that this opproof reads"),
                ("seed", _) => "a whole number".to_owned(),
                ("max_steps", _) => {
                    format!("a number from 0 to the limit on steps, {}", steps.end())
                }
                ("draws", _) => "a list of whole numbers".to_owned(),
                ("select", _) => "a string".to_owned(),
                _ => continue,
            };
            return Err(refusal(format!("`{key}` must be {expected}")));
        }
        Ok(Self { keys, source: None })
    }
}

impl From<Scenario> for Table {
    fn from(scenario: Scenario) -> Self {
        scenario.keys
    }
}

impl fmt::Display for Scenario {
    /// Writes it as a scenario file.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut keys = self.keys.clone();
        keys.remove("version");
        write!(f, "version = {VERSION}\n{keys}")
    }
}

struct ScenarioAnswers<'s> {
    scenario: &'s Scenario,
    /// How many answers of each list have been given.
    taken: HashMap<String, usize>,
    random: u64,
}

impl ScenarioAnswers<'_> {
    fn next(&mut self, key: &str) -> Option<Answer> {
        let list = self.scenario.get(key)?.as_array()?;
        let taken = self.taken.entry(key.to_owned()).or_default();
        *taken += 1;
        list.get(*taken - 1).map(Answer::from)
    }
}

impl Answers for ScenarioAnswers<'_> {
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer> {
        match *question {
            Question::Next { key, .. } => self.next(key),
            Question::Fact { key, .. } | Question::Refine { key, .. } => {
                self.scenario.get(key).map(Answer::from)
            }
            Question::Holds { key, item } => {
                Some(Answer::Bool(self.scenario.get(key)?.as_array()?.contains(&item.into())))
            }
            Question::Draw { bound, .. } => self.next("draws").or_else(|| {
                let drawn = split_mix(&mut self.random).checked_rem(bound.into())?;
                Some(Answer::Int(drawn as i64))
            }),
        }
    }
}

/// The names in a key such as `answers."npc.map"`.
fn parts_of(key: &str) -> impl DoubleEndedIterator<Item = &str> {
    let split = key.strip_suffix('"').and_then(|key| key.split_once(".\""));
    let (dotted, quoted) = split.map_or((key, None), |(dotted, quoted)| (dotted, Some(quoted)));
    dotted.split('.').chain(quoted)
}

fn merge(keys: &mut Table, overrides: Table) {
    for (key, value) in overrides {
        match (keys.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => merge(inner, value),
            (_, value) => _ = keys.insert(key, value),
        }
    }
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Scenario, 0, format!("scenario: {message}"))
}

fn toml_error(error: &toml::de::Error, text: Option<&str>) -> Error {
    match text.zip(error.span()) {
        Some((text, span)) => {
            refusal(printable(error.message()).into_owned()).at(span.start).located_in(text)
        }
        None => refusal(printable(&error.to_string().trim().replace('\n', " ")).into_owned()),
    }
}
