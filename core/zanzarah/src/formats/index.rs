//! The format of the database's index.

use opproof_base::listing::{Lister, Parser};
use opproof_base::{Dice, Format, Info, Options, Result, Setting};

use crate::model::Index;
use crate::tables::names;
use crate::{generate, listing};

pub(crate) struct FbsIndex;

impl Format for FbsIndex {
    type Value<'a> = Index<'a>;

    fn info() -> Info {
        let mut info = Info::new(names::INDEX, "ZanZarah database index", "fbs");
        info.patterns = &["*_fb0x00.fbs"];
        info.has_text = true;
        info.options = &[];
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Index<'a>> {
        Index::read(bytes)
    }

    fn encode(index: &Index<'_>, out: &mut Vec<u8>) {
        index.encode(out);
    }

    fn show(index: &Index<'_>, out: &mut Lister<'_>) {
        listing::index::show(index, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Index<'a>> {
        listing::index::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Index<'a> {
        generate::index::any(dice)
    }

    fn generate_game_like<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Option<Index<'a>> {
        Some(generate::index::game_like(dice))
    }
}
