//! The scripts of one NPC or item, and which of them a trace or a graph starts with.

use std::collections::BTreeMap;
use std::rc::Rc;

use opproof_base::Result;
use opproof_base::trace::Start;

use super::part::part_error;
use super::program::{Program, likely_slot};
use super::row::Row;
use super::script::Script;
use super::table::Table;
use crate::tables::{Slot, Uid};

/// The scripts of a row that are not empty.
#[derive(Clone, Default, Hash)]
pub(crate) struct Scripts {
    pub(crate) row: Option<Uid>,
    pub(crate) programs: BTreeMap<Slot, Rc<Program>>,
}

/// What a run starts with.
pub(crate) struct Opening {
    pub(crate) scripts: Scripts,
    pub(crate) slot: Slot,
    /// Whether the slot was only guessed from the script's commands.
    pub(crate) is_guess: bool,
}

impl Scripts {
    pub(crate) fn of_row(row: &Row<'_>) -> Self {
        let mut scripts = Self { row: Some(row.uid), ..Self::default() };
        for (slot, script) in row.scripts() {
            scripts.put(&format!("{}/{slot}", row.uid), slot, script);
        }
        scripts
    }

    pub(crate) fn get(&self, slot: Slot) -> Option<&Rc<Program>> {
        self.programs.get(&slot)
    }

    fn put(&mut self, name: &str, slot: Slot, script: &Script<'_>) {
        self.programs.remove(&slot);
        if !script.is_empty() {
            self.programs.insert(slot, Rc::new(Program::new(name, slot, script)));
        }
    }
}

impl Opening {
    /// A script on its own, which takes its place among the `others`. Its slot is the `given`
    /// one, or the one in its file's name, or the one that its commands fit.
    pub(crate) fn of_script(
        script: &Script<'_>,
        given: Option<Slot>,
        mut others: Scripts,
        start: &Start<'_>,
    ) -> Self {
        let known = given.or_else(|| Slot::from_path(start.site.get()?.1));
        let slot = known.unwrap_or_else(|| likely_slot(script));
        others.put(slot.name(), slot, script);
        Self { scripts: others, slot, is_guess: known.is_none() }
    }

    /// The selected row. Its slot is the selected one, or the `given` one, or its first with a script.
    pub(crate) fn of_table(
        table: &Table<'_>,
        part: Option<&str>,
        given: Option<Slot>,
    ) -> Result<Self> {
        let (row, selected) = table.scripted_row(part)?;
        let scripts = Scripts::of_row(row);
        let first = scripts.programs.keys().next().copied();
        let slot = selected.or(given).or(first).or(row.scripts().next().map(|(slot, _)| slot));
        match slot {
            Some(slot) if row.scripts().any(|(held, _)| held == slot) => {
                Ok(Self { scripts, slot, is_guess: false })
            }
            Some(slot) => Err(part_error(format!("row {} has no {slot} script", row.uid))),
            None => Err(part_error(format!("row {} holds no scripts", row.uid))),
        }
    }
}
