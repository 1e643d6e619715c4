//! The rows whose name or layout differs between the merge base and this checkout.

use std::collections::BTreeMap;

use anyhow::Result;
use opproof_base::Registry;

use super::comparison::list;
use super::escape::cell;
use crate::conformance::Results;
use crate::fuzz::{RowShape, Worker};

/// The rows that were added, removed, renamed or given another layout. It displays as Markdown.
#[derive(Debug, Clone, Default)]
pub struct RowChanges(Vec<[Option<RowShape>; 2]>);

impl RowChanges {
    /// Asks the base for its rows. A row that keeps its code under another name is renamed.
    pub fn between(base: &Worker, registry: &Registry) -> Result<Self> {
        let mut sides = [BTreeMap::new(), BTreeMap::new()];
        for codec in registry.codecs().iter().filter(|codec| !codec.info().tables.is_empty()) {
            let [old, new] = base.both_rows(registry, codec)?;
            // A format that is new has nothing to compare, and its reference page shows its rows.
            if !old.is_empty() {
                for (side, rows) in sides.iter_mut().zip([old, new]) {
                    side.extend(
                        rows.into_iter().map(|row| ((row.table.clone(), row.name.clone()), row)),
                    );
                }
            }
        }
        let [mut old, new] = sides;
        let namesakes: Vec<_> = new.into_iter().map(|(key, row)| (old.remove(&key), row)).collect();
        let mut changes = Vec::new();
        for (namesake, row) in namesakes {
            let same_code =
                old.iter().find(|(_, gone)| (&gone.table, gone.code) == (&row.table, row.code));
            let former = same_code.map(|(key, _)| key.clone());
            changes.push([namesake.or_else(|| old.remove(&former?)), Some(row)]);
        }
        changes.retain(|[old, new]| old != new);
        changes.extend(old.into_values().map(|gone| [Some(gone), None]));
        Ok(Self(changes))
    }

    /// Gives the renamed rows their new names in the base's results, so that they lose no mark.
    pub fn rename_in(&self, base: &mut Results) {
        for (old, new) in self.renamed() {
            if let Some(rows) = base.rows.get_mut(&old.table) {
                rows.remove(&old.name).map(|marks| rows.insert(new.name.clone(), marks));
            }
            if let Some(rows) = base.ways.get_mut(&old.table) {
                rows.remove(&old.name).map(|ways| rows.insert(new.name.clone(), ways));
            }
        }
    }

    /// The name that a row had at the base, if that was another.
    pub(super) fn former_name(&self, name: &str) -> Option<&str> {
        self.renamed().find(|(_, new)| new.name == name).map(|(old, _)| &*old.name)
    }

    fn renamed(&self) -> impl Iterator<Item = (&RowShape, &RowShape)> {
        let pairs = self.0.iter().filter_map(|[old, new]| old.as_ref().zip(new.as_ref()));
        pairs.filter(|(old, new)| old.name != new.name)
    }
}

impl std::fmt::Display for RowChanges {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let show = |row: &Option<RowShape>| match row {
            Some(RowShape { name, code, layout, .. }) => {
                format!("{} at {code:#x}: {}", cell(name), cell(layout))
            }
            None => "none".to_owned(),
        };
        let line = |[old, new]: &[Option<RowShape>; 2]| {
            let table = new.as_ref().or(old.as_ref()).map_or("", |row| &row.table);
            format!("| {} | {} | {} |", cell(table), show(old), show(new))
        };
        let mut out = "## Rows\n\n| Table | Before | After |\n|---|---|---|\n".to_owned();
        list(self.0.iter().map(line).collect(), &mut out);
        f.write_str(if self.0.is_empty() { "" } else { &out })
    }
}
