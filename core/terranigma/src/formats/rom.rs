//! `terranigma-rom`: a whole ROM, walked from its tables of maps.

use crate::emulator::{self, Actors};
use crate::listing::blocks;
use crate::model::rom::{Cartridge, Map, Part};
use crate::tables::commands;
use crate::{flow, generate};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{
    DecodeOption, Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting,
};
use opproof_w65816 as w65816;

pub(crate) struct Rom;

impl Format for Rom {
    type Value<'a> = Cartridge<'a>;

    fn info() -> Info {
        let summary = "Terranigma ROM: its maps, spawn lists, actors and scripts";
        let mut info = Info::new("terranigma-rom", summary, "sfc");
        info.patterns = &["*.sfc", "*.smc"];
        info.tables = vec![&commands::TABLE, &w65816::TABLE];
        info.runs = Runs::Programs;
        info.options = &[DecodeOption::Entries, DecodeOption::CommandRows];
        info.ignored_keys = &["draws"];
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Cartridge<'a>> {
        Cartridge::read(bytes, options)
    }

    fn encode(cartridge: &Cartridge<'_>, out: &mut Vec<u8>) {
        out.extend_from_slice(&cartridge.copier_header);
        cartridge.program.encode(out);
    }

    fn show(cartridge: &Cartridge<'_>, out: &mut Lister<'_>) {
        blocks::show(cartridge, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Cartridge<'a>> {
        blocks::parse(listing, options)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Cartridge<'a> {
        generate::rom::cartridge(dice, setting)
    }

    fn select<'a>(
        whole: &Self::Value<'a>,
        part: &str,
        options: &Options,
    ) -> Result<Self::Value<'a>> {
        Part::parse(part)?.select(whole, &options.entries)
    }

    fn insert<'a>(
        whole: &mut Cartridge<'a>,
        edited: Cartridge<'a>,
        part: &str,
        options: &Options,
    ) -> Result<()> {
        Part::parse(part)?.insert(whole, &edited.program, &options.entries)
    }

    fn start<'v>(whole: &'v Cartridge<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        let part = Part::parse(start.scenario.part().ok_or_else(|| {
            let message = "select what to run: a map such as map:0B, or an address such as 88:8E50";
            Error::new(ErrorKind::Part, 0, message)
        })?)?;
        let address = part.address(&whole.program)?;
        let actors = match part {
            Part::Map(Map(map)) => Actors::OfMap { map, list: address },
            Part::Address(_) => Actors::At(address),
        };
        emulator::start(&whole.program, actors, start)
    }

    fn flow(whole: &Cartridge<'_>, start: &Start<'_>) -> Result<Flow> {
        let entries = &start.options.entries;
        let Some(part) = start.scenario.part() else {
            let maps = (0..Map::COUNT).filter_map(|map| Map(map).pointer(whole.program.image()));
            let roots: Vec<_> = maps.map(|(_, list)| list).chain(whole.entries(entries)).collect();
            return Ok(flow::of_rom(whole, &roots));
        };
        let part = Part::parse(part)?;
        Ok(flow::of_rom(&part.select(whole, entries)?, &[part.address(&whole.program)?]))
    }
}
