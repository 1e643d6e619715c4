//! The prototype rows that win among the three tiers of tables.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::{is_called, subfolder};
use crate::model::owner::{ScriptOwner, Slot};
use crate::model::protos::Table;
use crate::model::protos::saving::SavingMistake;
use opproof_base::{DirEntry, World};

#[derive(Debug, Default)]
pub(crate) struct Prototypes {
    rows: BTreeMap<u32, Prototype>,
    /// Every table that was read.
    pub(crate) tables: Vec<Arc<Path>>,
    /// Whether a `protos.tab` is among them, so that a number with no row has none at all.
    pub(crate) has_base: bool,
}

#[derive(Debug)]
pub(crate) struct Prototype {
    pub(crate) table: Arc<Path>,
    pub(crate) slots: Vec<Slot>,
    /// Whether its tier has another row of its number, so that the game may take either.
    pub(crate) is_contested: bool,
    /// Whether an attachment's cell holds something other than numbers.
    pub(crate) has_bad_cell: bool,
    tier: Tier,
}

/// The highest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Tier {
    Folder,
    Override,
    Base,
}

impl Prototypes {
    /// Reads the tables in `rules`, which are folders or single tables, highest layer first.
    pub(crate) fn load(world: &World, rules: &[DirEntry]) -> Self {
        let mut tables: Vec<_> = rules.iter().flat_map(|rules| tables_in(world, rules)).collect();
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_ascii_lowercase();
        // A file hides those of the same name in lower layers.
        let mut seen = HashSet::new();
        tables.retain(|path| seen.insert((Tier::of(path), name(path))));
        // Only `protos/` is read in the order of names. Other tables keep that of their layers.
        tables.sort_by_cached_key(|path| {
            let tier = Tier::of(path);
            (tier, (tier == Tier::Folder).then(|| name(path)))
        });
        let mut prototypes = Self::default();
        for path in tables {
            let Some(bytes) = world.read(&path) else { continue };
            prototypes.add_table(Tier::of(&path), path.into(), &bytes);
        }
        prototypes
    }

    pub(crate) fn get(&self, number: u32) -> Option<&Prototype> {
        self.rows.get(&number)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &Prototype)> {
        self.rows.iter().map(|(&number, prototype)| (number, prototype))
    }

    fn add_table(&mut self, tier: Tier, table: Arc<Path>, bytes: &[u8]) {
        let Ok(decoded) = Table::read(bytes) else { return };
        let numbered = decoded.rows.iter().filter(|row| row.number.is_some());
        for (row, (number, owner)) in numbered.zip(ScriptOwner::of_table(&decoded)) {
            match self.rows.entry(number) {
                Entry::Occupied(mut winner) => {
                    winner.get_mut().is_contested |= winner.get().tier == tier;
                }
                Entry::Vacant(place) => {
                    let (table, slots) = (Arc::clone(&table), owner.slots);
                    let (is_contested, has_bad_cell) = (false, row.has_bad_cell());
                    place.insert(Prototype { table, slots, is_contested, has_bad_cell, tier });
                }
            }
        }
        self.has_base |= tier == Tier::Base && !SavingMistake::loses_all_of(bytes);
        self.tables.push(table);
    }
}

fn tables_in(world: &World, rules: &DirEntry) -> Vec<PathBuf> {
    if !rules.is_folder {
        return vec![rules.path.clone()];
    }
    let folder = match is_called(&rules.path, "protos") {
        true => Some(rules.path.clone()),
        false => subfolder(world, &rules.path, "protos"),
    };
    let mut entries = folder.map(|folder| world.list(&folder).to_vec()).unwrap_or_default();
    entries.retain(|entry| entry.path.extension().is_some_and(|e| e.eq_ignore_ascii_case("tab")));
    entries.extend(
        ["protos_override.tab", "protos.tab"]
            .map(|n| world.child(&rules.path, n))
            .into_iter()
            .flatten(),
    );
    entries.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.path).collect()
}

impl Tier {
    fn of(table: &Path) -> Self {
        if table.parent().is_some_and(|folder| is_called(folder, "protos")) {
            Self::Folder
        } else if is_called(table, "protos_override.tab") {
            Self::Override
        } else {
            Self::Base
        }
    }
}
