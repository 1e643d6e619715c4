//! `opproof trace`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use opproof_base::trace::{End, explore};
use opproof_base::{Error, ErrorKind, Registry};

use super::all_paths;
use super::input::Input;
use super::onto::OntoFlags;
use crate::cli::flags::{FormatFlags, OutputFlags, ScenarioFlags, WorldFlags};
use crate::exit::warn;
use crate::{Status, ignored};

/// Runs a script, and prints a line for each step
#[derive(Debug, Args)]
#[command(
    after_help = "Example:\n  opproof trace chest.zzs --set slot=trigger --set choices=[1,2]"
)]
pub(super) struct Trace {
    /// The file, `-` for standard input, or `default:NAME` for a program built into a game
    file: PathBuf,
    /// Tries every answer that the scenario leaves open, and prints each outcome with its scenario
    #[arg(long)]
    all_paths: bool,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Trace {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        let input = self.onto.open(&self.file, &self.format.overrides(registry)?, registry)?;
        let (scenario, world) = (self.scenario.over(&input.setting.scenario)?, self.world.world()?);
        self.world.warn_of_unused([&input.codec], registry);
        ignored::keys(&scenario, &input.codec).for_each(warn);
        let (document, site) = (input.decode()?, input.site(&world));
        let refused = |error| refusal(error, &input, &self.scenario);
        if self.all_paths {
            let found = explore(&document, &scenario, site).map_err(refused)?;
            match self.output.json {
                true => self.output.write_json(&all_paths::json(&found))?,
                false => self.output.write(&all_paths::text(&found))?,
            }
            if let Some(limit) = &found.exhausted {
                let advice = "pick one part with --select, or give some answers with --set";
                ensure!(!found.outcomes.is_empty(), "no path came to an end: {limit}; {advice}");
                warn(format_args!("not every path was explored: {limit}"));
            }
            return Ok(Status::of(found.outcomes.iter().all(|outcome| outcome.end != End::Fault)));
        }
        let trace = document.trace(&scenario, site).map_err(refused)?;
        match self.output.json {
            true => self.output.write_json(&trace)?,
            false => self.output.write(&trace.to_string())?,
        }
        Ok(Status::of(trace.end != End::Fault))
    }
}

/// An emulator refuses to start only on wrong usage. Names the file at fault: scenario or input.
pub(super) fn refusal(error: Error, input: &Input, scenario: &ScenarioFlags) -> anyhow::Error {
    let in_scenario = error.kind() == ErrorKind::Scenario && error.position().is_some();
    let file = scenario.file().filter(|_| in_scenario).unwrap_or_else(|| input.shown.clone());
    anyhow::Error::new(error).context(file)
}
