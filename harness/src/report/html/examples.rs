//! Finds a listing and a trace to show for each row. No real file is ever read for them.

use std::collections::{BTreeMap, BTreeSet};

use opproof_base::trace::Trace;
use opproof_base::tree::Tree;
use opproof_base::{Behaviour, Codec, Op, Registry, Site, Table};
use rayon::prelude::*;
use serde::Serialize;

use crate::against::Suite;
use crate::config::Configs;
use crate::conformance::{Case, Content, Role, Source, Window, tree_of};
use crate::discover::{Overrides, Root, discover};
use crate::report::blame::is_named_for;

/// So many files are searched. Larger ones than this make poor examples, and take long.
const SEARCHED_FILES: usize = 3_000;
const SEARCHED_BYTES: usize = 32 << 10;
/// A generator goes on until so many cases bring nothing new.
const PATIENCE: u64 = 150;

pub(super) type Examples = BTreeMap<Op, Example>;

/// A row at work in one case.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Example {
    case: String,
    listing: Option<Window>,
    trace: Option<Window>,
    /// The example for which this is least is shown.
    #[serde(skip)]
    rank: Rank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_partial: bool,
    is_about_another_row: bool,
    bytes: usize,
}

/// The best example of each row: from `cases`, else from the built-in cases, else generated.
pub(super) fn find(cases: &[Case], registry: &Registry) -> Examples {
    let all = || registry.tables().into_iter().flat_map(Table::ops);
    let mut examples = from_files(cases, &all().collect());
    let built_in = from_suite(&lacking(all(), &examples), registry);
    examples = best(examples, built_in.unwrap_or_default());
    for table in registry.tables() {
        // Containers share the tables of the formats in them, which come first and are smaller.
        let has_table = |codec: &&Codec| {
            !codec.is_suite() && codec.info().tables.iter().any(|t| t.name() == table.name())
        };
        if let Some(codec) = registry.codecs().iter().find(has_table) {
            let found = generated(codec, lacking(table.ops(), &examples));
            examples = best(examples, found);
        }
    }
    examples
}

fn lacking(rows: impl Iterator<Item = Op>, examples: &Examples) -> BTreeSet<Op> {
    rows.filter(|op| examples.get(op).is_none_or(|known| known.rank.is_partial)).collect()
}

fn from_files(cases: &[Case], wanted: &BTreeSet<Op>) -> Examples {
    let is_usable =
        |case: &&Case| case.source != Source::Real && matches!(case.content, Content::File { .. });
    let files: Vec<_> = cases.iter().filter(is_usable).take(SEARCHED_FILES).collect();
    files.into_par_iter().filter_map(|case| search(case, wanted)).reduce(Examples::new, best)
}

fn from_suite(wanted: &BTreeSet<Op>, registry: &Registry) -> Option<Examples> {
    wanted.first()?;
    let suite = Suite::unpack(registry, None).ok()?;
    let root = Root { path: suite.project.root.join("corpus"), shown: "corpus".into() };
    let found = discover(&[root], None, &Overrides::default(), &mut Configs::new(registry)).ok()?;
    let cases: Vec<_> = found.into_iter().filter_map(|file| Case::of(file, Role::Extra)).collect();
    Some(from_files(&cases, wanted))
}

fn generated(codec: &Codec, mut wanted: BTreeSet<Op>) -> Examples {
    let (mut examples, mut index, mut last_find) = (Examples::new(), 0, 0);
    while !wanted.is_empty() && index - last_find < PATIENCE {
        let found = search(&Case::seeded(codec, 0, index), &wanted).unwrap_or_default();
        for (op, example) in &found {
            if !example.rank.is_partial && wanted.remove(op) {
                last_find = index;
            }
        }
        (examples, index) = (best(examples, found), index + 1);
    }
    examples
}

/// An example of each wanted row that a case holds or runs.
fn search(case: &Case, wanted: &BTreeSet<Op>) -> Option<Examples> {
    let loaded = case.load().ok().filter(|loaded| loaded.bytes.len() <= SEARCHED_BYTES)?;
    let tree = tree_of(&case.codec, &loaded.bytes, &loaded.options)?;
    let mut listings = listings(&tree);
    let outcome = case.check(&loaded, Site::alone());
    let mut traces = traces(outcome.traces.iter().flatten().map(|traced| &traced.trace));

    let ops: BTreeSet<_> =
        listings.keys().chain(traces.keys()).copied().filter(|op| wanted.contains(op)).collect();
    let name = case.name.rsplit('/').next()?;
    let example = |op: Op| {
        let (mut listing, trace) = (listings.remove(&op), traces.remove(&op));
        if op.row().behaviour == Behaviour::Stops {
            listing = listing.or_else(|| stop(&tree));
        }
        let lacks_trace = trace.is_none() && op.row().behaviour != Behaviour::Data;
        let rank = Rank {
            is_partial: listing.is_none() || lacks_trace,
            is_about_another_row: !is_named_for(name, op),
            bytes: loaded.bytes.len(),
        };
        (op, Example { case: case.name.clone(), listing, trace, rank })
    };
    Some(ops.into_iter().map(example).collect())
}

/// The lines around the first warning, which is where decoding stopped.
fn stop(tree: &Tree) -> Option<Window> {
    let located = tree.locate(tree.survey.warnings.first()?.offset)?;
    Some(Window::around(tree.listing.lines(), located.node.lines.start))
}

fn listings(tree: &Tree) -> BTreeMap<Op, Window> {
    let mut line_of = BTreeMap::new();
    tree.walk(&mut |_, node| {
        for op in node.op.into_iter().flat_map(with_carrier) {
            line_of.entry(op).or_insert(node.lines.start);
        }
    });
    // A line that is several rows has only the first in its node.
    for &(op, offset) in &tree.survey.ops {
        line_of
            .entry(op)
            .or_insert_with(|| tree.locate(offset).map_or(0, |at| at.node.lines.start));
    }
    let lines: Vec<_> = tree.listing.lines().collect();
    line_of.into_iter().map(|(op, line)| (op, Window::around(lines.iter(), line))).collect()
}

fn traces<'t>(traces: impl Iterator<Item = &'t Trace>) -> BTreeMap<Op, Window> {
    let mut windows = BTreeMap::new();
    for trace in traces {
        let end = format!("end: {}", trace.end);
        let steps = trace.steps.iter().map(|step| step as &dyn std::fmt::Display);
        let lines = steps.chain([&end as _]);
        for (index, step) in trace.steps.iter().enumerate() {
            let counts = !step.failed || step.op.row().behaviour != Behaviour::Modelled;
            for op in with_carrier(step.op).filter(|_| counts) {
                windows.entry(op).or_insert_with(|| Window::around(lines.clone(), index));
            }
        }
    }
    windows
}

fn with_carrier(op: Op) -> impl Iterator<Item = Op> {
    std::iter::once(op).chain(op.table().carrier())
}

fn best(mut examples: Examples, others: Examples) -> Examples {
    for (op, other) in others {
        if examples.get(&op).is_none_or(|known| other.rank < known.rank) {
            examples.insert(op, other);
        }
    }
    examples
}
