//! Finds the first step at which the traces of two versions of a program part.

use opproof_core::trace::{Scenario, Step, Trace, explore};
use opproof_core::{Document, Site};

use super::TraceDiff;

/// So many of the paths through each version are tried, where the plain traces agree.
const TRIED_PATHS: usize = 32;

/// One version of a program.
#[derive(Debug)]
pub(super) struct Program<'p, 'a> {
    pub(super) document: &'p Document<'a>,
    pub(super) site: Site<'p>,
    /// Its name, unless it is the whole file.
    pub(super) part: Option<&'p str>,
}

/// Runs both versions with one scenario. Gives nothing if they cannot run, or take no step.
pub(super) fn compare(programs: &[Program<'_, '_>; 2], scenario: &Scenario) -> Option<TraceDiff> {
    let [old, new] = programs.each_ref().map(|program| program.trace(scenario));
    let (old, new) = (old?, new?);
    let equal_steps = old.steps.iter().zip(&new.steps).take_while(|(a, b)| is_same(a, b)).count();
    let longest = old.steps.len().max(new.steps.len());
    let parts = equal_steps < longest || old.end != new.end;
    let line = |trace: &Trace| match trace.steps.get(equal_steps) {
        Some(step) => step.to_string(),
        None => format!("end: {} {}", trace.end, trace.reason).trim_end().to_owned(),
    };
    let [old, new] = [old, new].map(|trace| parts.then(|| line(&trace)));
    let program = programs[1].part.map(str::to_owned);
    (longest > 0).then_some(TraceDiff { program, set: Vec::new(), equal_steps, old, new })
}

/// Looks among the paths through both versions for one on which their traces part.
pub(super) fn search(programs: &[Program<'_, '_>; 2], given: &Scenario) -> Option<TraceDiff> {
    let mut scenarios = programs.iter().rev().flat_map(|program| program.paths(given));
    scenarios.find_map(|scenario| {
        let parted = compare(programs, &scenario).filter(|traces| traces.old.is_some())?;
        let keys = toml::Table::from(scenario).into_iter();
        let added = keys.filter(|(key, value)| key != "select" && given.get(key) != Some(value));
        let set = added.map(|(key, value)| format!("{key}={value}")).collect();
        Some(TraceDiff { set, ..parted })
    })
}

/// Places do not count, since an insertion anywhere above moves them.
fn is_same(old: &Step, new: &Step) -> bool {
    (old.op, &old.operands, &old.events, old.way) == (new.op, &new.operands, &new.events, new.way)
}

impl Program<'_, '_> {
    fn selected(&self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.clone();
        self.part.inspect(|part| _ = scenario.set("select", *part));
        scenario
    }

    fn trace(&self, scenario: &Scenario) -> Option<Trace> {
        self.document.trace(&self.selected(scenario), self.site).ok()
    }

    fn paths(&self, given: &Scenario) -> impl Iterator<Item = Scenario> {
        let explored = explore(self.document, &self.selected(given), self.site);
        let outcomes = explored.into_iter().flat_map(|explored| explored.outcomes);
        outcomes.take(TRIED_PATHS).map(|outcome| outcome.scenario)
    }
}
