//! The listing of scripts, spawn lists and ROMs: assembly with labels.

pub(crate) mod asar;
mod assembler;
pub(crate) mod blocks;
pub(crate) mod changes;
mod choices;
pub(crate) mod files;
mod flags;
mod instruction;
mod labels;
mod operands;
pub(crate) mod patch;
mod pending;
mod printer;
pub(crate) mod rom;
pub(crate) mod script_2016;
mod spellings;
pub(crate) mod symbols;
mod term;

use assembler::Assembler;
pub(crate) use labels::Labels;
pub(crate) use printer::Printer;
use term::Term;

/// The syntaxes of other tools that code is written in.
pub(crate) const EXPORTS: &[&str] = &[asar::NAME, symbols::NAME];
