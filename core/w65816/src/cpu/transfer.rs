//! Stores and block moves.

use super::{Bus, Cpu, Size, long};
use crate::Mode;

impl Cpu {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(&mut self, bus: &mut impl Bus, mode: Mode, value: u16, size: Size) {
        self.place(bus, mode).write(bus, size, value);
    }

    pub(super) fn xba(&mut self) {
        self.a = self.a.swap_bytes();
        self.tested(self.a, Size::Byte);
    }

    /// Copies one byte. The count is all of A, whatever its width.
    pub(super) fn move_byte(&mut self, bus: &mut impl Bus, stride: i16) {
        self.dbr = self.fetch(bus);
        let source = long(self.fetch(bus), self.x);
        let byte = bus.read(source);
        bus.write(long(self.dbr, self.y), byte);

        let mask = self.index_size().mask();
        self.x = self.x.wrapping_add_signed(stride) & mask;
        self.y = self.y.wrapping_add_signed(stride) & mask;
        self.a = self.a.wrapping_sub(1);
        if self.a != u16::MAX {
            self.pc = self.pc.wrapping_sub(3);
        }
    }
}
