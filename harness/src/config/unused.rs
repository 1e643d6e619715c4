//! Finds the rules that apply to no file, since the files that they were meant for go unchecked.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use walkdir::{DirEntry, WalkDir};

use super::{Config, Configs, FILE_NAME, Rule};
use crate::exit::warn_of_each;
use crate::{disk, globs};

/// The most files to look at outside the paths of a run. A search that gives up warns of nothing.
const SEARCHED_FILES: usize = 100_000;

impl Configs<'_> {
    /// Warns of each rule, in the configurations read so far, that applies to no file.
    pub(crate) fn warn_of_unused_rules(&self) {
        let mut configs: Vec<_> = self.by_folder.values().flatten().collect();
        configs.sort_by_key(|config| &config.folder);
        configs.dedup_by_key(|config| &config.folder);
        warn_of_each(configs.into_iter().flat_map(|config| config.unused_rules()));
    }
}

impl Config {
    fn unused_rules(&self) -> Vec<String> {
        let Some(matched_elsewhere) = self.search() else { return Vec::new() };
        let unused = self.rules.iter().enumerate().filter(|(index, rule)| {
            !rule.has_applied.load(Relaxed) && !matched_elsewhere.contains(index)
        });
        let here = disk::absolute(Path::new("."));
        let file = disk::show(&disk::relative(&self.folder.join(FILE_NAME), &here));
        unused.map(|(_, rule)| format!("{file}: {}", rule.why_unused())).collect()
    }

    /// Which of the rules that matched nothing in this run match a file that it did not look at.
    fn search(&self) -> Option<HashSet<usize>> {
        let is_open = |index: &usize| !self.rules[*index].has_matched.load(Relaxed);
        let mut open: HashSet<_> = (0..self.rules.len()).filter(is_open).collect();
        let starts: HashSet<_> = open.iter().map(|&i| self.rules[i].plain_start()).collect();
        let starts: HashSet<_> = starts.iter().map(Path::new).collect();
        let on_the_way: HashSet<_> = starts.iter().flat_map(|start| start.ancestors()).collect();
        let below = |entry: &DirEntry| {
            disk::show(&disk::relative(entry.path(), &self.folder)).to_ascii_lowercase()
        };
        let is_worth_a_look = |entry: &DirEntry| {
            let below = below(entry);
            let below = Path::new(&below);
            (on_the_way.contains(below) || below.ancestors().any(|above| starts.contains(above)))
                && entry.file_name() != ".git"
                && !(entry.file_type().is_dir() && entry.path().join(FILE_NAME).exists())
        };

        let mut matched = HashSet::new();
        let walk = WalkDir::new(&self.folder).min_depth(1).follow_links(true).into_iter();
        let entries = walk.filter_entry(is_worth_a_look).flatten();
        for (count, file) in entries.filter(|entry| !entry.file_type().is_dir()).enumerate() {
            if open.is_empty() {
                break;
            }
            if count == SEARCHED_FILES {
                return None;
            }
            let mut rules = self.rule_indices(file.path());
            // A path that goes on below a file names the members of an archive.
            if on_the_way.contains(Path::new(&below(&file))) {
                let archive = below(&file) + "/";
                let names_members = |&index: &usize| {
                    self.rules[index].pattern().to_ascii_lowercase().starts_with(&archive)
                };
                rules.extend(open.iter().copied().filter(names_members));
            }
            matched.extend(rules.into_iter().filter(|index| open.remove(index)));
        }
        Some(matched)
    }
}

impl Rule {
    /// The folders at the start of its glob that hold no wildcard, or its whole path if it has none.
    fn plain_start(&self) -> String {
        let parts = self.pattern().split('/').take_while(|part| !part.contains(globs::SPECIAL));
        parts.collect::<Vec<_>>().join("/").to_ascii_lowercase()
    }

    fn why_unused(&self) -> String {
        let glob = self.keys.glob.get_ref();
        let cause = if self.has_matched.load(Relaxed) {
            "matches only files of no known format; give it a `format`"
        } else if glob.contains('\\') {
            "matches no file; folders are joined by `/` on every system"
        } else if glob.starts_with('/') || glob.starts_with("../") {
            "matches no file; a glob starts at the folder of this file, and cannot leave it"
        } else {
            "matches no file that has this opproof.toml as its nearest"
        };
        format!("the rule for `{glob}` {cause}")
    }
}
