//! The listing of a sector's light.

use super::spelling::{parse_bytes, show_junk};
use crate::model::float::Float;
use crate::model::sector::light::{HAS_NIGHT, HAS_PARTICLES, Light, MEASURES, extension_parts};
use opproof_base::Result;
use opproof_base::listing::{Atom, Line, Lister, Token};

impl Light {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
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

    pub(crate) fn parse(line: &mut Line<'_>) -> Result<Self> {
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
}
