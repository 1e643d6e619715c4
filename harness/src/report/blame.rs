//! Works out which rows the changes to a case's snapshots are about.
//!
//! A snapshot only tells which of its lines differ. What those lines are comes from the tree and
//! the traces that today's code makes of the case.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use opproof_base::laws::Traced;
use opproof_base::{Codec, Op, Table, World};

use crate::config::Configs;
use crate::conformance::{Case, Role, tree_of};
use crate::diff::changed_runs;
use crate::discover::{Overrides, Root, discover};
use crate::disk::Disk;

/// Finds the rows behind the lines of one case's snapshots.
#[derive(Default)]
pub(super) struct Blame {
    pub(super) codec: Option<Codec>,
    /// The row that the case's file is named for.
    pub(super) namesake: Option<Op>,
    /// The row of each line in the listing of the old and of the new file.
    by_line: [Vec<Option<Op>>; 2],
    /// The new file's traces: with no label, and then with that of each scenario file.
    traces: Vec<(String, Vec<Traced>)>,
}

impl Blame {
    /// Looks at the old and the new version of a case, which need not exist. A case that is no
    /// file of a format is taken to be about the rows of `usual`.
    pub(super) fn new(
        versions: &[PathBuf; 2],
        usual: Option<&Codec>,
        configs: &mut Configs<'_>,
    ) -> Self {
        let mut this = Self { codec: usual.cloned(), ..Self::default() };
        for (side, path) in versions.iter().enumerate().filter(|(_, path)| path.is_file()) {
            let found = discover(&[Root::typed(path)], None, &Overrides::default(), configs);
            let Some(found) = found.into_iter().flatten().next() else { continue };
            let labels: Vec<_> = found.scenarios.iter().map(|(label, _)| label.clone()).collect();
            let Some(case) = Case::of(found, Role::Extra) else { continue };
            let Ok(loaded) = case.load() else { continue };
            if let Some(tree) = tree_of(&case.codec, &loaded.bytes, &loaded.options) {
                let rows = &mut this.by_line[side];
                tree.walk(&mut |_, node| {
                    rows.resize(rows.len().max(node.lines.end), None);
                    if node.op.is_some() {
                        rows[node.lines.clone()].fill(node.op);
                    }
                });
            }
            if side == 1 {
                let traces = case.check(&loaded, World::new(Disk, Path::new("")).site(path)).traces;
                this.traces = std::iter::once(String::new()).chain(labels).zip(traces).collect();
            }
            this.codec = Some(case.codec);
        }
        let stem = versions[1].file_stem().unwrap_or_default().to_string_lossy();
        let rows = this
            .codec
            .iter()
            .flat_map(|codec| &codec.info().tables)
            .flat_map(|table| Table::ops(table));
        this.namesake = rows.filter(|op| is_named_for(&stem, *op)).max_by_key(|op| op.name().len());
        this
    }

    /// The rows of the changed lines. Of several lines in a row that were replaced, only the first
    /// counts, since a command that changes its length takes those after it along.
    pub(super) fn listing(&self, old: &str, new: &str) -> BTreeSet<Op> {
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let first_row = |side: usize, mut lines: std::ops::Range<usize>| {
            lines.find_map(|line| *self.by_line[side].get(line)?)
        };
        let runs = changed_runs(&old, &new).into_iter();
        runs.filter_map(|(removed, added)| first_row(1, added).or_else(|| first_row(0, removed)))
            .collect()
    }

    /// For each program, the row of the step at which its traces part. All after it only follows.
    pub(super) fn traces(&self, label: &str, old: &str, new: &str) -> BTreeSet<Op> {
        let of_label = self.traces.iter().find(|(own, _)| own == label).or(self.traces.first());
        let (old, new) = (programs(old), programs(new));
        let culprit = |traced: &Traced| {
            let name = opproof_base::text::printable(traced.part.as_deref().unwrap_or_default());
            self.culprit(traced, old.get(&*name)?, new.get(&*name)?)
        };
        of_label.iter().flat_map(|(_, traces)| traces).filter_map(culprit).collect()
    }

    fn culprit(&self, Traced { trace, .. }: &Traced, old: &[&str], new: &[&str]) -> Option<Op> {
        let line = (0..old.len().max(new.len())).find(|&i| old.get(i) != new.get(i))?;
        let Some(index) = line.checked_sub(trace.notes.len()) else { return self.namesake };
        let previous = trace.steps[..index.min(trace.steps.len())].last().map(|step| step.op);
        let Some(step) = trace.steps.get(index) else { return self.namesake.or(previous) };
        // A step at another place only shows that the one before it went another way.
        let place = step.place() + " ";
        let stays = [old, new]
            .iter()
            .all(|lines| lines.get(line).is_some_and(|text| text.starts_with(&place)));
        if stays { Some(step.op) } else { previous.or(self.namesake) }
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
