//! The stack, which lies anywhere in bank 0.

use super::{Bus, Cpu, Size};

impl Cpu {
    pub(super) fn push_byte(&mut self, bus: &mut impl Bus, byte: u8) {
        bus.write(self.s.into(), byte);
        self.s = self.s.wrapping_sub(1);
    }

    pub(super) fn pull_byte(&mut self, bus: &mut impl Bus) -> u8 {
        self.s = self.s.wrapping_add(1);
        bus.read(self.s.into())
    }

    #[inline]
    pub(super) fn push(&mut self, bus: &mut impl Bus, value: u16, size: Size) {
        let [low, high] = value.to_le_bytes();
        if size == Size::Word {
            self.push_byte(bus, high);
        }
        self.push_byte(bus, low);
    }

    #[inline]
    pub(super) fn pull(&mut self, bus: &mut impl Bus, size: Size) -> u16 {
        let low = self.pull_byte(bus);
        u16::from_le_bytes([low, if size == Size::Word { self.pull_byte(bus) } else { 0 }])
    }

    /// Pulls a register, and sets the flags from it.
    #[inline]
    pub(super) fn pull_tested(&mut self, bus: &mut impl Bus, size: Size) -> u16 {
        let value = self.pull(bus, size);
        self.tested(value, size)
    }

    pub(super) fn pla(&mut self, bus: &mut impl Bus) {
        let value = self.pull(bus, self.a_size());
        self.load_a(value);
    }

    pub(super) fn plp(&mut self, bus: &mut impl Bus) {
        let status = self.pull_byte(bus);
        self.set_status(status);
    }

    pub(super) fn pea(&mut self, bus: &mut impl Bus) {
        let value = self.fetch_word(bus);
        self.push(bus, value, Size::Word);
    }

    pub(super) fn pei(&mut self, bus: &mut impl Bus) {
        let value = self.direct(bus, 0).read(bus, Size::Word);
        self.push(bus, value, Size::Word);
    }

    pub(super) fn per(&mut self, bus: &mut impl Bus) {
        let distance = self.fetch_word(bus);
        self.push(bus, self.pc.wrapping_add(distance), Size::Word);
    }
}
