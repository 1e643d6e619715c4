//! Reads the listing of a table.

use opproof_base::listing::{Line, Parser, Token};
use opproof_base::{Error, ErrorKind, Options, Result};

use super::assembler;
use super::assembler::NewTexts;
use super::blocks::{bytes_block, removal};
use crate::model::{Cell, Content, Row, Table};
use crate::tables::{Slot, TableId, Uid, schema};

const CELLS: [&str; 7] = ["string", "script", "integer", "reference", "byte", "buffer", "cell"];

pub(crate) fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Table<'a>> {
    let (mut table, mut count_offset, mut texts) = (Table::default(), 0, NewTexts::default());
    listing.lines(|listing, line| {
        match line.name() {
            "row" => table.rows.push(row(listing, line, options, &mut texts)?),
            "remove" => table.removals.push(Uid::parse(removal(listing, line)?)?),
            "trailing" => table.trailing.to_mut().extend(bytes_block(listing, line)?),
            "missing_rows" => {
                table.missing_rows = line.arg("a count")?.int()?;
                count_offset = line.offset();
            }
            _ => return Err(line.unknown("line", ["row", "remove", "trailing", "missing_rows"])),
        }
        Ok(())
    })?;
    if table.missing_rows > 0 && !table.trailing.is_empty() {
        let message = "with missing rows, the trailing bytes would be read as a row";
        return Err(Error::new(ErrorKind::Mismatch, count_offset, message));
    }
    table.check_row_count(count_offset)?;
    texts.finish(listing)?;
    Ok(table)
}

fn row<'a, 't>(
    listing: &mut Parser<'t>,
    line: &mut Line<'t>,
    options: &Options,
    texts: &mut NewTexts,
) -> Result<Row<'a>> {
    let mut row = Row::new(Uid::parse(line.arg("a UID")?)?, Vec::new());
    listing.block(line, |listing, line| {
        let (table, position) = (row.table(options), row.cells.len());
        let column = line.named_or("column", schema::usual_column(table, position), Token::int)?;
        let content = match line.name() {
            "script" => Content::Script {
                slot: slot(line.arg("a slot")?, table, position)?,
                has_nul: line.named_or("nul", true, Token::flag)?,
                script: assembler::parse_block(listing, line, row.uid, texts)?.into(),
            },
            _ => plain_content(listing, line)?,
        };
        row.cells.to_mut().push(Cell { column, content });
        Ok(())
    })?;
    Ok(row)
}

fn plain_content<'a, 't>(listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<Content<'a>> {
    Ok(match line.name() {
        "string" => Content::Text {
            text: line.arg("a text")?.text()?.into(),
            has_nul: line.named_or("nul", true, Token::flag)?,
        },
        "integer" => Content::Integer(line.arg("a number")?.int()?),
        "reference" => Content::Reference {
            uid: Uid::parse(line.arg("a UID")?)?,
            second_word: line.optional_arg().map_or(Ok(0), |token| token.int())?,
        },
        "byte" => Content::Byte(line.arg("a number")?.int()?),
        "buffer" => Content::Buffer(bytes_block(listing, line)?.into()),
        "cell" => Content::Opaque {
            kind: line.arg("a type")?.int()?,
            bytes: bytes_block(listing, line)?.into(),
        },
        _ => return Err(line.unknown("cell", CELLS)),
    })
}

/// The slot that `token` names. The game goes by position, so a script must not drift elsewhere.
fn slot(token: Token<'_>, table: Option<TableId>, position: usize) -> Result<Slot> {
    let slot = Slot::ALL[token.choose("slot", Slot::ALL.map(Slot::name))?];
    let message = match slot.cell() {
        Some((home, _)) if Some(home) != table => {
            let (number, digit) = (home.number(), home.number() - 1);
            format!("only the rows of table {number}, whose UIDs end in {digit}, have this slot")
        }
        Some((_, cell)) if cell != position => {
            format!("the {slot} script is cell {cell} of its row, but this is cell {position}")
        }
        Some(_) => return Ok(slot),
        None => format!("no table has a {slot} script"),
    };
    Err(token.error(ErrorKind::Mismatch, message))
}
