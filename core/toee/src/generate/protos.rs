//! Prototype tables, with every oddity that a text editor or a spreadsheet can leave.

use std::collections::BTreeMap;

use crate::model::attachment::Attachment;
use crate::model::line_end::LineEnd;
use crate::model::protos::Table;
use crate::model::protos::row::{Cell, Row, USUAL_WIDTH};
use crate::tables::event::San;
use opproof_base::Dice;

const TEXTS: [&[u8]; 6] =
    [b"obj_t_npc", b"12", b"a name ", b"two\x0Blines", b"caf\xE9 \"x\"", b"\x81"];

pub(crate) fn generate_table(dice: &mut Dice<'_>) -> Table {
    let usual_end = *dice.pick(&[LineEnd::Lf, LineEnd::CrLf]);
    let mut rows = dice.list(0..=6, |dice| row(usual_end, dice));
    if let Some(last) = rows.last_mut().filter(|last| !last.is_blank() && dice.one_in(6)) {
        last.end = LineEnd::None;
    }
    Table::new(rows)
}

fn row(usual_end: LineEnd, dice: &mut Dice<'_>) -> Row {
    if dice.one_in(10) {
        // An LF here would join a CR before it.
        return Row::new(Vec::new(), 1, LineEnd::CrLf);
    }
    let mut cells = dice.list(0..=4, |dice| {
        Cell::new(dice.range(1..=USUAL_WIDTH + 2), TEXTS[dice.below(TEXTS.len())])
    });
    cells.extend(dice.list(0..=6, attachment));
    let number = match dice.below(16) {
        13 => "14001".to_owned(),
        14 => format!("0{} ", dice.u8()),
        15 => "no number".to_owned(),
        _ => dice.range(0..=16_999).to_string(),
    };
    cells.push(Cell::new(0, number.as_bytes()));

    let by_column: BTreeMap<_, _> = cells.into_iter().map(|cell| (cell.column, cell)).collect();
    let needed = by_column.keys().last().map_or(1, |column| column + 1);
    let width = if dice.one_in(6) { needed + dice.below(40) } else { needed.max(USUAL_WIDTH) };
    let end = if dice.one_in(8) { *dice.pick(&LineEnd::ALL[..3]) } else { usual_end };
    Row::new(by_column.into_values().collect(), width, end)
}

fn attachment(dice: &mut Dice<'_>) -> Cell {
    let san = San::generate(dice);
    let attachment = Attachment { flags: 0, ..Attachment::generate(dice) };
    let (script, [a, b, c, d]) = (attachment.script, attachment.counters.0);
    let spelling = match dice.below(12) {
        8 => script.to_string(),
        9 => format!("{script}  {a} {b} {c} {d}"),
        10 => format!("{script} {a} {b} {c} {d} "),
        11 => format!("{script} {} {b} {c} {d} more", u32::from(a) + 256),
        _ => return Cell::script(san, attachment, None),
    };
    Cell::script(san, attachment, Some(spelling.as_bytes()))
}
