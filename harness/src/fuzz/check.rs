//! What each target does with an input. The fuzzer, the judge and plain tests all call this.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use opproof_base::laws::{self, Case, Expected, Law, Outcome, Violation};
use opproof_base::trace::Scenario;
use opproof_base::{
    Codec, Dice, Document, Generated, Options, Registry, Runs, Setting, Site, text,
};

use super::Target;
use super::compare::observe::{limited, observe, path_of, world_of};
use super::folded::Unfolder;
use super::input::{Input, Kind};
use crate::config::Config;

/// How many parts of a container are selected and put back.
const PARTS: usize = 2;
/// The `scenario` target runs a generated file of each format whose files are no larger.
const PROGRAM_BYTES: usize = 16 << 10;

/// Holds inputs against the laws. A panic, a hang or a want of memory is for the caller to see.
pub(super) struct Checker<'r> {
    pub(super) registry: &'r Registry,
    pub(super) target: Target,
    /// Whether it runs lint and the other tools itself. A comparison runs them anyway.
    pub(super) observes: bool,
    programs: OnceCell<Vec<(Codec, Generated)>>,
    unfolder: RefCell<Unfolder>,
}

impl<'r> Checker<'r> {
    pub(super) fn new(registry: &'r Registry, target: Target) -> Self {
        let (programs, unfolder) = Default::default();
        Self { registry, target, observes: true, programs, unfolder }
    }

    /// Gives the outcome of the laws, if the input got as far as them.
    pub(super) fn check(&self, input: &Input) -> Result<Option<Outcome>, Violation> {
        let mut unfolder = self.unfolder.borrow_mut();
        let body = unfolder.unfold(&input.body);
        match &self.target {
            Target::Format(codec) => return self.format(codec, input, body),
            Target::Config => self.config(body)?,
            Target::Scenario => self.scenario(body)?,
            Target::Reader { reader: (_, read), .. } => read(body),
        }
        Ok(None)
    }

    fn format(&self, codec: &Codec, input: &Input, body: &[u8]) -> Checked {
        let (options, anything) = (&input.options, Expected::Anything);
        match input.kind {
            Kind::Generated => {
                let made = input.generate(codec);
                made.violation.map_or(Ok(()), Err)?;
                let Setting { options, scenario, .. } = made.setting;
                every_law(codec, &made.bytes, &options, scenario, Expected::Valid, Site::alone())
            }
            Kind::Case if !input.neighbours.is_empty() => {
                let (world, path) = input.ask(codec, &[], false, |request| {
                    (world_of(&request.files), path_of(&request.files[0]))
                });
                every_law(codec, body, options, input.scenario(), anything, world.site(&path))
            }
            kind if kind == Kind::Case || codec.is_suite() => {
                every_law(codec, body, options, input.scenario(), anything, Site::alone())
            }
            Kind::Text => {
                if !input.neighbours.is_empty() {
                    self.observe(codec, input);
                }
                parsed_text(codec, body, options)
            }
            Kind::Tools => {
                self.observe(codec, input);
                codec
                    .decode(body, options)
                    .map_or(Ok(()), |mut document| parts(&mut document, body))
                    .map(|()| None)
            }
            _ => match codec.decode(body, options) {
                Ok(document) => laws::bytes(&document, body).map(|()| None),
                Err(error) => laws::total(&error, body.len()).map(|()| None),
            },
        }
    }

    fn observe(&self, codec: &Codec, input: &Input) {
        if self.observes {
            input
                .ask(codec, input.kind.aspects(), false, |request| observe(self.registry, request));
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

type Checked = Result<Option<Outcome>, Violation>;

fn every_law(
    codec: &Codec,
    bytes: &[u8],
    options: &Options,
    scenario: Scenario,
    expected: Expected,
    site: Site<'_>,
) -> Checked {
    let scenarios = [limited(scenario)];
    let mut case = Case::new(codec, bytes, options);
    (case.scenarios, case.expected, case.site) = (&scenarios, expected, site);
    // Inputs of the kind `tools` do that, for more parts.
    case.checks_parts = false;
    let mut outcome = laws::check(&case);
    outcome.violation.take().map_or(Ok(Some(outcome)), Err)
}

/// The law `text`, and then the others for the file that the text gives.
fn parsed_text(codec: &Codec, bytes: &[u8], options: &Options) -> Checked {
    let Ok(text) = text::decode(bytes) else { return Ok(None) };
    let Some(parsed) = laws::text(codec, &text, options)? else { return Ok(None) };
    every_law(
        codec,
        &parsed.encode(),
        parsed.options(),
        Scenario::default(),
        Expected::Anything,
        Site::alone(),
    )
}

/// Selects the first parts of a file, and puts each back.
fn parts(document: &mut Document<'_>, bytes: &[u8]) -> Result<(), Violation> {
    let tree = document.tree(Site::alone());
    tree.locate(bytes.len() / 2).map(|place| place.to_string());
    let keys = tree.nodes.iter().filter_map(|node| node.key.as_ref());
    let mut names = tree.survey.programs.iter().take(PARTS).chain(keys.take(PARTS));
    names.try_for_each(|name| laws::part(document, bytes, name))
}

fn programs(registry: &Registry) -> Vec<(Codec, Generated)> {
    let runnable = registry.codecs().iter().filter(|codec| codec.info().runs != Runs::Nothing);
    let file = |codec: &Codec| codec.generate(&mut Dice::new(&Dice::entropy(0, 0)));
    let programs = runnable.map(|codec| (codec.clone(), file(codec)));
    programs.filter(|(_, file)| file.bytes.len() <= PROGRAM_BYTES).collect()
}
