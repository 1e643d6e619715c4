//! `cargo xtask planted`.

use std::fs;

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof_harness::Status;
use serde::Deserialize;

use crate::shell;
use crate::workbench::Workbench;

const EDITS: &str = "fuzz/planted.toml";

/// Makes each edit of fuzz/planted.toml in a copy of the repository: the fuzzer must find the bugs, and pass the others
#[derive(Debug, Args)]
pub(crate) struct Planted {
    /// The edits to make, one at a time [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// How long each is fuzzed at most
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    time: u32,
    /// Prints the fuzzer's report of each
    #[arg(long)]
    verbose: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edits {
    bug: Vec<Edit>,
    harmless: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    name: String,
    /// The target whose laws it breaks. With none, it is left to `--changed`.
    target: Option<String>,
    file: String,
    #[serde(alias = "right")]
    old: String,
    #[serde(alias = "wrong")]
    new: String,
    #[serde(skip)]
    is_harmless: bool,
}

/// What to print of a trial that went as it should, or of one that did not.
type Verdict = Result<String, String>;

impl Planted {
    pub(crate) fn run(self) -> Result<Status> {
        let mut edits = edits()?;
        for name in &self.names {
            ensure!(edits.iter().any(|edit| edit.name == *name), "{EDITS} has no `{name}`");
        }
        edits.retain(|edit| self.names.is_empty() || self.names.contains(&edit.name));
        // Edits of one crate follow each other, so that each trial rebuilds only that crate.
        edits.sort_by(|a, b| a.file.cmp(&b.file));
        let (bench, mut failed) = (Workbench::open()?, 0);
        for edit in &edits {
            let trials = match &edit.target {
                Some(target) => {
                    vec![format!("{target} --seed 1"), format!("{target} --seed 1 --no-corpus")]
                }
                None => vec!["--changed HEAD".to_owned()],
            };
            bench.reset()?;
            bench.edit(&edit.file, |code| edit.applied_to(code))?;
            for arguments in trials {
                let verdict = self.trial(&bench, edit, &arguments)?;
                failed += usize::from(verdict.is_err());
                println!("{:<28} {arguments}: {}", edit.name, verdict.unwrap_or_else(|why| why));
                bench.delete_new_files()?;
            }
        }
        bench.reset()?;
        println!("edits: {}, trials that failed: {failed}", edits.len());
        Ok(Status::of(failed == 0))
    }

    /// Fuzzes until the first finding. A regression file must pass without the bug.
    fn trial(&self, bench: &Workbench, edit: &Edit, arguments: &str) -> Result<Verdict> {
        let trial = bench.fuzz_until_found(arguments, self.time)?;
        ensure!(trial.has_run, "{}: {}", edit.name, trial.log);
        if self.verbose {
            eprint!("{}", trial.report);
        }
        let time = format!("{:.1} s of fuzzing", trial.seconds());
        Ok(match trial.finding() {
            None if edit.is_harmless && trial.last_line().starts_with("ok") => {
                Ok(format!("{time}; no finding"))
            }
            None => Err(format!("FAILED after {time}: {}", trial.last_line())),
            Some((path, _)) if edit.is_harmless => Err(format!("FAILED: it reports {path}")),
            Some((path, _))
                if path.contains("/regressions/")
                    && !shell::works(&mut bench.fuzz(&format!("--replay {path}"))?) =>
            {
                Err(format!("FAILED: {path} fails without the bug too"))
            }
            Some((path, size)) => Ok(format!("{time}; {path} {size}")),
        })
    }
}

impl Edit {
    fn applied_to(&self, code: &str) -> Result<String> {
        let Self { name, file, old, new, .. } = self;
        let count = code.matches(old).count();
        ensure!(count == 1, "{EDITS}: `{name}` needs `{old}` once in {file}, not {count} times");
        Ok(code.replace(old, new))
    }
}

fn edits() -> Result<Vec<Edit>> {
    let text = fs::read_to_string(shell::root().join(EDITS)).context(EDITS)?;
    let Edits { bug: bugs, harmless } = toml::from_str(&text).context(EDITS)?;
    let harmless = harmless.into_iter().map(|edit| Edit { is_harmless: true, ..edit });
    Ok(bugs.into_iter().chain(harmless).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edit_still_applies() {
        let fault = |edit: Edit| {
            let code = fs::read_to_string(shell::root().join(&edit.file)).unwrap_or_default();
            edit.applied_to(&code).err().map(|error| error.to_string())
        };
        assert_eq!(Vec::from_iter(edits().unwrap().into_iter().filter_map(fault)), [""; 0]);
    }
}
