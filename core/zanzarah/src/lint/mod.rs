//! The checks that span a database folder, its scripts and its actors.

mod lines;
mod links;
mod references;
mod rules;
mod structure;
#[cfg(test)]
mod tests;
mod walk;

use std::path::Path;

use self::links::Links;
use self::rules::{DUPLICATE_UID, RULES, TRAILING_BYTES, WRONG_ROW_COUNT};
use self::walk::{OwnTables, PlacedScript};
use super::actors::Actors;
use super::fbs::{Row, Table};
use super::script::Script;
use super::{Aed, Fbs, FbsIndex, Pak, Zzs};
use opproof_base::Format;
use opproof_base::bytes::Reader;
use opproof_base::game::{Game, Mod, ModFile, PathFlag, Place, Reference, Report, Rule};

pub(crate) struct Zanzarah;

impl Game for Zanzarah {
    fn name(&self) -> &'static str {
        "zanzarah"
    }

    fn formats(&self) -> &'static [&'static str] {
        &["zanzarah-script", "zanzarah-aed", "zanzarah-fbs", "zanzarah-fbs-index", "zanzarah-pak"]
    }

    fn path_flags(&self) -> &'static [PathFlag] {
        const {
            &[
                PathFlag::new("database", "DIR", "The folder of ZanZarah's database tables"),
                PathFlag::new("actors", "DIR", "A folder of ZanZarah's actor files"),
            ]
        }
    }

    fn rules(&self) -> &'static [&'static Rule] {
        RULES
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        let (tables, actors) = (OwnTables::of(files), own_actors(files));
        let links = |file| {
            let library = tables.library(file, files.world);
            Links::new(library, Actors::around(files.world.site(&file.path), &actors))
        };
        for (file, bytes) in walk::files_of::<Zzs>(files) {
            let script =
                PlacedScript::alone(&Script::read(&bytes), &file.path, &walk::setup_of(file));
            let mut links = links(file);
            check_scripts(&[script], &mut links, report);
            links.finish(report);
        }
        for (file, bytes) in walk::files_of::<Fbs>(files) {
            let Ok(table) = Fbs::decode(&bytes, &file.setting.options) else { continue };
            check_rows(&table, file, links(file), report);
            check_row_count(&table, file, bytes.len(), report);
        }
        for (file, bytes) in walk::files_of::<FbsIndex>(files) {
            let Ok(index) = FbsIndex::decode(&bytes, &file.setting.options) else { continue };
            check_end(file, bytes.len(), index.trailing.len(), "the last column", report);
        }
        for (file, bytes) in walk::files_of::<Aed>(files) {
            let Ok(actor) = Aed::decode(&bytes, &file.setting.options) else { continue };
            check_end(file, bytes.len(), actor.trailing.len(), "the end marker", report);
        }
    }

    fn references(&self, files: &Mod<'_>) -> Vec<Reference> {
        references::list(files)
    }
}

/// The folders of a mod's loose actors, and then its archives.
fn own_actors<'m>(files: &Mod<'m>) -> Vec<&'m Path> {
    let mut places: Vec<_> =
        walk::listed::<Aed>(files).filter_map(|file| file.path.parent()).collect();
    places.dedup();
    places.extend(walk::listed::<Pak>(files).map(|file| &*file.path));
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
