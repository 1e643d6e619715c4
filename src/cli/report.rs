//! `opproof report`, and the flags that write a run's results for CI systems and browsers.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_core::Registry;

use super::flags::OutputFlags;
use crate::conformance::{self, Case, Results};
use crate::{Status, disk, report};

/// Merges the JSON of shards into the result of a whole run, or compares two runs
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof report shard-*.json --base main.json -o comment.md")]
pub(super) struct Report {
    /// The output of `conformance --json`: one whole run, or all of its shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Writes Markdown on what changed since this earlier run; repeat it for shards
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    base: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Output")]
pub(super) struct ReportFlags {
    /// Also writes JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also writes one self-contained page, with a grid of every opcode
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Report {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let results = report::read_run(&self.files, registry)?;
        if !self.base.is_empty() {
            let base = report::read_run(&self.base, registry)?;
            self.output.write(&report::comparison(&results, Some(&base)))?;
        } else if self.output.json {
            self.output.write_json(&results)?;
        } else {
            self.output.write_styled(&conformance::summary(&results, &[]))?;
        }
        self.reports.write(&results, &[], registry)?;
        Ok(Status::of(results.passed()))
    }
}

impl ReportFlags {
    /// Writes what was asked for, and on GitHub annotations. The page takes examples from `cases`.
    pub(super) fn write(
        &self,
        results: &Results,
        cases: &[Case],
        registry: &Registry,
    ) -> Result<()> {
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // The runner reads both streams, and standard output may hold JSON.
            report::annotations(results).into_iter().for_each(crate::exit::say);
        }
        if let Some(path) = &self.junit {
            disk::write_with_folders(path, report::junit(results).as_bytes())?;
        }
        if let Some(path) = &self.html {
            disk::write_with_folders(path, report::html(results, cases, registry)?.as_bytes())?;
        }
        Ok(())
    }
}
