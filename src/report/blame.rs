//! Works out which rows the changes to a case's snapshots are about.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use opproof_core::{Codec, Op, Table};

use crate::config::Configs;
use crate::conformance::tree_of;
use crate::diff::changed_runs;
use crate::disk;

/// Finds the rows behind the lines of one case's snapshots.
pub(super) struct Blame {
    codec: Option<Codec>,
    /// The row that the case's file is named for.
    namesake: Option<Op>,
    /// The row of each line of its listing, as today's decoder sees the old and the new file.
    by_line: HashMap<String, Op>,
}

impl Blame {
    /// Looks at the versions of a case, each given by its absolute path. They need not exist.
    pub(super) fn new(versions: &[impl AsRef<Path>], configs: &mut Configs<'_>) -> Self {
        let mut this = Self { codec: None, namesake: None, by_line: HashMap::new() };
        for path in versions.iter().map(AsRef::as_ref) {
            let Ok(settled) = configs.settle(path, None) else { continue };
            let Some(codec) = settled.codec else { continue };
            let bytes = disk::read_regular(path).ok();
            if let Some(tree) = bytes.and_then(|b| tree_of(&codec, &b, &settled.setting.options)) {
                tree.walk(&mut |parents, node| {
                    let op = node.op.or_else(|| parents.iter().rev().find_map(|parent| parent.op));
                    this.by_line.extend(op.map(|op| (node.text.clone(), op)));
                });
            }
            this.codec = Some(codec);
            this.namesake = this.named_in(&path.file_stem().unwrap_or_default().to_string_lossy());
        }
        this
    }

    pub(super) fn format(&self) -> Option<&'static str> {
        self.codec.as_ref().map(Codec::name)
    }

    pub(super) fn namesake(&self) -> Option<Op> {
        self.namesake
    }

    /// The rows of the changed lines. Of several lines in a row that were replaced, only the first
    /// counts, since a command that changes its length takes those after it along.
    pub(super) fn listing(&self, old: &str, new: &str) -> BTreeSet<Op> {
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let row_of = |line: &&str| {
            let text = line.split("  // ").next()?.trim().trim_end_matches(" {");
            let by_name = || self.row(text.split([' ', '.']).next()?);
            self.by_line.get(text).copied().or_else(by_name)
        };
        let first = |(removed, added)| {
            let (removed, added): (&[&str], &[&str]) = (&old[removed], &new[added]);
            removed.iter().chain(added).find_map(row_of)
        };
        changed_runs(&old, &new).into_iter().filter_map(first).collect()
    }

    /// For each program, the row of the step at which its traces part. All after it only follows.
    pub(super) fn traces(&self, old: &str, new: &str) -> BTreeSet<Op> {
        let new = programs(new);
        let culprit = |(name, old): (&str, Vec<&str>)| self.culprit(&old, new.get(name)?);
        programs(old).into_iter().filter_map(culprit).collect()
    }

    fn culprit(&self, old: &[&str], new: &[&str]) -> Option<Op> {
        let index = (0..old.len().max(new.len())).find(|&i| old.get(i) != new.get(i))?;
        match [old, new].map(|lines| lines.get(index).and_then(|line| self.step(line))) {
            [Some((place, op)), Some((other, _))] if place == other => Some(op),
            // Either the step before went another way, or the line is no step.
            [Some(_), Some(_)] => self.last_step(&old[..index]).or(self.namesake),
            _ => self.namesake.or_else(|| self.last_step(&old[..index])),
        }
    }

    fn last_step(&self, lines: &[&str]) -> Option<Op> {
        Some(self.step(lines.last()?)?.1)
    }

    /// The line or address of a step, and the row that follows it.
    fn step<'l>(&self, line: &'l str) -> Option<(&'l str, Op)> {
        let is_place = |word: &str| word.starts_with('$') || word.parse::<u32>().is_ok();
        let words: Vec<_> = line.split_whitespace().collect();
        let mut steps = words.windows(2).filter(|pair| is_place(pair[0]));
        let step = steps.find_map(|pair| Some((pair[0], self.row(pair[1])?)));
        step.filter(|_| !line.starts_with("end: ") && !line.starts_with("//"))
    }

    fn rows(&self) -> impl Iterator<Item = Op> {
        self.codec.iter().flat_map(|codec| &codec.info().tables).flat_map(|table| Table::ops(table))
    }

    fn row(&self, name: &str) -> Option<Op> {
        self.rows().find(|op| op.name() == name)
    }

    fn named_in(&self, stem: &str) -> Option<Op> {
        self.rows().filter(|op| is_named_for(stem, *op)).max_by_key(|op| op.name().len())
    }
}

/// Whether a file's name holds a row's name as whole words.
pub(super) fn is_named_for(name: &str, op: Op) -> bool {
    let words = |name: &str| format!("_{}_", name.to_lowercase().replace(['-', '.'], "_"));
    words(name).contains(&words(op.name()))
}

/// The lines under each `== NAME` of a snapshot of traces.
fn programs(text: &str) -> BTreeMap<&str, Vec<&str>> {
    let (mut programs, mut name) = (BTreeMap::<_, Vec<_>>::new(), "");
    for line in text.lines() {
        match line.strip_prefix("== ") {
            Some(next) => name = next,
            None => programs.entry(name).or_default().push(line),
        }
    }
    programs
}
