//! Makes indexes of the database.

use opproof_base::Dice;

use super::values::{Style, random_text};
use crate::model::{Column, Index};
use crate::tables::schema;

pub(crate) fn any<'a>(dice: &mut Dice<'_>) -> Index<'a> {
    let number = dice.u8().into();
    let columns = dice.list(0..=8, |dice| {
        let mut name = random_text(dice, Style::Any);
        name.extend(dice.one_in(4).then_some(0));
        Column { number: if dice.one_in(8) { dice.u32() } else { number }, name: name.into() }
    });
    let trailing = if dice.one_in(6) { dice.bytes(1..=8) } else { Vec::new() };
    Index { columns, trailing: trailing.into() }
}

/// The game's columns, all with the same unused number.
pub(crate) fn game_like<'a>(dice: &mut Dice<'_>) -> Index<'a> {
    let number = dice.u8().into();
    let column = |name: &'static str| Column { number, name: name.as_bytes().into() };
    Index { columns: schema::COLUMN_NAMES.split(' ').map(column).collect(), ..Index::default() }
}
