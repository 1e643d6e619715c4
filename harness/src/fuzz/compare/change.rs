//! What a branch changes, as far as the fuzzer needs to know.

use std::path::PathBuf;

use super::reach::constant_defined_by;
use super::wording::Wording;
use crate::diff::changed_runs;

/// How many lines above a changed one give the mutator their numbers and strings too.
const LINES_ABOVE: usize = 3;

/// The difference between the merge base and the work tree.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Change {
    /// The merge base.
    pub commit: String,
    /// The library that was built from [`BASE_LIBRARY_SOURCES`](super::BASE_LIBRARY_SOURCES) and
    /// the base's formats. Without one, only the laws are checked.
    pub base_library: Option<PathBuf>,
    /// Whether that library was built with [`OLD_BASE_SOURCE`](super::OLD_BASE_SOURCE).
    pub base_is_old: bool,
    /// Why there is no such library, although code has changed.
    pub base_failure: Option<String>,
    /// The snapshots that are new or differ, by their paths from the root of the project.
    pub snapshots: Vec<PathBuf>,
    pub(super) sources: Vec<ChangedSource>,
    removed: Vec<String>,
    added: Vec<String>,
}

/// A source file of the formats that has changed.
#[derive(Debug, Clone)]
pub(super) struct ChangedSource {
    /// Its path from the root of the project.
    pub(super) path: String,
    pub(super) text: String,
    /// The new and changed lines, and those that follow removed ones. They count from 0.
    pub(super) lines: Vec<usize>,
}

impl Change {
    /// A change that has no files yet.
    pub fn since(commit: impl Into<String>) -> Self {
        Self { commit: commit.into(), ..Self::default() }
    }

    /// Adds a source file that the formats are built from. A missing version is empty.
    pub fn add_source(&mut self, path: &str, old: &str, new: &str) {
        let [before, after] = [old, new].map(|text| Vec::from_iter(text.lines().map(str::trim)));
        let mut lines = Vec::new();
        for (removed, added) in changed_runs(&before, &after) {
            let removes_code =
                before[removed.clone()].iter().any(|line| super::reach::is_code(line));
            lines.extend(added.start..added.end.max(added.start + usize::from(removes_code)));
            self.removed.extend(before[removed].iter().map(|&line| line.to_owned()));
            self.added.extend(after[added].iter().map(|&line| line.to_owned()));
        }
        lines.retain(|&line| line < after.len());
        self.sources.push(ChangedSource { path: path.to_owned(), text: new.to_owned(), lines });
    }

    pub(super) fn wording(&self) -> Wording {
        let mut wording = Wording::of(&self.removed, &self.added);
        for ChangedSource { text, lines, .. } in &self.sources {
            let all: Vec<_> = text.lines().collect();
            // The lines above often hold the condition or the match arm that leads to a change.
            let above = lines.iter().flat_map(|&line| &all[line.saturating_sub(LINES_ABOVE)..line]);
            let defines_a_used_constant = |line: &&&str| {
                constant_defined_by(line)
                    .is_some_and(|name| self.added.iter().any(|added| added.contains(name)))
            };
            above
                .chain(all.iter().filter(defines_a_used_constant))
                .for_each(|line| wording.add_values(line));
        }
        wording
    }
}
