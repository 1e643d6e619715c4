//! The WDC 65816 processor. Nothing here knows of any game.
#![allow(dead_code, unused_imports)]

mod mnemonic;
mod mode;
mod opcodes;

pub(crate) use mnemonic::Mnemonic;
pub(crate) use mode::{Mode, Widths};
pub(crate) use opcodes::{Control, NOT_TAKEN, OPCODES, Opcode, TABLE, TAKEN};
