//! Checks how tables were saved, and says where the verdicts on prototypes rest on a choice of
//! ours or on files that were not given.

use std::collections::BTreeSet;
use std::path::Path;

use super::census::{Census, User};
use super::links::some_of;
use super::rules::MISREAD_TABLE;
use crate::install::Prototype;
use crate::model::protos::saving::SavingMistake;
use opproof_base::game::{Place, Report};

/// Reports the tables of prototypes and traps that an editor has saved in a form the game misreads.
pub(super) fn check_saving(census: &Census<'_>, report: &mut Report) {
    let mut seen = BTreeSet::new();
    for module in &census.modules {
        let install = &module.install;
        let loaded = install.prototypes().tables.iter().map(|table| &**table);
        let tables = module.tables.iter().copied().chain(loaded).map(Path::to_owned);
        for table in tables.chain(install.traps_file()).filter(|table| seen.insert(table.clone())) {
            if let Some(mistake) = install.world.read(&table).and_then(|b| SavingMistake::of(&b)) {
                report.add(&MISREAD_TABLE, Place::new(&table, 0, "line 1"), mistake.to_string());
            }
        }
    }
}

pub(super) fn note_doubts(census: &Census<'_>, report: &mut Report) {
    let mut note = |is_meant: fn(&Prototype) -> bool, doubt: &str| {
        let rows = census.modules.iter().flat_map(|module| module.install.prototypes().iter());
        let rows = rows.filter(|(_, row)| is_meant(row) && census.is_asked_about(&row.table));
        let numbers: BTreeSet<_> = rows.map(|(number, _)| number).collect();
        if !numbers.is_empty() {
            report.note(format!("{doubt} (prototypes {})", some_of(&numbers)));
        }
    };
    note(|row| row.is_contested, "of several rows in one tier only the first was checked");
    note(|row| row.has_bad_cell, "a cell that is no list of numbers counts as no attachment");

    let has_objects = census.modules.iter().any(|module| module.objects().next().is_some());
    if !has_objects && census.uses.iter().any(|used| matches!(used.user, User::Prototype { .. })) {
        report.note("no objects were given, so no prototype counts as placed; name the maps too");
    }
}
