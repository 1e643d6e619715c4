//! What the decoder knows on one path: the registers' widths, and the open call and loop.

use super::item::{Item, Link, Route};
use crate::tables::command_set::CommandSet;
use crate::tables::commands::{Command, Passage};
use opproof_w65816::{Mnemonic, Mode, Widths};

/// The two width bits of the status register, and which of them are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tracked {
    /// A bit that is not known is clear.
    narrow: u8,
    known: u8,
    /// Whether the entity has a return point, so that `return` does not carry on.
    in_call: bool,
    /// Where the running loop starts. It does not tell states apart, to keep their number small.
    loop_start: Option<u32>,
}

const BOTH: u8 = Widths::NARROW_A | Widths::NARROW_INDEX;

impl Tracked {
    /// The widths with which every turn starts.
    pub(crate) const WIDE: Self = Self { narrow: 0, known: BOTH, in_call: false, loop_start: None };

    /// Every pair of known widths, the likeliest in a script first.
    pub(crate) const KNOWN_WIDTHS: [Self; 4] = [
        Self::WIDE,
        Self { narrow: Widths::NARROW_A, ..Self::WIDE },
        Self { narrow: BOTH, ..Self::WIDE },
        Self { narrow: Widths::NARROW_INDEX, ..Self::WIDE },
    ];

    /// How many bytes follow an opcode in `mode`, unless that depends on a width that was lost.
    pub(crate) fn operand_len(self, mode: Mode) -> Option<usize> {
        let needed = match mode {
            Mode::ImmediateM => Widths::NARROW_A,
            Mode::ImmediateX => Widths::NARROW_INDEX,
            _ => 0,
        };
        (self.known & needed == needed).then(|| mode.operand_len(Widths::of_status(self.narrow)))
    }

    /// The widths after `item` has run.
    pub(crate) fn after(self, item: &Item<'_>) -> Self {
        let Item::Instruction(instruction) = item else { return self };
        let mask = instruction.operand as u8 & BOTH;
        match instruction.opcode.mnemonic {
            Mnemonic::Rep => Self { narrow: self.narrow & !mask, known: self.known | mask, ..self },
            Mnemonic::Sep => Self { narrow: self.narrow | mask, known: self.known | mask, ..self },
            Mnemonic::Plp | Mnemonic::Xce => Self { narrow: 0, known: 0, ..self },
            _ => self,
        }
    }

    /// The state at the far end of a link of `item`, unless this path cannot take the link. A
    /// routine is taken to leave the widths as they were.
    pub(crate) fn along(
        self,
        item: &Item<'_>,
        link: &Link<'_>,
        commands: &CommandSet,
    ) -> Option<Self> {
        let passage = item.passage(commands);
        let in_call = match (passage, link.route) {
            (_, Route::Mention) => return None,
            (Some(Passage::Return), Route::Next) if self.in_call => return None,
            (Some(Passage::Call), route) => route == Route::Call,
            (_, route) => self.in_call && route != Route::Start,
        };
        let starts_turn = match item {
            Item::Command(command, _) if link.route == Route::Jump => jumps_next_turn(*command),
            _ => link.route == Route::Start || passage == Some(Passage::Yield),
        };
        let loop_start = match (item, passage) {
            (Item::Command(Command::LoopBegin, _), _) => Some(link.to),
            (_, Some(Passage::Loop | Passage::LoopYield)) => None,
            _ => self.loop_start.filter(|_| link.route != Route::Start),
        };
        let widths = if starts_turn { Self::WIDE } else { self.after(item) };
        Some(Self { in_call, loop_start, ..widths })
    }

    /// Where the end of a loop goes back to, and the state in which it arrives.
    pub(crate) fn round_the_loop(self, passage: Option<Passage>) -> Option<(u32, Self)> {
        let state = match passage? {
            Passage::Loop => self,
            Passage::LoopYield => Self { narrow: 0, known: BOTH, ..self },
            _ => return None,
        };
        Some((self.loop_start?, state))
    }

    /// A bit of its own in a set of all states.
    pub(crate) fn bit(self) -> u32 {
        1 << (self.narrow >> 4 | self.known >> 2 | u8::from(self.in_call) << 4)
    }
}

/// Whether a command ends the turn when it goes to its target.
pub(crate) fn jumps_next_turn(command: Command) -> bool {
    use Command::{FacePlayer, FacePlayerPosed, SleepThen, YieldTo};
    matches!(command, SleepThen | YieldTo | FacePlayer | FacePlayerPosed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::item::Instruction;
    use opproof_w65816::Opcode;

    #[test]
    fn every_state_has_a_bit_of_its_own() {
        let (masks, mut seen) = ([0x00, 0x10, 0x20, 0x30], 0_u32);
        for known in masks {
            for narrow in masks.into_iter().filter(|narrow| narrow & !known == 0) {
                for in_call in [false, true] {
                    seen |= Tracked { narrow, known, in_call, loop_start: None }.bit();
                }
            }
        }
        // Each of two widths is 8, 16 or lost, inside a call or outside.
        assert_eq!(seen.count_ones(), 3 * 3 * 2);
    }

    #[test]
    fn lost_widths_are_one_state_whatever_they_were() {
        let plp = Instruction { opcode: Opcode::of(0x28), operand: 0, operand_len: 0 };
        let (plp, narrow) = (Item::Instruction(plp), Tracked { narrow: BOTH, ..Tracked::WIDE });
        assert_eq!(narrow.after(&plp), Tracked::WIDE.after(&plp));
    }
}
