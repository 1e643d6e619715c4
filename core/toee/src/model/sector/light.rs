//! A sector's lights.

use crate::model::float::Float;
use opproof_base::Result;
use opproof_base::bytes::{Put, Reader};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Light {
    /// A handle from the run that saved the file.
    pub(crate) junk: [u8; 8],
    pub(crate) flags: u32,
    pub(crate) light_type: u32,
    pub(crate) color: [u8; 3],
    pub(crate) padding: [u8; 5],
    pub(crate) tile: [u32; 2],
    /// The values of [`MEASURES`].
    pub(crate) measures: [Float; 8],
    /// The parts that the flags ask for, which are not understood.
    pub(crate) extension: Vec<u8>,
}

pub(crate) const MEASURES: [&str; 8] = [
    "offset_x",
    "offset_y",
    "offset_z",
    "direction_x",
    "direction_y",
    "direction_z",
    "range",
    "angle",
];

pub(crate) const HAS_PARTICLES: u32 = 0x10;
pub(crate) const HAS_NIGHT: u32 = 0x40;

/// The names and sizes of the parts that follow a light with these flags.
pub(crate) fn extension_parts(flags: u32) -> &'static [(&'static str, usize)] {
    const PARTS: [(&str, usize); 3] = [("particles", 8), ("night", 28), ("night_particles", 8)];
    match (flags & HAS_PARTICLES, flags & HAS_NIGHT) {
        (0, 0) => &[],
        (0, _) => &PARTS,
        _ => &PARTS[..1],
    }
}

pub(crate) fn extension_size(flags: u32) -> usize {
    extension_parts(flags).iter().map(|&(_, size)| size).sum()
}

impl Light {
    pub(crate) const BASE_SIZE: usize = 64;

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let (junk, flags) = (reader.array("the handle")?, reader.u32("the flags word")?);
        Ok(Self {
            junk,
            flags,
            light_type: reader.u32("the type")?,
            color: reader.array("the colour")?,
            padding: reader.array("the padding")?,
            tile: reader.u32s("the tile")?,
            measures: reader.u32s("the geometry")?.map(Float),
            extension: reader.take(extension_size(flags), "the extension")?.to_vec(),
        })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put(&self.junk);
        out.put_u32(self.flags);
        out.put_u32(self.light_type);
        out.put(&self.color);
        out.put(&self.padding);
        self.tile.iter().for_each(|&part| out.put_u32(part));
        self.measures.iter().for_each(|measure| out.put_u32(measure.0));
        out.put(&self.extension);
    }

    pub(crate) fn size(&self) -> usize {
        Self::BASE_SIZE + self.extension.len()
    }
}
