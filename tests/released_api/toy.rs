//! Implements each released trait with only the methods that the release asked for.

use std::path::Path;

use opproof::core::game::{Game, Mod, Reference, Report, Rule};
use opproof::core::listing::{Lister, Parser};
use opproof::core::trace::{Answer, Answers, Log, Machine, Outside, Question, Stop};
use opproof::core::{
    Dice, DirEntry, Files, Format, Info, Options, Result, Setting, Stepper, Suite, Verdicts,
};
use serde_json::Value;

use crate::any;

#[derive(Clone, Hash)]
pub(crate) struct Toy;

impl Format for Toy {
    type Value<'a> = ();

    fn info() -> Info {
        Info::new("toy-file", "", "toy")
    }

    fn decode(_: &[u8], _: &Options) -> Result<()> {
        any()
    }

    fn encode((): &(), _: &mut Vec<u8>) {}

    fn show((): &(), _: &mut Lister<'_>) {}

    fn parse<'a>(_: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        any()
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {}
}

impl Suite for Toy {
    fn info() -> Info {
        any()
    }

    fn replay(_: &[u8], _: Option<Stepper<'_>>, _: &mut Verdicts) -> Result<()> {
        any()
    }

    fn step(_: &Value) -> Result<Value> {
        any()
    }

    fn generate(_: &mut Dice<'_>) -> Vec<u8> {
        any()
    }
}

impl Game for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }

    fn rules(&self) -> &'static [&'static Rule] {
        any()
    }

    fn lint(&self, _: &Mod<'_>, _: &mut Report) {}

    fn references(&self, _: &Mod<'_>) -> Vec<Reference> {
        any()
    }
}

impl Machine for Toy {
    fn step(&mut self, _: &mut Outside<'_>, _: &mut Log) -> Result<(), Stop> {
        any()
    }
}

impl Answers for Toy {
    fn ask(&mut self, _: &Question<'_>) -> Option<Answer> {
        any()
    }
}

impl Files for Toy {
    fn list(&self, _: &Path) -> Vec<DirEntry> {
        any()
    }

    fn read(&self, _: &Path) -> Option<Vec<u8>> {
        any()
    }
}
