//! The rules that look from one file into others: UIDs, actors and their animations.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use opproof_base::Options;
use opproof_base::game::{Place, Report, Severity};
use opproof_base::text::{excerpt, nearest};

use super::rules::*;
use super::walk::{PlacedRow, PlacedScript};
use crate::install::{Actors, Animations, Library};
use crate::model::{Content, Instruction, Row, Table, Value};
use crate::tables::{Animation, Command, Slot, TableId, Uid, schema};

/// Checks what one file points to.
pub(super) struct Links<'a> {
    library: Library<'a>,
    actors: Actors,
    /// The NPCs in the file itself, if its name does not say that it is the NPC table.
    own_npcs: HashSet<Uid>,
    /// The actors that the file names, in lower case, and where.
    named_actors: Vec<(Vec<u8>, Place)>,
}

/// A file that lacks more actors than this, and most of those that it names, leans on the base game.
const FEW_ACTORS: usize = 8;

impl<'a> Links<'a> {
    pub(super) fn new(library: Library<'a>, actors: Actors) -> Self {
        Self { library, actors, own_npcs: HashSet::new(), named_actors: Vec::new() }
    }

    /// Lets the NPCs of a table with no telling name count as rows of the NPC table, as in a trace.
    pub(super) fn add_own_npcs(&mut self, table: &Table<'_>, options: &Options) {
        let is_npc =
            |row: &&Row<'_>| options.table.is_none() && row.table(options) == Some(TableId::Npcs);
        self.own_npcs.extend(table.rows.iter().filter(is_npc).map(|row| row.uid));
    }

    pub(super) fn check_cells(&mut self, row: &PlacedRow<'_>, report: &mut Report) {
        for (position, cell, offset) in row.cells() {
            let place = || row.place_of(position, offset);
            match (&cell.content, row.table, position) {
                (Content::Reference { uid, .. }, ..) => {
                    if let Some(table) = self.lacking(*uid, &[TableId::Texts], report) {
                        let finding = report.add(&DANGLING_UID, place(), no_row(table, *uid));
                        finding.severity = Severity::Warning;
                        finding.fold = Some("references to texts that are not there".to_owned());
                    }
                }
                (Content::Text { text, .. }, Some(TableId::Fairies), schema::FAIRY_ACTOR) => {
                    self.named_actors.push((text.to_ascii_lowercase(), place()));
                }
                _ => {}
            }
        }
    }

    /// Checks the scripts of one NPC or item.
    pub(super) fn check_scripts(&mut self, scripts: &[&PlacedScript], report: &mut Report) {
        let (mut models, mut has_init) = (BTreeSet::new(), false);
        for script in scripts {
            for instruction in &script.program.instructions {
                self.check_uids(script, instruction, report);
                self.check_card(script, instruction, report);
            }
            for set in script.program.all(Command::SetModel).filter(|set| set.value(0).is_some()) {
                self.named_actors.push((set.word().to_ascii_lowercase(), script.place_of(set)));
                models.insert(set.word());
                has_init |= script.program.slot == Slot::Init || scripts.len() == 1;
            }
        }
        // An NPC whose Init sets no model, or that changes its row, may have any.
        let is_settled =
            |s: &&&PlacedScript| s.program.all(Command::ChangeDatabase).next().is_none();
        for script in scripts.iter().filter(|_| has_init).filter(is_settled) {
            self.check_animations(script, &models, report);
        }
    }

    fn check_uids(&self, script: &PlacedScript, instruction: &Instruction, report: &mut Report) {
        let parameters = instruction.command.iter().flat_map(|command| command.spec().parameters);
        for (position, parameter) in parameters.enumerate() {
            // A trace takes a missing argument for 0, and changeDatabase faults on any unknown row.
            let is_row_change =
                instruction.is(Command::ChangeDatabase) && instruction.flaw.is_none();
            let uid = match instruction.value(position) {
                Some(Value::Uid(uid)) => uid,
                None if is_row_change => Uid(0),
                _ => continue,
            };
            let Some(table) = self.lacking(uid, parameter.kind.tables(), report) else { continue };
            let place = script.place_of(instruction);
            match uid.table().filter(|&other| self.library.holds(other, uid)) {
                None => _ = report.add(&DANGLING_UID, place, no_row(table, uid)),
                Some(other) => {
                    let (found, wanted) = (other.file_name(), table.file_name());
                    let message = format!("{uid} is a row of {found}, not of {wanted}");
                    let severity = if is_row_change { Severity::Error } else { Severity::Warning };
                    report.add(&BAD_ARGUMENT, place, message).severity = severity;
                }
            }
        }
    }

