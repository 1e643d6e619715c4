//! `.sec` files: the lights, tiles, scripts and fixed objects of 64 by 64 tiles.

mod light;
mod listing;
mod part;
mod tile_script;
mod tiles;

use light::Light;
pub(super) use part::Part;
use tile_script::TileScript;
use tiles::Tiles;

use super::attachment::Attachment;
use super::dispatch::{self, generate_scenario};
use super::event::EVENTS;
use super::field::FIELDS;
use super::holder::Holder;
use super::mob::Mob;
use super::object::Object;
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Sec;

/// The parts that its version lacks are empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sector {
    lights: Vec<Light>,
    tiles: Tiles,
    roof: Option<Roof>,
    version: Version,
    pub(super) tile_scripts: Vec<TileScript>,
    pub(super) script: Attachment,
    settings: [u32; SETTINGS.len()],
    pub(super) objects: Vec<Object>,
}

#[derive(Debug, Clone, PartialEq)]
struct Roof {
    /// Anything but [`NO_ROOF`].
    marker: u32,
    bytes: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version(u32);

const NO_ROOF: u32 = 1;
const ROOF_SIZE: usize = 1024;
const SETTINGS: [&str; 6] =
    ["town_map", "aptitude", "light_scheme", "sound_flags", "sound_scheme_1", "sound_scheme_2"];

impl Sec {
    pub(super) const NAME: &str = "toee-sec";
}

impl Format for Sec {
    type Value<'a> = Sector;

