//! Makes tables in the shape of the game's.

use std::collections::HashSet;

use opproof_base::{Dice, Setting};

use super::values::{Style, random_text, random_uid};
use super::{scenario, script};
use crate::model::{Cell, Content, Row, Table};
use crate::tables::{BYTE, INTEGER, REFERENCE, STRING, Slot, TableId, Uid, schema};

pub(crate) fn table<'a>(dice: &mut Dice<'_>, style: Style, setting: &mut Setting) -> Table<'a> {
    use TableId::*;
    let id = *dice.pick(&[Npcs, Npcs, Npcs, Items, Items, Dialog, Texts, Fairies, Spells]);
    setting.options.table = Some(id.number());
    scenario::fill(dice, &mut setting.scenario);
    let mut uids = dice.list(0..=3, |dice| random_uid(dice, id));
    if let Some(&Uid(first)) = uids.first().filter(|_| style.oddity(dice, 8)) {
        // The same UID again, or one whose low bits name no table.
        uids.push(Uid(first | *dice.pick(&[0, 0xF])));
    }
    if style == Style::GameLike {
        let mut seen = HashSet::new();
        uids.retain(|&uid| seen.insert(uid));
    }
    let mut table =
        Table::of_rows(uids.iter().map(|&uid| row(dice, style, uid, id, &uids)).collect());
    if style == Style::GameLike {
        number_cards(&mut table, id);
        return table;
    }
    match dice.below(12) {
        11 => table.missing_rows = dice.range(1..=3),
        10 => table.trailing = dice.bytes(1..=12).into(),
        _ => {}
    }
    table
}

/// Gives the rows of items, spells or fairies card ids that count up from 0.
fn number_cards(table: &mut Table<'_>, id: TableId) {
    let types = [TableId::Items, TableId::Spells, TableId::Fairies];
    let (Some(position), Some(kind)) =
        (schema::card_position(id), types.iter().position(|&t| t == id))
    else {
        return;
    };
    for (card, row) in (0..).zip(&mut table.rows) {
        row.cells.to_mut()[position].content = Content::Integer(card << 16 | (kind as i32) << 8);
    }
}

fn row<'a>(dice: &mut Dice<'_>, style: Style, uid: Uid, table: TableId, uids: &[Uid]) -> Row<'a> {
    // The rest of a spell's cells would add no new case.
    let is_cut_short = style == Style::Any && table == TableId::Spells;
    let usual = schema::usual_cells(table).take(if is_cut_short { 3 } else { usize::MAX });
    let has_odd_columns = style.oddity(dice, 8);
    let mut cells = Vec::new();
    for usual in usual {
        let content = match (usual.kind, Slot::of_cell(Some(table), cells.len())) {
            (_, Some(slot)) => {
                let script = script::for_slot(dice, style, slot, 3, uids).into();
                Content::Script { slot, script, has_nul: true }
            }
            (STRING, _) => Content::Text {
                text: random_text(dice, style).into(),
                has_nul: !style.oddity(dice, 32),
            },
            (REFERENCE, _) => Content::Reference {
                uid: random_uid(dice, TableId::Texts),
                second_word: match style {
                    Style::GameLike => schema::USUAL_SECOND_WORD,
                    Style::Any if dice.one_in(2) => dice.u32(),
                    Style::Any => 0,
                },
            },
            (BYTE, _) => Content::Byte(dice.u8()),
            _ if style.oddity(dice, 4) => Content::Integer(dice.u32() as i32),
            _ => Content::Integer(dice.range(-1..=12)),
        };
        let column = if has_odd_columns { *dice.pick(&[0, 19, u32::MAX]) } else { usual.column };
        cells.push(Cell { column, content });
    }
    if style.oddity(dice, 16) {
        let bytes = dice.bytes(0..=3).into();
        let content = match dice.below(3) {
            0 => Content::Buffer(bytes),
            1 => Content::Opaque { kind: 2, bytes },
            _ => Content::Opaque { kind: INTEGER, bytes },
        };
        cells.push(Cell { column: schema::UNKNOWN_COLUMN, content });
    }
    Row::new(uid, cells)
}
