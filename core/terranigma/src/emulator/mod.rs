//! Runs scripts as the game's engine does: entities in a list, each taking a turn in every frame.

mod commands;
mod engine;
mod entity;
mod first_actors;
mod flags;
mod handler;
mod instruction;
mod list;
mod memory;
mod ports;
pub(crate) mod probe;
mod rom_engine;
mod scheduler;
pub(crate) mod script_2016;
mod setup;
mod slots;
mod state;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub(crate) use self::engine::Actors;
use self::engine::{Engine, RunInputs};
use self::handler::COP_VECTOR;
use self::memory::Ram;
use self::setup::{EngineChoice, Setup};
use self::state::{Change, State};
use crate::model::program::Program;
use crate::tables::address::{LAST, Long};
use opproof_base::text::excerpt;
use opproof_base::trace::{Log, Machine, Outside, Run, Start, Stop};
use opproof_base::{Error, ErrorKind, Result};

/// Starts `actors` in an otherwise empty world. `program` holds the bytes at hand.
pub(crate) fn start<'v>(
    program: &'v Program<'v>,
    actors: Actors,
    start: &Start<'_>,
) -> Result<Run<'v>> {
    let setup: Setup = start.scenario.setup()?;
    if setup.engine == EngineChoice::Rom && program.byte(COP_VECTOR).is_none() {
        let message = "scenario: `engine = \"rom\"` needs a ROM, and this file holds no engine; \
                       trace the ROM, with --select on the script's address";
        return Err(Error::new(ErrorKind::Scenario, 0, message));
    }
    let mut ram = Ram::holding(program);
    setup.fill(&mut ram, start.scenario.seed());
    let inputs = Rc::new(RunInputs::new(program, actors, setup));
    Ok(Run::new(Emulator { inputs, state: State { ram, ..State::default() }, frame: 0 }))
}

/// Starts a file at its first byte, or at the address that the scenario selects.
pub(crate) fn start_file<'v>(program: &'v Program<'v>, with: &Start<'_>) -> Result<Run<'v>> {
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
    inputs: Rc<RunInputs<'v>>,
    state: State,
    /// The frame that is running, from 1.
    frame: u32,
}

impl Machine for Emulator<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let Self { inputs, state, frame } = self;
        Engine { inputs, state, frame, outside, log }.advance()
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
        (&self.state, self.frame.min(self.inputs.last_input_frame.saturating_add(1))).hash(hasher);
    }
}
