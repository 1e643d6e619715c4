//! A format that shows and parses whatever a test tells it to.

use std::cell::Cell;

use opproof_core::listing::{Lister, Parser};
use opproof_core::{
    Behaviour, Codec, Dice, Document, Format, Info, Options, Result, Row, Setting, Table,
};

type Show = fn(&mut Lister<'_>);
type Parse = fn(&mut Parser<'_>) -> Result<String>;

pub(crate) struct Puppet;

pub(crate) static TABLE: Table = Table::new("moves", || {
    vec![Row::new("walk", 0, Behaviour::Modelled), Row::new("jump", 1, Behaviour::Event)]
});

thread_local! {
    static SHOW: Cell<Show> = const { Cell::new(|_| {}) };
    static PARSE: Cell<Parse> = const { Cell::new(|_| Ok(String::new())) };
}

/// A document that `show` describes, until the next is asked for.
pub(crate) fn shown(show: Show) -> Document<'static> {
    SHOW.set(show);
    Codec::of::<Puppet>().decode(b"", &Options::default()).unwrap()
}

/// What `parse` makes of a listing, or its error.
pub(crate) fn parsed(text: &str, parse: Parse) -> String {
    PARSE.set(parse);
    match Codec::of::<Puppet>().parse(text, &Options::default()) {
        Ok(document) => String::from_utf8(document.encode()).unwrap(),
        Err(error) => format!("{}: {error}", error.kind()),
    }
}

impl Format for Puppet {
    type Value<'a> = String;

    fn info() -> Info {
        Info::new("puppet", "", "bin")
    }

    fn decode(_: &[u8], _: &Options) -> Result<String> {
        Ok(String::new())
    }

    fn encode(value: &String, out: &mut Vec<u8>) {
        out.extend(value.bytes());
    }

    fn show(_: &String, out: &mut Lister<'_>) {
        SHOW.get()(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        PARSE.get()(listing)
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        String::new()
    }
}
