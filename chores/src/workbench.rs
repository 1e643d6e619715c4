//! A copy of the work tree in which code is broken on purpose, so that the user's files never are.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::shell;

/// It is a repository in `target/workbench/`, whose `target/` is kept between runs.
pub(crate) struct Workbench {
    root: PathBuf,
    /// The files as they were when it was opened, so that the user can go on editing.
    files: Vec<(PathBuf, Vec<u8>)>,
}

/// What one run of the fuzzer printed.
pub(crate) struct Trial {
    /// Whether it came to a verdict, as it does not if the code fails to compile.
    pub(crate) has_run: bool,
    pub(crate) report: String,
    pub(crate) log: String,
}

impl Workbench {
    /// Copies every file that git has or would take there, and commits them.
    pub(crate) fn open() -> Result<Self> {
        Self::copy("", "workbench")
    }

    /// Does the same for the files in one `folder`, whose copy is `target/NAME/`.
    pub(crate) fn copy(folder: &str, name: &str) -> Result<Self> {
        let listed = shell::git(&["ls-files", "--cached", "--others", "--exclude-standard", "-z"])?;
        let root = shell::root().join("target").join(name);
        let read = |file: &str| {
            Some((root.join(file.strip_prefix(folder)?), fs::read(shell::root().join(file)).ok()?))
        };
        let files = listed.split_terminator('\0').filter_map(read).collect();
        let bench = Self { root, files };
        bench.reset()?;
        let identity = "-c user.name=workbench -c user.email=workbench@example.invalid";
        let commit = "-c commit.gpgsign=false commit --quiet --no-verify --allow-empty -m sound";
        for words in ["init --quiet", "add --all", &format!("{identity} {commit}")] {
            let mut git = shell::command("git");
            // Inside a hook, these would make git change the user's repository.
            git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
            shell::run(git.args(words.split(' ')).current_dir(&bench.root))?;
        }
        Ok(bench)
    }

    /// Undoes every change. Files that are right are left alone, so that they are not rebuilt.
    pub(crate) fn reset(&self) -> Result<()> {
        self.delete_new_files()?;
        for (path, bytes) in &self.files {
            if fs::read(path).ok().as_ref() != Some(bytes) {
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, bytes)?;
            }
        }
        Ok(())
    }

    /// Deletes what a run of the fuzzer has saved.
    pub(crate) fn delete_new_files(&self) -> Result<()> {
        let known: BTreeSet<_> = self.files.iter().map(|(path, _)| path.as_path()).collect();
        let kept = ["target", ".git"].map(|name| self.root.join(name));
        // Each trial starts as a first run does, with no inputs of an earlier one.
        _ = fs::remove_dir_all(kept[0].join("fuzz"));
        let walk = WalkDir::new(&self.root).into_iter();
        let present = walk.filter_entry(|entry| !kept.iter().any(|kept| kept == entry.path()));
        for entry in present.flatten().collect::<Vec<_>>().iter().rev() {
            if entry.file_type().is_dir() {
                // Only an empty one goes, such as that of a witness.
                _ = fs::remove_dir(entry.path());
            } else if !known.contains(entry.path()) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// Rewrites one file.
    pub(crate) fn edit(&self, file: &str, edit: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let path = self.root.join(file);
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        Ok(fs::write(path, edit(&text)?)?)
    }

    /// This program's `fuzz` on the copy. It builds only the fuzzer there, which is much quicker
    /// than `cargo xtask` would be.
    pub(crate) fn fuzz(&self, arguments: &str) -> Result<Command> {
        let mut xtask = shell::command(std::env::current_exe()?);
        xtask.arg("fuzz").args(arguments.split_whitespace()).current_dir(&self.root);
        xtask.env("CARGO_MANIFEST_DIR", self.root.join("xtask"));
        xtask.env("CARGO_TARGET_DIR", self.root.join("target"));
        Ok(xtask)
    }

    /// Fuzzes the code of the copy until the first finding, or until the time is up.
    pub(crate) fn fuzz_until_found(&self, arguments: &str, seconds: u32) -> Result<Trial> {
        let arguments = format!("{arguments} --time {seconds} --first --other-checkout");
        let output = self.fuzz(&arguments)?.output()?;
        let [report, log] = [&output.stdout, &output.stderr].map(|t| String::from_utf8_lossy(t));
        let has_run = matches!(output.status.code(), Some(0 | 1));
        Ok(Trial { has_run, report: report.into_owned(), log: log.into_owned() })
    }

    /// Cargo in the copy, with the words of `arguments`.
    pub(crate) fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = shell::cargo(arguments);
        cargo.current_dir(&self.root).env("CARGO_TARGET_DIR", self.root.join("target"));
        cargo
    }
}

impl Trial {
    /// The path of the first case that it saved, and the rest of that line, which gives its size.
    pub(crate) fn finding(&self) -> Option<(&str, &str)> {
        self.report.lines().find_map(|line| line.strip_prefix("FOUND ")?.split_once(' '))
    }

    pub(crate) fn last_line(&self) -> &str {
        self.report.lines().last().unwrap_or_default()
    }

    /// The processor time of all fuzzers. Each says at its end `NAME: ... runs in 1.5 s`.
    pub(crate) fn seconds(&self) -> f64 {
        let seconds = |line: &str| line.split_once(" runs in ")?.1.strip_suffix(" s")?.parse().ok();
        self.log.lines().filter_map(seconds).fold(0.0, |sum, seconds: f64| sum + seconds)
    }
}
