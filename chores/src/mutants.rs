//! `cargo xtask mutants`.
//!
//! cargo-mutants lists the mutants. They are tried here, since it would build every test for each
//! of them and knows nothing of conformance. Here the first check that fails ends a trial.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use opproof_base::Dice;
use opproof_harness::Status;
use opproof_harness::conformance::Project;
use opproof_harness::process::Supervised;
use serde::Deserialize;

use crate::shell;
use crate::workbench::Workbench;

/// The share of viable mutants that must be caught, in percent.
const GOAL: usize = 90;

/// The name of a check, and the arguments of cargo that build it and that run it.
type Check = (&'static str, &'static str, &'static str);

/// The quickest to catch a mutant comes first. `CRATE` is the crate that it lies in.
const CHECKS: [Check; 4] = [
    ("tests of its crate", "test -p CRATE --tests --no-run", "test -p CRATE --tests"),
    ("conformance", "build -p xtask", "run -p xtask -- conformance"),
    ("tests of core", "test -p opproof-core --tests --no-run", "test -p opproof-core --tests"),
    ("tests of the commands", "test -p opproof --tests --no-run", "test -p opproof --tests"),
];

/// A check hangs if it takes more than this multiple of its time with no mutant, plus this margin.
const SLOWDOWN: (u32, Duration) = (3, Duration::from_secs(20));

/// Measures the tests and snapshots, or the fuzzer: how many small changes to core do they catch? Needs cargo-mutants
#[derive(Debug, Args)]
pub(crate) struct Mutants {
    /// How many mutants to draw
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
    /// The seed of the draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Tries the slow tests of the command line too, on mutants that survive all else
    #[arg(long)]
    all_tests: bool,
    /// Tries mutants of the games on `fuzz --changed` alone, with this time limit for each
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "60", conflicts_with = "all_tests")]
    fuzz: Option<u32>,
    /// Draws only from the mutants whose name holds one of these texts, such as a path
    #[arg(value_name = "TEXT")]
    only: Vec<String>,
}

/// One entry of `cargo mutants --list --json`.
#[derive(Deserialize)]
struct Mutant {
    name: String,
    package: String,
    file: String,
    span: Span,
    replacement: String,
}

#[derive(Deserialize)]
struct Span {
    start: Place,
    end: Place,
}

/// Both count from 1, and the column counts characters.
#[derive(Deserialize)]
struct Place {
    line: usize,
    column: usize,
}

enum Fate {
    /// It does not compile.
    Unviable,
    /// By the check or the saved case that it names.
    Caught(String),
    Survived,
}

impl Mutants {
    pub(crate) fn run(self) -> Result<Status> {
        let bench = Workbench::open()?;
        let sample = self.draw(&bench)?;
        let checks = &CHECKS[..CHECKS.len() - usize::from(!self.all_tests)];
        let limits = if self.fuzz.is_some() { Vec::new() } else { baseline(&bench, checks)? };
        let (mut caught, mut survived) = (0, 0);
        for mutant in &sample {
            bench.edit(&mutant.file, |code| Ok(mutant.applied_to(code)))?;
            let fate = match self.fuzz {
                Some(seconds) => fuzz_trial(&bench, seconds)?,
                None => trial(&bench, &mutant.package, &limits)?,
            };
            bench.reset()?;
            caught += usize::from(matches!(fate, Fate::Caught(_)));
            survived += usize::from(matches!(fate, Fate::Survived));
            match fate {
                Fate::Unviable => println!("unviable  {}", mutant.name),
                Fate::Caught(check) => println!("caught    {} (by {check})", mutant.name),
                Fate::Survived => println!("SURVIVED  {}", mutant.name),
            }
        }
        let viable = caught + survived;
        println!(
            "drawn: {}, viable: {viable}, caught: {caught}; the goal is {GOAL}%",
            sample.len()
        );
        Ok(Status::of(caught * 100 >= viable * GOAL))
    }

    fn draw(&self, bench: &Workbench) -> Result<Vec<Mutant>> {
        let listed =
            bench.cargo("mutants --list --json --workspace --file core/*/src/**").output()?;
        let cause = String::from_utf8_lossy(&listed.stderr);
        ensure!(listed.status.success(), "try `cargo install --locked cargo-mutants`\n{cause}");
        let mut all: Vec<Mutant> =
            serde_json::from_slice(&listed.stdout).context("cargo mutants")?;
        let is_wanted = |package: &str| match self.fuzz {
            Some(_) => package != "opproof-base" && package != "opproof-testing",
            None => package != "opproof-testing",
        };
        all.retain(|mutant| is_wanted(&mutant.package));
        all.retain(|m| self.only.is_empty() || self.only.iter().any(|text| m.name.contains(text)));
        ensure!(!all.is_empty(), "no mutant has such a name");
        eprintln!("drawing from {} mutants", all.len());
        let take = |index: usize| {
            let drawn = Dice::new(&Dice::entropy(self.seed, index as u64)).u32() as usize;
            (!all.is_empty()).then(|| all.swap_remove(drawn % all.len()))
        };
        Ok((0..self.count).map_while(take).collect())
    }
}

