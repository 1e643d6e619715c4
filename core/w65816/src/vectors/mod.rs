//! `65816-vectors`: single instructions with the state before and after them.

mod file;
mod state;
#[cfg(test)]
mod tests;

use std::cmp::min_by_key;

use serde::Deserialize;
use serde_json::{Value, json};

use self::file::Vector;
#[cfg(test)]
pub(super) use self::state::SparseRam;
pub(super) use self::state::State;
use super::{Cpu, Mnemonic, Mode, TABLE, Widths};
use opproof_base::text::excerpt;
use opproof_base::{Dice, Error, ErrorKind, Info, Result, Stepper, Suite, Verdicts};

/// SingleStepTests captures at most 100 cycles of a block move: 14 bytes at 7 cycles each, and
/// then the first two fetches of the next (github.com/SingleStepTests/65816/issues/8).
const CAPTURED_MOVES: usize = 14;
const CAPTURED_FETCHES: u16 = 2;

/// How many differences a mismatch spells out.
const SHOWN_DIFFERENCES: usize = 4;

pub(crate) struct Vectors;

/// Runs one instruction. Its error says why it gave no state.
type ProcessorUnderTest<'a> = dyn FnMut(&State) -> Result<State, String> + 'a;

impl Suite for Vectors {
    fn info() -> Info {
        let mut info = Info::new("65816-vectors", "Single-step vectors for the 65816", "jsonl");
        info.tables = vec![&TABLE];
        info.options = &[];
        info
    }

    fn replay(
        bytes: &[u8],
        mut stepper: Option<Stepper<'_>>,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let mut processor = |state: &State| match &mut stepper {
            Some(stepper) => step_through(*stepper, state),
            None => Ok(state.stepped()),
        };
        file::read(bytes, |offset, vector| {
            if vector.initial.cpu.emulation {
                verdicts.skipped += 1;
                return;
            }
            let opcode = vector.initial.opcode();
            let mismatch = check(&vector, &mut processor)
                .err()
                .map(|cause| format!("vector `{}`: {cause}", excerpt(&vector.name)));
            verdicts.record(offset, opcode.op(), vector.initial.cpu.way(opcode), mismatch);
        })
    }

    fn step(initial: &Value) -> Result<Value> {
        let state = State::deserialize(initial)
            .map_err(|error| Error::new(ErrorKind::Value, 0, error.to_string()))?;
        if state.cpu.emulation {
            return Err(Error::new(ErrorKind::Unsupported, 0, "emulation mode is not modelled"));
        }
        Ok(json!(state.stepped()))
    }

    /// The expectations are our own processor's, so these test the reader and other processors.
    fn generate(dice: &mut Dice<'_>) -> Vec<u8> {
        let vector = |dice: &mut Dice<'_>| {
            let code = dice.u8();
            let initial = State::random(dice, code);
            let name = format!("{code:02x} {}", initial.opcode().mnemonic.name());
            let vector = Vector { name, expected: initial.stepped(), initial };
            serde_json::to_string(&vector).expect("numbers and a string always serialise")
        };
        let lines = dice.list(1..=8, vector);
        let text =
            if dice.one_in(2) { format!("[{}]", lines.join(",\n")) } else { lines.join("\n") };
        (text + "\n").into_bytes()
    }
}

/// Runs a vector. Where it has more than one reading, the one that fits best counts.
fn check(vector: &Vector, processor: &mut ProcessorUnderTest<'_>) -> Result<(), String> {
    let Vector { initial, expected, .. } = vector;
    let state = processor(initial)?;
    let mut differences = state.differences(initial, expected);
    if !differences.is_empty() {
        let possible = on_the_chip(vector);
        differences = min_by_key(differences, state.differences(initial, &possible), Vec::len);
    }
    if !differences.is_empty() && initial.opcode().mode == Mode::BlockMove {
        let captured = move_on(state, initial.cpu.pc, processor)?;
        differences = min_by_key(differences, captured.differences(initial, expected), Vec::len);
    }
    match differences.split_at_checked(SHOWN_DIFFERENCES) {
        _ if differences.is_empty() => Ok(()),
        Some((shown, rest @ [_, ..])) => Err(format!("{}; {} more", shown.join("; "), rest.len())),
        _ => Err(differences.join("; ")),
    }
}

/// Vectors recorded from the crate `wdc65816` can end in two states that the chip does not have.
/// This gives the chip's state for those, and leaves all others as they are.
fn on_the_chip(Vector { initial, expected, .. }: &Vector) -> State {
    let mut state = expected.clone();
    let stays_wide = [initial, expected].iter().all(|state| state.cpu.widths() == Widths::WIDE);
    let Cpu { x, y, p, emulation, .. } = &mut state.cpu;
    match initial.opcode().mnemonic {
        // An 8-bit index register cannot hold `$0100`: it wraps.
        Mnemonic::Mvn if p.narrow_index => {
            [x, y].into_iter().filter(|index| **index == 0x0100).for_each(|index| *index = 0);
        }
        // Emulation mode has no 16-bit registers.
        Mnemonic::Xce if *emulation && stays_wide => {
            (p.narrow_a, p.narrow_index) = (true, true);
        }
        _ => {}
    }
    state
}

/// Carries the block move at `pc` on from its first byte to the end of a capture.
fn move_on(
    mut state: State,
    pc: u16,
    processor: &mut ProcessorUnderTest<'_>,
) -> Result<State, String> {
    for _ in 1..CAPTURED_MOVES {
        if state.cpu.pc == pc {
            state = processor(&state)?;
        }
    }
    if state.cpu.pc == pc {
        state.cpu.pc = pc.wrapping_add(CAPTURED_FETCHES);
    }
    Ok(state)
}

/// One step of another processor, which may leave out the bytes that it did not change.
fn step_through(stepper: Stepper<'_>, before: &State) -> Result<State, String> {
    let mut after = State::deserialize(stepper(&json!(before))?)
        .map_err(|error| format!("the answer is no state: {}", excerpt(&error.to_string())))?;
    // It may also list bytes that it only read, and memory that a vector leaves out is 0.
    after.ram.0.retain(|address, value| *value != 0 || before.ram.0.contains_key(address));
    for (&address, &value) in &before.ram.0 {
        after.ram.0.entry(address).or_insert(value);
    }
    Ok(after)
}
