//! `opproof lint`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_base::Registry;
use opproof_base::game::Severity;

use super::onto::OntoFlags;
use crate::Status;
use crate::cli::flags::{FormatFlags, OutputFlags, WorldFlags};
use crate::exit::count_warnings;
use crate::lint;

/// Finds the mistakes in a mod, with no game installed
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof lint my-mod --scripts my-mod/scr --scripts data/scr")]
pub(super) struct Lint {
    /// The mod's folders or files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Prints SARIF, for code scanning services
    #[arg(long, conflicts_with = "json")]
    sarif: bool,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Lint {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        let overrides = self.format.overrides(registry)?;
        let mut files = self.onto.find(&self.paths, &overrides, self.world.world()?, registry)?;
        let report = files.lint()?;
        files.warn_of_unused_rules();
        self.world.warn_of_unused(files.formats(), registry);
        if self.sarif {
            self.output.write_json(&lint::sarif(&report, &files))?;
        } else if self.output.json {
            self.output.write_json(&lint::json(&report, &files))?;
        } else {
            self.output.write_styled(&lint::terminal(&report, &files))?;
        }
        let warnings = report.findings.iter().filter(|found| found.severity != Severity::Error);
        let warnings = warnings.count();
        count_warnings(warnings);
        Ok(Status::of(warnings == report.findings.len()))
    }
}
