//! The format of the database's tables.

use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{DecodeOption, Dice, Format, Info, Options, Result, Runs, Setting, Site};

use crate::generate::Style;
use crate::install::resolve_row;
use crate::model::{Row, Table};
use crate::tables::{COMMANDS, TableId, names};
use crate::{emulator, flow, generate, limits, listing};

pub(crate) struct Fbs;

impl Format for Fbs {
    type Value<'a> = Table<'a>;

    fn info() -> Info {
        let mut info = Info::new(names::TABLE, "ZanZarah database table, with its scripts", "fbs");
        info.patterns = &["*.fbs"];
        info.tables = vec![&COMMANDS];
        info.runs = Runs::Programs;
        info.has_text = true;
        info.options = &[DecodeOption::Table];
        info
    }

    fn options_from_name(name: &str, options: &mut Options) {
        let table = TableId::ALL.into_iter().find(|table| name.ends_with(table.file_name()));
        options.table = table.map(TableId::number);
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Table<'a>> {
        Table::read(bytes, options)
    }

    fn encode(table: &Table<'_>, out: &mut Vec<u8>) {
        table.encode(out);
    }

    fn show(table: &Table<'_>, out: &mut Lister<'_>) {
        listing::table::show(table, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Table<'a>> {
        listing::table_parser::parse(listing, options)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Table<'a> {
        generate::table::table(dice, Style::Any, setting)
    }

    fn generate_game_like<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Option<Table<'a>> {
        Some(generate::table::table(dice, Style::GameLike, setting))
    }

    fn resolve_part(
        table: &Table<'_>,
        part: &str,
        options: &Options,
        site: Site<'_>,
    ) -> Result<String> {
        resolve_row(table, part, options, site)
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
        part: &str,
        _: &Options,
    ) -> Result<()> {
        table.insert(edited, part)
    }

    fn pieces(table: &Table<'_>, each: &mut dyn FnMut(Table<'_>)) -> bool {
        table.rows.chunks(256).for_each(|rows| each(Table::of_rows(rows.to_vec())));
        for trailing in table.trailing.chunks(limits::PIECE_BYTES) {
            each(Table::of_trailing(trailing));
        }
        let mut count = Table::default();
        count.missing_rows = table.missing_rows;
        each(count);
        true
    }

    fn start<'v>(table: &'v Table<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::machine::start_table(table, start)
    }

    fn flow(table: &Table<'_>, start: &Start<'_>) -> Result<Flow> {
        flow::graph::of_table(table, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let heads = [[0, 24, 1], [1, 4, 4], [3, 3, 8], [4, 19, 1], [5, 19, 0]];
        heads.into_iter().map(|head| head.map(u32::to_le_bytes).concat()).collect()
    }
}
