//! Scripts, such as `scr/py00010guard.py`.

use std::sync::Arc;

use crate::emulator;
use crate::flow::script_flow;
use crate::generate::{generate_game_state, generate_odd_script, generate_script};
use crate::install::ScriptFile;
use crate::python::ast::Function;
use crate::python::{Program, SourceFile};
use crate::tables::format_names;
use crate::tables::python::PYTHON;
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Py;

impl Format for Py {
    type Value<'a> = SourceFile;

    fn info() -> Info {
        let mut info = Info::new(format_names::SCRIPT, "Temple of Elemental Evil script", "py");
        info.patterns = &["scr/*.py", "py0*.py"];
        info.tables = vec![&PYTHON];
        info.runs = Runs::Programs;
        info.has_text = true;
        info.is_edited_as_text = true;
        info.options = &[];
        info.is_newer_than_first_release = true;
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<SourceFile> {
        Ok(SourceFile::read(bytes))
    }

    fn encode(source: &SourceFile, out: &mut Vec<u8>) {
        source.write(out);
    }

    fn show(source: &SourceFile, out: &mut Lister<'_>) {
        source.show(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        SourceFile::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        setting.scenario = generate_game_state(dice);
        SourceFile::read(&generate_odd_script(dice))
    }

    fn generate_game_like<'a>(
        dice: &mut Dice<'_>,
        setting: &mut Setting,
    ) -> Option<Self::Value<'a>> {
        setting.scenario = generate_game_state(dice);
        Some(SourceFile::read(generate_script(dice).as_bytes()))
    }

    fn select<'a>(source: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        Ok(SourceFile::new(source.lines()[source.find(part)?.lines].to_vec()))
    }

    fn part_shift(source: &SourceFile, part: &str, _: &Options) -> Result<usize> {
        Ok(source.lines()[..source.find(part)?.lines.start].iter().map(|line| line.size()).sum())
    }

    fn insert<'a>(
        source: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        part: &str,
        _: &Options,
    ) -> Result<()> {
        source.put_function(part, &edited)
    }

    fn start<'v>(source: &'v SourceFile, start: &Start<'v>) -> Result<Run<'v>> {
        let (program, id) = program_of(source, start);
        emulator::start_script(Arc::new(program), id, selected(source, start)?, start)
    }

    fn flow(source: &SourceFile, start: &Start<'_>) -> Result<Flow> {
        let (program, id) = program_of(source, start);
        script_flow(&program, id, selected(source, start)?, start)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let words = "def |class |if |else:|for |while |try:|except |finally:|lambda |return |\
            global |import |del | in | is | not | and | or |**|<<|//|\n\t|\r\n|game.";
        let rows = PYTHON.ops().filter_map(|op| Some(op.name().split_once('.')?.1));
        words.split('|').chain(rows).map(Into::into).collect()
    }
}

/// The script under the name of its file, and the id in that name.
fn program_of(source: &SourceFile, start: &Start<'_>) -> (Program, Option<i32>) {
    let file =
        ScriptFile::outside(start.site.get().map_or("script.py".into(), |(_, at)| at.into()));
    (Program { name: file.name().into(), outline: Arc::clone(source.outline()) }, file.id())
}

fn selected(source: &SourceFile, start: &Start<'_>) -> Result<Option<Arc<Function>>> {
    start.scenario.part().map(|name| Ok(source.find(name)?.function)).transpose()
}
