//! A trace, and how it is shown as text and as JSON.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Op;
use crate::text::printable;

/// What a run did.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// What the run rests on, such as the files that it found.
    pub notes: Vec<String>,
    /// The instructions that ran, in order.
    pub steps: Vec<Step>,
    /// How it ended.
    pub end: End,
    /// Why it ended so. It may be empty.
    pub reason: String,
}

/// One instruction that ran.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The script, entity or object that ran it.
    pub within: Arc<str>,
    /// Its line, address or event number.
    pub at: u32,
    /// Whether `at` is an address, which text shows in hex.
    pub is_address: bool,
    /// The row of the instruction set that it is.
    pub op: Op,
    /// The further rows that it ran, such as the operators within a statement.
    pub uses: Vec<Op>,
    /// Its operands, as a listing shows them.
    pub operands: String,
    /// What it changed.
    pub events: Vec<Event>,
    /// The way in which it branched, if it is one of [`Row::ways`](crate::Row::ways).
    pub way: Option<&'static str>,
    /// Whether its effect is known and was applied.
    pub modelled: bool,
    /// Whether the trace ended on it, as a fault or at a command of unknown length.
    pub failed: bool,
}

/// One effect of a step.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What kind of effect it is.
    pub kind: &'static str,
    /// Its details, by name. JSON calls one that is named `kind` `kind_`.
    pub data: Vec<(Cow<'static, str>, Datum)>,
}

/// A detail of an event.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// A number that text shows in decimal.
    Int(i64),
    /// A number that text shows in hex after `$`, and its number of digits.
    Hex(u32, u8),
    /// Yes or no.
    Bool(bool),
    /// A name or a text.
    Text(Cow<'static, str>),
}

/// How a trace ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum End {
    /// The program came to its end.
    Finished,
    /// The scenario's frames have passed.
    Frames,
    /// The steps ran out.
    Budget,
    /// An answer is needed that the scenario does not give.
    Input,
    /// It left the code at hand.
    Outside,
    /// It met a command of unknown length.
    Unknown,
    /// It did something that cannot work.
    Fault,
}

impl Event {
    /// Adds a detail.
    pub fn with(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        datum: impl Into<Datum>,
    ) -> &mut Self {
        self.data.push((name.into(), datum.into()));
        self
    }

    /// The detail called `name`.
    pub fn get(&self, name: &str) -> Option<&Datum> {
        self.data.iter().find(|(key, _)| key == name).map(|(_, datum)| datum)
    }
}

impl Step {
    /// Where it ran, as text shows it.
    pub fn place(&self) -> String {
        let within = printable(&self.within);
        if self.is_address {
            format!("{within} ${:02X}:{:04X}", self.at >> 16, self.at & 0xFFFF)
        } else {
            format!("{within} {}", self.at)
        }
    }
}

impl fmt::Display for Trace {
    /// Columns have fixed widths, so that a change to one step changes one line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| writeln!(f, "// {}", printable(note)))?;
        self.steps.iter().try_for_each(|step| writeln!(f, "{step}"))?;
        match self.reason.as_str() {
            "" => writeln!(f, "end: {}", self.end),
            reason => writeln!(f, "end: {} ({})", self.end, printable(reason)),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut effects: Vec<_> = self.events.iter().map(Event::to_string).collect();
        effects.extend(self.way.map(|way| format!("-> {way}")));
        effects.extend((!self.modelled && !self.failed).then(|| "(not modelled)".to_owned()));
        let instruction = format!("{} {}", self.op.name(), printable(&self.operands));
        let line = format!("{:<14} {instruction:<32} {}", self.place(), effects.join("; "));
        f.write_str(line.trim_end())
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        self.data.iter().try_for_each(|(name, datum)| write!(f, " {}={datum}", printable(name)))
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Hex(value, digits) => write!(f, "${value:00$X}", usize::from(*digits)),
            Self::Bool(value) => f.write_str(if *value { "yes" } else { "no" }),
            Self::Text(text) if text.is_empty() || text.contains([' ', ';']) => {
                write!(f, "\"{}\"", printable(text))
            }
            Self::Text(text) => f.write_str(&printable(text)),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("version", &1)?;
        map.serialize_entry("notes", &self.notes)?;
        map.serialize_entry("steps", &self.steps)?;
        map.serialize_entry("end", &self.end)?;
        map.serialize_entry("reason", &self.reason)?;
        map.end()
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("in", &*self.within)?;
        map.serialize_entry("at", &self.at)?;
        map.serialize_entry("op", self.op.name())?;
        map.serialize_entry("operands", &self.operands)?;
        map.serialize_entry("events", &self.events)?;
        self.way.iter().try_for_each(|way| map.serialize_entry("way", way))?;
        map.serialize_entry("modelled", &self.modelled)?;
        map.end()
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kind", self.kind)?;
        for (name, datum) in &self.data {
            // An operand may be called `kind`, and JSON has no room for the key twice.
            let name = if name == "kind" { "kind_" } else { name };
            match datum {
                Datum::Int(value) => map.serialize_entry(name, value),
                Datum::Hex(value, _) => map.serialize_entry(name, value),
                Datum::Bool(value) => map.serialize_entry(name, value),
                Datum::Text(value) => map.serialize_entry(name, value),
            }?;
        }
        map.end()
    }
}

macro_rules! datum_from {
    ($($source:ty => |$value:ident| $datum:expr,)*) => {$(
        impl From<$source> for Datum {
            fn from($value: $source) -> Self {
                $datum
            }
        }
    )*};
}

datum_from! {
    i8 => |value| Self::Int(value.into()),
    u8 => |value| Self::Int(value.into()),
    i16 => |value| Self::Int(value.into()),
    u16 => |value| Self::Int(value.into()),
    i32 => |value| Self::Int(value.into()),
    u32 => |value| Self::Int(value.into()),
    i64 => |value| Self::Int(value),
    usize => |value| Self::Int(value as i64),
    bool => |value| Self::Bool(value),
    &'static str => |value| Self::Text(value.into()),
    String => |value| Self::Text(value.into()),
}
