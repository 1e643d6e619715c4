//! What all runs of one handler add up to, and the verdict on its row.

use std::collections::{BTreeMap, BTreeSet};

use super::compare::{Comparison, DifferenceKind, table_targets};
use super::fidelity::Fidelity;
use super::observe::{Leaving, Target, Trial};
use super::places::{self, Place};
use crate::emulator::handler::{Stuck, is_scratch};
use crate::emulator::memory::{Destination, RAM_BASE};
use crate::tables::address::in_bank;
use crate::tables::command_set::CommandSet;
use crate::tables::commands::{Command, Passage};
use crate::tables::layout::Layout;
use crate::tables::spec::Spec;
use opproof_base::probe::{Agreement, ProbedRow};
use opproof_w65816::TAKEN;

pub(super) struct Findings<'p> {
    pub(super) command: Command,
    pub(super) spec: &'p Spec,
    fidelity: Fidelity,
    /// How many runs finished, and with how many of them the model was compared.
    finished: usize,
    compared: usize,
    /// How many runs did not finish, by their reason.
    pub(super) stuck: BTreeMap<Stuck, usize>,
    /// Whether some of the starting seeds were never tried.
    pub(super) is_cut_short: bool,
    lengths: BTreeSet<usize>,
    pub(super) targets: BTreeSet<Target>,
    pub(super) exits: BTreeSet<Leaving>,
    /// The highest offset in the operands that was read.
    last_read: usize,
    writes: BTreeSet<Place>,
    writes_to_hardware: bool,
    does_more: bool,
    model_ways: BTreeSet<&'static str>,
    /// The addresses of the instructions that ran, and of those that their branches passed over.
    reached: BTreeSet<u32>,
    passed_over: BTreeSet<u32>,
    pub(super) differences: BTreeMap<DifferenceKind, String>,
}

impl<'p> Findings<'p> {
    pub(super) fn new(commands: &'p CommandSet, command: Command) -> Self {
        Self {
            command,
            spec: commands.spec(command),
            fidelity: Fidelity::of(command, commands),
            finished: 0,
            compared: 0,
            stuck: BTreeMap::new(),
            is_cut_short: false,
            lengths: BTreeSet::new(),
            targets: BTreeSet::new(),
            exits: BTreeSet::new(),
            last_read: 0,
            writes: BTreeSet::new(),
            writes_to_hardware: false,
            does_more: false,
            model_ways: BTreeSet::new(),
            reached: BTreeSet::new(),
            passed_over: BTreeSet::new(),
            differences: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, trial: &Trial, comparison: &Comparison) {
        if let Err(stuck) = trial.handler.end {
            *self.stuck.entry(stuck).or_default() += 1;
        }
        let Some(observation) = comparison.observation else { return };
        self.finished += 1;
        self.compared += usize::from(comparison.has_model);
        self.lengths.extend(observation.length);
        self.targets.extend(observation.target);
        self.exits.insert(observation.leaving);
        self.last_read = self.last_read.max(trial.operands_read().pop_last().unwrap_or(0));
        self.does_more |= comparison.does_more;
        self.model_ways.extend(comparison.way);
        for write in &trial.handler.writes {
            self.writes_to_hardware |= write.destination == Destination::Dropped;
            if write.destination == Destination::Ram && !is_scratch(write.address - RAM_BASE) {
                self.writes.insert(Place::of(write.address - RAM_BASE, trial.actor()));
            }
        }
        for step in trial.own_steps() {
            let at = step.before.counter();
            self.reached.insert(at);
            if let Some(way) = step.before.way(step.opcode) {
                let distance = trial.handler.reads[step.reads - 1].1 as i8;
                let other_way = if way == TAKEN { 0 } else { distance.into() };
                self.passed_over.insert(in_bank(at, (at + 2).wrapping_add_signed(other_way)));
            }
        }
    }

    /// The bytes of operands, if the runs leave no doubt of them.
    pub(super) fn length(&self) -> Option<usize> {
        if self.lengths.len() == 1 {
            return self.lengths.first().copied();
        }
        // The table has accounted for the others, as a skip or a quirk.
        let in_table = self.spec.layout.as_ref().ok().and_then(Layout::fixed_len);
        in_table.filter(|length| self.lengths.contains(length) && self.differences.is_empty())
    }

    /// The bytes of operands that the handler must have. A 16-bit load of the last byte also reads
    /// the one after it, so the last byte that was read does not count.
    pub(super) fn least_length(&self) -> usize {
        let ends = self.targets.iter().map(|target| target.offset + target.bytes);
        self.lengths.first().copied().unwrap_or_else(|| ends.fold(self.last_read, usize::max))
    }

    /// Whether no run stepped over the operands, though all of the handler ran.
    pub(super) fn never_carries_on(&self) -> bool {
        self.lengths.is_empty() && self.gap_in_the_runs().is_none()
    }

    pub(super) fn row(&self) -> ProbedRow {
        let mut row = ProbedRow::default();
        (row.op, row.name) = (self.command.code().into(), self.spec.name.clone());
        (row.verdict, row.reason) = self.verdict();
        row.length = self.length();
        row.at_least = (row.length.is_none() && self.finished > 0).then(|| self.least_length());
        row.targets = self.targets.iter().map(|target| target.offset).collect();
        row.targets.dedup();
        row.exits = self.exits.iter().map(|exit| exit.name()).collect();
        row.writes = places::ranges(&self.writes);
        row.writes.extend(self.writes_to_hardware.then(|| "hardware".to_owned()));
        row.compared = self.compared();
        row.differences = self.differences.values().cloned().collect();
        row.runs = self.finished;
        row
    }

    fn compared(&self) -> Vec<&'static str> {
        let has_row = self.spec.layout.is_ok() && self.finished > 0;
        let has_model = self.compared > 0 && self.fidelity.is_modelled();
        let has_flow = has_model || self.spec.passage != Passage::Unknown;
        let aspects = [
            ("length", !self.lengths.is_empty()),
            ("targets", has_flow && !self.targets.is_empty()),
            ("flow", has_flow),
            ("writes", has_model),
        ];
        aspects.into_iter().filter(|aspect| has_row && aspect.1).map(|aspect| aspect.0).collect()
    }

