//! The small values that several formats hold.

use crate::model::attachment::{Attachment, Counters};
use crate::model::float::Float;
use opproof_base::Dice;

impl Float {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        Self(match dice.below(8) {
            6 => dice.u32(),
            7 => *dice.pick(&[0x8000_0000, 0x7F80_0000, 0xFFC0_0001, 1]),
            _ => (f32::from(dice.u16()) / 100.0).to_bits(),
        })
    }
}

pub(crate) fn generate_junk<const N: usize>(dice: &mut Dice<'_>) -> [u8; N] {
    if dice.one_in(3) { dice.array() } else { [0; N] }
}

impl Attachment {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let script = match dice.below(12) {
            10 => 0,
            11 => dice.u32() as i32,
            _ => dice.range(1..=999),
        };
        let flags = if dice.one_in(6) { *dice.pick(&[2, 4, 0x8000_0001]) } else { 0 };
        let counters = Counters(if dice.one_in(4) { dice.array() } else { [0; 4] });
        Self { flags, counters, script }
    }
}
