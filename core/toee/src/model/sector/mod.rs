//! A map sector: the lights, tiles, scripts and fixed objects of 64 by 64 tiles.

pub(crate) mod light;
pub(crate) mod part;
pub(crate) mod tile_script;
pub(crate) mod tiles;

use light::Light;
use tile_script::TileScript;
use tiles::Tiles;

use super::attachment::Attachment;
use super::object::Object;
use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, ErrorKind, Result};

/// The parts that its version lacks are empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sector {
    pub(crate) lights: Vec<Light>,
    pub(crate) tiles: Tiles,
    pub(crate) roof: Option<Roof>,
    pub(crate) version: Version,
    pub(crate) tile_scripts: Vec<TileScript>,
    pub(crate) script: Attachment,
    pub(crate) settings: [u32; SETTINGS.len()],
    pub(crate) objects: Vec<Object>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Roof {
    /// Anything but [`NO_ROOF`].
    pub(crate) marker: u32,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(pub(crate) u32);

pub(crate) const NO_ROOF: u32 = 1;
pub(crate) const ROOF_SIZE: usize = 1024;
pub(crate) const SETTINGS: [&str; 6] =
    ["town_map", "aptitude", "light_scheme", "sound_flags", "sound_scheme_1", "sound_scheme_2"];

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
    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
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

        let mut sector = Self { lights, tiles, roof, version, ..Self::default() };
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

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.reserve(self.objects_offset() + 4);
        out.put_len(self.lights.len());
        self.lights.iter().for_each(|light| light.write(out));
        self.tiles.write(out);
        out.put_u32(self.roof.as_ref().map_or(NO_ROOF, |roof| roof.marker));
        self.roof.iter().for_each(|roof| out.put(&roof.bytes));
        out.put_u32(self.version.0);
        if self.version >= Version::TILE_SCRIPTS {
            out.put_len(self.tile_scripts.len());
            self.tile_scripts.iter().for_each(|tile| tile.write(out));
        }
        if self.version >= Version::SECTOR_SCRIPT {
            self.script.write(out);
        }
        if self.version >= Version::SETTINGS {
            self.settings.iter().for_each(|&value| out.put_u32(value));
        }
        self.objects.iter().for_each(|object| object.write(out));
        out.put_len(self.objects.len());
    }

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
    pub(crate) const OLDEST: Self = Self(0xAA_0000);
    pub(crate) const TILE_SCRIPTS: Self = Self(0xAA_0001);
    pub(crate) const SECTOR_SCRIPT: Self = Self(0xAA_0002);
    pub(crate) const SETTINGS: Self = Self(0xAA_0003);
    pub(crate) const NEWEST: Self = Self(0xAA_0004);

    pub(crate) fn new(number: u32, offset: usize) -> Result<Self> {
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
