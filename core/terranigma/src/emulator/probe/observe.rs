//! One run of a handler, and what its way of leaving shows of the command.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use super::seed::{ADDRESSES, OPERAND_BYTES, Seed};
use crate::emulator::engine::{Actors, Engine, Overlay, RunInputs};
use crate::emulator::entity::{Entity, Field, RESUME, RETURN_POINT, SLOT_BYTES};
use crate::emulator::handler::{self, Executed, Exit, HandlerRun};
use crate::emulator::memory::{RAM_BASE, ram_place};
use crate::emulator::setup::Setup;
use crate::emulator::state::{Phase, State};
use crate::model::program::Program;
use crate::tables::address::in_bank;
use crate::tables::commands::{COP, Command};
use opproof_base::trace::{End, Log, Machine, Outside, Run, Scenario, Stop};
use opproof_w65816::{Control, Mnemonic};

/// Runs one command, through its handler or through the model.
pub(super) struct Prober<'p> {
    pub(super) inputs: RunInputs<'p>,
    pub(super) command: Command,
    /// The instructions that the handler has taken in all.
    pub(super) steps: usize,
    /// What a second run has shown not to be chance.
    confirmed: BTreeSet<Continuation>,
}

/// A run of the handler, and the state that it started from.
pub(super) struct Trial {
    pub(super) before: State,
    pub(super) handler: HandlerRun,
}

/// A run of the model.
pub(super) struct ModelRun {
    pub(super) exit: Exit,
    pub(super) state: State,
    pub(super) way: Option<&'static str>,
}

/// Where the script goes on, now or in its next turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Continuation {
    /// At the command itself.
    Again,
    /// After so many bytes of operands.
    Past(usize),
    /// At an address that the operands hold.
    Operand(Target),
    /// At an address that comes from memory, or is worked out.
    Elsewhere,
}

/// An address among the operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    pub(super) offset: usize,
    /// 2, or 3 with a bank.
    pub(super) bytes: usize,
}

/// How a handler left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leaving {
    CarryOn,
    Branch,
    Call,
    Yield,
    Retry,
    End,
}

/// What one finished run shows.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    pub(super) leaving: Leaving,
    /// The bytes of operands that it stepped over.
    pub(super) length: Option<usize>,
    /// The operand that it went to.
    pub(super) target: Option<Target>,
}

impl<'p> Prober<'p> {
    pub(super) fn new(program: &'p Program<'p>, command: Command) -> Self {
        let inputs = RunInputs::new(program, Actors::At(0), Setup::default());
        Self { inputs, command, steps: 0, confirmed: BTreeSet::new() }
    }

    pub(super) fn run(&mut self, seed: &Seed) -> Trial {
        self.lay_over_rom(seed);
        let before = seed.state(self.command);
        let handler = handler::run(&self.inputs, before.cpu, before.ram.clone());
        self.steps += handler.steps.len();
        Trial { before, handler }
    }

    /// Runs the model from the state `before`. There is no result if it refuses the command.
    pub(super) fn run_model(&mut self, seed: &Seed, before: &State) -> Option<ModelRun> {
        self.lay_over_rom(seed);
        let state = RefCell::new(before.clone());
        let machine = OneCommand { inputs: &self.inputs, state: &state };
        let trace = Run::new(machine).finish(&mut Scenario::default().answers(), 1);
        let (way, state) = (trace.steps.first()?.way, state.into_inner());
        let exit = match state.phase {
            Phase::Running(_) => Exit::Goto(state.cpu.counter()),
            _ => Exit::EndTurn,
        };
        (trace.end == End::Finished).then_some(ModelRun { exit, state, way })
    }

