//! Event flags, which are bits of work RAM, and the chains that combine them.

use super::engine::Engine;
use super::memory::{FLAG_NUMBER, FLAGS, Write, locate_flag, ram_place};
use super::state::Change;
use crate::model::item::Instruction;
use opproof_base::trace::Datum;
use opproof_w65816::{Mnemonic, Mode};

/// The bit of a flag word whose meaning depends on the command.
pub(super) const SENSE: u16 = 0x8000;

// How the flag of the next word joins a chain. With neither bit it is XOR.
const OR: u16 = 0x4000;
const AND: u16 = 0x2000;

/// A mask with more bits than this is taken to clear flags, and not to test them.
const MOST_TESTED_BITS: u32 = 4;

impl Engine<'_, '_> {
    /// Whether the flag that `word` names is set. The first use of a flag asks how it started.
    pub(super) fn flag(&mut self, word: u16) -> bool {
        let (place, mask) = locate_flag(word);
        if self.state.ram.is_open(place, mask) {
            self.state.ram.set_flag(word, self.outside.holds("flags", (word & FLAG_NUMBER).into()));
        }
        self.state.ram.byte(place) & mask != 0
    }

    /// Asks how the flags started that `load` reads and the `and` or `bit` at `next` picks out.
    /// A load that does not ask fixes all that it reads.
    pub(super) fn ask_for_masked_flags(&mut self, load: Instruction, next: u32) {
        let Some(first) = load.first_flag() else { return };
        let Some(Instruction { opcode, operand: mask, .. }) = self.read_instruction(next) else {
            return;
        };
        if matches!(
            (opcode.mnemonic, opcode.mode),
            (Mnemonic::And | Mnemonic::Bit, Mode::ImmediateM)
        ) && mask.count_ones() <= MOST_TESTED_BITS
        {
            for bit in (0..u16::BITS).filter(|bit| mask >> bit & 1 != 0) {
                self.flag((first + bit) as u16);
            }
        }
    }

    /// Whether a chain is true. A flag that cannot change the result is not looked at.
    pub(super) fn chain(&mut self, words: &[u32]) -> bool {
        let (Some(&first), Some(&last)) = (words.first(), words.last()) else { return false };
        let mut result = self.flag(first as u16);
        for pair in words.windows(2) {
            let (join, word) = (pair[0] as u16, pair[1] as u16);
            let is_false_for_good;
            if join & OR != 0 {
                (result, is_false_for_good) = (result || self.flag(word), false);
            } else if join & AND != 0 {
                result = result && self.flag(word);
                is_false_for_good = !result;
            } else {
                let flag = self.flag(word);
                (result, is_false_for_good) = (result ^ flag, !result && !flag);
            }
            if is_false_for_good {
                break;
            }
        }
        result != (last as u16 & SENSE != 0)
    }

    pub(super) fn write_flag(&mut self, word: u16, on: bool) {
        self.state.ram.set_flag(word, on);
        self.report_flag(word & FLAG_NUMBER, on);
    }

    /// Names the flags that a plain store changed.
    pub(super) fn report_stored_flags(&mut self, write: Write) {
        let Some(place) = ram_place(write.address).filter(|place| FLAGS.contains(place)) else {
            return;
        };
        let changed = write.value ^ write.replaced;
        for bit in (0..8).filter(|bit| changed >> bit & 1 != 0) {
            self.report_flag((place - FLAGS.start) as u16 * 8 + bit, write.value >> bit & 1 != 0);
        }
    }

    fn report_flag(&mut self, number: u16, on: bool) {
        self.log.event("flag").with("number", Datum::Hex(number.into(), 3)).with("set", on);
        self.state.changes.remove(&Change::Flag(number, !on));
        self.state.changes.insert(Change::Flag(number, on));
    }
}
