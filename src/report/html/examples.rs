//! Finds a listing and a trace to show for each row. No real file is ever read for them.

use std::collections::{BTreeMap, BTreeSet};

use opproof_core::trace::Trace;
use opproof_core::tree::Tree;
use opproof_core::{Behaviour, Codec, Op, Registry, Site, Table};
use rayon::prelude::*;
use serde::Serialize;

use crate::conformance::{Case, Content, Source, Window};
use crate::panics;
use crate::report::blame::is_named_for;

/// So many files of one format are searched.
const SEARCHED_FILES: usize = 1_000;
/// For the rows that no file shows, a generator goes on until so many cases bring nothing new.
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

/// The best example of each row.
pub(super) fn find(cases: &[Case], registry: &Registry) -> Examples {
    let codecs = registry.codecs().iter();
    let codecs: Vec<_> = codecs.filter(|c| !c.is_suite() && !c.info().tables.is_empty()).collect();
    let from_files = codecs.par_iter().map(|c| from_files(c, cases)).reduce(Examples::new, best);
    let generate = |table: &'static Table| {
        // Containers share the tables of the formats in them, which come first and are smaller.
        let has_table =
            |codec: &&&Codec| codec.info().tables.iter().any(|t| t.name() == table.name());
        let is_wanted = |op: &Op| from_files.get(op).is_none_or(|known| known.rank.is_partial);
        Some(generated(codecs.iter().find(has_table)?, table.ops().filter(is_wanted).collect()))
    };
    let generated = registry.tables().into_par_iter().filter_map(generate);
    let generated = generated.reduce(Examples::new, best);
    best(from_files, generated)
}

fn from_files(codec: &Codec, cases: &[Case]) -> Examples {
    let is_usable = |case: &&Case| {
        case.source != Source::Real
            && case.codec.name() == codec.name()
            && matches!(case.content, Content::File { .. })
    };
    let files: Vec<_> = cases.iter().filter(is_usable).take(SEARCHED_FILES).collect();
    files.into_par_iter().filter_map(|case| search(case, &|_| true)).reduce(Examples::new, best)
}

fn generated(codec: &Codec, mut wanted: BTreeSet<Op>) -> Examples {
    let (mut examples, mut last_find) = (Examples::new(), 0);
    for index in 0.. {
        if wanted.is_empty() || index - last_find > PATIENCE {
            break;
        }
        let found = search(&Case::seeded(codec, 0, index), &|op| wanted.contains(op));
        for (op, example) in found.iter().flatten() {
            if !example.rank.is_partial && wanted.remove(op) {
                last_find = index;
            }
        }
        examples = best(examples, found.unwrap_or_default());
    }
    examples
}

/// An example of each wanted row that a case holds or runs.
fn search(case: &Case, is_wanted: &dyn Fn(&Op) -> bool) -> Option<Examples> {
    let loaded = case.load().ok()?;
    let tree = || {
        let document = case.codec.decode(&loaded.bytes, &loaded.options).ok()?;
        let ops = document.survey().ops.into_iter();
        let is_useful = ops.flat_map(|(op, _)| with_carrier(op)).any(|op| is_wanted(&op));
        // A row that cannot be decoded is in no survey, so files are always looked into.
        let is_file = matches!(case.content, Content::File { .. });
        (is_useful || is_file).then(|| document.tree(Site::alone()))
    };
    let tree = panics::catch(tree).ok()??;
    let mut listings = listings(&tree);
    let outcome = case.check(&loaded, Site::alone());
    let mut traces = traces(outcome.traces.iter().flatten().map(|traced| &traced.trace));

    let ops: BTreeSet<_> =
        listings.keys().chain(traces.keys()).copied().filter(is_wanted).collect();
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
