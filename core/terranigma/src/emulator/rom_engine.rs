//! The scenario key `engine = "rom"`: a trace whose commands run through the ROM's handlers.

use std::collections::{BTreeMap, BTreeSet};

use super::engine::{Engine, address, word};
use super::entity::{Entity, NEXT};
use super::handler::{self, Exit, is_scratch};
use super::memory::{LIST_HEAD, Ram, Write, ram_place};
use super::state::{Change, Turn};
use crate::tables::address::advance;
use crate::tables::command_set::Invocation;
use crate::tables::commands::Command;

/// The most written bytes that a trace shows for one handler.
const SHOWN_BYTES: usize = 64;

impl Engine<'_, '_> {
    /// Runs the command at the program counter through its handler. If that cannot finish,
    /// nothing is changed, and the error says why.
    pub(super) fn run_in_rom(
        &mut self,
        turn: Turn,
        command: Command,
        invocation: Option<&Invocation<'_>>,
    ) -> Result<(), String> {
        // A handler's loads ask nothing, so the flags that it will test are asked for here.
        let fields = invocation.into_iter().flat_map(Invocation::fields);
        let flags = fields.filter(|(operand, _)| operand.kind.is_flags()).flat_map(|it| it.1);
        for &flag in flags.filter(|_| command != Command::WriteFlag) {
            self.flag(flag as u16);
        }

        let before = self.state.cpu;
        let run = handler::run(self.inputs, before, self.state.ram.clone());
        let exit = run.end.map_err(|stuck| format!("the handler {stuck}"))?;
        let listed = listed_entities(&run.ram).ok_or("the handler breaks the list of entities")?;
        let adds_entity = listed.iter().any(|&entity| !self.state.slots.is_listed(entity));
        if command.starts_entity() && !adds_entity {
            return Err("the handler finds no free slot, since the game has not set any up".into());
        }

        (self.state.cpu, self.state.ram) = (run.cpu, run.ram);
        match exit {
            Exit::Goto(target) => self.log.event("handler").with("next", address(target)),
            Exit::EndTurn => self.log.event("handler").with("next", "turn"),
        };
        self.report_handler_writes(&run.writes);
        self.adopt_list(&listed);
        self.note_warp();
        if let Some(invocation) = invocation {
            self.keep_hit_callbacks(invocation, Entity(before.x));
            let next = advance(before.counter(), invocation.stride());
            let ways: &[_] = match exit {
                Exit::Goto(target) if target == next => &["next"],
                Exit::Goto(_) => &["jump", "again", "skip"],
                Exit::EndTurn => &["wait", "delete", "again", "jump"],
            };
            if let Some(way) = ways.iter().find(|way| command.ways().contains(way)) {
                self.log.way(way);
            }
        }
        if exit == Exit::EndTurn {
            self.end_turn(turn);
        }
        Ok(())
    }

    /// Shows the last value of each byte that outlasts the command.
    fn report_handler_writes(&mut self, writes: &[Write]) {
        let mut lasting = BTreeMap::new();
        for &write in writes.iter().filter(|it| !ram_place(it.address).is_some_and(is_scratch)) {
            lasting.entry(write.address).or_insert(write).value = write.value;
        }
        let lasting: Vec<_> = lasting.into_values().collect();
        let (shown, others) = lasting.split_at(lasting.len().min(SHOWN_BYTES));
        self.report_writes(shown, 2);
        if !others.is_empty() {
            self.log.event("more_writes").with("bytes", others.len());
        }
        lasting.into_iter().for_each(|write| self.report_stored_flags(write));
    }

    /// Tells the scheduler of the entities that a handler has linked or unlinked.
    fn adopt_list(&mut self, listed: &BTreeSet<Entity>) {
        for entity in self.state.slots.listed().filter(|entity| !listed.contains(entity)) {
            self.state.slots.delete(entity);
            self.log.event("delete").with("entity", word(entity.0));
            if entity == self.inputs.setup.entity.0 {
                self.state.changes.insert(Change::Deletes(entity));
            }
        }
        for &entity in listed {
            if !self.state.slots.is_listed(entity) {
                self.state.slots.add(entity);
                self.state.unplaced.remove(&entity);
                let script = address(self.state.ram.resume_point(entity));
                self.log.event("spawn").with("entity", word(entity.0)).with("script", script);
            }
        }
    }

    /// Where the game keeps these is not known, so the scenario's hits need a copy.
    fn keep_hit_callbacks(&mut self, invocation: &Invocation<'_>, actor: Entity) {
        let is_built_in = !self.inputs.program.commands.is_redefined(Command::OnHit);
        if let (Command::OnHit, &[target, resume], true) =
            (invocation.command, &invocation.values[..], is_built_in)
        {
            let unplaced = self.state.unplaced.entry(actor).or_default();
            (unplaced.hit_target, unplaced.hit_resume) = (target as u16, Some(resume));
        }
    }
}

/// The entities in the list, unless it loops or leads to something that is no slot.
fn listed_entities(ram: &Ram) -> Option<BTreeSet<Entity>> {
    let (mut listed, mut entity) = (BTreeSet::new(), Entity(ram.word(LIST_HEAD)));
    while entity != Entity::NONE {
        entity.slot().filter(|_| listed.insert(entity))?;
        entity = Entity(ram.get(entity, NEXT));
    }
    Some(listed)
}
