//! The console's ports for multiplying and dividing. Here they answer at once.

const MULTIPLICAND: u32 = 0x4202;
const MULTIPLIER: u32 = 0x4203;
const DIVIDEND_LOW: u32 = 0x4204;
const DIVIDEND_HIGH: u32 = 0x4205;
const DIVISOR: u32 = 0x4206;

/// The quotient, and then the product or the remainder, as two words.
const RESULTS: u32 = 0x4214;

#[derive(Clone, Copy, Default, Hash)]
pub(super) struct MathPorts {
    multiplicand: u8,
    dividend: [u8; 2],
    quotient: u16,
    product_or_remainder: u16,
}

impl MathPorts {
    /// The byte at `address`, if that is a port with a result.
    pub(super) fn read(&self, address: u32) -> Option<u8> {
        let results = [self.quotient, self.product_or_remainder].map(u16::to_le_bytes);
        results.as_flattened().get(port(address)?.checked_sub(RESULTS)? as usize).copied()
    }

    /// Takes `value` if `address` is a port for an operand, and says whether it is.
    pub(super) fn write(&mut self, address: u32, value: u8) -> bool {
        match port(address) {
            Some(MULTIPLICAND) => self.multiplicand = value,
            Some(MULTIPLIER) => {
                self.product_or_remainder = u16::from(self.multiplicand) * u16::from(value);
            }
            Some(DIVIDEND_LOW) => self.dividend[0] = value,
            Some(DIVIDEND_HIGH) => self.dividend[1] = value,
            Some(DIVISOR) => {
                let dividend = u16::from_le_bytes(self.dividend);
                self.quotient = dividend.checked_div(value.into()).unwrap_or(u16::MAX);
                self.product_or_remainder = dividend.checked_rem(value.into()).unwrap_or(dividend);
            }
            _ => return false,
        }
        true
    }
}

/// The low 16 bits of `address`, if it lies in one of the banks that have the hardware's ports.
pub(super) fn port(address: u32) -> Option<u32> {
    matches!(address >> 16, 0x00..=0x3F | 0x80..=0xBF).then_some(address & 0xFFFF)
}
