//! Gathers what a branch changes, for `fuzz --changed`.

use std::fs;
use std::path::Path;

use anyhow::Result;
use opproof_base::Registry;
use opproof_harness::fuzz::{Change, Target};

use crate::Formats;
use crate::base::Base;
use crate::shell::{self, changed_since, command};
use crate::workspace::Workspace;

/// The targets that the branch can have broken, and its change. It says why it picks them.
pub(super) fn gather(
    formats: &Formats,
    registry: &Registry,
    base: Option<&str>,
) -> Result<(Vec<Target>, Change)> {
    let commit = match shell::merge_base(base) {
        Ok(commit) => commit,
        Err(error) if base.is_some() => return Err(error),
        Err(error) => {
            eprintln!("fuzzing every target: {error}");
            let mut change = Change::since("no commit");
            change.base_failure = Some(error.to_string());
            return Ok((Target::all(registry), change));
        }
    };
    let (workspace, files) = (Workspace::at(&shell::root())?, changed_since(&commit)?);
    let targets = workspace.affected(registry, &files).unwrap_or_else(|why| {
        eprintln!("fuzzing every target: {why}");
        Target::all(registry)
    });
    if targets.len() < Target::all(registry).len() {
        let names: Vec<_> = targets.iter().map(Target::name).collect();
        eprintln!("fuzzing what the change reaches: {}", names.join(", "));
    }

    let mut change = Change::since(&commit);
    for file in files.iter().filter(|file| workspace.is_source_of_formats(registry, file)) {
        let old = command("git")
            .args(["cat-file", "blob", &format!("{commit}:./{file}")])
            .output()?
            .stdout;
        let new = fs::read(shell::root().join(file)).unwrap_or_default();
        change.add_source(file, &String::from_utf8_lossy(&old), &String::from_utf8_lossy(&new));
    }
    let snapshots =
        files.iter().filter(|file| file.starts_with("snapshots/") && file.ends_with(".snap"));
    change.snapshots = snapshots.map(|file| Path::new(file).to_owned()).collect();
    if files.iter().any(|file| workspace.is_built(file)) {
        eprintln!("building the merge base, unless it is built already");
        match Base::check_out(&commit, formats).and_then(|base| base.library()) {
            Ok(built) => {
                (change.base_library, change.base_is_old) = (Some(built.path), built.is_old)
            }
            Err(error) => change.base_failure = Some(format!("{error:#}")),
        }
    }
    Ok((targets, change))
}
