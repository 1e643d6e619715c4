//! Findings as files in `corpus/TARGET/regressions/`.
//!
//! A file of the format has a rule in the `opproof.toml` beside it, and so is a case like any other.
//! A folder is a small mod, for a bug that needs the files around one.
//! `NAME.txt` is text for a parser. `NAME.dice` holds the choices of a generator, for the rare bug
//! that no file shows.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opproof_base::Registry;

use super::input::{Input, Kind};
use super::judge::PATIENCE;
use super::report::Finding;
use super::saved::{self, DICE, TEXT};
use super::triage::Failing;
use super::{Judge, Report, Target};
use crate::disk;

/// The folder of a target's regression files.
pub(super) fn folder(root: &Path, target: &Target) -> PathBuf {
    root.join("corpus").join(target.name()).join("regressions")
}

/// Replays the regression files below `root`, each in a process of its own. With `only`, it
/// replays those that are or lie in one of these paths.
pub fn replay(registry: &Registry, judge: &Judge, root: &Path, only: &[PathBuf]) -> Result<Report> {
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let is_wanted =
        |path: &Path| only.is_empty() || only.iter().any(|o| real(path).starts_with(real(o)));
    let mut report = Report::default();
    for target in Target::all(registry) {
        for (path, input) in load(registry, root, &target)? {
            if is_wanted(&path) {
                report.replayed += 1;
                let failing = check(judge, &target, input)?;
                report.findings.extend(failing.map(|f| Finding::new(&target, f, &path, root)));
            }
        }
    }
    Ok(report)
}

/// The regression files of a target, with the inputs that they stand for.
pub(super) fn load(
    registry: &Registry,
    root: &Path,
    target: &Target,
) -> Result<Vec<(PathBuf, Input)>> {
    let mut all = Vec::new();
    for path in saved::entries(&folder(root, target)) {
        let mut inputs =
            target.codec().map_or(Ok(Vec::new()), |codec| saved::load(registry, codec, &path))?;
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if !inputs.is_empty() => {}
            Some(TEXT) => inputs.push(Input::new(Kind::Text, &disk::read_named(&path)?)),
            Some(DICE) => inputs.push(Input::new(Kind::Generated, &disk::read_named(&path)?)),
            _ => {}
        }
        all.extend(inputs.into_iter().map(|input| (path.clone(), input)));
    }
    Ok(all)
}

/// How a regression file fails, if it still does.
pub(super) fn check(judge: &Judge, target: &Target, input: Input) -> Result<Option<Failing>> {
    let failed = match input.kind.is_file() {
        true => judge.check_file(target, &input)?,
        false => judge.check(target, &input, PATIENCE)?.map(|failure| (input, failure)),
    };
    Ok(failed.map(|(input, failure)| Failing { input, failure }))
}

/// Writes a finding into the corpus below `root`, and gives its path.
pub(super) fn save(
    registry: &Registry,
    root: &Path,
    target: &Target,
    failing: &Failing,
) -> Result<PathBuf> {
    let prefix = format!("{}-", failing.failure.word());
    saved::save(registry, &folder(root, target), &prefix, target.codec(), &failing.input)
}
