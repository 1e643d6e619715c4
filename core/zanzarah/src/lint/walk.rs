//! Goes through the files of a mod, and hands over their rows and scripts with their places.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use opproof_base::World;
use opproof_base::game::{Mod, ModFile, Place};

use crate::emulator::Setup;
use crate::install::{Library, scene_number};
use crate::model::{
    CELL_HEAD, Cell, Content, Instruction, LabelSearch, Program, ROW_HEAD, Record, Row, Scene,
    Script, Table, likely_slot,
};
use crate::tables::{Slot, TRIGGERS, TableId, names};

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
    /// Whether it is a cell of a row, and not a file of its own.
    pub(super) is_in_table: bool,
    /// Says that it was saved in an encoding that the game does not read.
    pub(super) encoding_complaint: Option<&'static str>,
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

/// The tables of a mod by their numbers. Those of one number are sorted by their folders.
pub(super) struct OwnTables(BTreeMap<TableId, Vec<PathBuf>>);

impl OwnTables {
    pub(super) fn of(files: &Mod<'_>) -> Self {
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for file in listed(files, names::TABLE) {
            if let Some(table) = file.setting.options.table.and_then(TableId::from_number) {
                tables.entry(table).or_default().push(file.path.clone());
            }
        }
        tables.values_mut().for_each(|paths| paths.sort_by(|a, b| a.parent().cmp(&b.parent())));
        Self(tables)
    }

    /// Whether the mod has at most one such table, so that all its other files go with that.
    pub(super) fn is_unambiguous(&self, table: TableId) -> bool {
        self.0.get(&table).is_none_or(|paths| paths.len() == 1)
    }

    /// The library of a file: the tables beside it, then those that the mod has only once.
    pub(super) fn library<'m>(&self, file: &'m ModFile, world: &'m World) -> Library<'m> {
        let pick = |table: TableId| {
            let own = self.0.get(&table).map_or(&[][..], Vec::as_slice);
            let folder = file.path.parent();
            let nearest = own.get(own.partition_point(|path| path.parent() < folder));
            let beside = nearest.filter(|path| path.parent() == folder).cloned();
            let unnamed = || Some(world.child(folder?, table.file_name())?.path);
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
            let encoding_complaint = script.encoding_complaint();
            Some(PlacedScript {
                program,
                search,
                is_guess: false,
                is_in_table: true,
                encoding_complaint,
                place,
            })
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
        let (search, encoding_complaint) = (setup.label_search, script.encoding_complaint());
        Self {
            program,
            search,
            is_guess: known.is_none(),
            is_in_table: false,
            encoding_complaint,
            place,
        }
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

/// A scene's triggers with their places.
pub(super) fn triggers<'a>(
    scene: &'a Scene<'a>,
    file: &'a ModFile,
) -> impl Iterator<Item = (&'a Record<'a>, Place)> {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let name = scene_number(&stem, Some(scene))
        .map_or("scene".to_owned(), |number| format!("scene {number}"));
    scene.items_of(TRIGGERS).map(move |(offset, trigger)| {
        let id = trigger.number("id").unwrap_or_default();
        (trigger, Place::new(&file.path, offset, format!("{name}, trigger {id}")))
    })
}
