//! Snapshots of listings, traces and errors, in insta's format, in a folder that mirrors the cases.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use opproof_base::laws::{Outcome, Traced};
use opproof_base::text::printable;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::Failure;
use super::case::{Case, Content};
use crate::{disk, hex, text_diff};

/// `cargo insta review` cannot delete a snapshot. It accepts this text, and the next run deletes it.
const TOMBSTONE: &str = "This snapshot has no case any more. The next run deletes it.";

/// How the names of our snapshots end. A folder may also hold those of other tools.
const SUFFIXES: [&str; 5] =
    [".listing.snap", ".lint.snap", ".error.snap", ".trace.snap", ".witness.snap"];

/// What stands before the digest in the snapshot of a file that is too large to list.
const DIGEST_LINE: &str = "\n// SHA-256 of the file: ";

/// A folder of snapshots.
#[derive(Debug, Default)]
pub(crate) struct Snapshots {
    folder: PathBuf,
    /// The folder of cases that it mirrors.
    mirrored: PathBuf,
    /// The snapshot files that there were at the start.
    stored: BTreeSet<PathBuf>,
    /// The `.snap.new` files that there were at the start, by the snapshot that they would replace.
    pending: BTreeSet<PathBuf>,
    bless: bool,
    /// Whether it holds only what the first release would have stored.
    is_from_first_release: bool,
    /// How many snapshots were written, or without `bless` were left for review.
    written: AtomicUsize,
    removed: Mutex<BTreeSet<PathBuf>>,
}

