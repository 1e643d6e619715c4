//! Prototype tables: lines of cells split by tabs, of which 43 hold attachments.

pub(crate) mod row;
pub(crate) mod saving;

use std::cell::OnceCell;
use std::fmt;

use row::Row;

use super::line_end::LineEnd;
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
    /// Each row's number and index, sorted. A replay looks up every row, one by one.
    by_number: OnceCell<Vec<(Option<u32>, usize)>>,
}

/// What selects a row: `14007`, and `14007.2` for the second row with that number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RowName {
    pub(crate) number: u32,
    /// How many rows before it have the same number.
    pub(crate) earlier: usize,
}

impl Table {
    pub(crate) fn new(rows: Vec<Row>) -> Self {
        Self { rows, by_number: OnceCell::new() }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
        let (mut rows, mut cells, mut offset) = (Vec::new(), Vec::new(), 0);
        while let rest @ [_, ..] = &bytes[offset..] {
            let len = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let end = LineEnd::at_start(&rest[len..]);
            rows.push(Row::read(&rest[..len], end, offset, &mut cells)?);
            offset += len + end.bytes().len();
        }
        Ok(Self::new(rows))
    }

    /// The index of the row that `part` names.
    pub(crate) fn find(&self, part: &str) -> Result<usize> {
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
    pub(crate) fn push(&mut self, row: Row) {
        let usual_end = self.usual_end();
        if let Some(last) = self.rows.last_mut().filter(|last| last.end == LineEnd::None) {
            last.end = usual_end;
        }
        self.rows.push(row);
        self.by_number.take();
    }

    pub(crate) fn usual_end(&self) -> LineEnd {
        self.rows.first().map(|row| row.end).filter(|&end| end != LineEnd::None).unwrap_or_default()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows
    }
}

impl RowName {
    pub(crate) fn parse(part: &str) -> Result<Self> {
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
