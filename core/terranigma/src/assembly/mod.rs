//! The listing of scripts, spawn lists and ROMs: assembly with labels.

mod assembler;
mod flags;
mod instruction;
mod labels;
mod operands;
mod printer;
mod term;

pub(super) use assembler::{Assembler, width_mismatch};
pub(super) use labels::Labels;
pub(super) use printer::Printer;
pub(super) use term::Term;
