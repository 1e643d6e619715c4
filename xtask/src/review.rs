//! `cargo xtask review`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof::conformance::{Project, Results};
use opproof::core::Registry;
use opproof::{Status, report};

use crate::shell::{self, cargo, command, git};

/// Where none of these differ, the base's program is the one that is running.
const CODE: [&str; 5] = ["core", "src", "xtask", "Cargo.toml", "Cargo.lock"];

/// Writes Markdown for a pull request: results and snapshots, against those at the merge base
#[derive(Debug, Args)]
pub(crate) struct Review {
    /// The branch that the change will be merged into [default: origin's main branch]
    base: Option<String>,
    /// The JSON of this checkout's run or of its shards, in place of running it now
    #[arg(long, value_name = "FILE", num_args = 1..)]
    results: Vec<PathBuf>,
    /// The JSON of the merge base's run or of its shards, in place of building and running it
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
    pub(crate) fn run(self) -> Result<Status> {
        let registry = opproof::core::registry();
        let commit = shell::merge_base(self.base.as_deref())?;
        let checkout = check_out(&commit)?;
        let mut text = format!("Changes since {commit}.\n\n");
        if !self.snapshots_only {
            text += &self.comparison(&commit, &checkout, &registry)?;
        }
        let room = report::COMMENT_CHARACTERS.saturating_sub(text.len() + 1);
        text += &report::snapshot_changes(&checkout, &shell::root(), &registry, room)?;
        match &self.output {
            Some(path) => fs::write(path, text).context(format!("cannot write {}", path.display())),
            None => std::io::stdout().write_all(text.as_bytes()).context("cannot write the review"),
        }?;
        Ok(Status::Success)
    }

    fn comparison(&self, commit: &str, checkout: &Path, registry: &Registry) -> Result<String> {
        let results = match &self.results[..] {
            [] => replay(this_program_in(&shell::root())?, "head.json", registry)?,
            files => report::read_run(files, registry)?,
        };
        let base = match &self.base_results[..] {
            [] => replay(program_of(commit, checkout)?, "base.json", registry),
            files => Ok(report::read_run(files, registry)?),
        };
        let base =
            base.inspect_err(|error| eprintln!("warning: at the merge base: {error:#}")).ok();
        let note = match base {
            Some(_) => "",
            None => "The merge base could not be run, so its results are not compared.\n\n",
        };
        Ok(format!("{note}{}", report::comparison(&results, base.as_ref())))
    }
}

fn scratch() -> PathBuf {
    shell::root().join("target").join("review")
}

/// Writes the files of a commit into a folder, which is kept so that cargo need not build again.
fn check_out(commit: &str) -> Result<PathBuf> {
    let (folder, stamp) = (scratch().join("base"), scratch().join("commit"));
    if fs::read_to_string(&stamp).is_ok_and(|stamped| stamped == commit) && folder.is_dir() {
        return Ok(folder);
    }
    if scratch().exists() {
        fs::remove_dir_all(scratch()).context("cannot clear target/review")?;
    }
    fs::create_dir_all(&folder).context("cannot make target/review")?;
    // With an index of its own, git leaves the user's index and work tree alone.
    let mut git = command("git");
    git.env("GIT_INDEX_FILE", scratch().join("index")).arg("--work-tree").arg(&folder);
    shell::run(git.args(["read-tree", "--reset", "-u", "--no-sparse-checkout", commit]))?;
    fs::write(stamp, commit)?;
    Ok(folder)
}

/// The xtask of the merge base.
fn program_of(commit: &str, checkout: &Path) -> Result<Command> {
    if git(&[&["diff", "--name-only", commit, "--"][..], &CODE].concat())?.is_empty() {
        return this_program_in(checkout);
    }
    eprintln!("building the merge base; --snapshots-only or --base-results avoids that");
    // Dependencies are shared with this checkout. Cargo would take the two checkouts' own crates
    // for the same, but keeps them apart if core, on which they all rest, has other settings.
    let mut build =
        cargo("run --quiet --config profile.dev.package.opproof-core.codegen-units=128");
    build.args(["--config", "profile.dev.package.opproof-base.codegen-units=128"]);
    build.arg("--target-dir").arg(shell::root().join("target"));
    build.args(["--package", "xtask", "--"]).current_dir(checkout);
    Ok(build)
}

fn this_program_in(root: &Path) -> Result<Command> {
    let mut xtask = command(std::env::current_exe()?);
    xtask.env("CARGO_MANIFEST_DIR", root.join("xtask"));
    Ok(xtask)
}

/// The results of a whole run of `xtask`, whether it passes or not.
fn replay(mut xtask: Command, file: &str, registry: &Registry) -> Result<Results> {
    let json = scratch().join(file);
    _ = fs::remove_file(&json);
    xtask.envs(Project::new(shell::root(), "").real.map(|real| ("OPPROOF_REAL", real)));
    xtask.env_remove("GITHUB_ACTIONS").stdout(Stdio::null());
    let status = xtask.args(["conformance", "--json", "-o"]).arg(&json).status()?;
    ensure!(json.exists(), "conformance gave no results ({status})");
    report::read_run(&[json], registry)
}
