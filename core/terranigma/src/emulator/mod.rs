//! Runs scripts as the game's engine does: entities in a list, each taking a turn in every frame.

mod cast;
mod commands;
mod entity;
mod flags;
mod instruction;
mod list;
mod memory;
mod scheduler;
mod setup;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

pub(super) use self::cast::Actors;
use self::entity::{Entity, Kept, SLOTS};
use self::list::Slots;
use self::memory::Ram;
use self::scheduler::Phase;
use self::setup::Setup;
use super::address::{LAST, Long};
use super::program::Program;
use opproof_base::text::excerpt;
use opproof_base::trace::{Datum, Log, Machine, Outside, Run, Start, Stop};
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Cpu;

/// Starts `actors` in an otherwise empty world. `program` holds the bytes at hand.
pub(super) fn start<'v>(
    program: &'v Program<'v>,
    actors: Actors,
    start: &Start<'_>,
) -> Result<Run<'v>> {
    let setup: Setup = start.scenario.setup()?;
    let mut ram = Ram::holding(program);
    setup.fill(&mut ram, start.scenario.seed());
    let names = [const { OnceCell::new() }; SLOTS];
    let given = Rc::new(Given { last_cue: setup.last_cue(), program, actors, setup, names });
    Ok(Run::new(Emulator { given, state: State { ram, ..State::default() }, frame: 0 }))
}

/// Starts a file at its first byte, or at the address that the scenario selects.
pub(super) fn start_file<'v>(program: &'v Program<'v>, with: &Start<'_>) -> Result<Run<'v>> {
    let selected = |part: &str| {
        let digits = part.trim_start_matches('$').trim_start_matches("0x").replacen(':', "", 1);
        let address = u32::from_str_radix(&digits, 16).ok();
        address.filter(|&address| address <= LAST && program.byte(address).is_some()).ok_or_else(
            || {
                let (part, first) = (excerpt(part), Long(program.space.address(0)));
                Error::new(
                    ErrorKind::Part,
                    0,
                    format!("`{part}` is no address in this file, which starts at {first}"),
                )
            },
        )
    };
    let address = with.scenario.part().map_or(Ok(program.space.address(0)), selected)?;
    start(program, Actors::At(address), with)
}

#[derive(Clone)]
struct Emulator<'v> {
    given: Rc<Given<'v>>,
    state: State,
    /// The frame that is running, from 1.
    frame: u32,
}

/// What stays the same throughout a run.
struct Given<'v> {
    program: &'v Program<'v>,
    actors: Actors,
    setup: Setup,
    /// The last frame for which the scenario plans anything.
    last_cue: u32,
    /// What a trace calls the entity in each slot.
    names: [OnceCell<Arc<str>>; SLOTS],
}

#[derive(Clone, Default, Hash)]
struct State {
    cpu: Cpu,
    ram: Ram,
    phase: Phase,
    slots: Slots,
    kept: BTreeMap<Entity, Kept>,
    /// Whether the trace ends with this frame.
    leaving_map: bool,
    changes: BTreeSet<Change>,
}

/// A change that outlasts the script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Change {
    Flag(u16, bool),
    Gives(u16),
    Takes(u16),
    Warps(Option<u16>),
    Deletes(Entity),
}

/// The emulator during one step, with its source of answers and its log.
struct Engine<'a, 'o> {
    given: &'a Given<'a>,
    state: &'a mut State,
    frame: &'a mut u32,
    outside: &'a mut Outside<'o>,
    log: &'a mut Log,
}

impl Machine for Emulator<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let Self { given, state, frame } = self;
        Engine { given, state, frame, outside, log }.advance()
    }

    fn outcome(&self) -> Vec<String> {
        let describe = |change: &Change| match *change {
            Change::Flag(flag, true) => format!("sets flag ${flag:03X}"),
            Change::Flag(flag, false) => format!("clears flag ${flag:03X}"),
            Change::Gives(item) => format!("gives item ${item:02X}"),
            Change::Takes(item) => format!("takes item ${item:02X}"),
            Change::Warps(Some(map)) => format!("warps to map ${map:03X}"),
            Change::Warps(None) => "warps".to_owned(),
            Change::Deletes(entity) => format!("deletes {entity}"),
        };
        self.state.changes.iter().map(describe).collect()
    }
}

impl Hash for Emulator<'_> {
    /// Once the scenario plans nothing more, one frame is as good as another.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.state, self.frame.min(self.given.last_cue.saturating_add(1))).hash(hasher);
    }
}

fn word(value: u16) -> Datum {
    Datum::Hex(value.into(), 4)
}

fn address(value: u32) -> Datum {
    Datum::Hex(value, 6)
}
