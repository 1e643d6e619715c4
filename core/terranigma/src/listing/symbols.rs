//! Labels as a symbol file of WLA-DX, which the debuggers of Mesen2 and bsnes-plus both load.

use std::fmt::Write;

use super::Labels;
use crate::model::program::Program;
use opproof_base::{Error, ErrorKind, Result};

/// What `decode --as` calls it.
pub(crate) const NAME: &str = "sym";

/// Each label at the address through which its code was reached, as bsnes-plus knows no mirrors.
pub(crate) fn write(program: &Program<'_>, labels: &Labels<'_>) -> Result<String> {
    if program.space.origin.is_none() {
        let message = "labels have no addresses without an origin; give one with --origin";
        return Err(Error::new(ErrorKind::Unsupported, 0, message));
    }
    let mut out = "; Labels from opproof.\n\n[labels]\n".to_owned();
    for (address, name) in labels.addresses() {
        _ = writeln!(out, "{:02X}:{:04X} {name}", address >> 16, address & 0xFFFF);
    }
    Ok(out)
}
