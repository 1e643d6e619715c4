//! Makes tables in the shape of the game's, with the oddities that mods have.

use opproof_base::{Dice, Setting};

use super::values::{random_text, random_uid};
use super::{scenario, script};
use crate::model::{Cell, Content, Row, Table};
use crate::tables::{BYTE, INTEGER, REFERENCE, STRING, Slot, TableId, Uid, schema};

pub(crate) fn any<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Table<'a> {
    use TableId::*;
    let id = *dice.pick(&[Npcs, Npcs, Npcs, Items, Items, Dialog, Texts, Fairies, Spells]);
    setting.options.table = Some(id.number());
    scenario::fill(dice, &mut setting.scenario);
    let mut uids = dice.list(0..=3, |dice| random_uid(dice, id));
    if let Some(&Uid(first)) = uids.first().filter(|_| dice.one_in(8)) {
        // The same UID again, or one whose low bits name no table.
        uids.push(Uid(first | *dice.pick(&[0, 0xF])));
    }
    let mut table = Table::of_rows(uids.iter().map(|&uid| row(dice, uid, id, &uids)).collect());
    match dice.below(12) {
        11 => table.missing_rows = dice.range(1..=3),
        10 => table.trailing = dice.bytes(1..=12).into(),
        _ => {}
    }
    table
}

fn row<'a>(dice: &mut Dice<'_>, uid: Uid, table: TableId, uids: &[Uid]) -> Row<'a> {
    let usual = (0..).map_while(|position| schema::usual(table, position));
    let has_odd_columns = dice.one_in(8);
    let mut cells = Vec::new();
    for usual in usual {
        let content = match (usual.kind, Slot::of_cell(Some(table), cells.len())) {
            (_, Some(slot)) => {
                let script = script::for_slot(dice, slot, 3, uids).into();
                Content::Script { slot, script, has_nul: true }
            }
            (STRING, _) => {
                Content::Text { text: random_text(dice).into(), has_nul: !dice.one_in(32) }
            }
            (REFERENCE, _) => Content::Reference {
                uid: random_uid(dice, TableId::Texts),
                second_word: if dice.one_in(2) { dice.u32() } else { 0 },
            },
            (BYTE, _) => Content::Byte(dice.u8()),
            _ if dice.one_in(4) => Content::Integer(dice.u32() as i32),
            _ => Content::Integer(dice.range(-1..=12)),
        };
        let column = if has_odd_columns { *dice.pick(&[0, 19, u32::MAX]) } else { usual.column };
        cells.push(Cell { column, content });
    }
    if dice.one_in(16) {
        let bytes = dice.bytes(0..=3).into();
        let content = match dice.below(3) {
            0 => Content::Buffer(bytes),
            1 => Content::Opaque { kind: 2, bytes },
            _ => Content::Opaque { kind: INTEGER, bytes },
        };
        cells.push(Cell { column: schema::UNKNOWN_COLUMN, content });
    }
    Row { uid, cells }
}
