//! Who sets, clears and tests each event flag.

use crate::model::item::{Instruction, Item, Placed};
use crate::model::program::Program;
use crate::tables::commands::Command;
use crate::tables::layout::Kind;
use opproof_w65816::{Mnemonic, Mode};

const SETS: &str = "sets";
const CLEARS: &str = "clears";
const TESTS: &str = "tests";

/// Gives `found` the offset, the flag and the role of each use, in file order.
pub(super) fn each_use(program: &Program<'_>, mut found: impl FnMut(usize, u32, &'static str)) {
    for (index, placed) in program.items.iter().enumerate() {
        let Some((layout, values)) = placed.item.operands(&program.commands) else {
            plain_uses(&program.items[index..], &mut found);
            continue;
        };
        for (operand, words) in layout.fields(values).filter(|(it, _)| it.kind.is_flags()) {
            for &word in words {
                let role = match placed.item {
                    Item::Command(Command::WriteFlag, _) if word & 0x8000 != 0 => SETS,
                    Item::Command(Command::WriteFlag, _) => CLEARS,
                    _ => TESTS,
                };
                // In a spawn list, bit 11 joins two words.
                let joins = operand.kind == Kind::ListChain && operand.kind.continues(word);
                found(placed.offset, word & if joins { 0x7FF } else { 0xFFF }, role);
            }
        }
    }
}

/// The uses by an `lda` at the start of `items` and the instructions after it, where these
/// combine a constant with bytes of flags.
fn plain_uses(items: &[Placed<'_>], found: &mut impl FnMut(usize, u32, &'static str)) {
    use Mnemonic::{And, Bit, Lda, Ora, Sta, Trb, Tsb};
    let instruction = |index: usize| match items.get(index)?.item {
        Item::Instruction(instruction) => Some(instruction),
        _ => None,
    };
    let Some((load, second)) = instruction(0).zip(instruction(1)) else { return };
    let is_constant = |it: Instruction| it.opcode.mode == Mode::ImmediateM;
    let (constant, memory) = if is_constant(load) { (load, second) } else { (second, load) };
    let Some(first) = memory.first_flag() else { return };
    if load.opcode.mnemonic != Lda || !is_constant(constant) {
        return;
    }
    let is_stored = instruction(2)
        .is_some_and(|it| it.opcode.mnemonic == Sta && it.first_flag() == Some(first));
    // The role of the flags whose bit in the constant is 1, and of those whose bit is 0.
    let (ones, zeros) = match second.opcode.mnemonic {
        Sta => (Some(SETS), Some(CLEARS)),
        Tsb => (Some(SETS), None),
        Trb => (Some(CLEARS), None),
        Ora if is_stored => (Some(SETS), None),
        And if is_stored => (None, Some(CLEARS)),
        And | Bit => (Some(TESTS), None),
        _ => return,
    };
    for bit in 0..8 * u32::from(constant.operand_len) {
        if let Some(role) = if constant.operand >> bit & 1 == 1 { ones } else { zeros } {
            found(items[1].offset, first + bit, role);
        }
    }
}
