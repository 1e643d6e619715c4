//! Prototype tables: lines of cells split by tabs, of which 43 hold attachments.

mod generate;
mod listing;
mod row;

use std::cell::OnceCell;
use std::fmt;

use row::LineEnd;
pub(super) use row::{Row, decimal, trim};

use super::dispatch::{self, generate_scenario};
use super::event::EVENTS;
use super::holder::Holder;
use opproof_base::listing::{Lister, Parser};
use opproof_base::text::excerpt;
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Protos;

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(super) rows: Vec<Row>,
    /// Each row's number and index, sorted. A replay looks up every row, one by one.
    by_number: OnceCell<Vec<(Option<u32>, usize)>>,
}

/// What selects a row: `14007`, and `14007.2` for the second row with that number.
#[derive(Debug, Clone, Copy)]
struct RowName {
    number: u32,
    /// How many rows before it have the same number.
    earlier: usize,
}

impl Protos {
    pub(super) const NAME: &str = "toee-protos";
}

impl Format for Protos {
    type Value<'a> = Table;

    fn info() -> Info {
        let mut info = Info::new(Self::NAME, "Temple of Elemental Evil prototype table", "tab");
        info.patterns = &["protos.tab", "protos_override.tab", "protos/*.tab"];
        info.tables = vec![&EVENTS];
        info.runs = Runs::Programs;
        info.has_text = true;
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Table> {
        let (mut rows, mut cells, mut offset) = (Vec::new(), Vec::new(), 0);
        while let rest @ [_, ..] = &bytes[offset..] {
            let len = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let end = LineEnd::at_start(&rest[len..]);
            rows.push(Row::read(&rest[..len], end, offset, &mut cells)?);
            offset += len + end.bytes().len();
        }
        Ok(Table::new(rows))
    }

    fn encode(table: &Table, out: &mut Vec<u8>) {
        table.rows.iter().for_each(|row| row.write(out));
    }

    fn show(table: &Table, out: &mut Lister<'_>) {
        table.show(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        Table::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        let table = generate::table(dice);
        setting.scenario = generate_scenario(Holder::of_table(&table).map(|row| row.1), dice);
        table
    }

    fn select<'a>(table: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        Ok(Table::new(vec![table.rows[table.find(part)?].clone()]))
    }

    fn part_shift(table: &Table, part: &str, _: &Options) -> Result<usize> {
        Ok(table.rows[..table.find(part)?].iter().map(Row::size).sum())
    }

    fn insert<'a>(
        table: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        part: &str,
        _: &Options,
    ) -> Result<()> {
        let name = RowName::parse(part)?;
        let row = <[Row; 1]>::try_from(edited.rows).ok();
        let Some([row]) = row.filter(|[row]| row.number == Some(name.number)) else {
            let message =
                format!("the listing must hold prototype {} and nothing else", name.number);
            return Err(Error::new(ErrorKind::Part, 0, message));
        };
        // Line ends belong to the table, so the row takes the one that it finds there.
        match table.find(part) {
            Ok(index) => table.rows[index] = Row { end: table.rows[index].end, ..row },
            Err(_) => table.push(Row { end: table.usual_end(), ..row }),
        }
        Ok(())
    }

    fn start<'v>(table: &'v Table, start: &Start<'v>) -> Result<Run<'v>> {
        let holders = match start.scenario.part() {
            Some(part) => Vec::from_iter(Holder::of_row(&table.rows[table.find(part)?], 0)),
            None => Holder::of_table(table).map(|(_, holder)| holder).collect(),
        };
        dispatch::start(holders, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        vec![vec![b'\t'; 268], b"\t1 0 0 0 0".to_vec(), b"\r\n".to_vec(), b"\x0B".to_vec()]
    }
}

impl Table {
    fn new(rows: Vec<Row>) -> Self {
        Self { rows, by_number: OnceCell::new() }
    }

    /// The index of the row that `part` names.
    fn find(&self, part: &str) -> Result<usize> {
        let RowName { number, earlier } = RowName::parse(part)?;
        let by_number = self.by_number.get_or_init(|| {
            let mut numbers: Vec<_> = self.rows.iter().map(|row| row.number).zip(0..).collect();
            numbers.sort_unstable();
            numbers
        });
        let first = by_number.partition_point(|&(other, _)| other < Some(number));
        let found = by_number[first..].get(earlier).filter(|&&(other, _)| other == Some(number));
        found.map(|&(_, index)| index).ok_or_else(|| {
            Error::new(ErrorKind::Part, 0, format!("this table has no prototype {}", excerpt(part)))
        })
    }

    /// Adds a row, and ends the one before it if that has no end.
    fn push(&mut self, row: Row) {
        let usual_end = self.usual_end();
        if let Some(last) = self.rows.last_mut().filter(|last| last.end == LineEnd::None) {
            last.end = usual_end;
        }
        self.rows.push(row);
        self.by_number.take();
    }

    fn usual_end(&self) -> LineEnd {
        self.rows.first().map(|row| row.end).filter(|&end| end != LineEnd::None).unwrap_or_default()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows
    }
}

impl RowName {
    fn parse(part: &str) -> Result<Self> {
        let name = part.strip_prefix("proto#").unwrap_or(part);
        let (number, place) = name.split_once('.').unwrap_or((name, "1"));
        let earlier = place.parse().ok().and_then(|place: usize| place.checked_sub(1));
        let name =
            number.parse().ok().zip(earlier).map(|(number, earlier)| Self { number, earlier });
        name.ok_or_else(|| {
            Error::new(ErrorKind::Part, 0, format!("`{}` is no prototype number", excerpt(part)))
        })
    }
}

impl fmt::Display for RowName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.earlier {
            0 => write!(f, "{}", self.number),
            earlier => write!(f, "{}.{}", self.number, earlier + 1),
        }
    }
}
