//! Goes through the files of a mod, and hands over their rows and scripts with their places.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use opproof_base::World;
use opproof_base::game::{Mod, ModFile, Place};

use crate::emulator::Setup;
use crate::install::Library;
use crate::model::{
    CELL_HEAD, Cell, Content, Instruction, LabelSearch, Program, ROW_HEAD, Row, Script, Table,
    likely_slot,
};
use crate::tables::{Slot, TableId, names};

/// A row, and where it lies.
pub(super) struct PlacedRow<'a> {
    pub(super) row: &'a Row<'a>,
    pub(super) table: Option<TableId>,
    /// Whether no earlier row has its UID.
    pub(super) is_first: bool,
    pub(super) place: Place,
}

/// A script, and where it lies.
pub(super) struct PlacedScript {
    pub(super) program: Program,
    pub(super) search: LabelSearch,
    /// Whether its slot was only guessed from its commands.
    pub(super) is_guess: bool,
    place: Place,
}

/// The files that have a format, with their bytes.
pub(super) fn files_of<'m>(
    files: &Mod<'m>,
    format: &'static str,
) -> impl Iterator<Item = (&'m ModFile, Vec<u8>)> {
    let world: &World = files.world;
    listed(files, format).filter_map(move |file| Some((file, world.read(&file.path)?)))
}

pub(super) fn listed<'m>(
    files: &Mod<'m>,
    format: &'static str,
) -> impl Iterator<Item = &'m ModFile> + use<'m> {
    files.files.iter().filter(move |file| file.format == format)
}

/// The tables of a mod by their numbers.
pub(super) struct OwnTables(BTreeMap<TableId, Vec<PathBuf>>);

impl OwnTables {
    pub(super) fn of(files: &Mod<'_>) -> Self {
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for file in listed(files, names::TABLE) {
            if let Some(table) = file.setting.options.table.and_then(TableId::from_number) {
                tables.entry(table).or_default().push(file.path.clone());
            }
        }
        Self(tables)
    }

    /// The library of a file: the tables beside it, then those that the mod has only once.
    pub(super) fn library<'m>(&self, file: &'m ModFile, world: &'m World) -> Library<'m> {
        let pick = |table: TableId| {
            let own = self.0.get(&table).map_or(&[][..], Vec::as_slice);
            let beside = own.iter().find(|path| path.parent() == file.path.parent()).cloned();
            let unnamed = || Some(world.child(file.path.parent()?, &table.file_name())?.path);
            let only = own.first().filter(|_| own.len() == 1).cloned();
            Some((table, beside.or_else(unnamed).or(only)?))
        };
        let tables = TableId::ALL.into_iter().filter_map(pick).collect();
        Library::new(world.site(&file.path), &file.setting.options).preferring(tables)
    }
}

pub(super) fn rows<'a>(
    table: &'a Table<'a>,
    file: &'a ModFile,
) -> impl Iterator<Item = PlacedRow<'a>> {
    let mut offset = 4;
    table.rows.iter().enumerate().map(move |(position, row)| {
        let id = row.table(&file.setting.options);
        let location = format!("{} {}", id.map_or("row", TableId::noun), row.uid);
        let place = Place::new(&file.path, offset, location);
        offset += row.size();
        PlacedRow { row, table: id, is_first: table.position(row.uid) == Some(position), place }
    })
}

impl<'a> PlacedRow<'a> {
    /// Its cells with their positions and file offsets.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, &'a Cell<'a>, usize)> + use<'a> {
        let mut offset = self.place.offset + ROW_HEAD;
        self.row.cells.iter().enumerate().map(move |(position, cell)| {
            let start = offset;
            offset += CELL_HEAD + cell.content.size();
            (position, cell, start)
        })
    }

    pub(super) fn place_of(&self, position: usize, offset: usize) -> Place {
        Place::new(&self.place.path, offset, format!("{}, cell {position}", self.place.location))
    }

    pub(super) fn scripts(&self, search: LabelSearch) -> Vec<PlacedScript> {
        let script = |(_, cell, offset): (usize, &Cell<'_>, usize)| {
            let Content::Script { slot, script, .. } = &cell.content else { return None };
            let location = format!("{}, {slot}", self.place.location);
            let place = Place::new(&self.place.path, offset + CELL_HEAD, location);
            let program = Program::new(slot.name(), *slot, script);
            Some(PlacedScript { program, search, is_guess: false, place })
        };
        self.cells().filter_map(script).collect()
    }
}

impl PlacedScript {
    pub(super) fn alone(script: &Script<'_>, path: &Path, setup: &Setup) -> Self {
        let known = setup.slot.or_else(|| Slot::from_path(path));
        let slot = known.unwrap_or_else(|| likely_slot(script));
        let place = Place::new(path, 0, known.map_or("script", Slot::name));
        let program = Program::new(slot.name(), slot, script);
        Self { program, search: setup.label_search, is_guess: known.is_none(), place }
    }

    pub(super) fn place_of(&self, instruction: &Instruction) -> Place {
        let location = format!("{}, line {}", self.place.location, instruction.line);
        Place::new(&self.place.path, self.place.offset + instruction.offset, location)
    }
}

/// The scenario keys that go with a file. Tracing it reports those that are wrong.
pub(super) fn setup_of(file: &ModFile) -> Setup {
    file.setting.scenario.setup().unwrap_or_default()
}
