//! `.sec` files: the lights, tiles, scripts and fixed objects of 64 by 64 tiles.

use super::mob::Mob;
use crate::emulator;
use crate::flow::object_flow;
use crate::generate::generate_scenario;
use crate::model::owner::ScriptOwner;
use crate::model::sector::{Sector, Version};
use crate::tables::event::EVENTS;
use crate::tables::field::FIELDS;
use crate::tables::format_names;
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Sec;

impl Format for Sec {
    type Value<'a> = Sector;

    fn info() -> Info {
        let mut info =
            Info::new(format_names::SECTOR, "Temple of Elemental Evil map sector", "sec");
        info.patterns = &["*.sec"];
        info.tables = vec![&EVENTS, &FIELDS];
        info.runs = Runs::Programs;
        info.unordered_lines = &["light"];
        info.has_text = true;
        info.options = &[];
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Sector> {
        Sector::read(bytes)
    }

    fn encode(sector: &Sector, out: &mut Vec<u8>) {
        sector.write(out);
    }

    fn show(sector: &Sector, out: &mut Lister<'_>) {
        sector.show(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        Sector::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        let sector = Sector::generate(dice);
        setting.scenario = generate_scenario(ScriptOwner::of_sector(&sector), dice);
        sector
    }

    fn select<'a>(sector: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        Ok(sector.only(sector.find(part)?))
    }

    fn part_shift(sector: &Sector, part: &str, _: &Options) -> Result<usize> {
        Ok(sector.shift_of(sector.find(part)?))
    }

    fn insert<'a>(
        sector: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        part: &str,
        _: &Options,
    ) -> Result<()> {
        sector.put_back(edited, part)
    }

    fn start<'v>(sector: &'v Sector, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::start(owners(sector, start)?, start)
    }

    fn flow(sector: &Sector, start: &Start<'_>) -> Result<Flow> {
        object_flow(&emulator::entries(owners(sector, start)?, start)?, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let versions = Version::OLDEST.0..=Version::NEWEST.0;
        versions.map(|version| version.to_le_bytes().to_vec()).chain(Mob::dictionary()).collect()
    }
}

/// What the scenario selects for a trace.
fn owners(sector: &Sector, start: &Start<'_>) -> Result<Vec<ScriptOwner>> {
    Ok(match start.scenario.part() {
        Some(part) => vec![ScriptOwner::of_part(sector, sector.find(part)?, 0)],
        None => ScriptOwner::of_sector(sector).collect(),
    })
}
