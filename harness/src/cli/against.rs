//! The flags that hold another tool to the laws.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgGroup, Args};

use crate::against::{self, Campaign, Fuzzing, Interface, KnownFailures, Tool};
use crate::conformance::{Plan, Replay, Results, Selection};

const TIMEOUT: &str = "10";

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Another tool")]
#[group(skip)]
pub(super) struct ToolFlags {
    /// Runs this command for each file, from standard input to standard output or from {in} to {out}
    #[arg(long, value_name = "CMD", group = "tool")]
    against: Option<String>,
    /// The command of --against only reads each file, so that its exit status is all that counts
    #[arg(long, requires = "against", conflicts_with = "adapter")]
    read_only: bool,
    /// Keeps this command running, and speaks JSON lines with it
    #[arg(long, value_name = "CMD", group = "tool")]
    adapter: Option<String>,
    /// How long one answer may take before it counts as a hang
    #[arg(long, value_name = "SECONDS", default_value = TIMEOUT, value_parser = seconds)]
    pub(super) timeout: Duration,
    /// How long shrinking may take for all of the tool's failures together
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    pub(super) shrink_time: Duration,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Another tool")]
#[group(skip)]
#[command(group(ArgGroup::new("times").args(["timeout", "shrink_time"]).multiple(true).requires("tool")))]
pub(super) struct AgainstFlags {
    #[command(flatten)]
    pub(super) tool: ToolFlags,
    /// Skips the files that opproof rejects, for a tool that checks nothing
    #[arg(long, requires = "tool")]
    valid_only: bool,
    /// A TOML list of the failures that do not fail the run
    #[arg(long, value_name = "FILE", requires = "tool")]
    known_failures: Option<PathBuf>,
    /// Also gives the tool generated and mutated files for this long, and shrinks each kind of failure
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "tool")]
    fuzz_time: Option<Duration>,
    /// Like --fuzz-time, but for this many files, which makes the run repeatable
    #[arg(long, value_name = "N", requires = "tool")]
    fuzz_count: Option<usize>,
    /// The seed of the fuzzer
    #[arg(long, value_name = "N", default_value_t = 0, requires = "tool")]
    seed: u64,
    /// Shrinks each kind of failure, and writes the minimal files into this folder
    #[arg(long, value_name = "DIR", requires = "tool")]
    findings: Option<PathBuf>,
}

impl ToolFlags {
    pub(super) fn tool(&self) -> Result<Option<Tool>> {
        self.command()
            .map(|(_, line, interface)| Tool::new(line, interface, self.timeout))
            .transpose()
    }

    /// The words that name the same tool again.
    pub(super) fn words(&self) -> Vec<String> {
        let Some((flag, line, _)) = self.command() else { return Vec::new() };
        let mut words = vec![flag.to_owned(), line.to_owned()];
        words.extend(self.read_only.then(|| "--read-only".to_owned()));
        if seconds(TIMEOUT) != Ok(self.timeout) {
            words.extend(["--timeout".to_owned(), self.timeout.as_secs_f64().to_string()]);
        }
        words
    }

    fn command(&self) -> Option<(&'static str, &str, Interface)> {
        let once = if self.read_only { Interface::Reader } else { Interface::Filter };
        let filter = self.against.as_deref().map(|line| ("--against", line, once));
        filter.or(self.adapter.as_deref().map(|line| ("--adapter", line, Interface::Adapter)))
    }
}

impl AgainstFlags {
    pub(super) fn run(
        &self,
        tool: Tool,
        plan: &Plan,
        selection: &Selection,
        replay: &Replay<'_>,
    ) -> Result<Results> {
        let read = |path| KnownFailures::read(path, replay.registry);
        let known = self.known_failures.as_deref().map(read).transpose()?.unwrap_or_default();
        let (valid_only, fuzzing) = (self.valid_only, self.fuzzing());
        against::run(plan, &Campaign { replay, selection, tool, valid_only, known, fuzzing })
    }

    fn fuzzing(&self) -> Option<Fuzzing> {
        let (time, folder) = (self.fuzz_time, self.findings.clone());
        let count = match (self.fuzz_count, time) {
            (None, None) => Some(folder.as_ref().map(|_| 0)?),
            (count, _) => count,
        };
        Some(Fuzzing { seed: self.seed, time, count, shrink_time: self.tool.shrink_time, folder })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}