impl Snapshots {
    /// Looks through `folder`. Unless `mirrored` is given, it mirrors the folder that its
    /// snapshots were made from, so that a run of some of the cases finds the same names.
    pub(crate) fn open(
        folder: &Path,
        mirrored: Option<&Path>,
        roots: &[PathBuf],
        bless: bool,
    ) -> Self {
        let folder = disk::absolute(folder);
        let files: Vec<_> =
            WalkDir::new(&folder).into_iter().flatten().map(|entry| entry.into_path()).collect();
        let is_snapshot = |path: &PathBuf| path.extension().is_some_and(|e| e == "snap");
        let pending = files.iter().filter(|path| path.extension().is_some_and(|e| e == "new"));
        let pending = pending.map(|path| path.with_extension("")).filter(is_snapshot).collect();
        let stored = files.into_iter().filter(is_snapshot).collect();
        let mut this = Self { folder, stored, pending, bless, ..Self::default() };
        this.mirrored = (mirrored.map(Path::to_owned))
            .or_else(|| this.mirrored_before(roots))
            .unwrap_or_else(|| common_folder(roots));
        this
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn mirrored(&self) -> &Path {
        &self.mirrored
    }

    pub(crate) fn blesses(&self) -> bool {
        self.bless
    }

    pub(crate) fn has_lint_snapshots(&self) -> bool {
        let is_of_lint = |path: &&PathBuf| path.to_string_lossy().ends_with(".lint.snap");
        self.stored.iter().filter(is_of_lint).any(|path| self.is_ours(path))
    }

    /// Finds out whether the folder was blessed before opproof knew some of `cases`. An upgrade
    /// must not fail a run that passed, so their missing snapshots are then only warned of.
    pub(crate) fn allow_for_upgrade(&mut self, cases: &[Case]) {
        let is_stored =
            |case: &Case| self.possible(case).iter().any(|(_, path)| self.stored.contains(path));
        self.is_from_first_release = cases.iter().any(is_stored)
            && !cases.iter().filter(|case| case.is_newer_than_first_release()).any(is_stored);
    }

    /// What the run has done to the folder, for people.
    pub(crate) fn notes(&self) -> Vec<String> {
        let removed = self.removed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut notes: Vec<_> =
            removed.iter().map(|path| format!("removed {}", self.name(path))).collect();
        let is_in_cargo_project =
            || self.folder.ancestors().any(|folder| folder.join("Cargo.toml").is_file());
        match self.written.load(Ordering::Relaxed) {
            0 => {}
            count if self.bless => notes.push(format!("snapshots written: {count}")),
            _ if is_in_cargo_project() => {
                notes.push("`cargo insta review` shows each change of a snapshot".to_owned());
            }
            _ => {}
        }
        notes
    }

    /// Holds a case's snapshots against its bytes and outcome, or blesses them.
    pub(crate) fn check(
        &self,
        case: &Case,
        bytes: &[u8],
        outcome: &Outcome,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Failure>> {
        let Content::File { path: source, .. } = &case.content else { return Ok(None) };
        if self.is_from_first_release && case.is_newer_than_first_release() && !self.bless {
            let (folder, format) = (self.name(&self.folder), case.codec.name());
            warnings.push(format!(
                "{folder} has no snapshot yet of some {format} files, so it misses their changes; bless it"
            ));
            return Ok(None);
        }
        let texts = texts(case, bytes, outcome);
        let (mut problems, mut diffs) = (Vec::new(), String::new());
        for (kind, path) in self.possible(case) {
            let old = self.read(&path);
            let problem = match (texts.get(&kind), &old) {
                (Some(new), Some(old)) if !self.bless && only_lacks_digest(old, new) => {
                    let name = self.name(&path);
                    warnings.push(format!("{name} has no digest, so it misses changes; bless it"));
                    continue;
                }
                (Some(new), _) if self.check_or_bless(&path, source, old.as_deref(), new)? => {
                    continue;
                }
                (None, _) if self.remove_orphan(&path)? => continue,
                (None, _) => "is no longer made",
                (Some(_), None) => "is missing",
                (Some(new), Some(old)) => {
                    diffs += &text_diff::unified(old, new);
                    "has changed"
                }
            };
            problems.push(format!("{} {problem}", self.name(&path)));
        }
        Ok((!problems.is_empty()).then(|| Failure {
            diff: Some(diffs).filter(|diffs| !diffs.is_empty()),
            ..Failure::new("snapshot", 0, problems.join("; "))
        }))
    }

    /// Our snapshots that none of `cases` can have, but for those whose case was not looked for:
    /// it lies outside `roots`, or in a folder that is `closed` to us.
    pub(crate) fn orphans(
        &self,
        cases: &[Case],
        roots: &[PathBuf],
        closed: &[PathBuf],
    ) -> Vec<PathBuf> {
        let claimed: HashSet<_> =
            cases.iter().flat_map(|c| self.possible(c)).map(|p| p.1).collect();
        let is_looked_for = |case: &Path| {
            let holds_it = |folder: &PathBuf| case.starts_with(folder);
            roots.iter().any(holds_it) && !closed.iter().any(holds_it)
        };
        let is_orphan = |path: &&PathBuf| {
            let by_name = self.mirrored.join(path.strip_prefix(&self.folder).unwrap_or(path));
            let is_elsewhere = |case: PathBuf| case.exists() && !is_looked_for(&case);
            !claimed.contains(*path)
                && self.is_ours(path)
                && is_looked_for(&by_name)
                && !self.source_of(path).is_some_and(is_elsewhere)
        };
        self.stored.union(&self.pending).filter(is_orphan).cloned().collect()
    }

    /// Deletes a snapshot that has no case, if that is agreed. Returns whether it is gone.
    pub(crate) fn remove_orphan(&self, path: &Path) -> Result<bool> {
        let Some(old) = self.read(path) else { return self.drop_pending(path).map(|()| true) };
        if !self.bless && old != TOMBSTONE {
            let source = self.source_of(path).unwrap_or_else(|| self.mirrored.clone());
            self.write(&pending_of(path), &source, TOMBSTONE)?;
            return Ok(false);
        }
        fs::remove_file(path).with_context(|| format!("cannot remove {}", disk::show(path)))?;
        self.removed.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        self.drop_pending(path).map(|()| true)
    }

    /// Blesses `new`, or leaves it for review if it is not `old`. Returns whether all is well.
    pub(super) fn check_or_bless(
        &self,
        path: &Path,
        source: &Path,
        old: Option<&str>,
        new: &str,
    ) -> Result<bool> {
        if old != Some(new.trim_end()) {
            if !self.bless {
                return self.write(&pending_of(path), source, new).map(|()| false);
            }
            self.write(path, source, new)?;
        }
        self.drop_pending(path).map(|()| true)
    }

    /// The text of a snapshot. One that is damaged reads as empty, and so as changed.
    pub(super) fn read(&self, path: &Path) -> Option<String> {
        let text = || Some(self.parse(path)?.as_text()?.to_string());
        self.stored.contains(path).then(|| text().unwrap_or_default().trim_end().to_owned())
    }

    /// The path of a snapshot from the folder above the snapshots.
    pub(crate) fn name(&self, path: &Path) -> String {
        disk::show(path.strip_prefix(self.above()).unwrap_or(path))
    }

    fn above(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    fn parse(&self, path: &Path) -> Option<insta::Snapshot> {
        let parse = || insta::Snapshot::from_file(path).ok();
        path.is_file().then(|| crate::panics::catch(parse).ok().flatten()).flatten()
    }

    /// The kinds and paths of all snapshots that a case could have.
    fn possible(&self, case: &Case) -> Vec<(String, PathBuf)> {
        let Content::File { path, .. } = &case.content else { return Vec::new() };
        let Ok(below) = path.strip_prefix(&self.mirrored) else { return Vec::new() };
        let kinds = ["listing", "error"].map(str::to_owned).into_iter().chain(trace_kinds(case));
        let path_of = |kind: String| {
            let mut path = self.folder.join(below).into_os_string();
            path.push(format!(".{kind}.snap"));
            (kind, path.into())
        };
        kinds.map(path_of).collect()
    }

    /// Whether opproof wrote a snapshot: then it is named for the case that it gives as its source.
    fn is_ours(&self, path: &Path) -> bool {
        let name = disk::show(Path::new(path.file_name().unwrap_or_default()));
        let file = if self.stored.contains(path) { path.to_owned() } else { pending_of(path) };
        let is_named_for = |source: PathBuf| {
            let case = source.file_name().unwrap_or_default().to_string_lossy();
            name.strip_prefix(&*case).is_some_and(|kind| kind.starts_with('.'))
        };
        SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
            && (self.source_of(&file).is_some_and(is_named_for)
                || self.read(path).is_some_and(|text| text == TOMBSTONE))
    }

    fn source_of(&self, path: &Path) -> Option<PathBuf> {
        let source = self.parse(path)?.metadata().source()?.to_owned();
        Some(disk::absolute(&self.above().join(source)))
    }

    fn mirrored_before(&self, roots: &[PathBuf]) -> Option<PathBuf> {
        self.stored.iter().filter(|path| self.is_ours(path)).find_map(|path| {
            let depth = path.strip_prefix(&self.folder).ok()?.components().count();
            let mirrored = self.source_of(path)?.ancestors().nth(depth)?.to_owned();
            roots.iter().all(|root| root.starts_with(&mirrored)).then_some(mirrored)
        })
    }

    fn write(&self, path: &Path, source: &Path, text: &str) -> Result<()> {
        let mut source = disk::show(&disk::relative(source, self.above()));
        if !source.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c)) {
            source = serde_json::to_string(&source)?;
        }
        let snapshot = format!("---\nsource: {source}\n---\n{}\n", text.trim_end());
        self.written.fetch_add(1, Ordering::Relaxed);
        disk::write_with_folders(path, snapshot.as_bytes())
    }

    fn drop_pending(&self, path: &Path) -> Result<()> {
        if self.pending.contains(path) {
            let pending = pending_of(path);
            fs::remove_file(&pending)
                .with_context(|| format!("cannot remove {}", disk::show(&pending)))?;
        }
        Ok(())
    }
}

/// The text of each snapshot that a case has, by its kind.
fn texts(case: &Case, bytes: &[u8], outcome: &Outcome) -> BTreeMap<String, String> {
    if let Some(error) = &outcome.error {
        return BTreeMap::from([("error".to_owned(), format!("{}: {error}", error.kind()))]);
    }
    let traces = trace_kinds(case).zip(&outcome.traces).filter(|(_, traces)| !traces.is_empty());
    let mut texts: BTreeMap<_, _> = traces.map(|(kind, t)| (kind, traces_text(t))).collect();
    if outcome.verdicts.is_none() {
        let (ops, opaque) = (outcome.survey.ops.len(), outcome.survey.opaque_bytes);
        let counts = || {
            let listing = outcome.abridged_listing.as_deref().unwrap_or_default().as_bytes();
            let [file, listing] = [bytes, listing].map(|part| hex::encode(&Sha256::digest(part)));
            format!(
                "// Too large to list: {ops} ops and {opaque} opaque bytes.\
                 {DIGEST_LINE}{file}\n// SHA-256 of its abridged listing: {listing}"
            )
        };
        texts.insert("listing".to_owned(), outcome.listing.clone().unwrap_or_else(counts));
    }
    texts
}

/// Whether `old` is `new` as version 0.1 stored it, with counts and no digest.
fn only_lacks_digest(old: &str, new: &str) -> bool {
    new.strip_prefix(old).is_some_and(|rest| rest.starts_with(DIGEST_LINE))
}

/// The traces of a file's programs, each under its name.
pub(super) fn traces_text(traces: &[Traced]) -> String {
    let mut text = String::new();
    for Traced { part, trace, .. } in traces {
        part.iter().for_each(|part| _ = writeln!(text, "== {}", printable(part)));
        _ = write!(text, "{trace}");
    }
    text
}

fn trace_kinds(case: &Case) -> impl Iterator<Item = String> {
    let scenarios = match &case.content {
        Content::File { scenarios, .. } => &scenarios[..],
        Content::Bytes(_) | Content::Seeded { .. } => &[],
    };
    let labelled = scenarios.iter().map(|(label, _)| format!("{label}.trace"));
    std::iter::once("trace".to_owned()).chain(labelled)
}

fn pending_of(path: &Path) -> PathBuf {
    path.with_extension("snap.new")
}

/// The deepest folder that holds all of `roots`.
fn common_folder(roots: &[PathBuf]) -> PathBuf {
    let holds_all = |folder: &&Path| folder.is_dir() && roots.iter().all(|r| r.starts_with(folder));
    roots.first().and_then(|root| root.ancestors().find(holds_all)).unwrap_or(Path::new("")).into()
}