    fn check_card(&self, script: &PlacedScript, instruction: &Instruction, report: &mut Report) {
        let Some((table, id)) = instruction.card() else { return };
        let (noun, file) = (table.noun(), table.file_name());
        if !self.library.has_table(table) {
            return report.note(format!(
                "{noun} cards are not checked: give the folder of {file} with --database"
            ));
        }
        if self.library.card(table, id).is_none() {
            let message = format!("{file} has no {noun} with the card id {id}");
            let finding = report.add(&UNKNOWN_CARD, script.place_of(instruction), message);
            let only_looks =
                [Command::IfPlayerHasCards, Command::RemovePlayerCards, Command::IfIsWizform];
            if only_looks.into_iter().any(|command| instruction.is(command)) {
                finding.severity = Severity::Warning;
            }
        }
    }

    /// The table that should hold `uid`, if that is at hand and none of `expected` holds it.
    pub(super) fn lacking(
        &self,
        uid: Uid,
        expected: &[TableId],
        report: &mut Report,
    ) -> Option<TableId> {
        let holds = |&table: &TableId| {
            self.library.holds(table, uid)
                || (table == TableId::Npcs && self.own_npcs.contains(&uid))
        };
        if expected.iter().any(holds) {
            return None;
        }
        let table =
            uid.table().filter(|table| expected.contains(table)).or(expected.first().copied())?;
        if !self.library.has_table(table) && (table != TableId::Npcs || self.own_npcs.is_empty()) {
            let (noun, file) = (table.noun(), table.file_name());
            report.note(format!(
                "{noun} UIDs are not checked: give the folder of {file} with --database"
            ));
            return None;
        }
        Some(table)
    }

    fn check_animations(
        &self,
        script: &PlacedScript,
        models: &BTreeSet<Arc<[u8]>>,
        report: &mut Report,
    ) {
        for play in script.program.all(Command::PlayAnimation).filter(|play| play.flaw.is_none()) {
            let animation = Animation(play.int(0));
            let lacks =
                |model: &Arc<[u8]>| self.actors.find(model).is_some_and(|a| a.lacks(animation));
            if let (Some(op), true) = (animation.op(), models.iter().all(lacks)) {
                let names: Vec<_> = models.iter().take(4).map(|model| self.shown(model)).collect();
                let message =
                    format!("the actor {} has no {} animation", names.join(" or "), op.name());
                report.add(&MISSING_ANIMATION, script.place_of(play), message);
            }
        }
    }

    /// Reports the missing actors. Without the base game's, a few are warnings and many are a note.
    pub(super) fn finish(self, report: &mut Report) {
        for (name, place) in &self.named_actors {
            if self.actors.find(name).is_some_and(Animations::is_damaged) {
                let name = self.shown(name);
                let message = format!("the actor file {name}.aed does not decode");
                report.add(&MISSING_ACTOR, place.clone(), message).fold = Some(name);
            }
        }
        let named: BTreeSet<_> = self.named_actors.iter().map(|(name, _)| name).collect();
        let missing = named.iter().filter(|name| self.actors.find(name).is_none()).count();
        let is_partial = !self.actors.are_complete() && missing > FEW_ACTORS.max(named.len() / 2);
        if missing > 0 && (self.actors.is_empty() || is_partial) {
            return report.note("actors and their animations are not all checked: give the game's DATA_0.PAK with --actors");
        }
        // Only a few missing actors get a hint, since each hint costs a pass over all names.
        let mut known = Vec::new();
        if (1..=FEW_ACTORS).contains(&missing) {
            known.extend(self.actors.names().map(|name| self.shown(name)));
            known.sort();
        }
        for (name, place) in
            self.named_actors.iter().filter(|(name, _)| self.actors.find(name).is_none())
        {
            let name = self.shown(name);
            let near = nearest(&name, &known);
            let hint = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
            let scope = if self.actors.are_complete() { "" } else { " among the loose ones" };
            let message = format!("there is no actor file {name}.aed{scope}{hint}");
            let finding = report.add(&MISSING_ACTOR, place.clone(), message);
            finding.fold = Some(name);
            if !self.actors.are_complete() {
                finding.severity = Severity::Warning;
            }
        }
    }

    fn shown(&self, name: &[u8]) -> String {
        excerpt(&self.library.code_page().lossy(name))
    }
}

fn no_row(table: TableId, uid: Uid) -> String {
    format!("{} has no {} row {uid}", table.file_name(), table.noun())
}
