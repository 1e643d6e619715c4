//! Who defines and uses each UID.

use opproof_base::game::{Mod, Place, Reference};

use super::walk;
use super::walk::{PlacedRow, PlacedScript};
use crate::model::{Content, LabelSearch, Script, Table, Value};
use crate::tables::{TableId, Uid, names, schema};

pub(crate) fn list(files: &Mod<'_>) -> Vec<Reference> {
    let mut found = Vec::new();
    for (file, bytes) in walk::files_of(files, names::SCRIPT) {
        let script = PlacedScript::alone(&Script::read(&bytes), &file.path, &walk::setup_of(file));
        of_script(&script, &mut found);
    }
    for (file, bytes) in walk::files_of(files, names::TABLE) {
        let Ok(table) = Table::read(&bytes, &file.setting.options) else { continue };
        walk::rows(&table, file).for_each(|row| of_row(&row, &mut found));
    }
    found
}

fn of_row(row: &PlacedRow<'_>, found: &mut Vec<Reference>) {
    found.push(reference(row.row.uid, "defines", row.place.clone()));
    for (position, cell, offset) in row.cells() {
        let (uid, role) = match (&cell.content, row.table, position) {
            (Content::Reference { uid, .. }, ..) => (*uid, "refers"),
            (
                Content::Integer(npc @ (..=-1 | 1..)),
                Some(TableId::Dialog),
                schema::DIALOG_SPEAKER,
            ) => (Uid(*npc as u32), "speaker"),
            _ => continue,
        };
        found.push(reference(uid, role, row.place_of(position, offset)));
    }
    row.scripts(LabelSearch::default()).iter().for_each(|script| of_script(script, found));
}

/// A script's use of a UID goes by the name of its command.
fn of_script(script: &PlacedScript, found: &mut Vec<Reference>) {
    for instruction in &script.program.instructions {
        let Some(command) = instruction.command else { continue };
        for position in 0..command.spec().parameters.len() {
            if let Some(Value::Uid(uid)) = instruction.value(position) {
                found.push(reference(uid, command.name(), script.place_of(instruction)));
            }
        }
    }
}

fn reference(uid: Uid, role: &'static str, place: Place) -> Reference {
    Reference::new("uid", uid.0, uid.to_string(), role, place)
}
