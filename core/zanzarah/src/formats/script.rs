//! The format of a script in a file of its own.

use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Scenario, Start};
use opproof_base::{Builtin, Dice, Format, Info, Options, Result, Runs, Setting};

use crate::generate::Style;
use crate::install::Library;
use crate::model::Script;
use crate::tables::{COMMANDS, SILVER_SPHERE, SPECS, Stock, names};
use crate::{emulator, flow, generate, listing};

pub(crate) struct Zzs;

impl Format for Zzs {
    type Value<'a> = Script<'a>;

    fn info() -> Info {
        let mut info = Info::new(names::SCRIPT, "ZanZarah script in its stored form", "zzs");
        info.patterns = &["*.zzs"];
        info.tables = vec![&COMMANDS];
        info.runs = Runs::Whole;
        info.has_text = true;
        info.options = &[];
        info.ignored_keys = &["select"];
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Script<'a>> {
        Ok(Script::read(bytes))
    }

    fn encode(script: &Script<'_>, out: &mut Vec<u8>) {
        script.encode(out);
    }

    fn show(script: &Script<'_>, out: &mut Lister<'_>) {
        listing::script::show(script, &Library::new(out.site(), out.options()), out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Script<'a>> {
        listing::assembler::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Script<'a> {
        generate::script::loose(dice, Style::Any, setting)
    }

    fn generate_game_like<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Option<Script<'a>> {
        Some(generate::script::loose(dice, Style::GameLike, setting))
    }

    fn start<'v>(script: &'v Script<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::machine::start_script(script, start)
    }

    fn flow(script: &Script<'_>, start: &Start<'_>) -> Result<Flow> {
        flow::graph::of_script(script, start)
    }

    fn builtins() -> Vec<Builtin> {
        use Stock::*;
        let builtin = |stock: Stock| {
            let mut scenario = Scenario::default();
            scenario.set("slot", stock.slot().name());
            Builtin::new(stock.name(), stock.stored(), scenario)
        };
        [Attack, Won, Caught(SILVER_SPHERE), Lost, Fled, DebugDeck].map(builtin).into()
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let commands = SPECS.iter().map(|spec| vec![b'\n', spec.byte, b'.']);
        commands.chain([b".-1".to_vec(), b"\r\n".to_vec(), b".0000A005".to_vec()]).collect()
    }
}
