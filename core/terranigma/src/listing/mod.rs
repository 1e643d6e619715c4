//! The listing of scripts, spawn lists and ROMs: assembly with labels.

mod assembler;
pub(crate) mod blocks;
mod flags;
mod instruction;
mod labels;
mod operands;
mod pending;
mod printer;
pub(crate) mod script_2016;
mod term;

pub(crate) use assembler::Assembler;
pub(crate) use labels::Labels;
pub(crate) use printer::Printer;
use term::Term;