    /// What a trial of `seed` shows, if the handler finished.
    pub(super) fn observe(&mut self, seed: &Seed, trial: &Trial) -> Option<Observation> {
        let exit = trial.handler.end.ok()?;
        let continuation = trial.next_address().map(|next| self.explain(seed, trial, next));
        // A word in another field than the resume point may have looked like an address by chance.
        let is_certain = exit != Exit::EndTurn || trial.stored_pointer(RESUME).is_some();
        let continuation = continuation.filter(|&it| is_certain || it != Continuation::Elsewhere);
        let returns_past =
            trial.stored_pointer(RETURN_POINT).and_then(|address| past(seed, address));
        let leaving = match (exit, continuation) {
            (_, None) => Leaving::End,
            (_, Some(Continuation::Again)) => Leaving::Retry,
            (Exit::EndTurn, _) => Leaving::Yield,
            (_, Some(Continuation::Past(_))) => Leaving::CarryOn,
            (_, Some(Continuation::Operand(_))) if returns_past.is_some() => Leaving::Call,
            _ => Leaving::Branch,
        };
        // A call shows its length by its return point, also one that starts in the next turn.
        let (length, target) = match continuation {
            Some(Continuation::Past(length)) => (Some(length), None),
            Some(Continuation::Operand(target)) => (returns_past, Some(target)),
            _ => (None, None),
        };
        Some(Observation { leaving, length, target })
    }

    pub(super) fn lay_over_rom(&mut self, seed: &Seed) {
        let bytes = [&[COP, self.command.code()][..], &seed.operands].concat();
        self.inputs.overlay = Some(Overlay { at: seed.at, bytes });
    }

    /// Finds out where `next` came from. An address can match an operand, or lie just after the
    /// command, by chance. So each guess is tested by changing what it would depend on.
    fn explain(&mut self, seed: &Seed, trial: &Trial, next: u32) -> Continuation {
        let read = trial.operands_read();
        let holds_next = |&offset: &usize| {
            read.contains(&offset) && seed.operands[offset..][..2] == (next as u16).to_le_bytes()
        };
        let offsets: Vec<_> = (0..OPERAND_BYTES - 2).filter(holds_next).collect();
        let targets =
            offsets.iter().flat_map(|&offset| [2, 3].map(|bytes| Target { offset, bytes }));
        let nearby = if next == seed.at { Some(Continuation::Again) } else { None };
        let nearby = nearby.or(past(seed, next).map(Continuation::Past));
        let mut guesses = targets.map(Continuation::Operand).chain(nearby);
        if let Some(known) = guesses.find(|guess| self.confirmed.contains(guess)) {
            return known;
        }

        let target = offsets.into_iter().find_map(|offset| self.test_target(seed, offset));
        let found = target.map(Continuation::Operand).or_else(|| {
            let at = ADDRESSES[usize::from(seed.at == ADDRESSES[0])];
            let moved = self.run(&Seed { at, ..seed.clone() }).next_address()?;
            nearby.filter(|_| moved.wrapping_sub(at) == next.wrapping_sub(seed.at))
        });
        self.confirmed.extend(found);
        found.unwrap_or(Continuation::Elsewhere)
    }

    /// The target at `offset`, if the handler follows a change of those bytes.
    fn test_target(&mut self, seed: &Seed, offset: usize) -> Option<Target> {
        let mut follows = |bytes: usize| {
            let mut seed = seed.clone();
            let operand = &mut seed.operands[offset..][..bytes];
            operand.iter_mut().zip([0x55, 0x2A, 0x13]).for_each(|(byte, bits)| *byte ^= bits);
            let next = self.run(&seed).next_address();
            next.is_some_and(|next| next.to_le_bytes()[..bytes] == seed.operands[offset..][..bytes])
        };
        follows(2).then(|| Target { offset, bytes: if follows(3) { 3 } else { 2 } })
    }
}

/// How many bytes of operands lie before `address`, if it lies a little after the command byte.
fn past(seed: &Seed, address: u32) -> Option<usize> {
    Some(address.checked_sub(seed.at + 2)? as usize).filter(|length| length + 2 < Overlay::REACH)
}

impl Trial {
    pub(super) fn actor(&self) -> Entity {
        Entity(self.before.cpu.x)
    }

