//! Instruction sets and field lists, as coverage and the reference pages see them.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// A named list of rows, derived from a format's own table. Declare it as a `static`.
pub struct Table {
    name: &'static str,
    build: fn() -> Vec<Row>,
    carrier: Option<Op>,
    rows: OnceLock<Vec<Row>>,
}

/// One opcode, field, section or event.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Row {
    /// Its name, unique in the table.
    pub name: String,
    /// The number that stands for it in a file.
    pub code: u32,
    /// Its operands or storage, for people.
    pub layout: String,
    /// What it does, for people.
    pub summary: String,
    /// What the emulator does with it, and so what the coverage gate asks for.
    pub behaviour: Behaviour,
    /// The ways in which it can branch. The gate asks for a trace of each.
    pub ways: &'static [&'static str],
    /// The strongest witness for it, if its table says.
    pub evidence: Option<Evidence>,
    /// Whether the game leaves its code unused. Coverage does not count such a row.
    pub is_unused: bool,
}

/// What our reading of a row rests on, the strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Evidence {
    /// The game's own code for it was run, and did what our model does.
    RealHandler,
    /// Its length was confirmed on bytes of the game.
    RealBytes,
    /// Only what others have written of it.
    Documents,
}

/// What an emulator does with a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It is data, and never runs. The gate asks for a round trip.
    Data,
    /// Its effect is modelled. The gate asks for a round trip and a trace that models it.
    Modelled,
    /// Its effect is not known, so it is only recorded. The gate asks for a round trip and a trace.
    Event,
    /// It can only fault, and that counts as its trace.
    Faults,
    /// It cannot be decoded. The gate asks for a trace that ends there as `unknown`.
    Stops,
}

/// A row of a table, as decoders and emulators report it.
#[derive(Clone, Copy)]
pub struct Op {
    table: &'static Table,
    index: u16,
}

impl Table {
    /// A table whose rows `build` makes on first use.
    pub const fn new(name: &'static str, build: fn() -> Vec<Row>) -> Self {
        Self { name, build, carrier: None, rows: OnceLock::new() }
    }

    /// A table whose rows are all written with a prefix, the `carrier`, which they cover too.
    pub const fn carried_by(name: &'static str, build: fn() -> Vec<Row>, carrier: Op) -> Self {
        Self { name, build, carrier: Some(carrier), rows: OnceLock::new() }
    }

    /// The table's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The prefix that every row is written with.
    pub fn carrier(&self) -> Option<Op> {
        self.carrier
    }

    /// All rows.
    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(self.build)
    }

    /// The row at `index`, which must exist.
    pub const fn op(&'static self, index: usize) -> Op {
        Op { table: self, index: index as u16 }
    }

    /// All rows, as ops.
    pub fn ops(&'static self) -> impl Iterator<Item = Op> {
        (0..self.rows().len()).map(|index| self.op(index))
    }
}

impl Row {
    /// A row with no layout, summary or ways. Set those fields where they apply.
    pub fn new(name: impl Into<String>, code: u32, behaviour: Behaviour) -> Self {
        let (layout, summary) = Default::default();
        let (evidence, is_unused) = (None, false);
        Self { name: name.into(), code, layout, summary, behaviour, ways: &[], evidence, is_unused }
    }
}

impl Op {
    /// The table that holds the row.
    pub fn table(self) -> &'static Table {
        self.table
    }

    /// The row's place in its table.
    pub fn index(self) -> usize {
        self.index.into()
    }

    /// The row's code, layout and behaviour.
    pub fn row(self) -> &'static Row {
        &self.table.rows()[self.index()]
    }

    /// The row's name.
    pub fn name(self) -> &'static str {
        &self.row().name
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RealHandler => "the real handler",
            Self::RealBytes => "real bytes",
            Self::Documents => "documents",
        })
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.table.name, self.name())
    }
}

impl PartialEq for Op {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.table, other.table)
    }
}

impl Eq for Op {}

impl Ord for Op {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.table.name, self.index).cmp(&(other.table.name, other.index))
    }
}

impl PartialOrd for Op {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Op {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.table.name, self.index).hash(state);
    }
}
