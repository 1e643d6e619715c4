//! What every part of the emulator works on during one step.

use std::cell::OnceCell;
use std::sync::Arc;

use super::entity::SLOTS;
use super::memory::ram_place;
use super::setup::Setup;
use super::state::State;
use crate::model::program::Program;
use crate::tables::address::{Long, advance};
use opproof_base::trace::{Datum, End, Log, Outside, Stop};

/// What a trace starts with.
#[derive(Clone, Copy)]
pub(crate) enum Actors {
    /// Whatever was decoded at an address: a spawn list, a record, an actor's header, or else code.
    At(u32),
    /// The spawn list of a map.
    OfMap { map: u16, list: u32 },
}

/// What stays the same throughout a run.
pub(super) struct RunInputs<'v> {
    pub(super) program: &'v Program<'v>,
    pub(super) overlay: Option<Overlay>,
    pub(super) actors: Actors,
    pub(super) setup: Setup,
    /// The last frame in which the scenario has a button, a talk, a hit or a bump.
    pub(super) last_input_frame: u32,
    /// What a trace calls the entity in each slot.
    pub(super) names: [OnceCell<Arc<str>>; SLOTS],
}

/// A command that `probe` lays over the ROM. Zeros follow its bytes, up to [`Overlay::REACH`].
pub(super) struct Overlay {
    pub(super) at: u32,
    pub(super) bytes: Vec<u8>,
}

/// The emulator during one step, with its source of answers and its log.
pub(super) struct Engine<'a, 'o> {
    pub(super) inputs: &'a RunInputs<'a>,
    pub(super) state: &'a mut State,
    pub(super) frame: &'a mut u32,
    pub(super) outside: &'a mut Outside<'o>,
    pub(super) log: &'a mut Log,
}

impl<'v> RunInputs<'v> {
    pub(super) fn new(program: &'v Program<'v>, actors: Actors, setup: Setup) -> Self {
        let names = [const { OnceCell::new() }; SLOTS];
        Self {
            last_input_frame: setup.last_input_frame(),
            program,
            overlay: None,
            actors,
            setup,
            names,
        }
    }

    /// The byte that was loaded at `address`, if it is at hand.
    pub(super) fn byte(&self, address: u32) -> Option<u8> {
        let overlay = self.overlay.as_ref().and_then(|overlay| {
            Some(overlay.bytes.get(overlay.index(address)?).copied().unwrap_or(0))
        });
        overlay.or_else(|| self.program.byte(address))
    }
}

impl Overlay {
    /// More than the longest command, which is a switch with 256 targets.
    pub(super) const REACH: usize = 0x300;

    /// How far `address` lies after the command's `02`, if it is within reach.
    pub(super) fn index(&self, address: u32) -> Option<usize> {
        Some(address.checked_sub(self.at)? as usize).filter(|&index| index < Self::REACH)
    }
}

impl Engine<'_, '_> {
    /// The word at `place`. If nothing has used or set it yet, it is the scenario's `key`, and
    /// `others` are the values other than 0 that lead somewhere else.
    pub(super) fn variable(
        &mut self,
        place: u32,
        key: &str,
        others: impl IntoIterator<Item = u16>,
    ) -> u16 {
        let ram = &mut self.state.ram;
        if ram.is_open(place, 0xFF) && ram.is_open(place + 1, 0xFF) {
            let others = others.into_iter().filter(|&value| value != 0).map(i64::from);
            let candidates: Vec<_> = std::iter::once(0).chain(others).collect();
            ram.set_word(place, self.outside.number(key, &candidates) as u16);
        }
        ram.settle(place, 0xFF);
        ram.settle(place + 1, 0xFF);
        ram.word(place)
    }

    /// The byte of code `index` bytes after `address`, if it is at hand.
    pub(super) fn code(&self, address: u32, index: usize) -> Option<u8> {
        let address = advance(address, index);
        let loaded = self.inputs.byte(address)?;
        Some(ram_place(address).map_or(loaded, |place| self.state.ram.byte(place)))
    }

    pub(super) fn code_word(&self, address: u32, index: usize) -> Option<u16> {
        Some(u16::from_le_bytes([self.code(address, index)?, self.code(address, index + 1)?]))
    }
}

pub(super) fn word(value: u16) -> Datum {
    Datum::Hex(value.into(), 4)
}

pub(super) fn address(value: u32) -> Datum {
    Datum::Hex(value, 6)
}

/// The end for code or a table at `at` that does not lie wholly in the bytes at hand.
pub(super) fn cut_off(at: u32) -> Stop {
    Stop::new(End::Outside, format!("the bytes at hand end inside what starts at {}", Long(at)))
}
