//! Who defines and uses each UID and each card, and where NPCs stand.

use opproof_base::Result;
use opproof_base::game::{Mod, ModFile, Place, Reference};

use super::walk;
use super::walk::{OwnTables, PlacedRow, PlacedScript};
use crate::install::Library;
use crate::model::{
    Content, FieldValue, FloatList, LabelSearch, Record, Scene, Script, Table, Value,
};
use crate::tables::{TableId, Uid, WILD_FAIRY_TRIGGER, names, schema};

/// Gathers the references in one file, and names them from the tables around it.
struct Collector<'c> {
    library: Library<'c>,
    found: &'c mut Vec<Reference>,
}

pub(crate) fn list(files: &Mod<'_>) -> Vec<Reference> {
    let (tables, mut found) = (OwnTables::of(files), Vec::new());
    for format in [names::SCRIPT, names::TABLE, names::SCENE] {
        for (file, bytes) in walk::files_of(files, format) {
            let mut collector =
                Collector { library: tables.library(file, files.world), found: &mut found };
            // The harness reports a file that does not decode.
            _ = collector.add_file(file, &bytes);
        }
    }
    found
}

impl Collector<'_> {
    fn add_file(&mut self, file: &ModFile, bytes: &[u8]) -> Result<()> {
        match file.format {
            names::SCRIPT => self.add_script(&PlacedScript::alone(
                &Script::read(bytes),
                &file.path,
                &walk::setup_of(file),
            )),
            names::TABLE => walk::rows(&Table::read(bytes, &file.setting.options)?, file)
                .for_each(|row| self.add_row(&row)),
            _ => walk::triggers(&Scene::read(bytes)?, file)
                .for_each(|(trigger, place)| self.add_trigger(trigger, place)),
        }
        Ok(())
    }

    fn add_row(&mut self, row: &PlacedRow<'_>) {
        self.add_uid(row.row.uid, "defines", row.place.clone());
        if let Some((table, id)) =
            row.table.and_then(|table| Some((table, row.row.card_id(table)?)))
        {
            self.add_card(table, id, "defines", row.place.clone());
        }
        for (position, cell, offset) in row.cells() {
            let is_speaker =
                (row.table, position) == (Some(TableId::Dialog), schema::DIALOG_SPEAKER);
            let (uid, role) = match cell.content {
                Content::Reference { uid, .. } => (uid, "refers"),
                Content::Integer(npc) if is_speaker && npc != 0 => (Uid(npc as u32), "speaker"),
                _ => continue,
            };
            self.add_uid(uid, role, row.place_of(position, offset));
        }
        row.scripts(LabelSearch::default()).iter().for_each(|script| self.add_script(script));
    }

    /// A script's use of something goes by the name of its command.
    fn add_script(&mut self, script: &PlacedScript) {
        for instruction in &script.program.instructions {
            let Some(command) = instruction.command else { continue };
            for position in 0..command.spec().parameters.len() {
                if let Some(Value::Uid(uid)) = instruction.value(position) {
                    self.add_uid(uid, command.name(), script.place_of(instruction));
                }
            }
            if let Some((table, id)) = instruction.card() {
                self.add_card(table, id, command.name(), script.place_of(instruction));
            }
        }
    }

    fn add_trigger(&mut self, trigger: &Record<'_>, mut place: Place) {
        if let Some(FieldValue::Words(position)) = trigger.get("position") {
            place.location += &format!(", at {}", FloatList(position));
        }
        if let Some(npc) = trigger.number("npc") {
            let is_wild = trigger.number("kind") == Some(WILD_FAIRY_TRIGGER);
            self.add_uid(Uid(npc), if is_wild { "attacks" } else { "stands" }, place);
        } else if let Some(item) = trigger.number("item") {
            self.add_card(TableId::Items, item as i32, "lies", place);
        }
    }

    fn add_uid(&mut self, uid: Uid, role: &'static str, place: Place) {
        let mut reference = Reference::new("uid", uid.0, uid.to_string(), role, place);
        reference.name = self.library.text(uid, &[]);
        self.found.push(reference);
    }

    fn add_card(&mut self, table: TableId, id: i32, role: &'static str, place: Place) {
        let mut reference = Reference::new(table.noun(), id as u32, id.to_string(), role, place);
        reference.name = self.library.card_name(table, id);
        self.found.push(reference);
    }
}
