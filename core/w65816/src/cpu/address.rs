//! Where an operand lies, and how its address wraps.

use super::{Bus, Cpu, Size, long};
use crate::Mode;

const BANK: u32 = 0xFFFF;
const MEMORY: u32 = 0xFF_FFFF;

/// The address of an operand's first byte, and the bits of it that a step to the next may change.
#[derive(Clone, Copy)]
pub(super) struct Place {
    address: u32,
    carry_mask: u32,
}

impl Place {
    /// Code, the stack and the direct page wrap within their bank.
    pub(super) fn in_bank(bank: u8, offset: u16) -> Self {
        Self { address: long(bank, offset), carry_mask: BANK }
    }

    /// Data runs on into the next bank.
    fn data(base: u32, index: u16) -> Self {
        Self { address: (base + u32::from(index)) & MEMORY, carry_mask: MEMORY }
    }

    fn byte(self, index: u32) -> u32 {
        self.address & !self.carry_mask | (self.address + index) & self.carry_mask
    }

    #[inline]
    pub(super) fn read(self, bus: &mut impl Bus, size: Size) -> u16 {
        let low = bus.read(self.address);
        u16::from_le_bytes([low, if size == Size::Word { bus.read(self.byte(1)) } else { 0 }])
    }

    pub(super) fn read_long(self, bus: &mut impl Bus) -> u32 {
        let offset = self.read(bus, Size::Word);
        long(bus.read(self.byte(2)), offset)
    }

    #[inline]
    pub(super) fn write(self, bus: &mut impl Bus, size: Size, value: u16) {
        let [low, high] = value.to_le_bytes();
        bus.write(self.address, low);
        if size == Size::Word {
            bus.write(self.byte(1), high);
        }
    }
}

impl Cpu {
    #[inline]
    pub(super) fn fetch(&mut self, bus: &mut impl Bus) -> u8 {
        let byte = bus.read(self.counter());
        self.pc = self.pc.wrapping_add(1);
        byte
    }

    #[inline]
    pub(super) fn fetch_word(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from_le_bytes([self.fetch(bus), self.fetch(bus)])
    }

    pub(super) fn fetch_long(&mut self, bus: &mut impl Bus) -> u32 {
        let offset = self.fetch_word(bus);
        long(self.fetch(bus), offset)
    }

    /// Fetches the operand of an instruction that works on data, and finds the data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn place(&mut self, bus: &mut impl Bus, mode: Mode) -> Place {
        use Mode::*;
        let (x, y) = (self.x, self.y);
        match mode {
            ImmediateM => self.immediate(self.a_size()),
            ImmediateX => self.immediate(self.index_size()),
            Direct => self.direct(bus, 0),
            DirectX => self.direct(bus, x),
            DirectY => self.direct(bus, y),
            DirectIndirect => Place::data(self.direct_pointer(bus, 0), 0),
            DirectXIndirect => Place::data(self.direct_pointer(bus, x), 0),
            DirectIndirectY => Place::data(self.direct_pointer(bus, 0), y),
            DirectIndirectLong => Place::data(self.direct(bus, 0).read_long(bus), 0),
            DirectIndirectLongY => Place::data(self.direct(bus, 0).read_long(bus), y),
            Absolute => Place::data(long(self.dbr, self.fetch_word(bus)), 0),
            AbsoluteX => Place::data(long(self.dbr, self.fetch_word(bus)), x),
            AbsoluteY => Place::data(long(self.dbr, self.fetch_word(bus)), y),
            Long => Place::data(self.fetch_long(bus), 0),
            LongX => Place::data(self.fetch_long(bus), x),
            Stack => self.on_stack(bus),
            StackIndirectY => {
                Place::data(long(self.dbr, self.on_stack(bus).read(bus, Size::Word)), y)
            }
            Implied | Accumulator | Immediate8 | AbsoluteIndirect | AbsoluteXIndirect
            | AbsoluteIndirectLong | Relative | RelativeLong | BlockMove => {
                unreachable!("no row of the table reads data in this mode")
            }
        }
    }

    /// The operand of an instruction that works on the accumulator.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn operand(&mut self, bus: &mut impl Bus, mode: Mode) -> u16 {
        self.place(bus, mode).read(bus, self.a_size())
    }

    /// The operand of an instruction that works on X or Y.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn index_operand(&mut self, bus: &mut impl Bus, mode: Mode) -> u16 {
        self.place(bus, mode).read(bus, self.index_size())
    }

    pub(super) fn direct(&mut self, bus: &mut impl Bus, index: u16) -> Place {
        Place::in_bank(0, self.d.wrapping_add(self.fetch(bus).into()).wrapping_add(index))
    }

    fn direct_pointer(&mut self, bus: &mut impl Bus, index: u16) -> u32 {
        long(self.dbr, self.direct(bus, index).read(bus, Size::Word))
    }

    fn on_stack(&mut self, bus: &mut impl Bus) -> Place {
        Place::in_bank(0, self.s.wrapping_add(self.fetch(bus).into()))
    }

    fn immediate(&mut self, size: Size) -> Place {
        let place = Place::in_bank(self.pbr, self.pc);
        self.pc = self.pc.wrapping_add(size.bits() as u16 / 8);
        place
    }
}
