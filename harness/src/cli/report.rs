//! `opproof report`, and the flags that write a run's results for CI systems and browsers.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use opproof_base::Registry;

use super::flags::OutputFlags;
use crate::conformance::{self, Case, Results};
use crate::{Status, disk, exit, output, report};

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
        self.reports.check(&self.output, registry)?;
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
    /// Refuses these files and `-o` where one names a game file, or two name the same.
    pub(super) fn check(&self, main: &OutputFlags, registry: &Registry) -> Result<()> {
        main.check(registry)?;
        let mut taken: Vec<_> = main.file().map(disk::absolute).into_iter().collect();
        for path in self.junit.iter().chain(&self.html) {
            output::check_text(path, registry)?;
            let absolute = disk::absolute(path);
            let is_free = !taken.contains(&absolute) || (path.exists() && !path.is_file());
            ensure!(is_free, "two reports would be written to {}", disk::show(path));
            taken.push(absolute);
        }
        Ok(())
    }

    /// Writes what was asked for, and on GitHub annotations. The page takes examples from `cases`.
    pub(super) fn write(
        &self,
        results: &Results,
        cases: &[Case],
        registry: &Registry,
    ) -> Result<()> {
        exit::count_warnings(results.warned_cases().count() + results.not_run.len());
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // The runner reads both streams, and standard output may hold JSON.
            report::annotations(results).into_iter().for_each(exit::say);
        }
        if let Some(path) = &self.junit {
            disk::make_folders_above(path)?;
            output::write_text(path, &report::junit(results)?)?;
        }
        if let Some(path) = &self.html {
            disk::make_folders_above(path)?;
            output::write_text(path, &report::html(results, cases, registry)?)?;
        }
        Ok(())
    }
}
