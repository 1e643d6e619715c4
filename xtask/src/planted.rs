//! `cargo xtask planted`.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof::Status;
use serde::Deserialize;

use crate::shell;
use crate::workbench::Workbench;

const BUGS: &str = "fuzz/planted.toml";
/// The seconds within which each bug must be found.
const TIME: u32 = 60;

/// Plants each bug of fuzz/planted.toml in a copy of the repository, and has the fuzzer find it
#[derive(Debug, Args)]
pub(crate) struct Planted {
    /// The bugs to plant, one at a time [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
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
    target: String,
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
        let bench = Workbench::open("planted")?;
        shell::run(bench.cargo("xtask fuzz config --time 1").stdout(Stdio::null()))?;

        let mut missed = 0;
        for bug in &bugs {
            for flags in ["", "--no-corpus"] {
                bench.reset()?;
                bench.edit(&bug.file, |code| bug.planted_in(code))?;
                let verdict = self.hunt(&bench, bug, flags)?;
                missed += usize::from(verdict.is_err());
                println!("{:<24} {flags:<11} {}", bug.name, verdict.unwrap_or_else(|why| why));
            }
        }
        bench.reset()?;
        println!("bugs: {}, hunts that failed: {missed}", bugs.len());
        Ok(Status::of(missed == 0))
    }

    /// Fuzzes as a user would. The saved file must fail with the bug, and pass without it.
    fn hunt(&self, bench: &Workbench, bug: &Bug, flags: &str) -> Result<Result<String, String>> {
        let started = Instant::now();
        let arguments = format!("xtask fuzz {} --time {TIME} --seed 1 {flags}", bug.target);
        let output = bench.cargo(&arguments).output()?;
        let whole = started.elapsed().as_secs_f64();
        let [report, log] = [&output.stdout, &output.stderr].map(|t| String::from_utf8_lossy(t));
        ensure!(matches!(output.status.code(), Some(0 | 1)), "{}: {log}", bug.name);
        if self.verbose {
            eprint!("{report}");
        }
        let effort = log.lines().find_map(|line| line.split_once("found something after "));
        let saved = report.lines().find_map(|line| line.strip_prefix("FOUND ")?.split_once(' '));
        let Some(((_, effort), (path, size))) = effort.zip(saved) else {
            return Ok(Err("MISSED".to_owned()));
        };
        let replay = format!("fuzz --replay {path}");
        let mut sound = shell::command(std::env::current_exe()?);
        sound.args(replay.split(' ')).current_dir(bench.root());
        sound.env("CARGO_MANIFEST_DIR", bench.root().join("xtask"));
        if shell::works(&mut bench.cargo(&format!("xtask {replay}"))) || !shell::works(&mut sound) {
            return Ok(Err(format!("WRONG: {path} does not tell the bug from its mend")));
        }
        let name = path.rsplit('/').next().unwrap_or(path);
        Ok(Ok(format!("{effort}; {name} {size}; {whole:.0} s with building and minimising")))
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
        for bug in bugs().unwrap() {
            let code = fs::read_to_string(shell::root().join(&bug.file)).unwrap();
            assert_ne!(bug.planted_in(&code).unwrap(), code);
        }
    }
}
