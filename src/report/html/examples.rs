//! Finds a listing and a trace to show for each row. No real file is ever read for them.

use std::collections::BTreeMap;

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
/// For the rows that no file shows, a generator makes so many cases, or bytes, at most.
const GENERATED_CASES: u64 = 400;
const GENERATED_BYTES: usize = 2 << 20;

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
    lacks_trace: bool,
    is_about_another_row: bool,
    bytes: usize,
}

/// The best example of each row.
pub(super) fn find(cases: &[Case], registry: &Registry) -> Examples {
    let codecs = registry.codecs().par_iter();
    let codecs = codecs.filter(|codec| !codec.is_suite() && !codec.info().tables.is_empty());
    let mut examples = codecs.clone().map(|c| from_files(c, cases)).reduce(Examples::new, best);
    for codec in codecs.collect::<Vec<_>>() {
        examples = with_generated(examples, codec);
    }
    examples
}

fn from_files(codec: &Codec, cases: &[Case]) -> Examples {
    let is_usable = |case: &&Case| {
        case.source != Source::Real
            && case.codec.name() == codec.name()
            && matches!(case.content, Content::File { .. })
    };
    let files: Vec<_> = cases.iter().filter(is_usable).take(SEARCHED_FILES).collect();
    files.into_par_iter().filter_map(|case| Some(search(case)?.0)).reduce(Examples::new, best)
}

fn with_generated(mut examples: Examples, codec: &Codec) -> Examples {
    let mut bytes = 0;
    for index in 0..GENERATED_CASES {
        let is_shown = |op: Op| {
            let never_runs = op.row().behaviour == Behaviour::Data;
            examples.get(&op).is_some_and(|example| never_runs || example.trace.is_some())
        };
        let mut rows = codec.info().tables.iter().flat_map(|table| Table::ops(table));
        if bytes > GENERATED_BYTES || rows.all(is_shown) {
            break;
        }
        let (mut found, size) = search(&Case::seeded(codec, 0, index)).unwrap_or_default();
        found.retain(|&op, _| !is_shown(op));
        (examples, bytes) = (best(examples, found), bytes + size);
    }
    examples
}

/// An example of each row that a case holds or runs, and the size of the case.
fn search(case: &Case) -> Option<(Examples, usize)> {
    let loaded = case.load().ok()?;
    let tree = || Some(case.codec.decode(&loaded.bytes, &loaded.options).ok()?.tree(Site::alone()));
    let mut listings = listings(&panics::catch(tree).ok()??);
    let outcome = case.check(&loaded, Site::alone());
    let mut traces = traces(outcome.traces.iter().flatten().map(|traced| &traced.trace));

    let (bytes, name) = (loaded.bytes.len(), case.name.rsplit('/').next()?);
    let ops: Vec<_> = listings.keys().chain(traces.keys()).copied().collect();
    let mut examples = Examples::new();
    for op in ops {
        examples.entry(op).or_insert_with(|| {
            let (listing, trace) = (listings.remove(&op), traces.remove(&op));
            let (lacks_trace, is_about_another_row) = (trace.is_none(), !is_named_for(name, op));
            let rank = Rank { lacks_trace, is_about_another_row, bytes };
            Example { case: case.name.clone(), listing, trace, rank }
        });
    }
    Some((examples, bytes))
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
