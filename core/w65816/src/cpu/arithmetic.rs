//! Sums, comparisons, shifts and bit tests.

use super::{Bus, Cpu, Size};
use crate::Mode;

/// The result of an addition or a subtraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sum {
    /// The result, cut to the size of the operands.
    pub value: u16,
    /// After a subtraction, that nothing was borrowed.
    pub carry: bool,
    /// Whether the result does not fit as a signed number.
    pub overflow: bool,
}

/// `left + right + carry` in decimal mode.
pub fn decimal_add(left: u16, right: u16, carry: bool, size: Size) -> Sum {
    digit_by_digit(left, right, carry, size, |digit| if digit > 9 { digit + 6 } else { digit })
}

/// `left - right - !carry` in decimal mode.
pub fn decimal_subtract(left: u16, right: u16, carry: bool, size: Size) -> Sum {
    let adjust = |digit: u16| if digit > 0xF { digit } else { digit.wrapping_sub(6) & 0xF };
    digit_by_digit(left, !right, carry, size, adjust)
}

/// Adds as the chip does, which also settles what digits above 9 give. Overflow is taken before
/// the top digit is adjusted.
fn digit_by_digit(left: u16, right: u16, carry: bool, size: Size, adjust: fn(u16) -> u16) -> Sum {
    let mut sum = Sum { value: 0, carry, overflow: false };
    for shift in (0..size.bits()).step_by(4) {
        let (left, right) = (left >> shift & 0xF, right >> shift & 0xF);
        let digit = left + right + u16::from(sum.carry);
        let adjusted = adjust(digit);
        sum.overflow = (left ^ digit) & (right ^ digit) & 0x8 != 0;
        sum.carry = adjusted > 0xF;
        sum.value |= (adjusted & 0xF) << shift;
    }
    sum
}

#[inline]
fn binary_add(left: u16, right: u16, carry: bool, size: Size) -> Sum {
    let total = u32::from(left) + u32::from(right & size.mask()) + u32::from(carry);
    let value = total as u16 & size.mask();
    let overflow = (left ^ value) & (right ^ value) & size.sign() != 0;
    Sum { value, carry: total > size.mask().into(), overflow }
}

impl Cpu {
    #[inline]
    pub(super) fn adc(&mut self, operand: u16) {
        let (a, carry, size) = (self.accumulator(), self.p.carry, self.a_size());
        self.load_sum(if self.p.decimal {
            decimal_add(a, operand, carry, size)
        } else {
            binary_add(a, operand, carry, size)
        });
    }

    #[inline]
    pub(super) fn sbc(&mut self, operand: u16) {
        let (a, carry, size) = (self.accumulator(), self.p.carry, self.a_size());
        self.load_sum(if self.p.decimal {
            decimal_subtract(a, operand, carry, size)
        } else {
            binary_add(a, !operand, carry, size)
        });
    }

    pub(super) fn and(&mut self, operand: u16) {
        self.load_a(self.a & operand);
    }

    pub(super) fn eor(&mut self, operand: u16) {
        self.load_a(self.a ^ operand);
    }

    pub(super) fn ora(&mut self, operand: u16) {
        self.load_a(self.a | operand);
    }

    #[inline]
    pub(super) fn cmp(&mut self, operand: u16) {
        self.compare(self.accumulator(), operand, self.a_size());
    }

    pub(super) fn cpx(&mut self, operand: u16) {
        self.compare(self.x, operand, self.index_size());
    }

    pub(super) fn cpy(&mut self, operand: u16) {
        self.compare(self.y, operand, self.index_size());
    }

    /// An immediate operand sets only the zero flag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn bit(&mut self, bus: &mut impl Bus, mode: Mode) {
        let (operand, sign) = (self.operand(bus, mode), self.a_size().sign());
        self.p.zero = self.a & operand == 0;
        if mode != Mode::ImmediateM {
            self.p.negative = operand & sign != 0;
            self.p.overflow = operand & sign >> 1 != 0;
        }
    }

    /// Replaces the accumulator, or a value in memory, with what `change` makes of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn modify(
        &mut self,
        bus: &mut impl Bus,
        mode: Mode,
        change: impl FnOnce(&mut Self, u16) -> u16,
    ) {
        let size = self.a_size();
        if mode == Mode::Accumulator {
            self.a = self.a & !size.mask() | change(self, self.accumulator());
        } else {
            let place = self.place(bus, mode);
            let changed = change(self, place.read(bus, size));
            place.write(bus, size, changed);
        }
    }

    pub(super) fn inc(&mut self, value: u16) -> u16 {
        self.tested(value.wrapping_add(1), self.a_size())
    }

    pub(super) fn dec(&mut self, value: u16) -> u16 {
        self.tested(value.wrapping_sub(1), self.a_size())
    }

    pub(super) fn asl(&mut self, value: u16) -> u16 {
        self.shift_left(value, false)
    }

    pub(super) fn rol(&mut self, value: u16) -> u16 {
        self.shift_left(value, self.p.carry)
    }

    pub(super) fn lsr(&mut self, value: u16) -> u16 {
        self.shift_right(value, false)
    }

    pub(super) fn ror(&mut self, value: u16) -> u16 {
        self.shift_right(value, self.p.carry)
    }

    pub(super) fn trb(&mut self, value: u16) -> u16 {
        self.p.zero = value & self.a == 0;
        value & !self.a
    }

    pub(super) fn tsb(&mut self, value: u16) -> u16 {
        self.p.zero = value & self.a == 0;
        value | self.a
    }

    fn shift_left(&mut self, value: u16, fill: bool) -> u16 {
        let size = self.a_size();
        self.p.carry = value & size.sign() != 0;
        self.tested(value << 1 | u16::from(fill), size)
    }

    fn shift_right(&mut self, value: u16, fill: bool) -> u16 {
        let size = self.a_size();
        self.p.carry = value & 1 != 0;
        self.tested(value >> 1 | if fill { size.sign() } else { 0 }, size)
    }

    #[inline]
    fn compare(&mut self, register: u16, operand: u16, size: Size) {
        self.p.carry = register >= operand;
        self.tested(register.wrapping_sub(operand), size);
    }

    fn load_sum(&mut self, sum: Sum) {
        self.p.carry = sum.carry;
        self.p.overflow = sum.overflow;
        self.load_a(sum.value);
    }
}
