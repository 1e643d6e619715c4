//! Checks that code is decoded with the register widths that it was written for.

use super::item::{Item, Placed};
use super::program::Program;
use crate::tables::address::Long;
use crate::tables::command_set::CommandSet;
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Mode;

/// Refuses an immediate operand that was `written` with another width than it is `read` with.
///
/// A listing of the first release has the widths that its table led to. So one that uses no newer
/// layout also passes if it fits what `read_with` finds under that table.
pub(crate) fn check_widths<'a>(
    written: &Program<'_>,
    read: &Program<'_>,
    read_with: impl FnOnce(CommandSet) -> Program<'a>,
) -> Result<()> {
    width_mismatch(written, read).or_else(|error| {
        let former = written.commands.as_first_released();
        let is_newer = |placed: &Placed<'_>| match placed.item {
            Item::Command(it, _) => former.spec(it).layout != written.commands.spec(it).layout,
            _ => false,
        };
        if written.items.iter().any(is_newer) {
            return Err(error);
        }
        width_mismatch(written, &read_with(former)).map_err(|_| error)
    })
}

fn width_mismatch(written: &Program<'_>, read: &Program<'_>) -> Result<()> {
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
