//! A sector's lights.

use crate::spelling::{Float, generate_junk, parse_bytes, show_junk};
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Atom, Line, Lister, Token};
use opproof_base::{Dice, Result};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Light {
    /// A handle from the run that saved the file.
    junk: [u8; 8],
    flags: u32,
    light_type: u32,
    color: [u8; 3],
    padding: [u8; 5],
    tile: [u32; 2],
    /// The values of [`MEASURES`].
    measures: [Float; 8],
    /// The parts that the flags ask for, which are not understood.
    extension: Vec<u8>,
}

const MEASURES: [&str; 8] = [
    "offset_x",
    "offset_y",
    "offset_z",
    "direction_x",
    "direction_y",
    "direction_z",
    "range",
    "angle",
];

const HAS_PARTICLES: u32 = 0x10;
const HAS_NIGHT: u32 = 0x40;

/// The names and sizes of the parts that follow a light with these flags.
fn extension_parts(flags: u32) -> &'static [(&'static str, usize)] {
    const PARTS: [(&str, usize); 3] = [("particles", 8), ("night", 28), ("night_particles", 8)];
    match (flags & HAS_PARTICLES, flags & HAS_NIGHT) {
        (0, 0) => &[],
        (0, _) => &PARTS,
        _ => &PARTS[..1],
    }
}

fn extension_size(flags: u32) -> usize {
    extension_parts(flags).iter().map(|&(_, size)| size).sum()
}

impl Light {
    pub(super) const BASE_SIZE: usize = 64;

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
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

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.put(&self.junk);
        out.put_u32(self.flags);
        out.put_u32(self.light_type);
        out.put(&self.color);
        out.put(&self.padding);
        self.tile.iter().for_each(|&part| out.put_u32(part));
        self.measures.iter().for_each(|measure| out.put_u32(measure.0));
        out.put(&self.extension);
    }

    pub(super) fn size(&self) -> usize {
        Self::BASE_SIZE + self.extension.len()
    }

    pub(super) fn show(&self, out: &mut Lister<'_>) {
        out.line("light").size(self.size());
        out.named("x", self.tile[0]).span(24..28).named("y", self.tile[1]).span(28..32);
        out.named("type", self.light_type).span(12..16);
        out.named("color", Atom::Bytes(&self.color)).span(16..19);
        out.named_if(self.flags != 0, "flags", Atom::Hex(self.flags.into(), 2)).span(8..12);
        for ((name, measure), at) in MEASURES.into_iter().zip(self.measures).zip((32..).step_by(4))
        {
            out.named_if(measure.0 != 0, name, format_args!("{measure}")).span(at..at + 4);
        }
        let mut at = Self::BASE_SIZE;
        for &(name, size) in extension_parts(self.flags) {
            let part = &self.extension[at - Self::BASE_SIZE..][..size];
            out.named_if(part.iter().any(|&byte| byte != 0), name, Atom::Bytes(part));
            out.opaque(at..at + size);
            at += size;
        }
        show_junk("junk", &self.junk, 0, out);
        show_junk("padding", &self.padding, 19, out);
        if self.flags & (HAS_PARTICLES | HAS_NIGHT) == HAS_PARTICLES | HAS_NIGHT {
            out.warn("readers disagree on the size of a light with the flags 0x10 and 0x40");
        }
    }

    pub(super) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let flags = line.named_or("flags", 0, Token::int)?;
        let mut measures = [Float::default(); 8];
        for (measure, name) in measures.iter_mut().zip(MEASURES) {
            *measure = line.named_or(name, Float::default(), Float::parse)?;
        }
        let mut extension = Vec::new();
        for &(name, size) in extension_parts(flags) {
            extension.extend(line.named_or(name, vec![0; size], |token| {
                let bytes = Some(token.bytes()?).filter(|bytes| bytes.len() == size);
                bytes.ok_or_else(|| token.expected(&format!("{size} bytes in hex")))
            })?);
        }
        Ok(Self {
            junk: parse_bytes("junk", line)?,
            flags,
            light_type: line.named_or("type", 0, Token::int)?,
            color: parse_bytes("color", line)?,
            padding: parse_bytes("padding", line)?,
            tile: [line.required("x")?.int()?, line.required("y")?.int()?],
            measures,
            extension,
        })
    }

    pub(super) fn generate(dice: &mut Dice<'_>) -> Self {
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
