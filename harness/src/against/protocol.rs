//! The messages between opproof and an adapter: one JSON object to a line.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use opproof_base::trace::Scenario;
use opproof_base::{DecodeOption, Error, Options, Registry};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The version of the protocol. Objects can gain keys without a new one.
pub(super) const VERSION: u32 = 1;

/// Stands for every format in a [`Hello`].
const ANY_FORMAT: &str = "*";

/// What a [`Hello`] can list for a format.
const ABILITIES: [(&str, Ask); 5] = [
    ("read", Ask::Read),
    ("round_trip", Ask::RoundTrip),
    ("ops", Ask::Ops),
    ("trace", Ask::Trace),
    ("step", Ask::Step),
];

/// What an adapter can be asked to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ask {
    Hello,
    Read,
    RoundTrip,
    Ops,
    Trace,
    Step,
    /// A request that only a later version of opproof knows.
    #[serde(other)]
    Unknown,
}

/// An adapter's answer to `hello`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "WireHello")]
pub(super) struct Hello {
    pub(super) version: u32,
    pub(super) name: Option<String>,
    pub(super) formats: BTreeMap<String, Vec<Ask>>,
    /// The words in `formats` that name no ability.
    #[serde(skip)]
    pub(super) unknown_abilities: BTreeSet<String>,
}

/// A [`Hello`] with its abilities as the adapter spells them.
#[derive(Deserialize)]
struct WireHello {
    version: u32,
    name: Option<String>,
    #[serde(default)]
    formats: BTreeMap<String, Vec<String>>,
}

/// Any request. Which keys it has depends on what it asks.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) ask: Ask,
    pub(super) version: u32,
    #[serde(default)]
    pub(super) id: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) format: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) options: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hex: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) scenario: Option<Scenario>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) initial: Option<Value>,
}

/// The answer to any request but `hello`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) id: u64,
    pub(super) status: AnswerStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hex: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) ops: Option<Vec<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) steps: Option<Vec<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) end: Option<String>,
    #[serde(default, rename = "final", skip_serializing_if = "Option::is_none")]
    pub(super) state: Option<Value>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AnswerStatus {
    #[default]
    Ok,
    Rejected,
    Crashed,
    Unsupported,
}

impl Hello {
    /// What a command given to `--against` is taken to do.
    pub(super) fn of_filter(ability: Ask) -> Self {
        let formats = BTreeMap::from([(ANY_FORMAT.to_owned(), vec![ability])]);
        Self { version: VERSION, name: None, formats, unknown_abilities: BTreeSet::new() }
    }

    /// What the adapter can do with a format.
    pub(super) fn abilities(&self, format: &str) -> &[Ask] {
        self.formats.get(format).or(self.formats.get(ANY_FORMAT)).map_or(&[], Vec::as_slice)
    }

    /// A warning for each word that we do not know, since what it was meant for goes unchecked.
    pub(super) fn unknown_words(&self, registry: &Registry) -> Vec<String> {
        let formats = self.formats.keys().filter(|format| *format != ANY_FORMAT);
        let formats = formats.filter_map(|format| registry.find(format).err());
        let known = ABILITIES.map(|(word, _)| word);
        let abilities = self.unknown_abilities.iter();
        let abilities = abilities.map(|word| Error::unknown_name(0, "ability", word, known));
        let warning = |error: Error| format!("in the adapter's hello: {}", error.message());
        formats.chain(abilities).map(warning).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        let version = self.version;
        ensure!(
            version == VERSION,
            "the adapter speaks version {version} of the protocol; this opproof speaks {VERSION}"
        );
        Ok(())
    }
}

impl From<WireHello> for Hello {
    fn from(WireHello { version, name, formats }: WireHello) -> Self {
        let mut unknown_abilities = BTreeSet::new();
        let mut ability = |word: String| {
            let known = ABILITIES.iter().find(|(known, _)| *known == word);
            unknown_abilities.extend(known.is_none().then_some(word));
            known.map(|&(_, ask)| ask)
        };
        let formats = formats.into_iter();
        let formats = formats
            .map(|(format, words)| (format, words.into_iter().filter_map(&mut ability).collect()));
        Self { version, name, formats: formats.collect(), unknown_abilities }
    }
}

impl Request {
    pub(super) fn new(ask: Ask, format: &str) -> Self {
        let (options, hex, scenario, initial) = Default::default();
        let format = format.to_owned();
        Self { ask, version: VERSION, id: 0, format, options, hex, scenario, initial }
    }

    /// Its decode options, without those that only a later opproof knows.
    pub(super) fn known_options(&self) -> Result<Options> {
        let mut given =
            self.options.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        given.retain(|key, _| DecodeOption::ALL.iter().any(|option| option.key() == key));
        Ok(serde_json::from_value(given.into())?)
    }
}
