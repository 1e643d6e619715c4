//! Which cases show a branch's change to its reviewer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opproof_base::{Registry, World};

use super::{CaseStatus, Content, Plan, Project, Replay, Selection, run};
use crate::disk::Disk;

/// The format and path of each case that one of the `snapshots` belongs to, and that passes, so
/// that its snapshots say what the code does. Their paths start at the project's `root`.
pub(crate) fn cases_with_true_snapshots(
    registry: &Registry,
    root: &Path,
    snapshots: &[PathBuf],
) -> Result<Vec<(String, PathBuf)>> {
    let corpus = root.join("corpus");
    // A snapshot's name is that of its case, and some more extensions.
    let shorter = |path: &PathBuf| path.extension().map(|_| path.with_extension(""));
    let mirrored = snapshots
        .iter()
        .flat_map(|path| path.strip_prefix("snapshots"))
        .map(|path| corpus.join(path));
    let wanted: HashSet<_> =
        mirrored.flat_map(|path| std::iter::successors(Some(path), shorter)).collect();

    let selection = Selection { paths: vec![corpus.clone()], ..Selection::default() };
    let mut plan = Plan::new(&selection, Some(&Project::new(root, "")), registry)?;
    plan.cases.retain(
        |case| matches!(&case.content, Content::File { path, .. } if wanted.contains(path)),
    );
    plan.mods.retain(|case| wanted.contains(&case.path));
    plan.orphans.clear();
    let world = World::new(Disk, &corpus);
    let (results, _) =
        run(&plan, &Replay { registry, world: &world, jobs: None, rerun: &|_| String::new() })?;
    let passed = results.cases.into_iter().filter(|case| case.status == CaseStatus::Passed);
    Ok(passed.map(|case| (case.format, root.join(case.path))).collect())
}
