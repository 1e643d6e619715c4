//! `.mob` files: one object each.

use crate::emulator;
use crate::flow::object_flow;
use crate::generate::generate_scenario;
use crate::model::object::{Object, VERSION};
use crate::model::owner::ScriptOwner;
use crate::tables::event::EVENTS;
use crate::tables::field::FIELDS;
use crate::tables::format_names;
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::text::excerpt;
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Mob;

impl Format for Mob {
    type Value<'a> = Object;

    fn info() -> Info {
        let mut info = Info::new(format_names::MOB, "Temple of Elemental Evil object", "mob");
        info.patterns = &["*.mob"];
        info.tables = vec![&EVENTS, &FIELDS];
        info.runs = Runs::Whole;
        info.has_text = true;
        info.options = &[];
        info
    }

    #[inline(always)]
    fn decode(bytes: &[u8], _: &Options) -> Result<Object> {
        Object::read_file(bytes)
    }

    fn encode(object: &Object, out: &mut Vec<u8>) {
        object.write(out);
    }

    fn show(object: &Object, out: &mut Lister<'_>) {
        object.show(None, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut object = None;
        listing.lines(|listing, line| match (line.name(), &object) {
            ("object", None) => Object::parse(listing, line).map(|read| object = Some(read)),
            ("object", _) => Err(line.error(ErrorKind::Syntax, "a .mob file holds one object")),
            _ => Err(line.name_token().expected("`object`, whose block holds all other lines")),
        })?;
        object.ok_or_else(|| {
            Error::new(ErrorKind::Syntax, listing.end_offset(), "a .mob file needs an `object`")
        })
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        let object = Object::generate_mobile(dice);
        setting.scenario = generate_scenario([ScriptOwner::of_object(&object, 0, 0)], dice);
        object
    }

    fn select<'a>(object: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        check_part(object, part).map(|()| object.clone())
    }

    fn insert<'a>(
        object: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        part: &str,
        _: &Options,
    ) -> Result<()> {
        check_part(object, part).map(|()| *object = edited)
    }

    fn start<'v>(object: &'v Object, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::start(owners(object, start)?, start)
    }

    fn flow(object: &Object, start: &Start<'_>) -> Result<Flow> {
        object_flow(&emulator::entries(owners(object, start)?, start)?, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let element_sizes = [4, 8, 12, 24, 32].map(|size| vec![1, size, 0, 0, 0]);
        element_sizes.into_iter().chain([VERSION.to_le_bytes().to_vec()]).collect()
    }
}

fn check_part(object: &Object, part: &str) -> Result<()> {
    if object.is_called(part, 0) {
        return Ok(());
    }
    let message = format!("there is no part `{}`: this file holds only object 0", excerpt(part));
    Err(Error::new(ErrorKind::Part, 0, message))
}

/// What the scenario selects for a trace.
fn owners(object: &Object, start: &Start<'_>) -> Result<Vec<ScriptOwner>> {
    start.scenario.part().map_or(Ok(()), |part| check_part(object, part))?;
    Ok(vec![ScriptOwner::of_object(object, 0, 0)])
}
