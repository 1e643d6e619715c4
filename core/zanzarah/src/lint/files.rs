//! Checks each file of a mod.

use std::path::Path;

use opproof_base::World;
use opproof_base::bytes::Reader;
use opproof_base::game::{Mod, ModFile, Place, Report};

use super::links::Links;
use super::rows::RowChecks;
use super::rules::*;
use super::walk::{OwnTables, PlacedScript};
use super::{lines, scenes, structure, walk};
use crate::install::{Actors, Scenes};
use crate::model::{
    Actor, Index, Row, Scene, SceneEnd, Script, Table, code_page_hint, why_unknown,
};
use crate::tables::{Command, TableId, names};

/// What the files of a mod can point to.
struct Surroundings<'m> {
    world: &'m World,
    tables: OwnTables,
    actors: Actors,
    scenes: Scenes,
}

pub(crate) fn check(files: &Mod<'_>, report: &mut Report) {
    let around = Surroundings::of(files);
    for (file, bytes) in walk::files_of(files, names::SCRIPT) {
        check_loose_script(&Script::read(&bytes), file, &around, report);
    }
    for (file, bytes) in walk::files_of(files, names::TABLE) {
        let Ok(table) = Table::read(&bytes, &file.setting.options) else { continue };
        check_rows(&table, file, &around, report);
        check_row_count(&table, file, bytes.len(), report);
        if let Some(hint) = code_page_hint(&table, &file.setting.options) {
            report.note(format!("{}: {hint}", files.world.show(&file.path)));
        }
    }
    for (file, bytes) in walk::files_of(files, names::INDEX) {
        let Ok(index) = Index::read(&bytes) else { continue };
        check_end(file, bytes.len(), index.trailing.len(), "the last column", report);
    }
    for (file, bytes) in walk::files_of(files, names::ACTOR) {
        let Ok(actor) = Actor::read(&bytes) else { continue };
        check_end(file, bytes.len(), actor.trailing.len(), "the end marker", report);
    }
    for (file, bytes) in walk::files_of(files, names::SCENE) {
        let Ok(scene) = Scene::read(&bytes) else { continue };
        scenes::check_triggers(&scene, file, &around.links(file), report);
        check_scene_end(&scene, file, bytes.len(), report);
    }
}

impl<'m> Surroundings<'m> {
    fn of(files: &Mod<'m>) -> Self {
        let tables = OwnTables::of(files);
        // If the mod has several NPC tables, each goes only with the scenes of its own game folder.
        let owns_scenes = tables.is_unambiguous(TableId::Npcs);
        let scene_places = if owns_scenes { own_places(files, names::SCENE) } else { Vec::new() };
        let actors = Actors::of_mod(files.world, &own_places(files, names::ACTOR));
        Self {
            world: files.world,
            tables,
            actors,
            scenes: Scenes::of_mod(files.world, &scene_places),
        }
    }

    fn links(&self, file: &'m ModFile) -> Links<'m> {
        let actors = Actors::around(self.world.site(&file.path), &self.actors);
        Links::new(self.tables.library(file, self.world), actors)
    }

    fn scenes(&self, file: &ModFile) -> Scenes {
        Scenes::around(self.world.site(&file.path), &self.scenes)
    }
}

/// The folders of a mod's loose files of a format, and then its archives.
fn own_places<'m>(files: &Mod<'m>, format: &'static str) -> Vec<&'m Path> {
    let mut places: Vec<_> =
        walk::listed(files, format).filter_map(|file| file.path.parent()).collect();
    places.dedup();
    places.extend(walk::listed(files, names::ARCHIVE).map(|file| &*file.path));
    places
}

fn check_loose_script<'m>(
    script: &Script<'_>,
    file: &'m ModFile,
    around: &Surroundings<'m>,
    report: &mut Report,
) {
    let setup = walk::setup_of(file);
    let (script, mut links) = (PlacedScript::alone(script, &file.path, &setup), around.links(file));
    check_scripts(std::slice::from_ref(&script), &mut links, report);
    links.finish(report);
    let (row, scene) = setup.npc_place();
    if row.is_some()
        || scene.is_some()
        || script.program.all(Command::SetNpcModifier).any(|set| set.int(0) >= 0)
    {
        let scenes = around.scenes(file);
        let homes: Vec<_> = match scene {
            Some(number) => {
                scenes.numbered(number).filter(|scene| scene.has_triggers).into_iter().collect()
            }
            None => row.into_iter().flat_map(|row| scenes.placing(row)).collect(),
        };
        scenes::check_script(&script, &homes, &scenes, report);
    }
}