    fn info() -> Info {
        let mut info = Info::new(Self::NAME, "Temple of Elemental Evil map sector", "sec");
        info.patterns = &["*.sec"];
        info.tables = vec![&EVENTS, &FIELDS];
        info.runs = Runs::Programs;
        info.has_text = true;
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Sector> {
        let reader = &mut Reader::new(bytes);
        let lights = (0..reader.count(Light::BASE_SIZE, "the light count")?)
            .map(|index| Light::read(reader).map_err(|e| e.within(format_args!("light {index}"))))
            .collect::<Result<_>>()?;
        let tiles = Tiles::read(reader)?;
        let roof = match reader.u32("the roof marker")? {
            NO_ROOF => None,
            marker => Some(Roof { marker, bytes: reader.take(ROOF_SIZE, "the roof")?.to_vec() }),
        };
        let offset = reader.offset();
        let version = Version::new(reader.u32("the sector's version")?, offset)?;

        let mut sector = Sector { lights, tiles, roof, version, ..Sector::default() };
        if version >= Version::TILE_SCRIPTS {
            for _ in 0..reader.count(TileScript::SIZE, "the tile script count")? {
                sector.tile_scripts.push(TileScript::read(reader)?);
            }
        }
        if version >= Version::SECTOR_SCRIPT {
            sector.script = Attachment::read(reader, "the sector script")?;
        }
        if version >= Version::SETTINGS {
            sector.settings = reader.u32s("the block of settings")?;
        }
        sector.objects = read_objects(reader)?;
        Ok(sector)
    }

    fn encode(sector: &Sector, out: &mut Vec<u8>) {
        out.reserve(sector.objects_offset() + 4);
        out.put_len(sector.lights.len());
        sector.lights.iter().for_each(|light| light.write(out));
        sector.tiles.write(out);
        out.put_u32(sector.roof.as_ref().map_or(NO_ROOF, |roof| roof.marker));
        sector.roof.iter().for_each(|roof| out.put(&roof.bytes));
        out.put_u32(sector.version.0);
        if sector.version >= Version::TILE_SCRIPTS {
            out.put_len(sector.tile_scripts.len());
            sector.tile_scripts.iter().for_each(|tile| tile.write(out));
        }
        if sector.version >= Version::SECTOR_SCRIPT {
            sector.script.write(out);
        }
        if sector.version >= Version::SETTINGS {
            sector.settings.iter().for_each(|&value| out.put_u32(value));
        }
        sector.objects.iter().for_each(|object| object.write(out));
        out.put_len(sector.objects.len());
    }

    fn show(sector: &Sector, out: &mut Lister<'_>) {
        sector.show(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        Sector::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        let mut sector =
            Sector { objects: dice.list(0..=4, Object::generate), ..Sector::default() };
        sector.lights = dice.list(0..=3, Light::generate);
        sector.tiles = Tiles::generate(dice);
        sector.roof = dice.one_in(6).then(|| {
            let mut bytes = dice.bytes(0..=40);
            bytes.resize(ROOF_SIZE, dice.u8());
            Roof { marker: *dice.pick(&[0, 0, 0, 2]), bytes }
        });
        if dice.one_in(4) {
            sector.version = Version(dice.range(Version::OLDEST.0..=Version::NEWEST.0));
        }
        if sector.version >= Version::TILE_SCRIPTS {
            sector.tile_scripts = dice.list(0..=2, TileScript::generate);
        }
        if sector.version >= Version::SECTOR_SCRIPT && dice.one_in(3) {
            sector.script = Attachment::generate(dice);
        }
        if sector.version >= Version::SETTINGS && dice.one_in(3) {
            sector.settings = [(); 6].map(|()| dice.range(0..=9));
        }
        setting.scenario = generate_scenario(Holder::of_sector(&sector), dice);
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
        let holders = match start.scenario.part() {
            Some(part) => vec![Holder::of_part(sector, sector.find(part)?, 0)],
            None => Holder::of_sector(sector).collect(),
        };
        dispatch::start(holders, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let versions = Version::OLDEST.0..=Version::NEWEST.0;
        versions.map(|version| version.to_le_bytes().to_vec()).chain(Mob::dictionary()).collect()
    }
}

/// Reads the objects, whose count is the last four bytes of the file.
fn read_objects(reader: &mut Reader<'_>) -> Result<Vec<Object>> {
    let start = reader.offset();
    let records = reader.take(reader.rest().len().saturating_sub(4), "the objects")?;
    let count = reader.u32("the object count")? as usize;
    // In a file that was cut short the count is some other field, so the records lead.
    let (mut records, mut objects) = (Reader::starting_at(records, start), Vec::new());
    while !records.rest().is_empty() {
        let object = Object::read(&mut records);
        objects.push(object.map_err(|e| e.within(format_args!("object {}", objects.len())))?);
    }
    if count != objects.len() {
        let kind = if count > objects.len() { ErrorKind::Truncated } else { ErrorKind::Mismatch };
        let message = format!("the object count is {count}, but the file holds {}", objects.len());
        return Err(Error::new(kind, records.offset(), message));
    }
    Ok(objects)
}

impl Sector {
    fn tile_scripts_offset(&self) -> usize {
        let lights: usize = self.lights.iter().map(Light::size).sum();
        let roof = self.roof.as_ref().map_or(0, |roof| roof.bytes.len());
        let count = if self.version >= Version::TILE_SCRIPTS { 4 } else { 0 };
        4 + lights + Tiles::SIZE + 4 + roof + 4 + count
    }

    fn objects_offset(&self) -> usize {
        let size_from = |version, size| if self.version >= version { size } else { 0 };
        self.tile_scripts_offset()
            + self.tile_scripts.len() * TileScript::SIZE
            + size_from(Version::SECTOR_SCRIPT, Attachment::SIZE)
            + size_from(Version::SETTINGS, 4 * SETTINGS.len())
    }
}

impl Version {
    const OLDEST: Self = Self(0xAA_0000);
    const TILE_SCRIPTS: Self = Self(0xAA_0001);
    const SECTOR_SCRIPT: Self = Self(0xAA_0002);
    const SETTINGS: Self = Self(0xAA_0003);
    const NEWEST: Self = Self(0xAA_0004);

    fn new(number: u32, offset: usize) -> Result<Self> {
        if !(Self::OLDEST..=Self::NEWEST).contains(&Self(number)) {
            let message =
                format!("the sector's version is {number:#X}, and must be 0xAA0000 to 0xAA0004");
            return Err(Error::new(ErrorKind::Version, offset, message));
        }
        Ok(Self(number))
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::NEWEST
    }
}
