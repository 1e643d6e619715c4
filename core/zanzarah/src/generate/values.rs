//! Makes the small values that several formats hold.

use opproof_base::Dice;

use crate::tables::{TableId, Uid};

/// Which files a generator makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Any that the format allows, with the oddities that tools leave in mods.
    Any,
    /// Only files that are laid out as the game's own.
    GameLike,
}

impl Style {
    /// Whether to add an oddity, which happens once in `n` times and never to a game-like file.
    pub(super) fn oddity(self, dice: &mut Dice<'_>, n: usize) -> bool {
        self == Self::Any && dice.one_in(n)
    }
}

pub(super) fn random_uid(dice: &mut Dice<'_>, table: TableId) -> Uid {
    Uid::in_table(dice.u32(), table)
}

/// Text with no NUL: mostly plain, and sometimes in a code page or with the listing's own marks.
pub(super) fn random_text(dice: &mut Dice<'_>, style: Style) -> Vec<u8> {
    match if style == Style::Any { dice.below(4) } else { 0 } {
        3 => dice.list(0..=12, |dice| dice.range(1..=255)),
        2 => dice.list(0..=12, |dice| *dice.pick(b"ab {}\"\\/;=.\n\xC0\xE9")),
        _ => dice.list(0..=12, |dice| dice.range(b'a'..=b'z')),
    }
}