    /// The index of the step at which the dispatcher jumps to the handler.
    pub(super) fn dispatch_jump(&self) -> Option<usize> {
        let steps = &self.handler.steps;
        let is_push = |step: &Executed| {
            matches!(step.opcode.mnemonic, Mnemonic::Pha | Mnemonic::Phx | Mnemonic::Phy)
        };
        (0..steps.len()).find(|&index| match steps[index].opcode.control() {
            Control::JumpIndirect | Control::CallIndirect => true,
            // Pushing an address and returning to it is a jump too.
            Control::Return => steps[..index].last().is_some_and(is_push),
            _ => false,
        })
    }

    /// The steps after the dispatcher's.
    pub(super) fn own_steps(&self) -> &[Executed] {
        let steps = &self.handler.steps;
        &steps[self.dispatch_jump().map_or(steps.len(), |index| index + 1)..]
    }

    /// The instructions that ran, each with the way that it took if it is a branch.
    pub(super) fn path(&self) -> BTreeSet<(u32, Option<&'static str>)> {
        let steps = self.own_steps().iter();
        steps.map(|step| (step.before.counter(), step.before.way(step.opcode))).collect()
    }

    /// The offset in the operands of the byte at `address`, if it is one that is varied.
    pub(super) fn operand_offset(&self, address: u32) -> Option<usize> {
        let offset = address.checked_sub(self.before.cpu.counter() + 2)? as usize;
        (offset < OPERAND_BYTES).then_some(offset)
    }

    /// The offsets of the operand bytes that the handler itself read.
    pub(super) fn operands_read(&self) -> BTreeSet<usize> {
        let first = self.dispatch_jump().map_or(0, |index| self.handler.steps[index].reads);
        self.handler.reads[first..].iter().filter_map(|read| self.operand_offset(read.0)).collect()
    }

    /// Where the script goes on, now or in its next turn, if the handler said.
    fn next_address(&self) -> Option<u32> {
        match self.handler.end.ok()? {
            Exit::Goto(address) => Some(address),
            Exit::EndTurn => self.stored_pointer(RESUME).or_else(|| self.stored_nearby_address()),
        }
    }

    /// An address at or just after the command that the handler stored in any field of the actor.
    /// It is the resume point in an engine that keeps that in another field than the game does.
    fn stored_nearby_address(&self) -> Option<u32> {
        let (at, first) = (self.before.cpu.counter(), u32::from(self.actor().0));
        let places = self.handler.writes.iter().filter_map(|write| ram_place(write.address));
        let fields = places.filter(|place| (first..first + u32::from(SLOT_BYTES)).contains(place));
        let mut addresses = fields.map(|place| in_bank(at, self.handler.ram.word(place).into()));
        addresses.find(|address| (at..at + Overlay::REACH as u32).contains(address))
    }

    /// The address in a field of the actor, if the handler stored it.
    fn stored_pointer(&self, field: Field) -> Option<u32> {
        let address = RAM_BASE + self.actor().place(field);
        let is_stored = self.handler.writes.iter().any(|write| write.address == address);
        is_stored.then(|| self.handler.ram.pointer(self.actor(), field))
    }
}

impl Leaving {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::CarryOn => "carry on",
            Self::Branch => "branch",
            Self::Call => "call",
            Self::Yield => "yield",
            Self::Retry => "retry",
            Self::End => "end",
        }
    }
}

/// The model as a machine that stops after one command, and leaves its state behind.
#[derive(Clone)]
struct OneCommand<'a> {
    inputs: &'a RunInputs<'a>,
    state: &'a RefCell<State>,
}

impl Machine for OneCommand<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let state = &mut *self.state.borrow_mut();
        Engine { inputs: self.inputs, state, frame: &mut 1, outside, log }.advance()?;
        Err(Stop::finished())
    }
}

impl Hash for OneCommand<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.borrow().hash(hasher);
    }
}
