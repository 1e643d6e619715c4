//! The WDC 65816 processor. Nothing here knows of any game.

mod cpu;
mod flat;
mod mnemonic;
mod mode;
mod opcodes;
mod vectors;

pub(crate) use cpu::{Bus, Cpu, Size, decimal_add, decimal_subtract, long};
pub use flat::run_65816;
pub(crate) use mnemonic::Mnemonic;
pub(crate) use mode::{Mode, Widths};
pub(crate) use opcodes::{Control, NOT_TAKEN, Opcode, TABLE, TAKEN};
pub(crate) use vectors::Vectors;
