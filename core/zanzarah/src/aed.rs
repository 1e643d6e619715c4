//! AED actor descriptions: an ordered list of named sections, and whatever follows their end.

use std::borrow::Cow;

use super::animation::{ANIMATIONS, Animation};
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Atom, Line, Lister, Parser};
use opproof_base::tree::Mark;
use opproof_base::{
    Behaviour, Dice, Error, ErrorKind, Format, Info, Options, Result, Row, Setting, Table,
};

pub(crate) struct Aed;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Actor<'a> {
    pub(super) sections: Vec<Section<'a>>,
    pub(super) trailing: Cow<'a, [u8]>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Section<'a> {
    /// An index into [`KINDS`].
    pub(super) kind: usize,
    pub(super) payload: Payload<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Payload<'a> {
    Model(Cow<'a, [u8]>),
    Number(i32),
    Animation(Cow<'a, [u8]>, Animation),
}

#[derive(Clone, Copy)]
enum Shape {
    Model,
    Number,
    Animation,
}

/// The sections, by the name that a file holds, with what they are for.
const KINDS: [(&str, Shape, &str); 9] = [
    ("[ModelFilename_Body]", Shape::Model, "the body's model"),
    ("[AnimationPoolID_Body]", Shape::Number, "unused"),
    ("[AnimationFilename_Body]", Shape::Animation, "one animation of the body"),
    ("[ModelFilename_Wings]", Shape::Model, "the wings' model, empty if there are none"),
    ("[AnimationPoolID_Wings]", Shape::Number, "-1 if there are no wings"),
    ("[AnimationFilename_Wings]", Shape::Animation, "one animation of the wings"),
    ("[AttachWingsToBone]", Shape::Number, "the bone that carries the wings"),
    ("[HeadBoneID]", Shape::Number, "the bone of the head"),
    ("[EffectBoneID]", Shape::Number, "the bone that carries effects"),
];

/// The index of `[AnimationFilename_Body]` in [`KINDS`].
const BODY_ANIMATION: usize = 2;

const HEADER: &[u8] = b"[ActorExDescriptionFile]";
const END: &[u8] = b"[EOS]";

pub(super) static SECTIONS: Table = Table::new("zanzarah-sections", || {
    let row = |(kind, (_, shape, summary)): (usize, (&str, Shape, &str))| {
        let mut row = Row::new(section_name(kind), kind as u32, Behaviour::Data);
        row.summary = summary.to_owned();
        row.layout = match shape {
            Shape::Model => "file:string",
            Shape::Number => "value:i32",
            Shape::Animation => "file:string, type:i32",
        }
        .to_owned();
        row
    };
    KINDS.into_iter().enumerate().map(row).collect()
});

/// A section's name without its brackets.
fn section_name(kind: usize) -> &'static str {
    KINDS[kind].0.trim_matches(['[', ']'])
}

impl Format for Aed {
    type Value<'a> = Actor<'a>;

    fn info() -> Info {
        let mut info = Info::new("zanzarah-aed", "ZanZarah actor description", "aed");
        info.patterns = &["*.aed"];
        info.tables = vec![&SECTIONS, &ANIMATIONS];
        info.has_text = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Actor<'a>> {
        let mut reader = Reader::new(bytes);
        if reader.sized("the header")? != HEADER {
            let message = "an actor file starts with [ActorExDescriptionFile]";
            return Err(Error::new(ErrorKind::Signature, 0, message));
        }
        // Real sections take about 40 bytes each.
        let mut sections = Vec::with_capacity((bytes.len() / 32).min(64));
        while let Some(section) = read_section(&mut reader)? {
            sections.push(section);
        }
        Ok(Actor { sections, trailing: reader.rest().into() })
    }

    fn encode(actor: &Actor<'_>, out: &mut Vec<u8>) {
        out.put_sized(HEADER);
        for section in &actor.sections {
            out.put_sized(KINDS[section.kind].0.as_bytes());
            match &section.payload {
                Payload::Model(file) => out.put_sized(file),
                Payload::Number(value) => out.put_i32(*value),
                Payload::Animation(file, animation) => {
                    out.put_sized(file);
                    out.put_i32(animation.0);
                }
            }
        }
        out.put_sized(END);
        out.put(&actor.trailing);
    }

    fn show(actor: &Actor<'_>, out: &mut Lister<'_>) {
        out.derived("header", 4 + HEADER.len());
        actor.sections.iter().for_each(|section| show_section(section, out));
        out.derived("end marker", 4 + END.len());
        out.blob("trailing", &actor.trailing, Mark::Opaque);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Actor<'a>> {
        let mut actor = Actor::default();
        listing.lines(|_, line| actor.parse_line(line))?;
        Ok(actor)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Actor<'a> {
        let sections = dice.list(0..=24, generate_section);
        let trailing = if dice.one_in(4) { dice.bytes(1..=8) } else { Vec::new() };
        Actor { sections, trailing: trailing.into() }
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let names = KINDS.iter().map(|kind| kind.0.as_bytes()).chain([HEADER, END]);
        names.map(|name| [&(name.len() as u32).to_le_bytes(), name].concat()).collect()
    }
}

impl Actor<'_> {
    /// The bytes of its file.
    pub(super) fn size(&self) -> usize {
        let payload = |section: &Section<'_>| match &section.payload {
            Payload::Model(file) => 4 + file.len(),
            Payload::Number(_) => 4,
            Payload::Animation(file, _) => 8 + file.len(),
        };
        let sections = self.sections.iter().map(|s| 4 + KINDS[s.kind].0.len() + payload(s));
        8 + HEADER.len() + sections.sum::<usize>() + END.len() + self.trailing.len()
    }

    /// The animations of the body with their files, in file order.
    pub(super) fn body_animations(&self) -> impl Iterator<Item = (Animation, &[u8])> {
        self.sections.iter().filter_map(|section| match &section.payload {
            Payload::Animation(file, animation) if section.kind == BODY_ANIMATION => {
                Some((*animation, &**file))
            }
            _ => None,
        })
    }

    pub(super) fn parse_line(&mut self, line: &mut Line<'_>) -> Result<()> {
        if line.name() == "trailing" {
            return line.blob(self.trailing.to_mut());
        }
        let kind = line.name_token().choose("section", (0..KINDS.len()).map(section_name))?;
        let payload = match KINDS[kind].1 {
            Shape::Model => Payload::Model(line.arg("a file name")?.text()?.into()),
            Shape::Number => Payload::Number(line.arg("a number")?.int()?),
            Shape::Animation => {
                let file = line.arg("a file name")?.text()?;
                Payload::Animation(file.into(), Animation::parse(line.arg("an animation type")?)?)
            }
        };
        self.sections.push(Section { kind, payload });
        Ok(())
    }
}

