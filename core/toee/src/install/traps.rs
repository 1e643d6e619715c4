//! The types of trap, from `rules/traps.tab`.

use std::path::{Path, PathBuf};

use crate::model::protos::row::{decimal, trim};
use crate::model::protos::saving::SavingMistake;
use crate::tables::event::San;
use opproof_base::{DirEntry, World};

#[derive(Debug)]
pub(crate) struct Traps(Vec<Trap>);

#[derive(Debug)]
pub(crate) struct Trap {
    pub(crate) name: String,
    /// The event that springs it.
    pub(crate) trigger: Option<San>,
    /// The name of the type that it becomes once it has sprung.
    spent_as: String,
    pub(crate) number: u32,
}

const NAME_COLUMN: usize = 0;
const TRIGGER_COLUMN: usize = 1;
const SPENT_COLUMN: usize = 6;
const NUMBER_COLUMN: usize = 13;

impl Traps {
    /// The table of the highest layer that has one, in it or beside a table that was named.
    pub(super) fn find(world: &World, rules: &[DirEntry]) -> Option<PathBuf> {
        rules.iter().find_map(|rules| {
            let folder = if rules.is_folder { &rules.path } else { rules.path.parent()? };
            Some(world.child(folder, "traps.tab")?.path)
        })
    }

    /// A table of which no row can be read counts as none, so that its traps are not all unknown.
    pub(super) fn load(world: &World, table: &Path) -> Option<Self> {
        let bytes = world.read(table).filter(|bytes| !SavingMistake::loses_all_of(bytes))?;
        Some(Self::read(&bytes))
    }

    pub(crate) fn read(bytes: &[u8]) -> Self {
        let trap = |line: &[u8]| {
            let cell = |column| line.split(|&byte| byte == b'\t').nth(column).map(trim);
            let text = |column| Some(String::from_utf8_lossy(cell(column)?).into_owned());
            Some(Trap {
                number: decimal(cell(NUMBER_COLUMN)?)?,
                name: text(NAME_COLUMN)?,
                trigger: San::named(&text(TRIGGER_COLUMN)?),
                spent_as: text(SPENT_COLUMN)?,
            })
        };
        Self(bytes.split(|byte| matches!(byte, b'\n' | b'\r')).filter_map(trap).collect())
    }

    /// The type that a counter names. 0 names none, although `TRAP_NONE` has that number.
    pub(crate) fn get(&self, counter: u8) -> Option<&Trap> {
        self.0.iter().find(|trap| counter != 0 && trap.number == u32::from(counter))
    }

    /// What a trap becomes once it has sprung. Names repeat, and the first row counts.
    pub(crate) fn spent(&self, trap: &Trap) -> Option<&Trap> {
        self.0.iter().find(|other| other.name == trap.spent_as)
    }
}

impl Trap {
    pub(crate) fn is_none(&self) -> bool {
        self.name == "TRAP_NONE"
    }
}
