//! Checks that code is decoded with the register widths that it was written for.

use super::item::Item;
use super::program::Program;
use crate::tables::address::Long;
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Mode;

/// Refuses an immediate operand that was `written` with another width than it is `read` with.
pub(crate) fn width_mismatch(written: &Program<'_>, read: &Program<'_>) -> Result<()> {
    for placed in &written.items {
        let Item::Instruction(instruction) = placed.item else { continue };
        let register = match instruction.opcode.mode {
            Mode::ImmediateM => "A is",
            Mode::ImmediateX => "X and Y are",
            _ => continue,
        };
        let found = read.starting_at(placed.address).map(|index| &read.items[index]);
        if let Some(found) = found.filter(|it| it.item.is_code() && it.len != placed.len) {
            let (bits, digits, at) = (8 * found.len - 8, 2 * found.len - 2, Long(placed.address));
            let message =
                format!("{register} {bits} bits wide at {at}, so this needs {digits} hex digits");
            return Err(Error::new(ErrorKind::Mismatch, placed.offset, message));
        }
    }
    Ok(())
}
