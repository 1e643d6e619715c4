//! Who is there when the first frame begins: one script, or the actors of a spawn list.

use std::collections::BTreeSet;

use super::engine::{Actors, Engine};
use super::entity::{CONTROL, Entity, PARAMETER, POSE, STATUS, X, Y, position_of_cell};
use super::list::Position;
use super::memory::MAP;
use crate::model::rom::image::is_rom_size;
use crate::model::walk::is_blank;
use crate::tables::address::{Long, advance, in_bank, rom_offset};
use crate::tables::layout::{Unreadable, Values};
use crate::tables::shape::Shape;
use opproof_base::trace::{End, Stop};

/// Where the player's own script starts. A record that names it only places the player.
const PLAYER_SCRIPT: u32 = 0x84_A12E;

/// The bit that continues the chain of a spawn list, but not that of a command.
const LIST_JOIN: u32 = 0x0800;

/// A record of a spawn list, or a header.
struct Record {
    shape: Shape,
    values: Values,
    /// The address after it.
    next: u32,
}

impl Engine<'_, '_> {
    pub(super) fn place_first_actors(&mut self) -> Result<(), Stop> {
        let program = self.inputs.program;
        let (start, shape) = match self.inputs.actors {
            Actors::At(start) => {
                (start, program.starting_at(start).and_then(|i| program.items[i].item.shape()))
            }
            Actors::OfMap { map, list } => {
                self.state.ram.set_word(MAP, map);
                (list, Some(Shape::List))
            }
        };
        match shape {
            Some(Shape::List) => return self.walk_list(self.record(Shape::List, start)?.next),
            Some(shape) if shape.tag().is_some() => return self.walk_list(start),
            Some(header @ (Shape::ActorHeader | Shape::ShortHeader)) => {
                self.add_actor(Entity::FIRST, header, start);
            }
            _ => self.add_script(Entity::FIRST, start),
        }
        Ok(())
    }

    fn walk_list(&mut self, mut at: u32) -> Result<(), Stop> {
        let mut visited = BTreeSet::new();
        while visited.insert(at) {
            let tag = self.code(at, 0).ok_or_else(|| leaves(at))?;
            let shape = Shape::of_record(tag).ok_or_else(|| {
                Stop::new(End::Unknown, format!("the record at {} starts with {tag:02X}", Long(at)))
            })?;
            if shape != Shape::EndList && self.is_blank_in_rom(at) {
                let reason = format!("the spawn list runs into blank space at {}", Long(at));
                return Err(Stop::new(End::Outside, reason));
            }
            let record = self.record(shape, at)?;
            match shape {
                Shape::EndList => return Ok(()),
                Shape::JumpIf if self.list_chain(record.list("flags"))? => {
                    at = in_bank(at, record.get("target"));
                    continue;
                }
                Shape::JumpIf => {}
                _ if record.list("actor").is_empty() => {
                    self.log
                        .note(format!("`{}` is not understood, and starts nothing", shape.name()));
                }
                _ => self.add_listed(&record),
            }
            at = record.next;
        }
        Err(Stop::fault(format!("the spawn list loops at {}", Long(at))))
    }

    /// Zeros read as records, so without this a list would go on to the end of its bank.
    fn is_blank_in_rom(&self, at: u32) -> bool {
        let program = self.inputs.program;
        let offset = program.space.offset(at).filter(|_| is_rom_size(program.space.len));
        offset.is_some_and(|offset| is_blank(&program.image()[offset..]))
    }

    /// How several words combine is not documented. They are read as a command's chain, and the
    /// scenario answers for one that has a join which a command's cannot have.
    fn list_chain(&mut self, words: &[u32]) -> Result<bool, Stop> {
        let mut joined = words.iter().rev().skip(1);
        if joined.all(|&word| word & LIST_JOIN == 0) {
            Ok(self.chain(words))
        } else {
            self.outside.condition("conditions")
        }
    }

    fn add_listed(&mut self, record: &Record) {
        let (header, actor) = (Shape::ActorHeader, record.get("actor"));
        if record.shape == Shape::SpawnFb {
            let at = Long(actor);
            self.log.note(format!("the effect at {at} takes no slot, and is not run"));
            return;
        }
        let has_position = !record.list("x").is_empty();
        let (x, y) = position_of_cell(record.get("x") as u16, record.get("y") as u16);
        if rom_offset(script_of(header, actor)) == rom_offset(PLAYER_SCRIPT) {
            if has_position && !self.inputs.setup.player.is_placed() {
                self.state.ram.place_player(x, y);
            }
            self.log.note("the player's own script is not run");
            return;
        }
        let Some(entity) = self.state.slots.free() else {
            self.log.note("the list has more actors than there are slots");
            return;
        };
        let ram = &mut self.state.ram;
        // An `FE` record has no position, and its actor starts in the first cell.
        ram.set(entity, X, x);
        ram.set(entity, Y, y);
        ram.set(entity, PARAMETER, record.get("parameter") as u16);
        self.log.note(format!("{entity} is the actor at {}", Long(actor)));
        self.add_actor(entity, header, actor);
    }

    /// A header that is not at hand leaves the fields at 0, and the trace ends at its code.
    fn add_actor(&mut self, entity: Entity, header: Shape, at: u32) {
        if let (Shape::ActorHeader, Ok(record)) = (header, self.record(header, at)) {
            for (field, name) in [(POSE, "pose"), (STATUS, "flags_04"), (CONTROL, "flags_06")] {
                self.state.ram.set(entity, field, record.get(name) as u16);
            }
        }
        self.add_script(entity, script_of(header, at));
    }

    fn add_script(&mut self, entity: Entity, script: u32) {
        self.state.ram.give_script(entity, script);
        self.state.link(entity, Position::Last);
    }

    fn record(&self, shape: Shape, at: u32) -> Result<Record, Stop> {
        match self.inputs.program.read(shape, at) {
            Ok((values, next)) => Ok(Record { shape, values, next }),
            Err(Unreadable::CutOff) => Err(leaves(at)),
            Err(reason) => {
                Err(Stop::new(End::Unknown, format!("the record at {}: {reason}", Long(at))))
            }
        }
    }
}

impl Record {
    /// The values of a field. There are none if this shape lacks it.
    fn list(&self, name: &str) -> &[u32] {
        let mut fields = self.shape.layout().fields(&self.values);
        fields.find(|(operand, _)| operand.name == name).map_or(&[], |(_, values)| values)
    }

    fn get(&self, name: &str) -> u32 {
        self.list(name).first().copied().unwrap_or(0)
    }
}

/// Where the code starts after the header at `at`.
fn script_of(header: Shape, at: u32) -> u32 {
    let operands = header.layout().0.iter();
    advance(at, operands.map(|operand| operand.kind.unit() * operand.kind.count(&[])).sum())
}

fn leaves(at: u32) -> Stop {
    Stop::new(End::Outside, format!("the spawn list goes on at {}, which is not at hand", Long(at)))
}