/// The next section, or `None` at the end marker.
fn read_section<'a>(reader: &mut Reader<'a>) -> Result<Option<Section<'a>>> {
    let offset = reader.offset();
    let name = reader.sized("a section's name")?;
    let Some(kind) = KINDS.iter().position(|kind| kind.0.as_bytes() == name) else {
        if name == END {
            return Ok(None);
        }
        let name = String::from_utf8_lossy(name);
        return Err(Error::unknown_name(offset, "section", &name, KINDS.map(|kind| kind.0)));
    };
    let (what, shape, _) = KINDS[kind];
    let payload = match shape {
        Shape::Model => Payload::Model(reader.sized(what)?.into()),
        Shape::Number => Payload::Number(reader.i32(what)?),
        Shape::Animation => {
            Payload::Animation(reader.sized(what)?.into(), Animation(reader.i32(what)?))
        }
    };
    Ok(Some(Section { kind, payload }))
}

fn show_section(section: &Section<'_>, out: &mut Lister<'_>) {
    let mut size = 4 + KINDS[section.kind].0.len();
    out.line(section_name(section.kind)).op(SECTIONS.op(section.kind));
    if let Payload::Model(file) | Payload::Animation(file, _) = &section.payload {
        out.derived_field("length", size..size + 4);
        out.arg("file", Atom::Text(file)).span(size + 4..size + 4 + file.len());
        size += 4 + file.len();
    }
    match section.payload {
        Payload::Model(_) => out.size(size),
        Payload::Number(value) => out.arg("value", value).span(size..size + 4).size(size + 4),
        Payload::Animation(_, animation) => {
            out.arg("type", animation.atom()).span(size..size + 4).size(size + 4);
            match animation.op() {
                Some(op) => out.op(op),
                None => out.warn("this animation type has no name"),
            }
        }
    };
}

fn generate_section<'a>(dice: &mut Dice<'_>) -> Section<'a> {
    let file = |dice: &mut Dice<'_>, extension: &str| match dice.one_in(6) {
        true => dice.bytes(0..=12).into(),
        false => format!("a{:03}.{extension}", dice.u8()).into_bytes().into(),
    };
    let kind = dice.below(KINDS.len());
    let payload = match KINDS[kind].1 {
        Shape::Model => Payload::Model(file(dice, "DFF")),
        Shape::Number if dice.one_in(8) => Payload::Number(dice.u32() as i32),
        Shape::Number => Payload::Number(dice.range(-1..=60)),
        Shape::Animation => {
            Payload::Animation(file(dice, "ska"), Animation(dice.range(-1..=Animation::COUNT)))
        }
    };
    Section { kind, payload }
}
