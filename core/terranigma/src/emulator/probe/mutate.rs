//! New seeds for the branches that chance would not take.
//!
//! A handler that compares a word with one value jumps once in 65,536 random states. So wherever a
//! run compared two values, the inputs that they may have come from are changed to make them
//! equal, and to make them differ by one.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::observe::Trial;
use super::seed::{OPERAND_BYTES, Seed};
use crate::emulator::handler::{Executed, is_scratch};
use crate::emulator::memory::{RAM_BYTES, ram_place};
use opproof_w65816::Mnemonic;

/// How many of the inputs that were read last before a comparison are tried as its source.
const SOURCES: usize = 4;

/// How many of a run's inputs are set to all zeros, and to all ones.
const FILLED_INPUTS: usize = 8;

/// The number of other work RAMs with which a new path is tried again.
const BACKGROUNDS: usize = 5;

/// A word that a handler reads, and that a seed can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Input {
    Operand(usize),
    Ram(u32),
}

/// Seeds that keep all that the `trial` of `seed` read, and so take its path, but have the rest of
/// the work RAM of `others`. They show a write that the path lacks, or that changed nothing.
pub(super) fn on_the_same_path(seed: &Seed, trial: &Trial, others: &[Seed]) -> Vec<Seed> {
    let places: BTreeSet<_> = trial.handler.reads.iter().filter_map(|it| ram_place(it.0)).collect();
    let changes: Vec<_> = places.into_iter().map(|at| (at, trial.before.ram.byte(at))).collect();
    let moved = |other: &Seed| Seed {
        background: Rc::clone(&other.background),
        changes: changes.clone(),
        ..seed.clone()
    };
    others.iter().take(BACKGROUNDS).map(moved).collect()
}

/// Seeds that differ from `seed` in one word that its `trial` read.
pub(super) fn neighbours(seed: &Seed, trial: &Trial) -> Vec<Seed> {
    let inputs = inputs(trial);
    let (mut changes, mut sites) = (Vec::new(), BTreeSet::new());
    for step in trial.own_steps() {
        let compared = compared_values(step, trial);
        let Some(pair) = compared.filter(|_| sites.insert(step.before.counter())) else { continue };
        let earlier = inputs.iter().rev().filter(|(read, _)| *read < step.reads);
        let earlier = earlier.map(|&(_, input)| (input, input.value(seed, trial)));
        changes.extend(equalising(pair, earlier.take(2 * SOURCES).collect()));
    }
    let first = inputs.iter().take(FILLED_INPUTS);
    changes.extend(first.flat_map(|&(_, input)| [(input, 0), (input, u16::MAX)]));

    let mut seen = BTreeSet::new();
    changes
        .retain(|&(input, value)| input.value(seed, trial) != value && seen.insert((input, value)));
    changes.into_iter().map(|(input, value)| input.set(seed, value)).collect()
}

/// The inputs in the order in which they were first read, each with the index of that read.
fn inputs(trial: &Trial) -> Vec<(usize, Input)> {
    let (reads, mut seen) = (&trial.handler.reads, BTreeSet::new());
    let first = trial.dispatch_jump().map_or(0, |index| trial.handler.steps[index].reads);
    let input = |index: usize| {
        let address = reads[index].0;
        let is_high_byte = reads[index - 1].0 + 1 == address;
        let place = ram_place(address).filter(|&place| !is_scratch(place) && place + 1 < RAM_BYTES);
        let offset = trial.operand_offset(address).filter(|offset| offset + 1 < OPERAND_BYTES);
        let input = offset.map(Input::Operand).or(place.map(Input::Ram))?;
        (!is_high_byte && seen.insert(input)).then_some((index, input))
    };
    (first.max(1)..reads.len()).filter_map(input).collect()
}

/// The register's value and the operand's, if the step compares or subtracts them.
fn compared_values(step: &Executed, trial: &Trial) -> Option<(u16, u16)> {
    let (cpu, widths) = (step.before, step.before.widths());
    let (register, is_wide) = match step.opcode.mnemonic {
        Mnemonic::Cmp | Mnemonic::Sbc | Mnemonic::Eor => (cpu.a, widths.wide_a),
        Mnemonic::Cpx => (cpu.x, widths.wide_index),
        Mnemonic::Cpy => (cpu.y, widths.wide_index),
        _ => return None,
    };
    // Whatever its mode, an instruction reads its operand last.
    let &[(_, last_but_one), (_, last)] = trial.handler.reads[..step.reads].last_chunk()?;
    Some(match is_wide {
        true => (register, u16::from_le_bytes([last_but_one, last])),
        false => (register & 0xFF, last.into()),
    })
}

/// New values for `inputs`, the latest first, that may bring the two values together.
fn equalising((left, right): (u16, u16), inputs: Vec<(Input, u16)>) -> Vec<(Input, u16)> {
    let mut changes = Vec::new();
    for (own, other) in [(left, right), (right, left)] {
        let wanted = [other, other.wrapping_add(1), other.wrapping_sub(1)];
        // Flipping bits keeps those that the handler masked out.
        let copies = inputs.iter().filter(|(_, value)| *value as u8 == own as u8).take(SOURCES);
        changes
            .extend(copies.flat_map(|&(input, value)| wanted.map(|it| (input, value ^ own ^ it))));
    }
    // The value may also be an input with some bits masked out, a sum or a difference.
    for &(input, value) in inputs.iter().take(SOURCES) {
        let gap = right.wrapping_sub(left);
        let values = [value ^ left ^ right, value.wrapping_add(gap), value.wrapping_sub(gap)];
        changes.extend(values.map(|value| (input, value)));
    }
    changes
}

impl Input {
    fn value(self, seed: &Seed, trial: &Trial) -> u16 {
        match self {
            Self::Operand(at) => u16::from_le_bytes([seed.operands[at], seed.operands[at + 1]]),
            Self::Ram(place) => trial.before.ram.word(place),
        }
    }

    fn set(self, seed: &Seed, value: u16) -> Seed {
        let (mut seed, bytes) = (seed.clone(), value.to_le_bytes());
        match self {
            Self::Operand(offset) => seed.operands[offset..][..2].copy_from_slice(&bytes),
            Self::Ram(place) => seed.changes.extend((place..).zip(bytes)),
        }
        seed
    }
}
