//! The listing of an actor: a line for each section.

use opproof_base::Result;
use opproof_base::listing::{Atom, Line, Lister, Parser};
use opproof_base::tree::Mark;

use crate::model::{ACTOR_HEADER, Actor, END_MARKER, Payload, Section};
use crate::tables::{Animation, SECTION_KINDS, SECTIONS, Shape, section_name};

pub(crate) fn show(actor: &Actor<'_>, out: &mut Lister<'_>) {
    out.derived("header", 4 + ACTOR_HEADER.len());
    actor.sections.iter().for_each(|section| show_section(section, out));
    out.derived("end marker", 4 + END_MARKER.len());
    out.blob("trailing", &actor.trailing, Mark::Opaque);
}

fn show_section(section: &Section<'_>, out: &mut Lister<'_>) {
    let mut size = 4 + SECTION_KINDS[section.kind].0.len();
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

pub(crate) fn parse<'a>(listing: &mut Parser<'_>) -> Result<Actor<'a>> {
    let mut actor = Actor::default();
    listing.lines(|_, line| parse_line(&mut actor, line))?;
    Ok(actor)
}

pub(super) fn parse_line(actor: &mut Actor<'_>, line: &mut Line<'_>) -> Result<()> {
    if line.name() == "trailing" {
        return line.blob(actor.trailing.to_mut());
    }
    let kind = line.name_token().choose("section", (0..SECTION_KINDS.len()).map(section_name))?;
    let payload = match SECTION_KINDS[kind].1 {
        Shape::Model => Payload::Model(line.arg("a file name")?.text()?.into()),
        Shape::Number => Payload::Number(line.arg("a number")?.int()?),
        Shape::Animation => {
            let file = line.arg("a file name")?.text()?;
            Payload::Animation(file.into(), Animation::parse(line.arg("an animation type")?)?)
        }
    };
    actor.sections.push(Section { kind, payload });
    Ok(())
}
