//! Runs one script for the table of January 2016, without frames or a CPU.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;

use crate::listing::script_2016::Labels;
use crate::model::script_2016::{Instruction, Stream, Unreadable};
use crate::tables::script_2016::{ANSWERS, Effect, Field};
use opproof_base::Result;
use opproof_base::trace::{Answer, Datum, End, Log, Machine, Outside, Run, Scenario, Stop};

/// The bits of a flag word that count.
const FLAG_NUMBER: u32 = 0xFFF;

/// The scenario's keys. The machine asks for them as it goes, so this only checks their types.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Setup {
    flags: Vec<u16>,
    choices: Vec<u8>,
    conditions: Vec<bool>,
    /// It means nothing here, and is allowed so that a scenario can serve the real format too.
    frames: u32,
}

#[derive(Clone)]
struct Emulator {
    name: Arc<str>,
    /// A jump may go to any byte, so the emulator reads bytes and not the decoded instructions.
    bytes: Rc<[u8]>,
    origin: u32,
    state: State,
}

#[derive(Clone, Default, Hash)]
struct State {
    next: u32,
    /// The flags that have been asked for or changed.
    flags: BTreeMap<u32, bool>,
    cleared: BTreeSet<u32>,
    /// The count and the start of the one loop.
    open_loop: Option<(u16, u32)>,
}

pub(crate) fn start<'v>(stream: &Stream<'_>, scenario: &Scenario) -> Result<Run<'v>> {
    scenario.setup::<Setup>()?;
    let mut bytes = Vec::new();
    stream.encode(&mut bytes);
    let (origin, state) = (stream.origin, State { next: stream.origin, ..State::default() });
    Ok(Run::new(Emulator { name: "script".into(), bytes: bytes.into(), origin, state }))
}

impl Machine for Emulator {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let address = self.state.next;
        let instruction = self.read().map_err(|reason| {
            if let Unreadable::UnknownLength(opcode) = reason {
                log.step_at_address(&self.name, address, opcode.op());
            }
            stop(&reason, address)
        })?;
        log.step_at_address(&self.name, address, instruction.opcode.op());
        log.operands(Labels::default().operands(&instruction, address));
        self.state.next = instruction.after(address);
        self.apply(&instruction, address, outside, log)
    }

    fn outcome(&self) -> Vec<String> {
        self.state.cleared.iter().map(|flag| format!("clears flag ${flag:03X}")).collect()
    }
}

impl Emulator {
    fn read(&self) -> Result<Instruction, Unreadable> {
        let offset = self.state.next.wrapping_sub(self.origin) as usize;
        Instruction::read(self.bytes.get(offset..).unwrap_or_default())
    }

    fn apply(
        &mut self,
        instruction: &Instruction,
        address: u32,
        outside: &mut Outside<'_>,
        log: &mut Log,
    ) -> Result<(), Stop> {
        let first = instruction.values.first().copied().unwrap_or(0);
        let flag = first & FLAG_NUMBER;
        let target = |wanted: &str| {
            let field = instruction.fields().find(|(name, ..)| *name == wanted);
            field.and_then(|(_, field, value)| field.address(value, address)).unwrap_or(address)
        };
        let (state, jump) = (&mut self.state, target("target"));
        match instruction.opcode.effect {
            Effect::Jump => state.next = jump,
            Effect::LoopBegin => state.open_loop = Some((first as u16, state.next)),
            Effect::LoopNext => {
                let none = || Stop::fault("a loop ends that was never set up");
                let (count, start) = state.open_loop.as_mut().ok_or_else(none)?;
                *count = count.wrapping_sub(1);
                log.event("loop").with("count", *count);
                let again = (*count != 0).then_some(*start);
                state.branch("again", again, log);
            }
            Effect::ClearFlag => {
                state.flags.insert(flag, false);
                state.cleared.insert(flag);
                log.event("flag").with("number", Datum::Hex(flag, 3)).with("set", false);
            }
            effect @ (Effect::IfSet | Effect::IfClear) => {
                let holds = state.is_set(flag, outside) == (effect == Effect::IfSet);
                state.branch("jump", holds.then_some(jump), log);
            }
            Effect::IfTold => {
                state.branch("jump", outside.condition("conditions")?.then_some(jump), log)
            }
            Effect::Choice => {
                let prompt = || "0 cancels, and the options go up to 3".to_owned();
                let way =
                    ANSWERS[outside.choose("choices", &[0, 1, 2, 3].map(Answer::Int), prompt)?];
                state.branch(way, Some(target(way)), log);
            }
            Effect::SkipIfClear if state.is_set(flag, outside) => state.branch("skip", None, log),
            Effect::SkipIfClear => {
                let next = self.state.next;
                let skipped = self.read().map_err(|reason| stop(&reason, next))?;
                self.state.branch("skip", Some(skipped.after(next)), log);
            }
            Effect::Finish => return Err(Stop::finished()),
            Effect::Event | Effect::Stops => record(instruction, log),
        }
        Ok(())
    }
}

impl State {
    fn is_set(&mut self, flag: u32, outside: &mut Outside<'_>) -> bool {
        *self.flags.entry(flag).or_insert_with(|| outside.holds("flags", flag.into()))
    }

    /// Goes to `target` by the way called `way`, or else carries on.
    fn branch(&mut self, way: &'static str, target: Option<u32>, log: &mut Log) {
        log.way(if target.is_some() { way } else { "next" });
        self.next = target.unwrap_or(self.next);
    }
}

impl Hash for Emulator {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

fn record(instruction: &Instruction, log: &mut Log) {
    let event = log.not_modelled().event("command");
    for (name, field, value) in instruction.fields() {
        match field {
            Field::Number(_) => event.with(name, value),
            Field::Raw(_) => event.with(name, Labels::default().spell(field, value, 0)),
            _ => event.with(name, Datum::Hex(value, 2 * field.len() as u8)),
        };
    }
}

fn stop(reason: &Unreadable, address: u32) -> Stop {
    match reason {
        Unreadable::End => Stop::new(End::Outside, format!("${address:06X} is outside the script")),
        Unreadable::CutOff(_) => Stop::new(End::Outside, reason.to_string()),
        _ => Stop::new(End::Unknown, reason.to_string()),
    }
}
