//! The status register.

/// The flags, each kept apart: packed in one byte, every instruction would wait for the last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Status {
    /// C, bit 0.
    pub carry: bool,
    /// Z, bit 1.
    pub zero: bool,
    /// I, bit 2: interrupt requests are ignored.
    pub no_irq: bool,
    /// D, bit 3: `adc` and `sbc` count in decimal.
    pub decimal: bool,
    /// X, bit 4: the index registers hold 8 bits.
    pub narrow_index: bool,
    /// M, bit 5: the accumulator, and operands in memory, hold 8 bits.
    pub narrow_a: bool,
    /// V, bit 6.
    pub overflow: bool,
    /// N, bit 7.
    pub negative: bool,
}

impl From<u8> for Status {
    fn from(byte: u8) -> Self {
        let [carry, zero, no_irq, decimal, narrow_index, narrow_a, overflow, negative] =
            std::array::from_fn(|bit| byte >> bit & 1 != 0);
        Self { carry, zero, no_irq, decimal, narrow_index, narrow_a, overflow, negative }
    }
}

impl From<Status> for u8 {
    fn from(p: Status) -> Self {
        [p.negative, p.overflow, p.narrow_a, p.narrow_index, p.decimal, p.no_irq, p.zero, p.carry]
            .into_iter()
            .fold(0, |byte, flag| byte << 1 | u8::from(flag))
    }
}
