//! Checks that code is decoded with the register widths and tables that it was written for.

use super::item::{Item, Placed};
use super::program::{ChoiceTable, Program};
use super::reading::{KNOWN_CATALOGS, options_of};
use super::walk::Walker;
use crate::tables::address::Long;
use crate::tables::command_set::CommandSet;
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Mode;

/// Refuses an immediate operand that was `written` with another width than it is `read` with,
/// and a choice table that is cut short.
///
/// A listing of the first release has the widths that its table led to. So one that uses no newer
/// layout also passes if it fits what `read_with` finds under that table.
pub(crate) fn check_widths<'a>(
    written: &Program<'_>,
    read: &Walker<'_>,
    read_with: impl FnOnce(CommandSet) -> Walker<'a>,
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

fn width_mismatch(written: &Program<'_>, read: &Walker<'_>) -> Result<()> {
    immediates_mismatch(written, read)?;
    written.choice_tables().try_for_each(|table| check_is_whole(&table, written, read))
}

/// The part of [`check_widths`] that needs only the addresses of what was `written`, not its offsets.
pub(crate) fn immediates_mismatch(written: &Program<'_>, read: &Walker<'_>) -> Result<()> {
    for placed in &written.items {
        let Item::Instruction(instruction) = placed.item else { continue };
        let register = match instruction.opcode.mode {
            Mode::ImmediateM => "A is",
            Mode::ImmediateX => "X and Y are",
            _ => continue,
        };
        if let Some(len) = read.code_len_at(placed.address).filter(|&len| len != placed.len()) {
            let (bits, digits, at) = (8 * len - 8, 2 * len - 2, Long(placed.address));
            let message =
                format!("{register} {bits} bits wide at {at}, so this needs {digits} hex digits");
            return Err(Error::new(ErrorKind::Mismatch, placed.offset, message));
        }
    }
    Ok(())
}

/// Refuses a table that lacks an option of its catalog, and would take it from the next bytes.
fn check_is_whole(table: &ChoiceTable, written: &Program<'_>, read: &Walker<'_>) -> Result<()> {
    let (catalog, offered) = (table.catalog, options_of(table.catalog));
    let is_short = catalog < KNOWN_CATALOGS && table.options < offered;
    if !is_short || read.options_at(table.address) <= Some(table.options) {
        return Ok(());
    }
    let message = format!(
        "{table}, but catalog {catalog} offers {offered}, so the bytes after it would be read as \
         an address"
    );
    let offset = written.space.offset(table.address).unwrap_or_default();
    Err(Error::new(ErrorKind::Mismatch, offset, message))
}
