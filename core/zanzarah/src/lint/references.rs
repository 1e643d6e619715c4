//! Who defines and uses each UID.

use super::walk::{self, PlacedRow, PlacedScript};
use crate::fbs::{Content, schema};
use crate::program::LabelSearch;
use crate::script::{Script, Value};
use crate::uid::{TableId, Uid};
use crate::{Fbs, Zzs};
use opproof_base::Format;
use opproof_base::game::{Mod, Place, Reference};

pub(super) fn list(files: &Mod<'_>) -> Vec<Reference> {
    let mut found = Vec::new();
    for (file, bytes) in walk::files_of::<Zzs>(files) {
        let script = PlacedScript::alone(&Script::read(&bytes), &file.path, &walk::setup_of(file));
        of_script(&script, &mut found);
    }
    for (file, bytes) in walk::files_of::<Fbs>(files) {
        let Ok(table) = Fbs::decode(&bytes, &file.setting.options) else { continue };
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
