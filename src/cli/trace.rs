//! `opproof trace`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_core::trace::End;
use opproof_core::{Error, ErrorKind, Registry};

use super::flags::{FormatFlags, OutputFlags, ScenarioFlags, WorldFlags};
use super::input::Input;
use crate::Status;
use crate::exit::{InFile, in_file};

/// Runs a script, and prints a line for each step
#[derive(Debug, Args)]
#[command(
    after_help = "Example:\n  opproof trace chest.zzs --set slot=trigger --set choices=[1,2]"
)]
pub(super) struct Trace {
    /// The file, `-` for standard input, or `default:NAME` for a program built into a game
    file: PathBuf,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Trace {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let input = Input::open(&self.file, &self.format.overrides(registry)?, registry)?;
        let (scenario, world) = (self.scenario.over(&input.setting.scenario)?, self.world.world()?);
        let (document, site) = (input.decode()?, input.site(&world));
        let trace =
            document.trace(&scenario, site).map_err(|e| refusal(e, &input, &self.scenario))?;
        match self.output.json {
            true => self.output.write_json(&trace)?,
            false => self.output.write(&trace.to_string())?,
        }
        Ok(Status::of(trace.end != End::Fault))
    }
}

/// Names the file that an emulator's refusal to start is about: the scenario or the input.
pub(super) fn refusal(error: Error, input: &Input, scenario: &ScenarioFlags) -> InFile {
    let in_scenario = error.kind() == ErrorKind::Scenario && error.position().is_some();
    in_file(&scenario.file().filter(|_| in_scenario).unwrap_or_else(|| input.shown.clone()))(error)
}
