//! The rules that look at the rows of one table.

use std::collections::HashMap;

use opproof_base::game::{Report, Severity};

use super::rules::*;
use super::walk::PlacedRow;
use crate::model::Content;
use crate::tables::{Slot, TableId, Uid, schema};

/// Checks the rows of one table in turn.
#[derive(Default)]
pub(super) struct RowChecks {
    /// The first row of each card id.
    cards: HashMap<(TableId, i32), Uid>,
}

impl RowChecks {
    pub(super) fn check(&mut self, placed: &PlacedRow<'_>, report: &mut Report) {
        let (uid, place) = (placed.row.uid, || placed.place.clone());
        if !placed.is_first {
            let message = format!("an earlier row has the UID {uid}");
            report.add(&DUPLICATE_UID, place(), message).fold =
                Some("rows whose UID is taken".to_owned());
        }
        let Some(table) = placed.table else { return };
        if uid.table() != Some(table) {
            let (number, digit) = (table.number(), table.number() - 1);
            let message =
                format!("the UIDs of table {number} should end in {digit}, and {uid} does not");
            report.add(&UID_OF_ANOTHER_TABLE, place(), message).fold =
                Some(format!("UIDs in table {number}"));
        }
        check_cells(placed, table, report);
        let Some(id) = placed.row.card_id(table).filter(|_| placed.is_first) else { return };
        let first = *self.cards.entry((table, id)).or_insert(uid);
        if first != uid {
            let message = format!("{} {first} has the card id {id} already", table.noun());
            report.add(&DUPLICATE_CARD_ID, place(), message).fold =
                Some("cards whose id is taken".to_owned());
        }
    }
}

fn check_cells(placed: &PlacedRow<'_>, table: TableId, report: &mut Report) {
    let mut add = |place, message, is_error: bool| {
        let finding = report.add(&MALFORMED_ROW, place, message);
        if !is_error {
            finding.severity = Severity::Warning;
            finding.fold = Some(format!("{} rows with unusual cells", table.noun()));
        }
    };
    let (present, needed) = (placed.row.cells.len(), schema::usual_cells(table).count());
    if present < needed {
        let message = format!(
            "this row has {present} of the {needed} cells that every {} row has",
            table.noun()
        );
        add(placed.place.clone(), message, table == TableId::Npcs);
    }
    let is_wrong = |content: &Content<'_>, kind| {
        content.kind() != kind || matches!(content, Content::Opaque { .. })
    };
    let is_script = |position| Slot::of_cell(Some(table), position).is_some();
    let cells = placed.cells().zip(schema::usual_cells(table));
    let wrong = cells.filter(|((_, cell, _), usual)| is_wrong(&cell.content, usual.kind));
    // A cell that is left out shifts all later ones, so one finding for the row is enough.
    if let Some(((position, _, offset), usual)) =
        wrong.min_by_key(|((position, ..), _)| !is_script(*position))
    {
        let message = format!(
            "cell {position} of every {} row is of the type {}, and this one is not",
            table.noun(),
            schema::type_name(usual.kind)
        );
        add(placed.place_of(position, offset), message, is_script(position));
    }
}