fn check_rows<'m>(
    table: &Table<'_>,
    file: &'m ModFile,
    around: &Surroundings<'m>,
    report: &mut Report,
) {
    let (search, mut links) = (walk::setup_of(file).label_search, around.links(file));
    links.add_own_npcs(table, &file.setting.options);
    let has_npcs =
        table.rows.iter().any(|row| row.table(&file.setting.options) == Some(TableId::Npcs));
    let scenes = if has_npcs { around.scenes(file) } else { Scenes::default() };
    let (homes, mut row_checks) = (scenes::homes(table, &scenes), RowChecks::default());
    for row in walk::rows(table, file) {
        row_checks.check(&row, report);
        links.check_cells(&row, report);
        let scripts = row.scripts(search);
        check_scripts(&scripts, &mut links, report);
        let homes = homes.get(&row.row.uid).map_or(&[][..], Vec::as_slice);
        scripts.iter().for_each(|script| scenes::check_script(script, homes, &scenes, report));
    }
    links.finish(report);
}

/// Checks the scripts of one NPC or item.
fn check_scripts(scripts: &[PlacedScript], links: &mut Links<'_>, report: &mut Report) {
    let mut readable = Vec::new();
    for script in scripts {
        // Every other finding in such a script would only follow from this one.
        if let (Some(complaint), Some(first)) =
            (script.encoding_complaint, script.program.instructions.first())
        {
            report.add(&UNKNOWN_COMMAND, script.place_of(first), complaint.to_owned());
            continue;
        }
        lines::check(script, report);
        readable.push(script);
    }
    structure::check(&readable, report);
    links.check_scripts(&readable, report);
}

fn check_scene_end(scene: &Scene<'_>, file: &ModFile, len: usize, report: &mut Report) {
    match &scene.end {
        SceneEnd::Marker { trailing } => {
            check_end(file, len, trailing.len(), "the end marker", report)
        }
        SceneEnd::Unknown(rest) => {
            let place = Place::new(&file.path, len - rest.len(), "unknown section");
            let message = format!(
                "{}, so the last {} bytes are not checked",
                why_unknown(rest).unwrap_or_default(),
                rest.len()
            );
            report.add(&UNKNOWN_SECTION, place, message);
        }
    }
}

fn check_row_count(table: &Table<'_>, file: &ModFile, len: usize, report: &mut Report) {
    // Trailing bytes that are whole rows mean that the count is too low.
    let (mut reader, mut uncounted) = (Reader::new(&table.trailing), 0);
    while !reader.rest().is_empty() {
        if !Row::read(&mut reader, &file.setting.options).is_ok_and(|row| !row.cells.is_empty()) {
            return check_end(file, len, table.trailing.len(), "the last row", report);
        }
        uncounted += 1;
    }
    let (declared, present) = (table.declared_rows(), table.rows.len() + uncounted);
    if declared != present {
        let offset = if uncounted > 0 { len - table.trailing.len() } else { 0 };
        let message = format!("the row count is {declared}, but the table holds {present}");
        report.add(&WRONG_ROW_COUNT, Place::new(&file.path, offset, "row count"), message);
    }
}

fn check_end(file: &ModFile, len: usize, trailing: usize, end: &str, report: &mut Report) {
    if trailing > 0 {
        let place = Place::new(&file.path, len - trailing, format!("after {end}"));
        let message = match trailing {
            1 => format!("1 byte follows {end}"),
            _ => format!("{trailing} bytes follow {end}"),
        };
        report.add(&TRAILING_BYTES, place, message).fold = Some(format!("bytes after {end}"));
    }
}
