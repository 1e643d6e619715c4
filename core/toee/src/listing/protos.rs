//! The listing of a prototype table: a block for each row, and a line for each cell with content.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::model::attachment::{Attachment, Counters};
use crate::model::line_end::LineEnd;
use crate::model::protos::row::{Cell, Content, Row, USUAL_WIDTH, check_width, trim};
use crate::model::protos::saving::SavingMistake;
use crate::model::protos::{RowName, Table};
use crate::tables::columns::column_name;
use crate::tables::event::San;
use opproof_base::listing::{Atom, Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Result};

impl Table {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
        let mut first_row = Vec::new();
        self.rows.iter().find(|row| !row.is_blank()).inspect(|row| row.write(&mut first_row));
        SavingMistake::of(&first_row).inspect(|mistake| _ = out.warn(mistake));
        let usual_end = self.usual_end();
        if usual_end != LineEnd::default() {
            out.line("line_end").mark(Mark::Spelling).arg("end", usual_end.name()).spelling();
        }
        let mut seen = HashMap::with_capacity(self.rows.len());
        for row in &self.rows {
            let name = row.number.map(|number| {
                let earlier = seen.entry(number).and_modify(|count| *count += 1).or_insert(0);
                RowName { number, earlier: *earlier }
            });
            row.show(name, usual_end, out);
        }
    }

    pub(crate) fn parse(listing: &mut Parser<'_>) -> Result<Self> {
        let (mut table, mut usual_end) = (Self::default(), LineEnd::default());
        let cells = &mut Vec::new();
        listing.lines(|listing, line| {
            match line.name() {
                "line_end" => usual_end = parse_end(&line.arg("lf, crlf or cr")?)?,
                "blank" => {
                    table.push(Row::new(
                        Vec::new(),
                        1,
                        line.named_or("end", usual_end, parse_end)?,
                    ));
                }
                "proto" | "row" => table.push(Row::parse(usual_end, listing, line, cells)?),
                _ => return Err(line.unknown("line", ["proto", "row", "blank", "line_end"])),
            }
            Ok(())
        })?;
        Ok(table)
    }
}

impl Row {
    fn show(&self, name: Option<RowName>, usual_end: LineEnd, out: &mut Lister<'_>) {
        let (start, size) = (out.cursor(), self.size());
        let plain_number = self.plain_number();
        match plain_number {
            Some(number) => out.line("proto").arg("number", number).span(0..self.cells[0].size()),
            None if self.is_blank() => out.line("blank").about("blank line").mark(Mark::Spelling),
            None => out.line("row"),
        };
        out.named_if(self.width != USUAL_WIDTH && !self.is_blank(), "cells", self.width).spelling();
        out.named_if(self.end != usual_end, "end", self.end.name());
        out.span(size - self.end.bytes().len()..size).spelling();
        if self.is_blank() {
            out.size(size);
            return;
        }
        match name {
            Some(name) => self.show_name(name, out),
            None if self.cells.is_empty() => {}
            None => _ = out.warn("the first cell is no prototype number"),
        }
        out.open();
        let mut cells = self.placed_cells().skip(plain_number.is_some().into()).peekable();
        while let Some((cell, offset)) = cells.next() {
            // A cell's line also stands for the tabs after it.
            let end = cells.peek().map_or(size - self.end.bytes().len(), |&(_, next)| next);
            out.seek(start + offset);
            cell.show(out);
            out.size(end - offset);
        }
        out.seek(start + size);
        out.close();
    }

    fn show_name(&self, name: RowName, out: &mut Lister<'_>) {
        out.about("prototype").key(name.number);
        if self.cells.iter().any(|cell| matches!(cell.content, Content::Script(..))) {
            out.program(name);
        }
        if name.earlier > 0 {
            out.warn(format_args!("an earlier row has the number {}, and wins", name.number));
        }
    }

    /// Its number, if the first cell spells it in the usual way.
    fn plain_number(&self) -> Option<u32> {
        let Content::Text(text) = &self.cells.first()?.content else { return None };
        self.number.filter(|&number| **text == *itoa::Buffer::new().format(number).as_bytes())
    }

