//! `cargo xtask conformance`.

use anyhow::{Result, bail};
use clap::Args;
use opproof_base::Registry;
use opproof_harness::Status;
use opproof_harness::conformance::Project;

use crate::{fuzz, shell};

#[derive(Debug, Args)]
#[group(skip)]
pub struct Conformance {
    /// The seed of the generated cases
    #[arg(long, value_name = "N")]
    generated_seed: Option<u64>,
    #[command(flatten)]
    command: opproof_harness::cli::Conformance,
    #[command(flatten)]
    warnings: opproof_harness::cli::WarningFlags,
}

impl Conformance {
    pub(crate) fn run(self, registry: &Registry) -> Result<Status> {
        let mut project = Project::new(shell::root(), "cargo xtask conformance");
        if let Some(seed) = self.generated_seed {
            project.seed = seed;
            project.command += &format!(" --generated-seed {seed}");
        }
        if let Some(real) = project.real.as_ref().filter(|real| !real.exists()) {
            bail!("OPPROOF_REAL is {}, which does not exist", real.display());
        }
        // These come first, and under guard, since an old bug may be a hang or an abort.
        let regressions = fuzz::replay(registry, &[])?;
        if regressions.passed() {
            return self.warnings.apply(|| self.command.run(registry, Some(&project)));
        }
        if regressions.is_harmless() {
            self.command.run(registry, Some(&project))?;
        }
        anstream::eprint!("\n{regressions}");
        Ok(Status::Failure)
    }
}
