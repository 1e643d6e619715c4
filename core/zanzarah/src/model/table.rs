//! The tables of the FBS database.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use opproof_base::bytes::{Put, Reader};
use opproof_base::text::{excerpt, nearest};
use opproof_base::{Error, Options, Result};

use super::cow_slice::CowSlice;
use super::part::{part_error, taken_error};
use super::row::{Row, read_row};
use crate::limits;
use crate::tables::{Slot, Uid};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Table<'a> {
    pub(crate) rows: Vec<Row<'a>>,
    /// By how much the stored count exceeds the rows that are there.
    pub(crate) missing_rows: u32,
    pub(crate) trailing: Cow<'a, [u8]>,
    /// The UIDs of the rows that the listing of a part takes out of its container.
    pub(crate) removals: Vec<Uid>,
    first_rows: FirstRows,
}

/// Where the first row of each UID is. It is worked out on demand, and is no part of the value.
#[derive(Default)]
struct FirstRows(OnceCell<HashMap<Uid, usize>>);

impl<'a> Table<'a> {
    pub(crate) fn read(bytes: &'a [u8], options: &Options) -> Result<Self> {
        let (mut cells, mut heads) = (Vec::new(), Vec::new());
        let end = read_each(bytes, |reader| {
            let first = cells.len();
            heads.push((read_row(reader, options, &mut cells)?, first..cells.len()));
            Ok(())
        })?;
        let cells = Arc::new(cells);
        let row = |(uid, range)| Row { uid, cells: CowSlice::Shared(Arc::clone(&cells), range) };
        Ok(Self { rows: heads.into_iter().map(row).collect(), ..end })
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        out.put_len(self.declared_rows());
        self.rows.iter().for_each(|row| row.encode(out));
        out.put(&self.trailing);
    }

    /// Removes what `edited` asks for, replaces the row that `part` names, and adds the others.
    pub(crate) fn insert(&mut self, edited: Self, part: &str) -> Result<()> {
        if edited.missing_rows > 0 || !edited.trailing.is_empty() {
            return Err(part_error("a part of a table must hold rows, and nothing else".into()));
        }
        if edited.rows.is_empty() && edited.removals.is_empty() {
            return Err(part_error(
                "a part of a table must hold rows; to remove one, write `remove UID`".into(),
            ));
        }
        let kinds: HashSet<_> = self.rows.iter().map(|row| row.uid.table()).collect();
        self.remove(&edited.removals)?;
        let (selected, mut seen) =
            (part.split('/').next().and_then(Uid::from_text), HashSet::new());
        if let Some(row) = edited.rows.iter().find(|row| !seen.insert(row.uid)) {
            return Err(part_error(format!("the part holds row {} twice", row.uid)));
        }
        for row in edited.rows {
            let uid = row.uid;
            match self.position(uid) {
                Some(position) if selected == Some(uid) || self.rows[position] == row => {
                    self.rows[position] = row
                }
                Some(_) => return Err(taken_error("row", uid, part)),
                None if kinds.is_empty() || kinds.contains(&uid.table()) => self.rows.push(row),
                None => {
                    let cause = "the last digit of a UID names its table, and no row here ends so";
                    return Err(part_error(format!("row {uid} belongs elsewhere: {cause}")));
                }
            }
        }
        self.first_rows = FirstRows::default();
        self.check_row_count(0)
    }

    /// Takes out every row that has one of these UIDs.
    fn remove(&mut self, uids: &[Uid]) -> Result<()> {
        if let Some(uid) = uids.iter().find(|&&uid| self.row(uid).is_none()) {
            return Err(part_error(format!("there is no row {uid} to remove")));
        }
        let uids: HashSet<_> = uids.iter().collect();
        self.rows.retain(|row| !uids.contains(&row.uid));
        self.first_rows = FirstRows::default();
        Ok(())
    }

    pub(crate) fn of_rows(rows: Vec<Row<'a>>) -> Self {
        Self { rows, ..Self::default() }
    }

    pub(crate) fn of_trailing(bytes: &'a [u8]) -> Self {
        Self { trailing: bytes.into(), ..Self::default() }
    }

    pub(crate) fn declared_rows(&self) -> usize {
        self.rows.len() + self.missing_rows as usize
    }

    /// Where the row of a UID is. Of several, we take the first.
    pub(crate) fn position(&self, uid: Uid) -> Option<usize> {
        let index = || self.rows.iter().map(|row| row.uid).zip(0..self.rows.len()).rev().collect();
        self.first_rows.0.get_or_init(index).get(&uid).copied()
    }

    pub(crate) fn row(&self, uid: Uid) -> Option<&Row<'a>> {
        self.position(uid).map(|position| &self.rows[position])
    }

    /// The row, and perhaps the slot, of a part called `UID` or `UID/slot`.
    pub(crate) fn part(&self, part: &str) -> Result<(&Row<'a>, Option<Slot>)> {
        let (name, slot) =
            part.split_once('/').map_or((part, None), |(uid, slot)| (uid, Some(slot)));
        let slot = slot.map(|slot| {
            let unknown = || Error::unknown_name(0, "slot", slot, Slot::ALL.map(Slot::name));
            Slot::from_name(slot).ok_or_else(|| part_error(unknown().message().to_owned()))
        });
        let Some(row) = Uid::from_text(name).and_then(|uid| self.row(uid)) else {
            let near = nearest(name, self.rows.iter().map(|row| row.uid.to_string()));
            let hint = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
            return Err(part_error(format!("no row has the UID `{}`{hint}", excerpt(name))));
        };
        Ok((row, slot.transpose()?))
    }

    /// The row to run or draw: the selected one, or else the only one that has scripts.
    pub(crate) fn scripted_row(&self, part: Option<&str>) -> Result<(&Row<'a>, Option<Slot>)> {
        if let Some(part) = part {
            return self.part(part);
        }
        let mut scripted = self.rows.iter().filter(|row| row.scripts().any(|(_, s)| !s.is_empty()));
        match (scripted.next(), scripted.next()) {
            (Some(only), None) => Ok((only, None)),
            (None, _) => Err(part_error("this table holds no scripts".into())),
            (Some(first), Some(_)) => Err(part_error(format!(
                "several rows hold scripts: pick one with --select UID or UID/slot, such as {}",
                first.uid
            ))),
        }
    }

    pub(crate) fn check_row_count(&self, offset: usize) -> Result<()> {
        let too_many = |_| limits::exceeded(offset, "the rows of a table", u32::MAX);
        u32::try_from(self.declared_rows()).map(drop).map_err(too_many)
    }
}

impl PartialEq for FirstRows {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for FirstRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Hands each row to `each`, and returns the table without them. So a large table is never held whole.
pub(crate) fn read_rows<'a>(
    bytes: &'a [u8],
    options: &Options,
    mut each: impl FnMut(Row<'a>),
) -> Result<Table<'a>> {
    read_each(bytes, |reader| Row::read(reader, options).map(&mut each))
}

/// Has `read_one` read each row, and returns what else the table holds.
fn read_each<'a>(
    bytes: &'a [u8],
    mut read_one: impl FnMut(&mut Reader<'a>) -> Result<()>,
) -> Result<Table<'a>> {
    let mut reader = Reader::new(bytes);
    let mut missing_rows = reader.u32("the number of rows")?;
    while missing_rows > 0 && !reader.rest().is_empty() {
        read_one(&mut reader)?;
        missing_rows -= 1;
    }
    Ok(Table { missing_rows, trailing: reader.rest().into(), ..Table::default() })
}
