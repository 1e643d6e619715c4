//! Copies of the work tree and of the first release, in which `cargo xtask` is measured.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// The commit that the work tree is measured against.
pub(crate) const RELEASE: &str = "fe9493e";

/// The unit of the times in `/proc`, on every architecture that Linux runs on today.
const TICK: Duration = Duration::from_millis(10);

/// A repository of its own in `target/bench/`. It keeps what an earlier group has built.
pub(crate) struct Checkout {
    pub(crate) root: PathBuf,
}

/// What came of a task.
pub(crate) struct Finished {
    pub(crate) output: String,
    /// Its processor time, with that of all the programs that it started.
    pub(crate) time: Duration,
}

impl Checkout {
    pub(crate) fn of_release() -> Result<Self> {
        Self::of_commit("release", RELEASE)
    }

    pub(crate) fn of_work_tree() -> Result<Self> {
        // This commit holds the changes to tracked files, and touches neither them nor a branch.
        let stash = run(Command::new("git").args(["stash", "create"]))?;
        let head = run(Command::new("git").args(["rev-parse", "HEAD"]))?;
        Self::of_commit("work-tree", if stash.is_empty() { &head } else { &stash })
    }

    fn of_commit(name: &str, commit: &str) -> Result<Self> {
        let repository = std::env::current_dir()?;
        let this = Self { root: repository.join("target").join("bench").join(name) };
        if !this.root.join(".git").exists() {
            fs::create_dir_all(&this.root)?;
            let mut clone = this.command("git", "clone --quiet --shared --no-checkout");
            run(clone.arg(repository).arg("."))?;
        }
        run(this.command("git", "checkout --quiet --force --detach").arg(commit.trim()))?;
        run(&mut this.command("git", "clean --quiet --force -d"))?;
        run(&mut this.command("cargo", "fetch --quiet --locked"))?;
        Ok(this)
    }

    /// Deletes a folder, such as `target`, if it is there.
    pub(crate) fn delete(&self, folder: &str) -> Result<()> {
        let path = self.root.join(folder);
        if path.exists() {
            fs::remove_dir_all(path)?;
        }
        Ok(())
    }

    pub(crate) fn xtask(&self, arguments: &str) -> Result<Finished> {
        let before = time_of_children()?;
        let output = run(&mut self.command("cargo", &format!("xtask {arguments}")))?;
        Ok(Finished { output, time: time_of_children()? - before })
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.root);
        // Real data is no part of a build, and a shared folder or cache would not be empty.
        command.env_remove("OPPROOF_REAL").env_remove("CARGO_TARGET_DIR").env("RUSTC_WRAPPER", "");
        command
    }
}

/// What a command prints. It is an error if it fails.
fn run(command: &mut Command) -> Result<String> {
    let ran = command.output()?;
    let [output, log] = [&ran.stdout, &ran.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(ran.status.success(), "{command:?} failed: {log}{output}");
    Ok(output.into_owned())
}

/// The user and system time of all the children that have ended.
fn time_of_children() -> Result<Duration> {
    let facts = fs::read_to_string("/proc/self/stat").context("only Linux tells processor time")?;
    // `cutime` and `cstime` are the 14th and 15th field after the program's name.
    let after_name = facts.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks = after_name.skip(13).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?;
    Ok(TICK * ticks)
}