    fn verdict(&self) -> (Agreement, Option<String>) {
        let gap = self.gap_in_the_runs();
        if !self.differences.is_empty() {
            return (Agreement::Differs, gap);
        }
        if self.spec.layout.is_ok() {
            let reason = gap.or_else(|| self.gap_in_the_comparison());
            let verdict = if reason.is_some() { Agreement::Undecided } else { Agreement::Agrees };
            return (verdict, reason);
        }
        let Some(length) = self.length() else {
            return (Agreement::Undecided, gap.or_else(|| Some(self.why_no_length())));
        };
        let beyond = self.targets.iter().find(|target| target.offset + target.bytes > length);
        let beyond = beyond.map(|Target { offset, .. }| {
            format!("when it carries on, the handler does not step over its target at {offset}")
        });
        (Agreement::Learnt, beyond.or(gap))
    }

    fn why_no_length(&self) -> String {
        if self.lengths.is_empty() {
            let least = self.least_length();
            return format!("the handler never carries on, so its length is at least {least}");
        }
        let (least, most) = (self.least_length(), self.lengths.last().copied().unwrap_or(0));
        format!("the handler's length varies, from {least} to {most}")
    }

    /// Why the runs do not show all that the handler can do.
    fn gap_in_the_runs(&self) -> Option<String> {
        if let Some((reason, _)) = self.stuck.iter().max_by_key(|(_, count)| **count) {
            let failed: usize = self.stuck.values().sum();
            return Some(match self.finished {
                0 => format!("the handler {reason}"),
                ran => format!("from {failed} of {} states the handler {reason}", failed + ran),
            });
        }
        if self.is_cut_short {
            return Some("the handler is too slow to be run from every state".to_owned());
        }
        let has_unreached_code = !self.passed_over.is_subset(&self.reached);
        has_unreached_code.then(|| "no state that was tried reaches a part of the handler".into())
    }

    /// Why runs that show no difference still do not confirm the row.
    fn gap_in_the_comparison(&self) -> Option<String> {
        let is_modelled = self.fidelity.is_modelled();
        let untaken = self.command.ways().iter().find(|way| !self.model_ways.contains(*way));
        let reason = match self.fidelity {
            Fidelity::Described | Fidelity::Part => "its effect is not modelled in full",
            _ if self.compared == 0 => "the model could not run",
            _ if self.does_more => "the handler does more than is modelled",
            _ if self.writes_to_hardware => "the handler writes to hardware that is not emulated",
            _ if is_modelled && untaken.is_some() => "no state takes each of the model's ways",
            _ if is_modelled => return None,
            _ if self.lengths.is_empty() => return Some(self.why_no_length()),
            _ if self.targets != self.targets_in_table() => "its targets are not the table's",
            _ => return None,
        };
        Some(match self.compared().join(", ") {
            compared if compared.is_empty() => reason.to_owned(),
            compared => format!("no difference in {compared}, but {reason}"),
        })
    }

    fn targets_in_table(&self) -> BTreeSet<Target> {
        self.spec.layout.iter().flat_map(fixed_targets).collect()
    }
}

/// The addresses of code in a layout whose length does not vary.
pub(super) fn fixed_targets(layout: &Layout) -> Vec<Target> {
    let values = layout.read(None, |_| Some(0));
    values.map_or(Vec::new(), |values| table_targets(layout, &values))
}
