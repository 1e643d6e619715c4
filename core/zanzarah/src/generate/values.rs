//! Makes the small values that several formats hold.

use opproof_base::Dice;

use crate::tables::{TableId, Uid};

pub(super) fn random_uid(dice: &mut Dice<'_>, table: TableId) -> Uid {
    Uid(dice.u32() & !0xF | u32::from(table.number() - 1))
}

/// Text with no NUL: mostly plain, and sometimes in a code page or with the listing's own marks.
pub(super) fn random_text(dice: &mut Dice<'_>) -> Vec<u8> {
    match dice.below(4) {
        3 => dice.list(0..=12, |dice| dice.range(1..=255)),
        2 => dice.list(0..=12, |dice| *dice.pick(b"ab {}\"\\/;=.\n\xC0\xE9")),
        _ => dice.list(0..=12, |dice| dice.range(b'a'..=b'z')),
    }
}
