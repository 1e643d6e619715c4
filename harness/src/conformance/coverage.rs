//! Counts what the decoders and emulators report while they run.

use opproof_base::laws::Outcome;
use opproof_base::trace::{End, Trace};
use opproof_base::{Behaviour, Op, Registry, Table};

use super::{Mark, Results};

/// The way of a row that cannot be decoded, at which a trace ended cleanly.
pub(crate) const STOPPED: &str = "stopped";

const MARKS: [Mark; 4] = [Mark::RoundTripped, Mark::Traced, Mark::Modelled, Mark::SeenInReal];

/// What was seen of each row.
#[derive(Debug, Default)]
pub(crate) struct Coverage(Vec<(&'static Table, Vec<RowCoverage>)>);

#[derive(Debug, Clone, Default)]
struct RowCoverage {
    marks: [bool; MARKS.len()],
    ways: Vec<&'static str>,
}

impl Coverage {
    /// Counts the round trips and traces of a case that obeys the laws.
    pub(crate) fn add_proven(&mut self, outcome: &Outcome) {
        // What only a user's own row can read says nothing about the built-in one.
        let built_in =
            outcome.survey.ops.iter().filter(|(op, _)| op.row().behaviour != Behaviour::Stops);
        built_in.for_each(|&(op, _)| self.mark(op, Mark::RoundTripped));
        outcome.traces.iter().flatten().for_each(|traced| self.add_trace(&traced.trace));
        for verdict in outcome.verdicts.iter().flat_map(|verdicts| &verdicts.ran) {
            self.add_step(verdict.op, verdict.way, true);
        }
    }

    /// Counts the rows that a real file holds.
    pub(crate) fn add_real(&mut self, outcome: &Outcome) {
        let tested = outcome.verdicts.iter().flat_map(|verdicts| &verdicts.ran).map(|v| v.op);
        let held = outcome.survey.ops.iter().map(|&(op, _)| op);
        held.chain(tested).for_each(|op| self.mark(op, Mark::SeenInReal));
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        for (table, rows) in other.0 {
            for (op, theirs) in table.ops().zip(rows) {
                let ours = self.seen(op);
                ours.marks.iter_mut().zip(theirs.marks).for_each(|(mark, set)| *mark |= set);
                theirs.ways.into_iter().for_each(|way| ours.add_way(way));
            }
        }
        self
    }

    /// Fills in the marks and ways of every row that the registry knows.
    pub(crate) fn write_into(mut self, results: &mut Results, registry: &Registry) {
        for op in registry.tables().into_iter().flat_map(Table::ops) {
            let (table, row, seen) = (op.table().name(), op.name(), self.seen(op));
            let marks = MARKS.into_iter().filter(|&mark| seen.marks[mark as usize]).collect();
            results.rows.entry(table.to_owned()).or_default().insert(row.to_owned(), marks);
            if let Some(evidence) = op.row().evidence {
                let rows = results.evidence.entry(table.to_owned()).or_default();
                rows.insert(row.to_owned(), evidence);
            }
            if op.row().is_unused {
                results.unused.entry(table.to_owned()).or_default().insert(row.to_owned());
            }
            if !seen.ways.is_empty() {
                let ways = seen.ways.iter().map(|&way| way.to_owned()).collect();
                results.ways.entry(table.to_owned()).or_default().insert(row.to_owned(), ways);
            }
        }
    }

    fn add_trace(&mut self, trace: &Trace) {
        for step in &trace.steps {
            step.uses.iter().for_each(|&op| self.add_step(op, None, step.modelled));
            match (step.failed, step.op.row().behaviour, trace.end) {
                // Only a user's own row gets past it, which says nothing about the built-in one.
                (false, Behaviour::Stops, _) => {}
                (false, ..) | (true, Behaviour::Faults, End::Fault) => {
                    self.add_step(step.op, step.way, step.modelled);
                }
                (true, Behaviour::Stops, End::Unknown) => self.seen(step.op).add_way(STOPPED),
                (true, ..) => {}
            }
        }
    }

    fn add_step(&mut self, op: Op, way: Option<&'static str>, modelled: bool) {
        self.mark(op, Mark::Traced);
        if modelled && matches!(op.row().behaviour, Behaviour::Modelled | Behaviour::Faults) {
            self.mark(op, Mark::Modelled);
        }
        way.into_iter().for_each(|way| self.seen(op).add_way(way));
    }

    fn mark(&mut self, op: Op, mark: Mark) {
        for op in std::iter::once(op).chain(op.table().carrier()) {
            self.seen(op).marks[mark as usize] = true;
        }
    }

    fn seen(&mut self, op: Op) -> &mut RowCoverage {
        let table = op.table();
        let known = self.0.iter().position(|(known, _)| std::ptr::eq(*known, table));
        let index = known.unwrap_or_else(|| {
            self.0.push((table, vec![RowCoverage::default(); table.rows().len()]));
            self.0.len() - 1
        });
        &mut self.0[index].1[op.index()]
    }
}

impl RowCoverage {
    fn add_way(&mut self, way: &'static str) {
        if !self.ways.contains(&way) {
            self.ways.push(way);
        }
    }
}
