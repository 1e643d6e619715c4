//! The database's index, which names the columns.

use std::borrow::Cow;

use super::{bytes_block, generate, show};
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Atom, Lister, Parser, Token};
use opproof_base::{Dice, Format, Info, Options, Result, Setting};

pub(crate) struct FbsIndex;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Index<'a> {
    columns: Vec<Column<'a>>,
    pub(crate) trailing: Cow<'a, [u8]>,
}

#[derive(Debug, PartialEq)]
struct Column<'a> {
    /// The game does not use it: a column's id is its position.
    number: u32,
    name: Cow<'a, [u8]>,
}

impl Format for FbsIndex {
    type Value<'a> = Index<'a>;

    fn info() -> Info {
        let mut info = Info::new("zanzarah-fbs-index", "ZanZarah database index", "fbs");
        info.patterns = &["*_fb0x00.fbs"];
        info.has_text = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Index<'a>> {
        let mut reader = Reader::new(bytes);
        let count = reader.count(8, "the number of columns")?;
        let read = |_| {
            let number = reader.u32("a column's number")?;
            Ok(Column { number, name: reader.sized("a column's name")?.into() })
        };
        let columns = (0..count).map(read).collect::<Result<_>>()?;
        Ok(Index { columns, trailing: reader.rest().into() })
    }

    fn encode(index: &Index<'_>, out: &mut Vec<u8>) {
        out.put_len(index.columns.len());
        for column in &index.columns {
            out.put_u32(column.number);
            out.put_sized(&column.name);
        }
        out.put(&index.trailing);
    }

    fn show(index: &Index<'_>, out: &mut Lister<'_>) {
        out.derived("column count", 4);
        for (id, Column { number, name }) in index.columns.iter().enumerate() {
            out.line("column").key(id).arg("name", Atom::Text(name)).span(8..8 + name.len());
            out.named("number", *number).junk(0..4).derived_field("length", 4..8);
            out.size(8 + name.len()).comment(format_args!("id {id}"));
        }
        show::show_trailing("bytes after the last column", &index.trailing, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Index<'a>> {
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

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Index<'a> {
        let number = dice.u8().into();
        let columns = dice.list(0..=8, |dice| {
            let mut name = generate::text(dice);
            name.extend(dice.one_in(4).then_some(0));
            Column { number: if dice.one_in(8) { dice.u32() } else { number }, name: name.into() }
        });
        let trailing = if dice.one_in(6) { dice.bytes(1..=8) } else { Vec::new() };
        Index { columns, trailing: trailing.into() }
    }
}
