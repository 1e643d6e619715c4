//! AED actor descriptions: an ordered list of named sections, and whatever follows their end.

use std::borrow::Cow;

use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, ErrorKind, Result};

use crate::tables::{Animation, BODY_ANIMATION, SECTION_KINDS, Shape};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Actor<'a> {
    pub(crate) sections: Vec<Section<'a>>,
    pub(crate) trailing: Cow<'a, [u8]>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Section<'a> {
    /// An index into [`SECTION_KINDS`].
    pub(crate) kind: usize,
    pub(crate) payload: Payload<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Payload<'a> {
    Model(Cow<'a, [u8]>),
    Number(i32),
    Animation(Cow<'a, [u8]>, Animation),
}

pub(crate) const ACTOR_HEADER: &[u8] = b"[ActorExDescriptionFile]";
pub(crate) const END_MARKER: &[u8] = b"[EOS]";

impl<'a> Actor<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.sized("the header")? != ACTOR_HEADER {
            let message = "an actor file starts with [ActorExDescriptionFile]";
            return Err(Error::new(ErrorKind::Signature, 0, message));
        }
        // Real sections take about 40 bytes each.
        let mut sections = Vec::with_capacity((bytes.len() / 32).min(64));
        while let Some(section) = read_section(&mut reader)? {
            sections.push(section);
        }
        Ok(Self { sections, trailing: reader.rest().into() })
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        out.put_sized(ACTOR_HEADER);
        for section in &self.sections {
            out.put_sized(SECTION_KINDS[section.kind].0.as_bytes());
            match &section.payload {
                Payload::Model(file) => out.put_sized(file),
                Payload::Number(value) => out.put_i32(*value),
                Payload::Animation(file, animation) => {
                    out.put_sized(file);
                    out.put_i32(animation.0);
                }
            }
        }
        out.put_sized(END_MARKER);
        out.put(&self.trailing);
    }

    /// The section names as files store them, for a fuzzer's dictionary.
    pub(crate) fn keywords() -> Vec<Vec<u8>> {
        let names =
            SECTION_KINDS.iter().map(|kind| kind.0.as_bytes()).chain([ACTOR_HEADER, END_MARKER]);
        names.map(|name| [&(name.len() as u32).to_le_bytes(), name].concat()).collect()
    }

    /// The bytes of its file.
    pub(crate) fn size(&self) -> usize {
        let payload = |section: &Section<'_>| match &section.payload {
            Payload::Model(file) => 4 + file.len(),
            Payload::Number(_) => 4,
            Payload::Animation(file, _) => 8 + file.len(),
        };
        let sections = self.sections.iter().map(|s| 4 + SECTION_KINDS[s.kind].0.len() + payload(s));
        8 + ACTOR_HEADER.len() + sections.sum::<usize>() + END_MARKER.len() + self.trailing.len()
    }

    /// The animations of the body with their files, in file order.
    pub(crate) fn body_animations(&self) -> impl Iterator<Item = (Animation, &[u8])> {
        self.sections.iter().filter_map(|section| match &section.payload {
            Payload::Animation(file, animation) if section.kind == BODY_ANIMATION => {
                Some((*animation, &**file))
            }
            _ => None,
        })
    }
}

/// The next section, or `None` at the end marker.
fn read_section<'a>(reader: &mut Reader<'a>) -> Result<Option<Section<'a>>> {
    let offset = reader.offset();
    let name = reader.sized("a section's name")?;
    let Some(kind) = SECTION_KINDS.iter().position(|kind| kind.0.as_bytes() == name) else {
        if name == END_MARKER {
            return Ok(None);
        }
        let name = String::from_utf8_lossy(name);
        return Err(Error::unknown_name(
            offset,
            "section",
            &name,
            SECTION_KINDS.map(|kind| kind.0),
        ));
    };
    let (what, shape, _) = SECTION_KINDS[kind];
    let payload = match shape {
        Shape::Model => Payload::Model(reader.sized(what)?.into()),
        Shape::Number => Payload::Number(reader.i32(what)?),
        Shape::Animation => {
            Payload::Animation(reader.sized(what)?.into(), Animation(reader.i32(what)?))
        }
    };
    Ok(Some(Section { kind, payload }))
}