impl Mutant {
    fn applied_to(&self, code: &str) -> String {
        let offset = |Place { line, column }: &Place| {
            let start: usize = code.split_inclusive('\n').take(line - 1).map(str::len).sum();
            start + code[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>()
        };
        let (before, after) = (&code[..offset(&self.span.start)], &code[offset(&self.span.end)..]);
        // The comma of a deleted field goes with it.
        let is_field = self.name.contains("delete field");
        let after = after.strip_prefix(',').filter(|_| is_field).unwrap_or(after);
        format!("{before}{}{after}", self.replacement)
    }
}

/// Runs the checks with no mutant, and gives the time that each may take with one.
fn baseline(bench: &Workbench, checks: &[Check]) -> Result<Vec<Duration>> {
    let limit = |&(name, build, run): &Check| {
        let [build, run] = [build, run].map(|words| words.replace("-p CRATE", "--workspace"));
        shell::run(&mut bench.cargo(&build))?;
        let started = Instant::now();
        let passed = passes(check(bench, &run), Duration::MAX)?;
        ensure!(passed, "{name}: `cargo {run}` fails even with no mutant");
        eprintln!("{name}: {:.1?} with no mutant", started.elapsed());
        Ok(started.elapsed() * SLOWDOWN.0 + SLOWDOWN.1)
    };
    checks.iter().map(limit).collect()
}

/// Runs as many checks as have a limit.
fn trial(bench: &Workbench, package: &str, limits: &[Duration]) -> Result<Fate> {
    for ((name, build, run), &limit) in CHECKS.into_iter().zip(limits) {
        if !shell::works(&mut bench.cargo(&build.replace("CRATE", package))) {
            return Ok(Fate::Unviable);
        }
        if !passes(check(bench, &run.replace("CRATE", package)), limit)? {
            return Ok(Fate::Caught(name.to_owned()));
        }
    }
    Ok(Fate::Survived)
}

fn fuzz_trial(bench: &Workbench, seconds: u32) -> Result<Fate> {
    let trial = bench.fuzz_until_found("--changed HEAD", seconds)?;
    Ok(match trial.finding() {
        _ if trial.log.contains("could not compile") => Fate::Unviable,
        _ if !trial.has_run => bail!("`fuzz --changed` gave no verdict:\n{}", trial.log),
        Some((path, _)) => Fate::Caught(format!("{path} after {:.1} s", trial.seconds())),
        None => {
            eprint!("{}", trial.report);
            Fate::Survived
        }
    })
}

fn check(bench: &Workbench, arguments: &str) -> Command {
    let mut cargo = bench.cargo(arguments);
    cargo.envs(Project::new(shell::root(), "").real.map(|real| ("OPPROOF_REAL", real)));
    cargo.stdout(Stdio::null()).stderr(Stdio::null());
    cargo
}

/// Whether a command succeeds in time. If it does not end, it is killed with all that it started.
fn passes(command: Command, limit: Duration) -> Result<bool> {
    let mut child = Supervised::spawn(command)?;
    #[cfg(target_os = "linux")]
    cap_memory(child.id());
    Ok(child.wait(|child| child.elapsed() > limit)?.is_some_and(|status| status.success()))
}

/// A mutant can fill the memory long before it counts as hanging.
#[cfg(target_os = "linux")]
fn cap_memory(process: u32) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let cap = Rlimit { current: Some(4 << 30), maximum: Some(4 << 30) };
    _ = Pid::from_raw(process as i32).map(|pid| prlimit(Some(pid), Resource::Data, cap));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_counts_lines_and_characters() {
        let listed = r#"{"name": "replace + with -", "package": "a", "file": "a.rs", "replacement": "-",
            "span": {"start": {"line": 2, "column": 5}, "end": {"line": 2, "column": 6}}}"#;
        let mutant: Mutant = serde_json::from_str(listed).unwrap();
        assert_eq!(mutant.applied_to("a + b\n'é' + d\n"), "a + b\n'é' - d\n");
    }
}
