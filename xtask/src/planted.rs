//! `cargo xtask planted`.

use std::fs;

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof::Status;
use serde::Deserialize;

use crate::shell;
use crate::workbench::Workbench;

const BUGS: &str = "fuzz/planted.toml";

/// Plants each bug of fuzz/planted.toml in a copy of the repository, and has the fuzzer find it
#[derive(Debug, Args)]
pub(crate) struct Planted {
    /// The bugs to plant, one at a time [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The time within which each must be found
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    time: u32,
    /// Prints the fuzzer's report of each
    #[arg(long)]
    verbose: bool,
}

#[derive(Deserialize)]
struct Bugs {
    bug: Vec<Bug>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bug {
    name: String,
    /// The target whose laws it breaks. With none, it is left to `--changed`.
    target: Option<String>,
    file: String,
    right: String,
    wrong: String,
}

impl Planted {
    pub(crate) fn run(self) -> Result<Status> {
        let mut bugs = bugs()?;
        for name in &self.names {
            ensure!(bugs.iter().any(|bug| bug.name == *name), "{BUGS} has no bug `{name}`");
        }
        bugs.retain(|bug| self.names.is_empty() || self.names.contains(&bug.name));
        let (bench, mut missed) = (Workbench::open()?, 0);
        for bug in &bugs {
            let hunts = match &bug.target {
                Some(target) => {
                    vec![format!("{target} --seed 1"), format!("{target} --seed 1 --no-corpus")]
                }
                None => vec!["--changed HEAD".to_owned()],
            };
            for arguments in hunts {
                bench.reset()?;
                bench.edit(&bug.file, |code| bug.planted_in(code))?;
                let verdict = self.hunt(&bench, bug, &arguments)?;
                missed += usize::from(verdict.is_err());
                println!("{:<28} {arguments}: {}", bug.name, verdict.unwrap_or_else(|why| why));
            }
        }
        bench.reset()?;
        println!("bugs: {}, hunts that failed: {missed}", bugs.len());
        Ok(Status::of(missed == 0))
    }

    /// Fuzzes until the first finding. A regression file must pass without the bug.
    fn hunt(
        &self,
        bench: &Workbench,
        bug: &Bug,
        arguments: &str,
    ) -> Result<Result<String, String>> {
        let output = bench
            .fuzz(&format!("{arguments} --time {} --first --other-checkout", self.time))?
            .output()?;
        let [report, log] = [&output.stdout, &output.stderr].map(|t| String::from_utf8_lossy(t));
        ensure!(matches!(output.status.code(), Some(0 | 1)), "{}: {log}", bug.name);
        if self.verbose {
            eprint!("{report}");
        }
        let saved = report.lines().find_map(|line| line.strip_prefix("FOUND ")?.split_once(' '));
        let Some((path, size)) = saved else { return Ok(Err("MISSED".to_owned())) };
        if path.contains("/regressions/")
            && !shell::works(&mut bench.fuzz(&format!("--replay {path}"))?)
        {
            return Ok(Err(format!("WRONG: {path} fails without the bug too")));
        }
        // Each fuzzer says at its end how long it has worked: `NAME: ... runs in 1.5 s`.
        let seconds = log.lines().filter_map(|line| {
            line.split_once(" runs in ")?.1.strip_suffix(" s")?.parse::<f64>().ok()
        });
        Ok(Ok(format!("{:.1} s of fuzzing; {path} {size}", seconds.sum::<f64>())))
    }
}

impl Bug {
    fn planted_in(&self, code: &str) -> Result<String> {
        let (Self { name, file, right, wrong, .. }, count) =
            (self, code.matches(&self.right).count());
        ensure!(count == 1, "{BUGS}: `{name}` needs `{right}` once in {file}, not {count} times");
        Ok(code.replace(right, wrong))
    }
}

fn bugs() -> Result<Vec<Bug>> {
    let text = fs::read_to_string(shell::root().join(BUGS)).context(BUGS)?;
    Ok(toml::from_str::<Bugs>(&text).context(BUGS)?.bug)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bug_can_still_be_planted() {
        let fault = |bug: Bug| {
            let code = fs::read_to_string(shell::root().join(&bug.file)).unwrap_or_default();
            bug.planted_in(&code).err().map(|error| error.to_string())
        };
        assert_eq!(Vec::from_iter(bugs().unwrap().into_iter().filter_map(fault)), [""; 0]);
    }
}
