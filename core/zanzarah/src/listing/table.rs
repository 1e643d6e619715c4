//! The listing of a table: a block for each row, and a line or a block for each cell.

use opproof_base::listing::{Atom, Lister};
use opproof_base::tree::Mark;

use super::blocks::show_trailing;
use super::script;
use crate::install::Library;
use crate::model::{CELL_HEAD, Cell, Content, ROW_HEAD, Row, Table, code_page_hint};
use crate::tables::{TableId, Uid, element_name, schema};

pub(crate) fn show(table: &Table<'_>, out: &mut Lister<'_>) {
    let library = Library::new(out.site(), out.options());
    if let Some(hint) = code_page_hint(table, out.options()) {
        out.warn(hint);
    }
    if table.missing_rows == 0 {
        out.derived("row count", 4);
    } else {
        let (declared, present) = (table.declared_rows(), table.rows.len());
        out.line("missing_rows").about("row count").arg("count", table.missing_rows).size(4);
        out.warn(format_args!("the file counts {declared} rows, but holds {present}"));
    }
    for (position, row) in table.rows.iter().enumerate() {
        show_row(row, table.position(row.uid) == Some(position), &library, out);
    }
    show_trailing("bytes after the last row", &table.trailing, out);
}

fn show_row(row: &Row<'_>, is_first: bool, library: &Library<'_>, out: &mut Lister<'_>) {
    let (uid, table) = (row.uid, row.table(out.options()));
    out.line("row").key(uid).arg("UID", format_args!("{uid}")).span(0..4);
    out.derived_field("cell count", 4..ROW_HEAD).size(ROW_HEAD);
    if !is_first {
        out.warn("an earlier row has this UID");
    }
    if let Some(table) = table.filter(|&table| uid.table() != Some(table)) {
        let number = table.number();
        out.warn(format_args!("the UIDs of table {number} should end in {}", number - 1));
    }
    out.open();
    for (position, cell) in row.cells.iter().enumerate() {
        start_cell(&cell.content, position, out);
        out.named("column", cell.column).span(4..8);
        out.derived_field("size", 8..CELL_HEAD).size(CELL_HEAD);
        if let Some(table) = table {
            explain(&cell.content, table, position, library, out);
        }
        finish_cell(cell, is_first.then_some(uid), library, out);
    }
    out.close();
}

/// Starts a cell's line with its plain values.
fn start_cell(content: &Content<'_>, position: usize, out: &mut Lister<'_>) {
    let value = |len: usize| CELL_HEAD..CELL_HEAD + len;
    match content {
        Content::Text { text, .. } => {
            out.line("string").about("string cell").key(position);
            out.arg("text", Atom::Text(text)).span(value(text.len()));
        }
        Content::Script { slot, .. } => _ = out.line("script").key(slot).arg("slot", slot.name()),
        Content::Integer(number) => {
            out.line("integer").about("integer cell").key(position);
            out.arg("value", *number).span(value(4));
        }
        Content::Reference { uid, second_word } => {
            out.line("reference").about("reference cell").key(position);
            out.arg("UID", format_args!("{uid}")).span(value(4));
            out.arg("second word", Atom::Hex((*second_word).into(), 8));
            out.junk(CELL_HEAD + 4..CELL_HEAD + 8);
        }
        Content::Byte(number) => {
            out.line("byte").about("byte cell").key(position).arg("value", *number).span(value(1));
        }
        Content::Buffer(_) => _ = out.line("buffer").about("buffer cell").key(position),
        Content::Opaque { kind, .. } => {
            out.line("cell").about("unknown cell").key(position).arg("type", *kind).span(0..4);
            out.warn("this type is not known, or has another size");
        }
    }
}

/// Says in comments what a cell is for and what it points to.
fn explain(
    content: &Content<'_>,
    table: TableId,
    position: usize,
    library: &Library<'_>,
    out: &mut Lister<'_>,
) {
    let usual = schema::usual(table, position).filter(|usual| usual.kind == content.kind());
    let label = usual.map_or("", |usual| usual.label);
    let detail = match *content {
        Content::Script { .. } => return,
        Content::Integer(card) if schema::card_position(table) == Some(position) => {
            out.comment(format_args!("card {}", card >> 16));
            return;
        }
        Content::Integer(uid) if (table, position) == (TableId::Dialog, schema::DIALOG_SPEAKER) => {
            out.comment(format_args!("NPC {}", Uid(uid as u32)));
            return;
        }
        Content::Integer(number) if table == TableId::Fairies => {
            fairy_detail(position, number, library)
        }
        Content::Reference { uid, .. } => library.text(uid, &[TableId::Texts]),
        _ => None,
    };
    for comment in [label, detail.as_deref().unwrap_or_default()] {
        if !comment.is_empty() {
            out.comment(comment);
        }
    }
}

/// What the number in a cell of a fairy stands for.
fn fairy_detail(position: usize, number: i32, library: &Library<'_>) -> Option<String> {
    match position {
        schema::FAIRY_ELEMENT => element_name(number).map(str::to_owned),
        schema::FAIRY_EVOLUTION => library.card_name(TableId::Fairies, number),
        _ if schema::FAIRY_LEVELS.contains(&position) && number >= 0 => {
            let (level, slot) = (number >> 16, number >> 12 & 3);
            let [first, second, third] = [8, 4, 0].map(|shift| number >> shift & 15);
            Some(format!(
                "from level {level}, spell slot {slot} takes elements {first}, {second}, {third}"
            ))
        }
        _ => None,
    }
}

/// Ends a cell's line and lists its block. Only the `owner` of a UID has programs.
fn finish_cell(cell: &Cell<'_>, owner: Option<Uid>, library: &Library<'_>, out: &mut Lister<'_>) {
    let size = cell.content.size();
    if let Content::Text { has_nul, .. } | Content::Script { has_nul, .. } = cell.content {
        let end = CELL_HEAD + size;
        out.named_if(!has_nul, "nul", has_nul).spelling().span(end - usize::from(has_nul)..end);
    }
    match &cell.content {
        Content::Script { slot, script, has_nul } => {
            if let Some(uid) = owner.filter(|_| !script.is_empty()) {
                out.program(format_args!("{uid}/{slot}"));
            }
            out.open();
            script::show(script, library, out);
            out.seek(out.cursor() + usize::from(*has_nul));
            out.close();
        }
        Content::Buffer(bytes) | Content::Opaque { bytes, .. } => {
            out.open();
            out.blob("bytes", bytes, Mark::Opaque);
            out.close();
        }
        _ => _ = out.size(size),
    }
}
