//! The scripts of one NPC or item, and which of them a trace or a graph starts with.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::fbs::{Row, Table, part_error};
use super::program::{Program, likely_slot};
use super::script::Script;
use super::slot::Slot;
use super::uid::Uid;
use opproof_base::Result;
use opproof_base::trace::Start;

/// The scripts of a row that are not empty.
#[derive(Clone, Default, Hash)]
pub(super) struct Scripts {
    pub(super) row: Option<Uid>,
    pub(super) programs: BTreeMap<Slot, Rc<Program>>,
}

/// What a run starts with.
pub(super) struct Opening {
    pub(super) scripts: Scripts,
    pub(super) slot: Slot,
    /// Whether the slot was only guessed from the script's commands.
    pub(super) is_guess: bool,
}

impl Scripts {
    pub(super) fn of_row(row: &Row<'_>) -> Self {
        let mut scripts = Self { row: Some(row.uid), ..Self::default() };
        for (slot, script) in row.scripts() {
            scripts.put(&format!("{}/{slot}", row.uid), slot, script);
        }
        scripts
    }

    pub(super) fn get(&self, slot: Slot) -> Option<&Rc<Program>> {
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
    pub(super) fn of_script(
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
    pub(super) fn of_table(
        table: &Table<'_>,
        given: Option<Slot>,
        start: &Start<'_>,
    ) -> Result<Self> {
        let (row, selected) = table.scripted_row(start.scenario.part())?;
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
