//! `terranigma-spawns`: a map's spawn list, with its header at the file's first byte.

use super::assembly::{Assembler, Printer};
use super::fault::Problem;
use super::generate::Draft;
use super::layout::{Pointee, Unreadable};
use super::program::Program;
use super::shape::Shape;
use super::walk::Walker;
use super::{emulator, graph};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Spawns;

impl Format for Spawns {
    type Value<'a> = Program<'a>;

    fn info() -> Info {
        let summary = "Terranigma spawn list: the actors of one map";
        let mut info = Info::new("terranigma-spawns", summary, "bin");
        info.runs = Runs::Whole;
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Program<'a>> {
        opproof_base::bytes::Reader::new(bytes).u16("the header of a spawn list")?;
        let mut walker = Walker::of_file(bytes, options)?;
        walker.walk_from_start(Pointee::List);
        walker.walk_entries(&options.entries);
        let program = walker.finish();
        for fault in &program.faults {
            let kind = match fault.problem {
                Problem::Record(Unreadable::CutOff) => ErrorKind::Truncated,
                Problem::Record(_) => ErrorKind::Limit,
                Problem::ListLoop => ErrorKind::Value,
                _ => continue,
            };
            return Err(Error::new(kind, fault.offset, fault.problem.to_string()));
        }
        Ok(program)
    }

    fn encode(program: &Program<'_>, out: &mut Vec<u8>) {
        program.encode(out);
    }

    fn show(program: &Program<'_>, out: &mut Lister<'_>) {
        Printer::file(program, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Program<'a>> {
        let assembled = Assembler::file(listing, options)?;
        let program = &assembled.program;
        let checked = match program.items.first().and_then(|placed| placed.item.shape()) {
            Some(Shape::List) => Self::decode(program.image(), options).map(drop),
            _ => Err(Error::new(ErrorKind::Syntax, 0, "a spawn list starts with `list header=`")),
        };
        checked.map_err(|error| assembled.locate(error))?;
        Ok(assembled.program)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Program<'a> {
        Draft::spawns(dice, setting)
    }

    fn start<'v>(program: &'v Program<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::start_file(program, start)
    }

    fn flow(program: &Program<'_>, start: &Start<'_>) -> Result<Flow> {
        Ok(graph::of_file(program, &start.options.entries))
    }
}
