//! A copy of the work tree in which code is broken on purpose, so that the user's files never are.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::shell;

/// It lies in `target/`, and has a `target/` of its own, which is kept between runs.
pub(crate) struct Workbench {
    root: PathBuf,
    /// The files as they were when it was opened, so that the user can go on editing.
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Workbench {
    /// Copies every file that git has or would take to `target/NAME/`.
    pub(crate) fn open(name: &str) -> Result<Self> {
        let listed = shell::git(&["ls-files", "--cached", "--others", "--exclude-standard", "-z"])?;
        let root = shell::root().join("target").join(name);
        let read = |file| Some((root.join(file), fs::read(shell::root().join(file)).ok()?));
        let files = listed.split_terminator('\0').filter_map(read).collect();
        let bench = Self { root, files };
        bench.reset().map(|()| bench)
    }

    /// Undoes every change. Files that are right are left alone, so that they are not rebuilt.
    pub(crate) fn reset(&self) -> Result<()> {
        let known: BTreeSet<_> = self.files.iter().map(|(path, _)| path.as_path()).collect();
        let built = self.root.join("target");
        let present = WalkDir::new(&self.root).into_iter().filter_entry(|e| e.path() != built);
        for entry in present.flatten().filter(|entry| entry.file_type().is_file()) {
            if !known.contains(entry.path()) {
                fs::remove_file(entry.path())?;
            }
        }
        for (path, bytes) in &self.files {
            if fs::read(path).ok().as_ref() != Some(bytes) {
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, bytes)?;
            }
        }
        Ok(())
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Rewrites one file.
    pub(crate) fn edit(&self, file: &str, edit: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let path = self.root.join(file);
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        Ok(fs::write(path, edit(&text)?)?)
    }

    /// Cargo in the copy, with the words of `arguments`.
    pub(crate) fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = shell::cargo(arguments);
        cargo.current_dir(&self.root).env("CARGO_TARGET_DIR", self.root.join("target"));
        cargo
    }
}
