//! Checks each file of a mod.

use std::path::Path;

use opproof_base::bytes::Reader;
use opproof_base::game::{Mod, ModFile, Place, Report};

use super::links::Links;
use super::rules::*;
use super::walk::{OwnTables, PlacedScript};
use super::{lines, structure, walk};
use crate::install::Actors;
use crate::model::{Actor, Index, Row, Script, Table};
use crate::tables::names;

pub(crate) fn check(files: &Mod<'_>, report: &mut Report) {
    let (tables, actors) = (OwnTables::of(files), own_actors(files));
    let links = |file| {
        let library = tables.library(file, files.world);
        Links::new(library, Actors::around(files.world.site(&file.path), &actors))
    };
    for (file, bytes) in walk::files_of(files, names::SCRIPT) {
        let script = PlacedScript::alone(&Script::read(&bytes), &file.path, &walk::setup_of(file));
        let mut links = links(file);
        check_scripts(&[script], &mut links, report);
        links.finish(report);
    }
    for (file, bytes) in walk::files_of(files, names::TABLE) {
        let Ok(table) = Table::read(&bytes, &file.setting.options) else { continue };
        check_rows(&table, file, links(file), report);
        check_row_count(&table, file, bytes.len(), report);
    }
    for (file, bytes) in walk::files_of(files, names::INDEX) {
        let Ok(index) = Index::read(&bytes) else { continue };
        check_end(file, bytes.len(), index.trailing.len(), "the last column", report);
    }
    for (file, bytes) in walk::files_of(files, names::ACTOR) {
        let Ok(actor) = Actor::read(&bytes) else { continue };
        check_end(file, bytes.len(), actor.trailing.len(), "the end marker", report);
    }
}

/// The folders of a mod's loose actors, and then its archives.
fn own_actors<'m>(files: &Mod<'m>) -> Vec<&'m Path> {
    let mut places: Vec<_> =
        walk::listed(files, names::ACTOR).filter_map(|file| file.path.parent()).collect();
    places.dedup();
    places.extend(walk::listed(files, names::ARCHIVE).map(|file| &*file.path));
    places
}

fn check_scripts(scripts: &[PlacedScript], links: &mut Links<'_>, report: &mut Report) {
    for script in scripts {
        lines::check(script, report);
        structure::check(script, report);
    }
    links.check_scripts(scripts, report);
}

fn check_rows(table: &Table<'_>, file: &ModFile, mut links: Links<'_>, report: &mut Report) {
    let search = walk::setup_of(file).label_search;
    for row in walk::rows(table, file) {
        if !row.is_first {
            let message = format!("an earlier row has the UID {}", row.row.uid);
            let finding = report.add(&DUPLICATE_UID, row.place.clone(), message);
            finding.fold = Some("rows whose UID is taken".to_owned());
        }
        links.check_cells(&row, report);
        check_scripts(&row.scripts(search), &mut links, report);
    }
    links.finish(report);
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
