//! `terranigma-2016`: the January 2016 table of commands, taken at its word.
//!
//! It is a bare stream of opcodes and their arguments, with no `$02` and no machine code. The game
//! does not use it, but tools and notes were built on it.

#[cfg(test)]
mod tests;

use crate::model::script_2016::Stream;
use crate::tables::script_2016::TABLE;
use crate::{emulator, flow, generate, listing};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{DecodeOption, Dice, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Script2016;

impl Format for Script2016 {
    type Value<'a> = Stream<'a>;

    fn info() -> Info {
        let summary = "Terranigma script as the table of January 2016 describes it";
        let mut info = Info::new("terranigma-2016", summary, "bin");
        info.tables = vec![&TABLE];
        info.runs = Runs::Whole;
        info.options = &[DecodeOption::Origin];
        info.ignored_keys = &["seed", "draws", "select"];
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Stream<'a>> {
        Ok(Stream::read(bytes, options.origin.unwrap_or(0)))
    }

    fn encode(stream: &Stream<'_>, out: &mut Vec<u8>) {
        stream.encode(out);
    }

    fn show(stream: &Stream<'_>, out: &mut Lister<'_>) {
        listing::script_2016::show(stream, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Stream<'a>> {
        listing::script_2016::parse(listing, options.origin.unwrap_or(0))
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Stream<'a> {
        generate::script_2016::stream(dice, setting)
    }

    fn start<'v>(stream: &'v Stream<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::script_2016::start(stream, start.scenario)
    }

    fn flow(stream: &Stream<'_>, _: &Start<'_>) -> Result<Flow> {
        Ok(flow::script_2016::of(stream))
    }
}
