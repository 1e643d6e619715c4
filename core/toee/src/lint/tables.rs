//! Says where the verdicts on prototypes rest on a choice of ours, or on files that were not given.

use std::collections::BTreeSet;

use super::census::{Census, User};
use super::links::some_of;
use crate::install::Prototype;
use opproof_base::game::Report;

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
