//! Sectors of every version, with lights, tiles, scripts and objects.

use super::values::generate_junk;
use crate::model::attachment::Attachment;
use crate::model::float::Float;
use crate::model::object::Object;
use crate::model::sector::light::{Light, extension_size};
use crate::model::sector::tile_script::TileScript;
use crate::model::sector::tiles::{COUNT, Tile, Tiles};
use crate::model::sector::{ROOF_SIZE, Roof, Sector, Version};
use opproof_base::Dice;

impl Sector {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let mut sector = Self { objects: dice.list(0..=4, Object::generate), ..Self::default() };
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
        sector
    }
}

impl Light {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let flags = *dice.pick(&[0x00, 0x08, 0x40, 0x68, 0x10, 0x50]);
        let size = extension_size(flags);
        Self {
            junk: generate_junk(dice),
            flags,
            light_type: dice.range(0..=3),
            color: dice.array(),
            padding: generate_junk(dice),
            tile: [dice.range(0..=999), dice.range(0..=999)],
            measures: [(); 8].map(|()| Float::generate(dice)),
            extension: dice.bytes(size..=size),
        }
    }
}

impl Tiles {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let mut tiles = Self::filled_with(Tile { material: 2, ..Tile::default() });
        for _ in 0..dice.below(6) {
            let start = dice.below(COUNT);
            let (padding, tail) = (generate_junk(dice), generate_junk(dice));
            let flags = if dice.one_in(2) { dice.u32() } else { 0 };
            let tile = Tile { material: dice.range(0..=15), padding, flags, tail };
            tiles.paint(start..COUNT.min(start + dice.range(1..=200)), tile);
        }
        tiles
    }
}

impl TileScript {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let (changed, tile) = (dice.range(0..=1), dice.below(COUNT) as u32);
        Self { changed, tile, attachment: Attachment::generate(dice), junk: generate_junk(dice) }
    }
}
