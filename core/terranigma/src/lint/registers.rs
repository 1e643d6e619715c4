//! Mistakes in what the registers and the stack hold when a command runs.

use std::collections::{BTreeMap, HashSet};

use super::paths::Paths;
use crate::model::item::{Instruction, Item, Route};
use crate::model::tracked::jumps_next_turn;
use crate::tables::commands::Passage;
use opproof_w65816::{Control, Mnemonic, Widths};

/// A path is given up at this many pushed bytes, which keeps the search linear.
const DEEPEST_STACK: u8 = 16;

/// The commands at fault, each with the instruction that is the cause. All are items' indices.
#[derive(Default)]
pub(super) struct Misuses {
    /// Commands that are reached with 8-bit index registers, with the `sep`.
    pub(super) narrow_index: BTreeMap<usize, usize>,
    /// Commands that can end the turn while bytes are pushed, with the first open push.
    pub(super) open_push: BTreeMap<usize, usize>,
}

/// What is known on one path.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Registers {
    /// The bits of the status that make a register narrow. One that is not known is taken as clear.
    narrow: u8,
    /// Those bits as the last `php` saved them.
    saved: u8,
    /// The bytes that have been pushed in this turn and not pulled. Calls do not count.
    pushed: u8,
}

/// The `sep` and the push that a finding names. They do not tell paths apart.
#[derive(Clone, Copy, Default)]
struct Causes {
    sep: usize,
    push: usize,
}

/// Follows every path from where a turn can start.
pub(super) fn misuses(paths: &Paths<'_>) -> Misuses {
    let program = paths.program;
    let may_widen = paths.leading_to(|index| may_widen_index(paths, index), |_| true);
    let start = |index| (index, Registers::default(), Causes::default());
    let mut pending: Vec<_> = paths.starts().into_iter().map(start).collect();
    let (mut found, mut seen) = (Misuses::default(), HashSet::new());
    while let Some((index, mut registers, mut causes)) = pending.pop() {
        if registers.pushed > DEEPEST_STACK || !seen.insert((index, registers)) {
            continue;
        }
        let item = &program.items[index].item;
        match *item {
            Item::Instruction(instruction) => {
                let after = registers.after(instruction);
                if !registers.has_narrow_index() && after.has_narrow_index() {
                    causes.sep = index;
                }
                if registers.pushed == 0 {
                    causes.push = index;
                }
                registers = after;
            }
            // The dispatcher goes astray, so nothing runs after it.
            Item::Command(..) if registers.has_narrow_index() => {
                found.narrow_index.entry(index).or_insert(causes.sep);
                continue;
            }
            Item::Command(command, _) => {
                let passage = program.commands.spec(command).passage;
                if registers.pushed > 0 && (may_end_turn(passage) || jumps_next_turn(command)) {
                    found.open_push.entry(index).or_insert(causes.push);
                    registers.pushed = 0;
                }
                if passage == Passage::Yield || passage == Passage::Jump && jumps_next_turn(command)
                {
                    registers = Registers::default();
                }
            }
            _ => {}
        }
        // A routine that was not decoded may do anything.
        let comes_back_wide = matches!(*item, Item::Instruction(it) if is_call(it))
            && paths.callees(index).all(|callee| may_widen[callee]);
        for &(route, next) in paths.onward(index) {
            let mut registers = registers;
            if route == Route::Next && comes_back_wide {
                registers.narrow &= !Widths::NARROW_INDEX;
            }
            pending.push((next, registers, causes));
        }
    }
    found
}

impl Registers {
    fn has_narrow_index(self) -> bool {
        self.narrow & Widths::NARROW_INDEX != 0
    }

    fn after(mut self, instruction: Instruction) -> Self {
        use Mnemonic::*;
        let mask = instruction.operand as u8 & (Widths::NARROW_A | Widths::NARROW_INDEX);
        let Widths { wide_a, wide_index } = Widths::of_status(self.narrow);
        let (a_bytes, index_bytes) = (1 + i8::from(wide_a), 1 + i8::from(wide_index));
        let mnemonic = instruction.opcode.mnemonic;
        self.pushed = self.pushed.saturating_add_signed(match mnemonic {
            Pha => a_bytes,
            Phx | Phy => index_bytes,
            Phb | Phk | Php => 1,
            Phd | Pea | Pei | Per => 2,
            Pla => -a_bytes,
            Plx | Ply => -index_bytes,
            Plb | Plp => -1,
            Pld => -2,
            _ => 0,
        });
        match mnemonic {
            Rep => self.narrow &= !mask,
            Sep => self.narrow |= mask,
            Php => self.saved = self.narrow,
            Plp => self.narrow = std::mem::take(&mut self.saved),
            Xce => self.narrow = 0,
            Tcs | Txs => self.pushed = 0,
            _ => {}
        }
        self
    }
}

fn may_end_turn(passage: Passage) -> bool {
    use Passage::*;
    matches!(passage, Yield | Wait | LoopYield | MayEnd | End)
}

fn is_call(instruction: Instruction) -> bool {
    matches!(instruction.opcode.control(), Control::Call | Control::CallIndirect)
}

/// Whether an item can make the index registers wide, or leads to code that was not decoded.
fn may_widen_index(paths: &Paths<'_>, index: usize) -> bool {
    let widens = match paths.program.items[index].item {
        Item::Instruction(Instruction { opcode, operand, .. }) => match opcode.mnemonic {
            Mnemonic::Rep => operand as u8 & Widths::NARROW_INDEX != 0,
            _ => matches!(opcode.control(), Control::CallIndirect | Control::JumpIndirect),
        },
        _ => false,
    };
    widens || paths.leaves(index)
}
