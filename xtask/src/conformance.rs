//! `cargo xtask conformance`.

use anyhow::Result;
use clap::Args;
use opproof::Status;
use opproof::conformance::Project;

use crate::shell;

#[derive(Debug, Args)]
#[group(skip)]
pub(crate) struct Conformance {
    /// The seed of the generated cases
    #[arg(long, value_name = "N")]
    generated_seed: Option<u64>,
    #[command(flatten)]
    command: opproof::cli::Conformance,
}

impl Conformance {
    pub(crate) fn run(self) -> Result<Status> {
        let mut project = Project::new(shell::root(), "cargo xtask conformance");
        if let Some(seed) = self.generated_seed {
            project.seed = seed;
            project.command += &format!(" --generated-seed {seed}");
        }
        self.command.run(&opproof::core::registry(), Some(&project))
    }
}
