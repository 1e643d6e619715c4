//! Branches, jumps, calls, interrupts and changes of mode.

use super::address::Place;
use super::{Bus, Cpu, Size};
use crate::{Mode, Widths};

pub(super) const COP_VECTOR: u16 = 0xFFE4;
pub(super) const BRK_VECTOR: u16 = 0xFFE6;

impl Cpu {
    #[inline]
    pub(super) fn branch(&mut self, bus: &mut impl Bus, taken: bool) {
        let distance = self.fetch(bus) as i8;
        if taken {
            self.pc = self.pc.wrapping_add_signed(distance.into());
        }
    }

    pub(super) fn brl(&mut self, bus: &mut impl Bus) {
        let distance = self.fetch_word(bus);
        self.pc = self.pc.wrapping_add(distance);
    }

    #[inline]
    pub(super) fn jmp(&mut self, bus: &mut impl Bus, mode: Mode) {
        let operand = self.fetch_word(bus);
        self.pc = self.near_target(bus, mode, operand);
    }

    pub(super) fn jml(&mut self, bus: &mut impl Bus, mode: Mode) {
        let target = match mode {
            Mode::Long => self.fetch_long(bus),
            _ => Place::in_bank(0, self.fetch_word(bus)).read_long(bus),
        };
        self.jump(target);
    }

    /// A call pushes the address of its own last byte.
    #[inline]
    pub(super) fn jsr(&mut self, bus: &mut impl Bus, mode: Mode) {
        let operand = self.fetch_word(bus);
        self.push(bus, self.pc.wrapping_sub(1), Size::Word);
        self.pc = self.near_target(bus, mode, operand);
    }

    pub(super) fn jsl(&mut self, bus: &mut impl Bus) {
        let target = self.fetch_long(bus);
        self.push_byte(bus, self.pbr);
        self.push(bus, self.pc.wrapping_sub(1), Size::Word);
        self.jump(target);
    }

    #[inline]
    pub(super) fn rts(&mut self, bus: &mut impl Bus) {
        self.pc = self.pull(bus, Size::Word).wrapping_add(1);
    }

    pub(super) fn rtl(&mut self, bus: &mut impl Bus) {
        self.rts(bus);
        self.pbr = self.pull_byte(bus);
    }

    pub(super) fn rti(&mut self, bus: &mut impl Bus) {
        self.plp(bus);
        self.pc = self.pull(bus, Size::Word);
        self.pbr = self.pull_byte(bus);
    }

    /// `brk` and `cop` return to the address after their signature byte.
    pub(super) fn interrupt(&mut self, bus: &mut impl Bus, vector: u16) {
        self.fetch(bus);
        self.push_byte(bus, self.pbr);
        self.push(bus, self.pc, Size::Word);
        self.push_byte(bus, self.p.into());
        (self.p.decimal, self.p.no_irq) = (false, true);
        self.jump(Place::in_bank(0, vector).read(bus, Size::Word).into());
    }

    pub(super) fn rep(&mut self, bus: &mut impl Bus) {
        let mask = self.fetch(bus);
        self.set_status(u8::from(self.p) & !mask);
    }

    pub(super) fn sep(&mut self, bus: &mut impl Bus) {
        let mask = self.fetch(bus);
        self.set_status(u8::from(self.p) | mask);
    }

    /// Entering emulation mode narrows every register and moves the stack to page 1.
    pub(super) fn xce(&mut self) {
        std::mem::swap(&mut self.p.carry, &mut self.emulation);
        if self.emulation {
            self.set_status(u8::from(self.p) | Widths::NARROW_A | Widths::NARROW_INDEX);
            self.s = 0x0100 | self.s & 0xFF;
        }
    }

    /// A plain pointer lies in bank 0, and an indexed one in the program's bank.
    #[inline]
    fn near_target(&self, bus: &mut impl Bus, mode: Mode, operand: u16) -> u16 {
        let pointer = match mode {
            Mode::AbsoluteIndirect => Place::in_bank(0, operand),
            Mode::AbsoluteXIndirect => Place::in_bank(self.pbr, operand.wrapping_add(self.x)),
            _ => return operand,
        };
        pointer.read(bus, Size::Word)
    }
}
