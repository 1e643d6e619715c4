//! Events, and the scripts that are attached to them.

use std::fmt;

use crate::model::attachment::{self, Counters};
use crate::tables::event::San;
use opproof_base::{Error, Result};

/// An event that can run a script, such as `san_dialog`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event(pub(super) San);

/// What an event runs: a script id, with flags and four counters that the script may use.
///
/// ```
/// # use opproof_toee::Attachment;
/// let trap = Attachment::new(32004).with_counters([3, 0, 0, 0]);
/// assert_eq!((trap.script(), trap.counters()[0], trap.flags()), (32004, 3, 0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attachment(pub(super) attachment::Attachment);

impl Event {
    /// The event with this name, in any letter case. The error suggests the nearest name.
    pub fn named(name: &str) -> Result<Self> {
        let unknown = || Error::unknown_name(0, "event", name, San::all().map(San::name));
        San::named(name).map(Self).ok_or_else(unknown)
    }

    /// Every event, in the order of their numbers.
    pub fn all() -> impl Iterator<Item = Self> {
        San::all().map(Self)
    }

    /// Its name, which is also that of the function that handles it.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Its index in an object's script array.
    pub fn number(self) -> u32 {
        self.0.number()
    }
}

impl Attachment {
    /// Runs the file `scr/pyNNNNN*.py` that has this id. The id 0 runs nothing.
    pub fn new(script: i32) -> Self {
        Self(attachment::Attachment { script, ..Default::default() })
    }

    /// The same with other counters. In a `san_trap` attachment the first is the type of trap.
    #[must_use]
    pub fn with_counters(self, counters: [u8; 4]) -> Self {
        Self(attachment::Attachment { counters: Counters(counters), ..self.0 })
    }

    /// The same with other flags. Only an object can store them.
    #[must_use]
    pub fn with_flags(self, flags: u32) -> Self {
        Self(attachment::Attachment { flags, ..self.0 })
    }

    /// The script's id, where 0 means none.
    pub fn script(self) -> i32 {
        self.0.script
    }

    /// What the script sees as `game.counters`.
    pub fn counters(self) -> [u8; 4] {
        self.0.counters.0
    }

    /// For a trap, 2 means that the party laid it and 4 that the party has spotted it.
    pub fn flags(self) -> u32 {
        self.0.flags
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
