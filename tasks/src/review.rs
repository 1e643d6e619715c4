//! `cargo xtask review`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof_base::Registry;
use opproof_harness::Status;
use opproof_harness::conformance::{Project, Results};
use opproof_harness::fuzz::Worker;
use opproof_harness::report::{self, RowChanges};

use crate::Formats;
use crate::base::Base;
use crate::shell::{self, changed_since, command};
use crate::workspace::Workspace;

#[derive(Debug, Args)]
pub struct Review {
    /// The branch that the change will be merged into [default: origin's main branch]
    base: Option<String>,
    /// The JSON of this checkout's run or of its shards, in place of running it now
    #[arg(long, value_name = "FILE", num_args = 1..)]
    results: Vec<PathBuf>,
    /// The JSON of the merge base's run or of its shards, in place of running it
    #[arg(long, value_name = "FILE", num_args = 1..)]
    base_results: Vec<PathBuf>,
    /// Shows only the snapshots, and builds and runs nothing
    #[arg(long, conflicts_with_all = ["results", "base_results"])]
    snapshots_only: bool,
    /// Writes to a file in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Review {
    pub(crate) fn run(self, formats: &Formats, registry: &Registry) -> Result<Status> {
        let commit = shell::merge_base(self.base.as_deref())?;
        let (base, root) = (Base::check_out(&commit, formats)?, shell::root());
        let mut text = format!("Changes since {commit}.\n\n");
        let has_other_code = !self.snapshots_only && code_differs(&commit)?;
        let asked = has_other_code.then(|| unless_it_fails(ask(&base, registry))).flatten();
        let rows = asked.as_ref().map(|(_, rows)| rows.clone()).unwrap_or_default();
        if !self.snapshots_only {
            text += &self.comparison(&base, has_other_code, &rows, registry)?;
            text += &rows.to_string();
        }
        let room = report::COMMENT_CHARACTERS.saturating_sub(text.len() + 1);
        text += &match &asked {
            Some((worker, _)) => report::snapshot_changes_with_base(
                [&base.root, &root],
                registry,
                room,
                worker,
                &rows,
            )?,
            None => report::snapshot_changes(&base.root, &root, registry, room)?,
        };
        match &self.output {
            Some(path) => fs::write(path, text).context(format!("cannot write {}", path.display())),
            None => std::io::stdout().write_all(text.as_bytes()).context("cannot write the review"),
        }?;
        Ok(Status::Success)
    }

    fn comparison(
        &self,
        base: &Base,
        has_other_code: bool,
        rows: &RowChanges,
        registry: &Registry,
    ) -> Result<String> {
        let results = match &self.results[..] {
            [] => replay(this_program_for(shell::tasks_folder())?, "head.json", registry)?,
            files => report::read_run(files, registry)?,
        };
        let mut old = match &self.base_results[..] {
            [] => {
                let tasks = if has_other_code {
                    base.tasks()
                } else {
                    this_program_for(base.tasks_folder())
                };
                unless_it_fails(tasks.and_then(|tasks| replay(tasks, "base.json", registry)))
            }
            files => Some(report::read_run(files, registry)?),
        };
        old.iter_mut().for_each(|old| rows.rename_in(old));
        let note = match old {
            Some(_) => "",
            None => "The merge base could not be run, so its results are not compared.\n\n",
        };
        Ok(format!("{note}{}", report::comparison(&results, old.as_ref())))
    }
}

/// Where no code differs, the base's program is the one that is running.
fn code_differs(commit: &str) -> Result<bool> {
    if !shell::root().join("Cargo.toml").exists() {
        return Ok(false);
    }
    let workspace = Workspace::at(&shell::root())?;
    Ok(changed_since(commit)?.iter().any(|file| workspace.is_built(file)))
}

/// A worker that has the base's formats, and the rows that differ from them.
fn ask(base: &Base, registry: &Registry) -> Result<(Worker, RowChanges)> {
    eprintln!("building the merge base, unless it is built already; --snapshots-only avoids that");
    let worker = Worker::new(std::env::current_exe()?, Some(base.library()?.path));
    RowChanges::between(&worker, registry).map(|rows| (worker, rows))
}

/// A base that does not work makes the review shorter, and no more.
fn unless_it_fails<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| eprintln!("warning: at the merge base: {error:#}")).ok()
}

/// This program, as if it were the package in `folder`.
fn this_program_for(folder: PathBuf) -> Result<Command> {
    let mut xtask = command(std::env::current_exe()?);
    xtask.env("CARGO_MANIFEST_DIR", folder);
    Ok(xtask)
}

/// The results of a whole run of `xtask`, whether it passes or not.
fn replay(mut xtask: Command, file: &str, registry: &Registry) -> Result<Results> {
    let json = shell::root().join("target").join("base").join(file);
    _ = fs::remove_file(&json);
    xtask.envs(Project::new(shell::root(), "").real.map(|real| ("OPPROOF_REAL", real)));
    xtask.env_remove("GITHUB_ACTIONS").stdout(Stdio::null());
    let status = xtask.args(["conformance", "--json", "-o"]).arg(&json).status()?;
    ensure!(json.exists(), "conformance gave no results ({status})");
    report::read_run(&[json], registry)
}
