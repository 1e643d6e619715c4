//! `terranigma-script`: code that starts at the file's first byte.

use crate::generate::Draft;
use crate::listing::{self, Printer};
use crate::model::files;
use crate::model::program::Program;
use crate::tables::commands::{self, COP};
use crate::{emulator, flow};
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{DecodeOption, Dice, Format, Info, Options, Result, Runs, Setting};
use opproof_w65816 as w65816;

pub(crate) struct Script;

impl Format for Script {
    type Value<'a> = Program<'a>;

    fn info() -> Info {
        let summary = "Terranigma script: 65816 code with COP commands";
        let mut info = Info::new("terranigma-script", summary, "bin");
        info.tables = vec![&commands::TABLE, &w65816::TABLE];
        info.runs = Runs::Whole;
        info.options = &[DecodeOption::Origin, DecodeOption::Entries, DecodeOption::CommandRows];
        info.ignored_keys = &["draws"];
        info.exports = listing::EXPORTS;
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Program<'a>> {
        files::read_script(bytes, options)
    }

    fn encode(program: &Program<'_>, out: &mut Vec<u8>) {
        program.encode(out);
    }

    fn show(program: &Program<'_>, out: &mut Lister<'_>) {
        Printer::file(program, out);
    }

    fn parse<'a>(parser: &mut Parser<'_>, options: &Options) -> Result<Program<'a>> {
        listing::files::parse_script(parser, options)
    }

    fn export(program: &Program<'_>, syntax: &str, options: &Options) -> Result<String> {
        listing::files::export(program, syntax, options)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Program<'a> {
        Draft::script(dice, setting)
    }

    fn start<'v>(program: &'v Program<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::start_file(program, start)
    }

    fn flow(program: &Program<'_>, start: &Start<'_>) -> Result<Flow> {
        Ok(flow::of_file(program, &start.options.entries))
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let widths = [[0xC2, 0x20], [0xC2, 0x30], [0xE2, 0x20], [0xE2, 0x30]];
        (0..=0xEF).map(|code| [COP, code]).chain(widths).map(Vec::from).collect()
    }
}
