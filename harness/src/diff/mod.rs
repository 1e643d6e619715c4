//! Compares files by meaning. It sees only the trees and traces of formats, and knows no game.

mod align;
mod archives;
mod file;
mod folded;
mod folders;
mod hex;
mod hunks;
mod item;
mod labels;
mod lines;
mod matching;
mod moves;
mod text;
mod traces;

use serde::Serialize;

pub(crate) use align::changed_runs;
pub(crate) use archives::compare_versions;
pub(crate) use file::{Comparer, Version};
pub(crate) use folders::compare_folders;
pub(crate) use text::text;

/// How two files or folders differ, in the shape of its JSON.
#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    version: u32,
    /// Whether all bytes are the same.
    pub(crate) equal: bool,
    /// The weightiest kind of change.
    kind: Option<Kind>,
    /// The files that differ.
    files: Vec<FileDiff>,
    /// How many files are the same on both sides.
    unchanged: usize,
    /// How many files of no known format are the same, or were left out by `--format`.
    skipped: usize,
}

/// How two versions of a file differ. A name is missing where the file was added or removed.
#[derive(Debug, Default, Serialize)]
pub(crate) struct FileDiff {
    old: Option<String>,
    new: Option<String>,
    format: Option<&'static str>,
    kind: Kind,
    /// Why it was compared byte by byte, and what is left out.
    notes: Vec<String>,
    hunks: Vec<Hunk>,
    traces: Vec<TraceDiff>,
    /// Whether its records may have moved to or from other files of its format.
    #[serde(skip)]
    shares_keys: bool,
}

/// What a change amounts to, from the least to the most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// The same is written in another way.
    Spelling,
    /// Bytes that mean nothing differ.
    Junk,
    /// Something has moved among its siblings, and is the same otherwise.
    Order,
    /// Bytes that are not understood differ, so the meaning may.
    Opaque,
    /// The game sees something else.
    #[default]
    Meaning,
}

/// Changed lines that stand together and are of one kind.
#[derive(Debug, Clone, Default, Serialize)]
struct Hunk {
    /// The titles of the blocks around it, outermost first.
    within: Vec<String>,
    kind: Kind,
    old_offset: Option<usize>,
    new_offset: Option<usize>,
    /// The unchanged line above it, where it takes that to find the place.
    before: Option<String>,
    removed: Vec<String>,
    added: Vec<String>,
    after: Option<String>,
    /// The values that changed in lines that are on both sides.
    fields: Vec<FieldDiff>,
    #[serde(skip)]
    lone_block: Option<moves::LoneBlock>,
}

#[derive(Debug, Clone, Serialize)]
struct FieldDiff {
    name: String,
    old: Option<String>,
    new: Option<String>,
}

/// How the traces of a changed program compare.
#[derive(Debug, Serialize)]
struct TraceDiff {
    program: Option<String>,
    /// The scenario keys that were added to make the traces part, each as `--set` takes it.
    set: Vec<String>,
    /// How many steps the traces have in common.
    equal_steps: usize,
    /// The first step that differs, or the end of the trace. Both are missing if none differs.
    old: Option<String>,
    new: Option<String>,
}

impl Difference {
    /// Gathers the results of files, with `None` for each that is unchanged.
    pub(crate) fn new(results: Vec<Option<FileDiff>>, skipped: usize) -> Self {
        let compared = results.len();
        let files: Vec<_> = results.into_iter().flatten().collect();
        let (kind, unchanged) = (files.iter().map(|file| file.kind).max(), compared - files.len());
        Self { version: 1, equal: files.is_empty(), kind, files, unchanged, skipped }
    }

    /// Joins the differences of several files, folders or archives.
    fn merge(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut results, mut skipped) = (Vec::new(), 0);
        for part in parts {
            results.extend(part.files.into_iter().map(Some));
            results.extend((0..part.unchanged).map(|_| None));
            skipped += part.skipped;
        }
        Self::new(results, skipped)
    }

    /// Lets `edit` rewrite the files that differ, and weighs them again.
    fn with_files(mut self, edit: impl FnOnce(&mut Vec<FileDiff>)) -> Self {
        edit(&mut self.files);
        Self::merge([self])
    }
}

impl Kind {
    /// Whether the game may act otherwise for it.
    fn matters(self) -> bool {
        self >= Self::Opaque
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
