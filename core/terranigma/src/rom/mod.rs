//! `terranigma-rom`: a whole ROM, walked from its tables of maps.

mod blocks;
mod generate;
mod map;
mod part;
mod release;

use std::borrow::Cow;

pub(super) use map::Map;
pub(super) use part::Part;
use release::Identity;

use super::address::{MIRROR_BITS, ROM_BYTES};
use super::assembly::Labels;
use super::command_set::CommandSet;
use super::emulator::{self, Actors};
use super::program::Program;
use super::walk::{Walker, is_blank};
use super::{commands, graph};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};
use opproof_w65816 as w65816;

/// The size of the header that a copier puts before a ROM.
const COPIER_BYTES: usize = 512;

pub(crate) struct Rom;

/// A ROM, or a part of one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cartridge<'a> {
    /// It is empty if there is none.
    pub(super) copier_header: Cow<'a, [u8]>,
    /// Which release a whole ROM is.
    identity: Option<Identity>,
    pub(super) program: Program<'a>,
    /// The sorted offsets of a part that the rest of the ROM refers to. A block starts at each.
    pinned: Vec<usize>,
}

impl Format for Rom {
    type Value<'a> = Cartridge<'a>;

    fn info() -> Info {
        let summary = "Terranigma ROM: its maps, spawn lists, actors and scripts";
        let mut info = Info::new("terranigma-rom", summary, "sfc");
        info.patterns = &["*.sfc", "*.smc"];
        info.tables = vec![&commands::TABLE, &w65816::TABLE];
        info.runs = Runs::Programs;
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Cartridge<'a>> {
        let (copier_header, rom) = bytes.split_at(copier_len(bytes.len())?);
        let identity = Identity::of(rom);
        let program = walk(rom, identity, CommandSet::new(options)?, &options.entries);
        let (copier_header, identity) = (copier_header.into(), Some(identity));
        Ok(Cartridge { copier_header, identity, program, pinned: Vec::new() })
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
        generate::cartridge(dice, setting)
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
            return Ok(whole.flow(&roots));
        };
        let part = Part::parse(part)?;
        Ok(part.select(whole, entries)?.flow(&[part.address(&whole.program)?]))
    }
}

impl Cartridge<'_> {
    /// Where code starts that no map leads to: the release's own entries, and the user's.
    fn entries(&self, own: &[u32]) -> Vec<u32> {
        let release = self.identity.and_then(|identity| identity.release);
        [release.map_or(&[][..], |release| release.entries), own].concat()
    }

    fn flow(&self, roots: &[u32]) -> Flow {
        let labels = Labels::of_rom(&self.program, roots, &blocks::of(self));
        graph::of(&self.program, &labels, roots)
    }
}

fn walk<'a>(rom: &'a [u8], identity: Identity, commands: CommandSet, own: &[u32]) -> Program<'a> {
    let mut walker = Walker::of_rom(rom, commands);
    walker.walk_maps((0..Map::COUNT).filter_map(|map| Some(Map(map).pointer(rom)?.0)));
    for &entry in identity.release.map_or(&[][..], |release| release.entries) {
        if !is_blank(&rom[(entry & !MIRROR_BITS) as usize..]) {
            walker.walk_entries(&[entry]);
        }
    }
    walker.walk_entries(own);
    walker.finish()
}

/// How many bytes of a file of `len` bytes are a copier's header.
fn copier_len(len: usize) -> Result<usize> {
    if let Some(extra @ (0 | COPIER_BYTES)) = len.checked_sub(ROM_BYTES) {
        return Ok(extra);
    }
    let headed = ROM_BYTES + COPIER_BYTES;
    let mut message = format!(
        "the size is wrong: a ROM has {ROM_BYTES} bytes, or {headed} with a copier header, but \
         this file has {len}"
    );
    if len > headed && len % (1 << 20) <= COPIER_BYTES {
        message += "; a ROM that was expanded to ExHiROM is mapped in another way";
    }
    let kind = if len < ROM_BYTES { ErrorKind::Truncated } else { ErrorKind::Trailing };
    Err(Error::new(kind, len.min(ROM_BYTES), message))
}
