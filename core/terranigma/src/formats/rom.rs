//! `terranigma-rom`: a whole ROM, walked from its tables of maps.

use crate::emulator::{self, Actors};
use crate::listing;
use crate::model::rom::changes::Changes;
use crate::model::rom::{Cartridge, Map, Part, image};
use crate::tables::commands;
use crate::{flow, generate};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::probe::Probe;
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
        info.exports = listing::EXPORTS;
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
        listing::rom::show(cartridge, out);
    }

    fn parse<'a>(parser: &mut Parser<'_>, options: &Options) -> Result<Cartridge<'a>> {
        listing::rom::parse(parser, options)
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

    fn export(cartridge: &Cartridge<'_>, syntax: &str, options: &Options) -> Result<String> {
        listing::rom::export(cartridge, syntax, options)
    }

    fn decode_changes<'a>(
        versions: [&'a [u8]; 2],
        options: &Options,
    ) -> Option<[Cartridge<'a>; 2]> {
        Changes::between(versions, options).ok().map(listing::changes::narrowed)
    }

    fn hooks(old: &[u8], new: &[u8], options: &Options) -> Vec<u32> {
        Changes::between([old, new], options).map(|changes| changes.hooks).unwrap_or_default()
    }

    fn fix_checksum(file: &mut [u8]) -> Result<()> {
        image::fix_checksum(file)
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

    fn probe(whole: &Cartridge<'_>) -> Result<Probe> {
        emulator::probe::run(&whole.program)
    }

    fn flow(whole: &Cartridge<'_>, start: &Start<'_>) -> Result<Flow> {
        let entries = &start.options.entries;
        let Some(part) = start.scenario.part() else {
            let maps = Map::pointers(whole.program.image());
            let roots: Vec<_> = maps.map(|(_, list)| list).chain(whole.entries(entries)).collect();
            return Ok(flow::of_rom(whole, &roots));
        };
        let part = Part::parse(part)?;
        Ok(flow::of_rom(&part.select(whole, entries)?, &[part.address(&whole.program)?]))
    }
}
