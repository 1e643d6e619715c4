//! The listing of the database's index: a line for each column.

use opproof_base::Result;
use opproof_base::listing::{Atom, Lister, Parser, Token};

use super::blocks::{bytes_block, show_trailing};
use crate::model::{Column, Index};

pub(crate) fn show(index: &Index<'_>, out: &mut Lister<'_>) {
    out.derived("column count", 4);
    for (id, Column { number, name }) in index.columns.iter().enumerate() {
        out.line("column").key(id).arg("name", Atom::Text(name)).span(8..8 + name.len());
        out.named("number", *number).junk(0..4).derived_field("length", 4..8);
        out.size(8 + name.len()).comment(format_args!("id {id}"));
    }
    show_trailing("bytes after the last column", &index.trailing, out);
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>) -> Result<Index<'a>> {
    let mut index = Index::default();
    listing.lines(|listing, line| {
        match line.name() {
            "column" => index.columns.push(Column {
                name: line.arg("a name")?.text()?.into(),
                number: line.named_or("number", 0, Token::int)?,
            }),
            "trailing" => index.trailing.to_mut().extend(bytes_block(listing, line)?),
            _ => return Err(line.unknown("line", ["column", "trailing"])),
        }
        Ok(())
    })?;
    Ok(index)
}
