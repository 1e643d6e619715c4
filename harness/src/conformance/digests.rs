//! Snapshots of real files. They hold only digests and counts, so they can be committed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use opproof_base::laws::Outcome;
use opproof_base::{Options, Site};
use sha2::{Digest as _, Sha256};

use super::Failure;
use super::case::{Case, LoadedCase};
use super::snapshots::{Snapshots, traces_text};
use crate::exit::warn;
use crate::text_diff;

/// The folder of these snapshots, in the folder of all.
const FOLDER: &str = "real";

/// What stands before the last digest of a file that is too large to list.
const ABRIDGED: &str = " abridged=";

/// The line of one real file.
#[derive(Debug)]
pub(super) struct Line {
    format: &'static str,
    /// The digest of the input, and of how it is decoded and run where that is not the default.
    key: String,
    facts: String,
}

/// The stored lines of each format, by their keys.
#[derive(Debug)]
pub(super) struct Digests<'s> {
    snapshots: &'s Snapshots,
    stored: BTreeMap<&'static str, BTreeMap<String, String>>,
}

impl Line {
    /// The line of a case that obeys the laws.
    pub(super) fn of(case: &Case, loaded: &LoadedCase, outcome: &Outcome) -> Self {
        let mut key = digest(&loaded.bytes);
        let scenarios: String = loaded.scenarios.iter().map(ToString::to_string).collect();
        let Options { origin, entries, table, code_page, command_rows, .. } = &loaded.options;
        if loaded.options != Options::default() || loaded.scenarios.iter().any(|s| !s.is_empty()) {
            let code_page = code_page.map(|code_page| code_page.to_string());
            let setting = serde_json::json!([origin, entries, table, code_page, command_rows]);
            key = format!("{key}/{}", &digest(format!("{setting}{scenarios}").as_bytes())[..8]);
        }

        let mut facts = format!("bytes={}", loaded.bytes.len());
        if let Some(error) = &outcome.error {
            facts += &format!(" {}={}", error.kind(), error.offset());
        } else if let Some(verdicts) = &outcome.verdicts {
            facts += &format!(" vectors={} skipped={}", verdicts.ran.len(), verdicts.skipped);
        } else {
            let (survey, listing) = (&outcome.survey, outcome.listing.as_deref().unwrap_or(""));
            facts += &format!(" opaque={} ops={}", survey.opaque_bytes, survey.ops.len());
            facts += &format!(" listing={}", digest(listing.as_bytes()));
        }
        if outcome.traces.iter().any(|traces| !traces.is_empty()) {
            // The line must hold wherever the file lies, and whatever lies around it.
            let alone = case.check(loaded, Site::alone()).traces;
            let steps: usize = alone.iter().flatten().map(|traced| traced.trace.steps.len()).sum();
            let text: String = alone.iter().map(|traces| traces_text(traces)).collect();
            facts += &format!(" steps={steps} trace={}", digest(text.as_bytes()));
        }
        if let Some(listing) = &outcome.abridged_listing {
            facts += &format!("{ABRIDGED}{}", digest(listing.as_bytes()));
        }
        Self { format: case.codec.name(), key, facts }
    }
}

impl<'s> Digests<'s> {
    pub(super) fn read(
        snapshots: &'s Snapshots,
        formats: impl Iterator<Item = &'static str>,
    ) -> Self {
        let lines_of = |format| {
            let text = snapshots.read(&path_of(snapshots, format)).unwrap_or_default();
            let lines = text.lines().filter_map(|line| line.split_once(' '));
            (format, lines.map(|(key, facts)| (key.to_owned(), facts.to_owned())).collect())
        };
        Self { snapshots, stored: formats.map(lines_of).collect() }
    }

    /// The failure of a file whose stored line is another. A file with no line passes.
    pub(super) fn check(&self, line: &Line) -> Option<Failure> {
        let old = self.find(line).filter(|old| **old != line.facts && !self.snapshots.blesses())?;
        let name = self.snapshots.name(&path_of(self.snapshots, line.format));
        // Version 0.1 stored no digest of a large file's listing.
        if line.facts.split_once(ABRIDGED).is_some_and(|(rest, _)| rest == old) {
            warn(format_args!("line {} of {name} has no digest of a listing; bless it", line.key));
            return None;
        }
        let message = format!("its line {} in {name} has changed", line.key);
        let diff = Some(text_diff::unified(old, &line.facts));
        Some(Failure { diff, ..Failure::new("snapshot", 0, message) })
    }

    /// Blesses the lines or leaves the changed ones for review, and says what was counted.
    pub(super) fn finish(&self, lines: &[Line]) -> Result<String> {
        let kept = |line: &&Line| self.snapshots.blesses() || self.find(line).is_some();
        for (&format, stored) in &self.stored {
            let mut merged = stored.clone();
            let made = lines.iter().filter(|line| line.format == format).filter(kept);
            merged.extend(made.map(|line| (line.key.clone(), line.facts.clone())));
            if !merged.is_empty() {
                let (path, old) = (path_of(self.snapshots, format), text_of(stored));
                self.snapshots.check_or_bless(
                    &path,
                    &path,
                    Some(old.trim_end()),
                    &text_of(&merged),
                )?;
            }
        }
        let known = lines.iter().filter(|line| self.find(line).is_some());
        let matched: BTreeSet<_> = known.clone().map(|line| (line.format, &line.key)).collect();
        let unmatched = self.stored.values().map(BTreeMap::len).sum::<usize>() - matched.len();
        let (known, unknown) = (known.clone().count(), lines.len() - known.count());
        Ok(format!(
            "real data: {known} files held against their digests, {unknown} with no digest, \
             {unmatched} digests with no file"
        ))
    }

    fn find(&self, line: &Line) -> Option<&String> {
        self.stored.get(line.format)?.get(&line.key)
    }
}

fn path_of(snapshots: &Snapshots, format: &str) -> PathBuf {
    snapshots.folder().join(FOLDER).join(format!("{format}.snap"))
}

fn text_of(lines: &BTreeMap<String, String>) -> String {
    lines.iter().map(|(key, facts)| format!("{key} {facts}\n")).collect()
}

/// The first 16 hex digits of the SHA-256.
fn digest(bytes: &[u8]) -> String {
    crate::hex::encode(&Sha256::digest(bytes)[..8])
}
