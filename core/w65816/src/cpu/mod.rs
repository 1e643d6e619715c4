//! The processor in native mode, one instruction at a time and without cycles.

mod address;
mod arithmetic;
mod control;
mod execute;
mod stack;
mod status;
mod transfer;

#[cfg(test)]
mod differential;
#[cfg(test)]
mod tests;

pub use arithmetic::{Sum, decimal_add, decimal_subtract};
pub use status::Status;

use super::{Mnemonic, NOT_TAKEN, Opcode, TAKEN, Widths};

/// The 16 MiB that the processor sees. Every address has at most 24 bits.
pub trait Bus {
    /// The byte at `address`.
    fn read(&mut self, address: u32) -> u8;
    /// Stores `value` at `address`.
    fn write(&mut self, address: u32, value: u8);
}

/// The registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cpu {
    /// All 16 bits, also while the accumulator is narrow.
    pub a: u16,
    /// The index register X. Its high byte is 0 while it is narrow.
    pub x: u16,
    /// The index register Y. Its high byte is 0 while it is narrow.
    pub y: u16,
    /// The stack pointer, in bank 0.
    pub s: u16,
    /// The start of the direct page, in bank 0.
    pub d: u16,
    /// The program counter, within its bank.
    pub pc: u16,
    /// The bank of the program counter.
    pub pbr: u8,
    /// The bank of 16-bit data addresses.
    pub dbr: u8,
    /// The status flags.
    pub p: Status,
    /// `xce` can set this. Emulation mode is not modelled, so the caller must then stop.
    pub emulation: bool,
}

/// The size of a register or of an operand in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Size {
    /// 8 bits.
    Byte,
    /// 16 bits.
    Word,
}

impl Cpu {
    /// The address of the next instruction.
    pub fn counter(&self) -> u32 {
        long(self.pbr, self.pc)
    }

    /// Makes `address` the next instruction.
    pub fn jump(&mut self, address: u32) {
        (self.pbr, self.pc) = ((address >> 16) as u8, address as u16);
    }

    /// The name, the hex digits and the value of each register but the program counter.
    pub fn registers(&self) -> [(&'static str, u8, u16); 7] {
        let Self { a, x, y, s, d, .. } = *self;
        let (dbr, p) = (self.dbr.into(), u8::from(self.p).into());
        [
            ("a", 4, a),
            ("x", 4, x),
            ("y", 4, y),
            ("s", 4, s),
            ("d", 4, d),
            ("dbr", 2, dbr),
            ("p", 2, p),
        ]
    }

    /// Which registers hold 16 bits now.
    pub fn widths(&self) -> Widths {
        Widths { wide_a: !self.p.narrow_a, wide_index: !self.p.narrow_index }
    }

    /// The way that `opcode` would take now, if it is a conditional branch.
    pub fn way(&self, opcode: Opcode) -> Option<&'static str> {
        self.condition(opcode.mnemonic).map(|holds| if holds { TAKEN } else { NOT_TAKEN })
    }

    #[inline]
    fn condition(&self, mnemonic: Mnemonic) -> Option<bool> {
        Some(match mnemonic {
            Mnemonic::Bcc => !self.p.carry,
            Mnemonic::Bcs => self.p.carry,
            Mnemonic::Bne => !self.p.zero,
            Mnemonic::Beq => self.p.zero,
            Mnemonic::Bpl => !self.p.negative,
            Mnemonic::Bmi => self.p.negative,
            Mnemonic::Bvc => !self.p.overflow,
            Mnemonic::Bvs => self.p.overflow,
            _ => return None,
        })
    }

    fn a_size(&self) -> Size {
        if self.p.narrow_a { Size::Byte } else { Size::Word }
    }

    fn index_size(&self) -> Size {
        if self.p.narrow_index { Size::Byte } else { Size::Word }
    }

    /// Replaces the status. Narrowing the index registers clears their high bytes.
    pub(crate) fn set_status(&mut self, status: u8) {
        self.p = status.into();
        self.x &= self.index_size().mask();
        self.y &= self.index_size().mask();
    }

    /// Cuts `value` to `size`, and sets the zero and negative flags from it.
    fn tested(&mut self, value: u16, size: Size) -> u16 {
        let value = value & size.mask();
        self.p.zero = value == 0;
        self.p.negative = value & size.sign() != 0;
        value
    }

    /// The accumulator at its present width.
    fn accumulator(&self) -> u16 {
        self.a & self.a_size().mask()
    }

    /// Loads the accumulator. A narrow one keeps its high byte.
    fn load_a(&mut self, value: u16) {
        let size = self.a_size();
        self.a = self.a & !size.mask() | self.tested(value, size);
    }

    fn load_x(&mut self, value: u16) {
        self.x = self.tested(value, self.index_size());
    }

    fn load_y(&mut self, value: u16) {
        self.y = self.tested(value, self.index_size());
    }
}

impl Size {
    const fn bits(self) -> u32 {
        match self {
            Self::Byte => 8,
            Self::Word => 16,
        }
    }

    const fn mask(self) -> u16 {
        u16::MAX >> (16 - self.bits())
    }

    const fn sign(self) -> u16 {
        1 << (self.bits() - 1)
    }
}

/// The 24-bit address of `offset` in `bank`.
pub const fn long(bank: u8, offset: u16) -> u32 {
    (bank as u32) << 16 | offset as u32
}
