//! Cases that can be small mods: those of lint, and the witnesses of `fuzz --changed`.
//!
//! Each sees no file outside itself, and has one snapshot.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use opproof_base::game::Report;
use opproof_base::text::printable;
use opproof_base::{DirEntry, Files, Registry, World};

use super::snapshots::Snapshots;
use super::{CaseResult, Failure};
use crate::discover::{FoundFile, Overrides};
use crate::disk::{self, Disk};
use crate::fuzz::{self, CHANGES_FOLDER};
use crate::{lint, panics, text_diff};

/// The folder in `corpus/FORMAT/` whose files and folders are the cases of lint.
pub(crate) const LINT_FOLDER: &str = "lint";

/// A file or folder directly in `corpus/FORMAT/lint/` or `corpus/FORMAT/changes/`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ModCase {
    /// Its path from the root of the project.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// The folder of `corpus/` that it lies in.
    pub(crate) format: String,
    is_witness: bool,
}

/// The result of a [`ModCase`], and the lint rules that fired in it, each with its game.
pub(super) type ModResult = (CaseResult, BTreeSet<(&'static str, &'static str)>);

/// The disk with everything hidden but one file or folder, and the folders that lead to it.
struct ConfinedDisk(PathBuf);

impl ModCase {
    /// Takes the files that belong to such cases out of `found`, and gives the cases.
    pub(crate) fn take_from(found: &mut Vec<FoundFile>, corpus: &Path) -> Vec<Self> {
        let mut cases = BTreeSet::new();
        found.retain(|file| Self::holding(&file.path, corpus).map(|c| cases.insert(c)).is_none());
        cases.retain(|case| case.path.extension().is_none_or(|own| own != fuzz::COMMANDS));
        cases.into_iter().collect()
    }

    /// The case that a file is, or lies in.
    pub(crate) fn holding(file: &Path, corpus: &Path) -> Option<Self> {
        let mut names = file.strip_prefix(corpus).ok()?.iter();
        let (format, folder, case) = (names.next()?, names.next()?, names.next()?);
        let path = corpus.join(format).join(folder).join(case);
        let is_witness = folder == CHANGES_FOLDER;
        (is_witness || folder == LINT_FOLDER).then(|| Self {
            is_witness,
            name: disk::show(&disk::relative(&path, corpus.parent().unwrap_or(corpus))),
            format: format.to_string_lossy().into_owned(),
            path,
        })
    }

    pub(crate) fn snapshot(&self, snapshots: &Snapshots) -> PathBuf {
        let below = self.path.strip_prefix(snapshots.mirrored()).unwrap_or(&self.path);
        let mut path = snapshots.folder().join(below).into_os_string();
        path.push(if self.is_witness { ".witness.snap" } else { ".lint.snap" });
        path.into()
    }

    /// Holds its snapshot against what it gives, or blesses that.
    pub(super) fn check(&self, registry: &Registry, snapshots: &Snapshots) -> Result<ModResult> {
        let mut result = CaseResult::passed(self.name.clone(), &self.format);
        let observe = || match self.is_witness {
            true => {
                Ok((Report::default(), fuzz::witness_snapshot(registry, &self.format, &self.path)?))
            }
            false => self.lint(registry),
        };
        let (report, text) =
            match panics::catch(observe).unwrap_or_else(|panic| Err(anyhow!(panic))) {
                Ok(linted) => linted,
                Err(error) => {
                    result.fail(Failure::new("read", 0, format!("{error:#}")));
                    return Ok((result, BTreeSet::new()));
                }
            };
        let path = self.snapshot(snapshots);
        let old = snapshots.read(&path);
        if !snapshots.check_or_bless(&path, &self.path, old.as_deref(), &text)? {
            let problem = if old.is_some() { "has changed" } else { "is missing" };
            let failure =
                Failure::new("snapshot", 0, format!("{} {problem}", snapshots.name(&path)));
            result
                .fail(Failure { diff: old.map(|old| text_diff::unified(&old, &text)), ..failure });
        }
        let rules = registry.games().flat_map(|game| game.rules().iter().map(|r| (game.name(), r)));
        let fired = rules.filter(|(_, rule)| report.findings.iter().any(|f| f.rule == **rule));
        Ok((result, fired.map(|(game, rule)| (game, rule.name)).collect()))
    }

    /// The result of the mods that are generated from it, if it is a folder that is linted.
    pub(super) fn check_variants(
        &self,
        registry: &Registry,
        seed: u64,
    ) -> Result<Option<CaseResult>> {
        if self.is_witness || !self.path.is_dir() {
            return Ok(None);
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut result =
            CaseResult::passed(format!("generated/{}/mods/{name}", self.format), &self.format);
        result.source = super::Source::Generated;
        if let Some(failure) = fuzz::check_generated_mods(registry, &self.format, &self.path, seed)?
        {
            result.fail(failure);
        }
        Ok(Some(result))
    }

    /// What `opproof lint` finds in it, and the text of its snapshot.
    fn lint(&self, registry: &Registry) -> Result<(Report, String)> {
        let folder = self.path.parent().filter(|_| self.path.is_file()).unwrap_or(&self.path);
        let world = || {
            let mut world = World::new(ConfinedDisk(self.path.clone()), folder);
            for entry in Disk.list(&self.path) {
                if let Some(flag) = entry.name().strip_prefix('@') {
                    world = world.with(flag, &entry.path);
                }
            }
            world
        };
        let paths = std::slice::from_ref(&self.path);
        let report = lint::Files::find(paths, &Overrides::default(), world(), registry)?.lint()?;

        let (mut text, world) = (String::new(), world());
        for finding in &report.findings {
            let (place, severity) = (&finding.place, format!("{:?}", finding.severity));
            let head = format!("{} {}", severity.to_lowercase(), finding.rule.name);
            let place = format!("{}+{}, {}", world.show(&place.path), place.offset, place.location);
            _ = writeln!(
                text,
                "{head}: {}\n    {}",
                printable(&place),
                printable(&finding.message)
            );
        }
        report.notes.iter().for_each(|note| _ = writeln!(text, "note: {}", printable(note)));
        _ = writeln!(text, "findings: {}", report.findings.len());
        Ok((report, text))
    }
}

impl Files for ConfinedDisk {
    fn list(&self, folder: &Path) -> Vec<DirEntry> {
        let mut entries = Disk.list(folder);
        entries.retain(|entry| entry.path.starts_with(&self.0) || self.0.starts_with(&entry.path));
        entries
    }

    fn read(&self, file: &Path) -> Option<Vec<u8>> {
        file.starts_with(&self.0).then(|| Disk.read(file))?
    }
}
