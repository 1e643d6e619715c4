//! The format of actor files.

use opproof_base::listing::{Lister, Parser};
use opproof_base::{Dice, Format, Info, Options, Result, Setting};

use crate::model::Actor;
use crate::tables::{ANIMATIONS, SECTIONS, names};
use crate::{generate, listing};

pub(crate) struct Aed;

impl Format for Aed {
    type Value<'a> = Actor<'a>;

    fn info() -> Info {
        let mut info = Info::new(names::ACTOR, "ZanZarah actor description", "aed");
        info.patterns = &["*.aed"];
        info.tables = vec![&SECTIONS, &ANIMATIONS];
        info.has_text = true;
        info.options = &[];
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Actor<'a>> {
        Actor::read(bytes)
    }

    fn encode(actor: &Actor<'_>, out: &mut Vec<u8>) {
        actor.encode(out);
    }

    fn show(actor: &Actor<'_>, out: &mut Lister<'_>) {
        listing::actor::show(actor, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Actor<'a>> {
        listing::actor::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Actor<'a> {
        generate::actor::any(dice)
    }

    fn generate_game_like<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Option<Actor<'a>> {
        Some(generate::actor::game_like(dice))
    }

    fn dictionary() -> Vec<Vec<u8>> {
        Actor::keywords()
    }
}
