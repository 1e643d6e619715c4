//! Prototype tables, such as `protos.tab`.

use crate::emulator;
use crate::flow::object_flow;
use crate::generate::{generate_scenario, generate_table};
use crate::model::owner::ScriptOwner;
use crate::model::protos::row::Row;
use crate::model::protos::{RowName, Table};
use crate::tables::event::EVENTS;
use crate::tables::format_names;
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Protos;

impl Format for Protos {
    type Value<'a> = Table;

    fn info() -> Info {
        let mut info =
            Info::new(format_names::PROTOS, "Temple of Elemental Evil prototype table", "tab");
        info.patterns = &["protos.tab", "protos_override.tab", "protos/*.tab"];
        info.tables = vec![&EVENTS];
        info.runs = Runs::Programs;
        info.shares_keys = true;
        info.has_text = true;
        info.options = &[];
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Table> {
        Table::read(bytes)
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
        let table = generate_table(dice);
        setting.scenario = generate_scenario(ScriptOwner::of_table(&table).map(|row| row.1), dice);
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
        emulator::start(owners(table, start)?, start)
    }

    fn flow(table: &Table, start: &Start<'_>) -> Result<Flow> {
        object_flow(&emulator::entries(owners(table, start)?, start)?, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        vec![vec![b'\t'; 268], b"\t1 0 0 0 0".to_vec(), b"\r\n".to_vec(), b"\x0B".to_vec()]
    }
}

/// What the scenario selects for a trace.
fn owners(table: &Table, start: &Start<'_>) -> Result<Vec<ScriptOwner>> {
    Ok(match start.scenario.part() {
        Some(part) => Vec::from_iter(ScriptOwner::of_row(&table.rows[table.find(part)?], 0)),
        None => ScriptOwner::of_table(table).map(|(_, owner)| owner).collect(),
    })
}