    /// It gathers its cells and their offsets in `cells`, which it leaves empty.
    fn parse<'t>(
        usual_end: LineEnd,
        listing: &mut Parser<'t>,
        line: &mut Line<'t>,
        cells: &mut Vec<(Cell, usize)>,
    ) -> Result<Self> {
        if line.name() == "proto" {
            let number: u32 = line.arg("a prototype number")?.int()?;
            cells.push((Cell::new(0, number.to_string().as_bytes()), line.offset()));
        }
        let width = line.named_or("cells", USUAL_WIDTH, |token| {
            let width = token.int()?;
            check_width(width, token.offset()).map(|()| width)
        })?;
        let end = line.named_or("end", usual_end, parse_end)?;
        listing.block(line, |_, line| {
            cells.push((Cell::parse(line)?, line.offset()));
            Ok(())
        })?;
        let mut cells = in_column_order(cells)?;
        let width = width.max(cells.last().map_or(0, |cell| cell.column) + 1);
        cells.retain(|cell| !matches!(&cell.content, Content::Text(text) if text.is_empty()));
        Ok(Self::new(cells, width, end))
    }
}

impl Cell {
    fn show(&self, out: &mut Lister<'_>) {
        match &self.content {
            Content::Text(text) => {
                out.line("cell").key(self.column).arg("column", self.column);
                out.arg("text", Atom::Text(text)).opaque(0..text.len());
                show_column_name(self.column, text, out);
                if let Some(san) = self.spoilt_event() {
                    out.warn(format_args!("this is no list of numbers, so {san} has no script"));
                }
            }
            Content::Script(san, attachment, spelling) => {
                out.line(san.name()).about("attachment").key(san).op(san.op());
                out.arg("script", attachment.script);
                attachment.counters.show(out);
                attachment.name_file(out);
                if let Some(text) = spelling {
                    out.named("spelling", Atom::Text(text)).spelling();
                }
            }
        }
    }

    #[inline]
    fn parse(line: &mut Line<'_>) -> Result<Self> {
        if line.name() == "cell" {
            let token = line.arg("a column")?;
            let column: usize = token.int()?;
            check_width(column.saturating_add(1), token.offset())?;
            return Ok(Self::new(column, &parse_text(&line.arg("a text")?)?));
        }
        let names = San::all().map(San::name).chain(["cell"]);
        let san = San::named(line.name()).ok_or_else(|| line.unknown("event", names))?;
        let script = line.arg("a script id")?.int()?;
        let attachment = Attachment { flags: 0, counters: Counters::parse(line)?, script };
        let spelling = line.named("spelling").map(|token| parse_text(&token)).transpose()?;
        Ok(Self::script(san, attachment, spelling.as_deref()))
    }
}

/// Names a cell's column, if the game reads it. Its text is not understood, but a change to it
/// is then one of meaning.
fn show_column_name(column: usize, text: &[u8], out: &mut Lister<'_>) {
    let Some(name) = column_name(column) else { return };
    out.named_if(false, name, Atom::Text(trim(text)));
    // Like every comment that helps only people, it is left out of the listings that laws check.
    if out.site().get().is_some() {
        out.comment(name);
    }
}

/// Sorts the cells of a row, which come with their offsets in the listing.
fn in_column_order(cells: &mut Vec<(Cell, usize)>) -> Result<Vec<Cell>> {
    cells.sort_unstable_by_key(|(cell, offset)| (cell.column, *offset));
    if let Some([_, (cell, offset)]) =
        cells.windows(2).find(|pair| pair[0].0.column == pair[1].0.column)
    {
        let message = format!("column {} is given twice", cell.column);
        return Err(Error::new(ErrorKind::Mismatch, *offset, message));
    }
    Ok(cells.drain(..).map(|(cell, _)| cell).collect())
}

#[inline]
fn parse_text<'t>(token: &Token<'t>) -> Result<Cow<'t, [u8]>> {
    let text = token.borrowed_text()?;
    if text.iter().any(|byte| matches!(byte, b'\t' | b'\n' | b'\r')) {
        return Err(token.error(ErrorKind::Value, "a cell cannot hold a tab or a line end"));
    }
    Ok(text)
}

fn parse_end(token: &Token<'_>) -> Result<LineEnd> {
    Ok(LineEnd::ALL[token.choose("line end", LineEnd::ALL.map(LineEnd::name))?])
}
