//! What each target does with an input. The fuzzer, the judge and plain tests all call this.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use opproof_core::game::{Mod, ModFile, Report};
use opproof_core::laws::{self, Case, Expected, Law, Outcome, Violation};
use opproof_core::trace::Scenario;
use opproof_core::{
    Codec, Dice, Document, Generated, MemoryFiles, Options, Registry, Runs, Setting, Site, World,
    text,
};

use super::Target;
use super::input::{Input, Kind};
use crate::config::Config;

/// The step budget of a trace. Endless loops are common here, and teach nothing after a while.
pub(super) const STEPS: usize = 400;
/// So many parts of a container are selected and put back.
const PARTS: usize = 2;
/// The `scenario` target runs a generated file of each format whose files are no larger.
const PROGRAM_BYTES: usize = 16 << 10;

/// Holds inputs against the laws. A panic, a hang or a want of memory is for the caller to see.
pub(super) struct Checker<'r> {
    pub(super) registry: &'r Registry,
    pub(super) target: Target,
    programs: OnceCell<Vec<(Codec, Generated)>>,
}

impl<'r> Checker<'r> {
    pub(super) fn new(registry: &'r Registry, target: Target) -> Self {
        Self { registry, target, programs: OnceCell::new() }
    }

    /// Gives what the laws learnt of the input, if it got as far as them.
    pub(super) fn check(&self, input: &Input) -> Result<Option<Outcome>, Violation> {
        let body = input.bytes();
        match &self.target {
            Target::Format(codec) => return self.format(codec, input, &body),
            Target::Config => self.config(&body)?,
            Target::Scenario => self.scenario(&body)?,
            Target::Reader { reader: (_, read), .. } => read(&body),
        }
        Ok(None)
    }

    fn format(&self, codec: &Codec, input: &Input, body: &[u8]) -> Learnt {
        let options = &input.options;
        match input.kind {
            Kind::Generated => {
                let made = codec.generate(&mut Dice::new(body));
                made.violation.map_or(Ok(()), Err)?;
                let Setting { options, scenario, .. } = made.setting;
                every_law(codec, &made.bytes, &options, scenario, Expected::Valid)
            }
            _ if codec.is_suite() => {
                every_law(codec, body, options, Scenario::default(), Expected::Anything)
            }
            Kind::Case => every_law(codec, body, options, input.scenario(), Expected::Anything),
            Kind::Text => parsed_text(codec, body, options),
            Kind::Bytes => match codec.decode(body, options) {
                Ok(document) => laws::bytes(&document, body).map(|()| None),
                Err(error) => laws::total(&error, body.len()).map(|()| None),
            },
            Kind::Tools => {
                let Ok(document) = codec.decode(body, options) else { return Ok(None) };
                self.lint(codec, body, options);
                tools(&document, body).map(|()| None)
            }
        }
    }

    /// Lints a mod that has only this file.
    fn lint(&self, codec: &Codec, bytes: &[u8], options: &Options) {
        let roots = [PathBuf::from("/mod")];
        let path = roots[0].join("file").with_extension(codec.info().extension);
        let world = World::new(MemoryFiles::default().with(&path, bytes), &roots[0]);
        let mut setting = Setting::default();
        setting.options = options.clone();
        let files = [ModFile::new(path, codec.name(), setting)];
        let files = Mod::new(&files, &roots, &world);
        for game in self.registry.games().filter(|game| game.has_format(codec.name())) {
            game.lint(&files, &mut Report::default());
            game.references(&files);
        }
    }

    fn config(&self, bytes: &[u8]) -> Result<(), Violation> {
        // Whatever file a rule names holds the input again.
        let read_beside = |_: &str| Ok(bytes.to_vec());
        let parsed = Config::parse(bytes, Path::new("/mod"), self.registry, &read_beside);
        let len = text::decode(bytes).map_or(usize::MAX, |text| text.len());
        parsed.map(drop).or_else(|error| laws::total(&error, len))
    }

    fn scenario(&self, bytes: &[u8]) -> Result<(), Violation> {
        let Ok(text) = text::decode(bytes) else { return Ok(()) };
        _ = Scenario::assignment(text.lines().last().unwrap_or_default());
        let scenario = match Scenario::parse(&text) {
            Ok(scenario) => scenario,
            Err(error) => return laws::total(&error, text.len()),
        };
        if let Err(error) = Scenario::parse(&scenario.to_string()) {
            let message = format!("the scenario is refused when it is written out: {error}");
            return Err(Violation::new(Law::Listing, 0, message));
        }
        for (codec, file) in self.programs.get_or_init(|| programs(self.registry)) {
            let Ok(document) = codec.decode(&file.bytes, &file.setting.options) else { continue };
            let mut merged = Scenario::default();
            file.setting.scenario.part().map(|part| merged.set("select", part));
            merged.override_with(&scenario);
            _ = document.trace(&limited(merged), Site::alone()).map(|trace| trace.to_string());
        }
        Ok(())
    }
}

type Learnt = Result<Option<Outcome>, Violation>;

fn every_law(
    codec: &Codec,
    bytes: &[u8],
    options: &Options,
    scenario: Scenario,
    expected: Expected,
) -> Learnt {
    let scenarios = [limited(scenario)];
    let mut case = Case::new(codec, bytes, options);
    (case.scenarios, case.expected) = (&scenarios, expected);
    // Inputs of the kind `tools` do that, for more parts.
    case.checks_parts = false;
    let mut outcome = laws::check(&case);
    outcome.violation.take().map_or(Ok(Some(outcome)), Err)
}

/// The law `text`, and then the others for the file that the text gives.
fn parsed_text(codec: &Codec, bytes: &[u8], options: &Options) -> Learnt {
    let Ok(text) = text::decode(bytes) else { return Ok(None) };
    let Some(parsed) = laws::text(codec, &text, options)? else { return Ok(None) };
    every_law(codec, &parsed.encode(), parsed.options(), Scenario::default(), Expected::Anything)
}

/// What `diff`, `graph`, `--select` and `--into` do with a file.
fn tools(document: &Document<'_>, bytes: &[u8]) -> Result<(), Violation> {
    let tree = document.tree(Site::alone());
    tree.locate(bytes.len() / 2).map(|place| place.to_string());
    _ = document.flow(&Scenario::default(), Site::alone());
    let keys = tree.nodes.iter().filter_map(|node| node.key.as_ref());
    for name in tree.survey.programs.iter().take(PARTS).chain(keys.take(PARTS)) {
        _ = document.flow(Scenario::default().set("select", name.as_str()), Site::alone());
        laws::part(document, bytes, name)?;
    }
    Ok(())
}

fn limited(mut scenario: Scenario) -> Scenario {
    scenario.set("max_steps", scenario.max_steps().min(STEPS) as i64);
    scenario
}

fn programs(registry: &Registry) -> Vec<(Codec, Generated)> {
    let runnable = registry.codecs().iter().filter(|codec| codec.info().runs != Runs::Nothing);
    let file = |codec: &Codec| codec.generate(&mut Dice::new(&Dice::entropy(0, 0)));
    let programs = runnable.map(|codec| (codec.clone(), file(codec)));
    programs.filter(|(_, file)| file.bytes.len() <= PROGRAM_BYTES).collect()
}
