//! The tables of the FBS database.

mod generate;
mod index;
mod parse;
mod row;
pub(super) mod schema;
mod show;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fmt;

pub(crate) use index::FbsIndex;
pub(super) use parse::bytes_block;
pub(super) use row::{CELL_HEAD, Cell, Content, ROW_HEAD, Row};

use super::command::COMMANDS;
use super::slot::Slot;
use super::uid::{TableId, Uid};
use super::{emulator, graph};
use opproof_base::bytes::{Put, Reader};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::text::excerpt;
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Fbs;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Table<'a> {
    pub(super) rows: Vec<Row<'a>>,
    /// By how much the stored count exceeds the rows that are there.
    pub(super) missing_rows: u32,
    pub(super) trailing: Cow<'a, [u8]>,
    first_rows: FirstRows,
}

/// Where the first row of each UID is. It is worked out on demand, and is no part of the value.
#[derive(Default)]
struct FirstRows(OnceCell<HashMap<Uid, usize>>);

impl Format for Fbs {
    type Value<'a> = Table<'a>;

    fn info() -> Info {
        let mut info =
            Info::new("zanzarah-fbs", "ZanZarah database table, with its scripts", "fbs");
        info.patterns = &["*.fbs"];
        info.tables = vec![&COMMANDS];
        info.runs = Runs::Programs;
        info.has_text = true;
        info
    }

    fn options_from_name(name: &str, options: &mut Options) {
        let table = TableId::ALL.into_iter().find(|table| name.ends_with(&table.file_name()));
        options.table = table.map(TableId::number);
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Table<'a>> {
        let mut reader = Reader::new(bytes);
        let mut table =
            Table { missing_rows: reader.u32("the number of rows")?, ..Table::default() };
        while table.missing_rows > 0 && !reader.rest().is_empty() {
            table.rows.push(Row::read(&mut reader, options)?);
            table.missing_rows -= 1;
        }
        table.trailing = reader.rest().into();
        Ok(table)
    }

    fn encode(table: &Table<'_>, out: &mut Vec<u8>) {
        out.put_len(table.declared_rows());
        table.rows.iter().for_each(|row| row.encode(out));
        out.put(&table.trailing);
    }

    fn show(table: &Table<'_>, out: &mut Lister<'_>) {
        show::table(table, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Table<'a>> {
        parse::table(listing, options)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Table<'a> {
        generate::table(dice, setting)
    }

    fn select<'a>(table: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        Ok(Table::of_rows(vec![table.part(part)?.0.clone()]))
    }

    fn part_shift(table: &Table<'_>, part: &str, _: &Options) -> Result<usize> {
        let uid = table.part(part)?.0.uid;
        Ok(table.rows.iter().take_while(|row| row.uid != uid).map(Row::size).sum())
    }

    /// A row goes by its own UID, so a selected row that is given a new one is added as a copy.
    fn insert<'a>(
        table: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        _: &str,
        _: &Options,
    ) -> Result<()> {
        if edited.rows.is_empty() || edited.missing_rows > 0 || !edited.trailing.is_empty() {
            return Err(part_error("a part of a table must hold rows, and nothing else".into()));
        }
        let kinds: HashSet<_> = table.rows.iter().map(|row| row.uid.table()).collect();
        let mut seen = HashSet::new();
        for row in edited.rows {
            let uid = row.uid;
            match table.position(uid) {
                _ if !seen.insert(uid) => {
                    return Err(part_error(format!("the part holds row {uid} twice")));
                }
                Some(position) => table.rows[position] = row,
                None if kinds.is_empty() || kinds.contains(&uid.table()) => table.rows.push(row),
                None => {
                    let cause = "the last digit of a UID names its table, and no row here ends so";
                    return Err(part_error(format!("row {uid} belongs elsewhere: {cause}")));
                }
            }
        }
        table.first_rows = FirstRows::default();
        table.check_row_count(0)
    }

    fn pieces(table: &Table<'_>, each: &mut dyn FnMut(Table<'_>)) -> bool {
        table.rows.chunks(256).for_each(|rows| each(Table::of_rows(rows.to_vec())));
        for trailing in table.trailing.chunks(crate::limits::PIECE_BYTES) {
            each(Table { trailing: trailing.into(), ..Table::default() });
        }
        each(Table { missing_rows: table.missing_rows, ..Table::default() });
        true
    }

    fn start<'v>(table: &'v Table<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::start_table(table, start)
    }

    fn flow(table: &Table<'_>, start: &Start<'_>) -> Result<Flow> {
        graph::of_table(table, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let heads = [[0, 24, 1], [1, 4, 4], [3, 3, 8], [4, 19, 1], [5, 19, 0]];
        heads.into_iter().map(|head| head.map(u32::to_le_bytes).concat()).collect()
    }
}

impl<'a> Table<'a> {
    fn of_rows(rows: Vec<Row<'a>>) -> Self {
        Self { rows, ..Self::default() }
    }

    pub(super) fn declared_rows(&self) -> usize {
        self.rows.len() + self.missing_rows as usize
    }

    /// Where the row of a UID is. Of several, we take the first.
    pub(super) fn position(&self, uid: Uid) -> Option<usize> {
        let index = || self.rows.iter().map(|row| row.uid).zip(0..self.rows.len()).rev().collect();
        self.first_rows.0.get_or_init(index).get(&uid).copied()
    }

    pub(super) fn row(&self, uid: Uid) -> Option<&Row<'a>> {
        self.position(uid).map(|position| &self.rows[position])
    }

    /// The row, and perhaps the slot, of a part called `UID` or `UID/slot`.
    fn part(&self, part: &str) -> Result<(&Row<'a>, Option<Slot>)> {
        let (name, slot) =
            part.split_once('/').map_or((part, None), |(uid, slot)| (uid, Some(slot)));
        let slot = slot.map(|slot| {
            let unknown = || Error::unknown_name(0, "slot", slot, Slot::ALL.map(Slot::name));
            Slot::from_name(slot).ok_or_else(|| part_error(unknown().message().to_owned()))
        });
        let Some(row) = Uid::from_text(name).and_then(|uid| self.row(uid)) else {
            let near =
                opproof_base::text::nearest(name, self.rows.iter().map(|row| row.uid.to_string()));
            let hint = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
            return Err(part_error(format!("no row has the UID `{}`{hint}", excerpt(name))));
        };
        Ok((row, slot.transpose()?))
    }

    /// The row to run or draw: the selected one, or else the only one that has scripts.
    pub(super) fn scripted_row(&self, part: Option<&str>) -> Result<(&Row<'a>, Option<Slot>)> {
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

    fn check_row_count(&self, offset: usize) -> Result<()> {
        let too_many = |_| crate::limits::exceeded(offset, "the rows of a table", u32::MAX);
        u32::try_from(self.declared_rows()).map(drop).map_err(too_many)
    }
}

pub(super) fn part_error(message: String) -> Error {
    Error::new(ErrorKind::Part, 0, message)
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
