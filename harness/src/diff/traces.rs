//! Finds the first step at which the traces of two versions of a program part.

use std::collections::HashSet;

use opproof_base::trace::{Scenario, Step, Trace, routes};
use opproof_base::{Document, Result, Site, limits};

use super::TraceDiff;

/// The most changed programs of one file that are traced.
const TRACED: usize = 50;
/// How many of those get a search of all paths, if their plain traces agree.
const SEARCHED: usize = 8;
/// The most paths through each version that such a search tries.
const TRIED_PATHS: usize = 256;
/// How many of the programs that run a changed piece of shared code are shown.
const AFFECTED: usize = 3;

/// The old and the new name of a program. A file that runs as a whole has none.
pub(super) type Names<'n> = [Option<&'n str>; 2];

/// Runs the old and the new version of a file side by side.
#[derive(Debug)]
pub(super) struct Tracer<'t, 'a> {
    pub(super) sides: [(&'t Document<'a>, Site<'t>); 2],
    pub(super) scenario: Scenario,
    /// The low 16 bits of the old and the new address of each line that has moved.
    pub(super) moved: HashSet<(u16, u16)>,
}

impl Tracer<'_, '_> {
    /// How the traces of changed programs compare, and notes on those that were not run.
    pub(super) fn changed(&self, programs: &[Names<'_>]) -> (Vec<TraceDiff>, Vec<String>) {
        let (mut traces, mut notes) = (Vec::new(), Vec::new());
        for (index, &names) in programs.iter().enumerate().take(TRACED) {
            match self.compare(names, &self.scenario) {
                Ok(plain) if plain.parts() || index >= SEARCHED => traces.push(plain),
                Ok(agreed) => traces.push(self.search(names).unwrap_or(agreed)),
                Err(error) => notes.push(format!("not traced: {error}")),
            }
        }
        traces.retain(|traces| traces.parts() || traces.equal_steps > 0);
        notes.dedup();
        if programs.len() > TRACED {
            notes.push(format!("only {TRACED} of {} changed scripts were traced", programs.len()));
        }
        (traces, notes)
    }

    /// The first of `programs` whose traces part, though their own lines have not changed.
    pub(super) fn affected(&self, programs: &[String]) -> Vec<TraceDiff> {
        let mut scenario = self.scenario.clone();
        let share = (limits::CONTAINER_STEPS / programs.len().max(1)).max(1);
        scenario.set("max_steps", scenario.max_steps().min(share) as i64);
        let compared = programs.iter().flat_map(|name| self.compare([Some(name); 2], &scenario));
        compared.filter(TraceDiff::parts).take(AFFECTED).collect()
    }

    /// Both versions run among the same files, so that only their own difference shows. One may
    /// be a copy that lies alone, so the files around either are tried.
    fn compare(&self, names: Names<'_>, scenario: &Scenario) -> Result<TraceDiff> {
        let among_new = self.compare_at(self.sides[1].1, names, scenario)?;
        if among_new.parts() {
            return Ok(among_new);
        }
        let among_old = self.compare_at(self.sides[0].1, names, scenario)?;
        Ok(std::cmp::max_by_key(among_old, among_new, |diff| (diff.parts(), diff.equal_steps)))
    }

    fn compare_at(
        &self,
        site: Site<'_>,
        names: Names<'_>,
        scenario: &Scenario,
    ) -> Result<TraceDiff> {
        let [old, new] =
            [0, 1].map(|side| self.sides[side].0.trace(&selecting(names[side], scenario), site));
        let (old, new) = (old?, new?);
        let pairs = old.steps.iter().zip(&new.steps);
        let equal_steps = pairs.take_while(|(old, new)| self.is_same(old, new)).count();
        let longest = old.steps.len().max(new.steps.len());
        let parts = equal_steps < longest || old.end != new.end;
        let line = |trace: Trace| match trace.steps.get(equal_steps) {
            Some(step) => step.to_string(),
            None if trace.reason.is_empty() => format!("end: {}", trace.end),
            None => format!("end: {} ({})", trace.end, trace.reason),
        };
        let [old, new] = [old, new].map(|trace| parts.then(|| line(trace)));
        let program = names[1].map(str::to_owned);
        Ok(TraceDiff { program, set: Vec::new(), equal_steps, old, new })
    }

    /// Looks among the paths through both versions for one on which their traces part.
    fn search(&self, names: Names<'_>) -> Option<TraceDiff> {
        let paths = |side: usize| {
            let (document, site) = self.sides[side];
            let routes = routes(document, &selecting(names[side], &self.scenario), site);
            routes.into_iter().flatten().take(TRIED_PATHS)
        };
        [1, 0].into_iter().flat_map(paths).find_map(|path| {
            let parted = self.compare(names, &path).ok().filter(TraceDiff::parts)?;
            let keys = toml::Table::from(path).into_iter();
            let added =
                keys.filter(|(key, to)| key != "select" && self.scenario.get(key) != Some(to));
            let set = added.map(|(key, value)| format!("{key}={value}")).collect();
            Some(TraceDiff { set, ..parted })
        })
    }

    /// Neither its place counts, nor an address that has only moved along with its line.
    fn is_same(&self, old: &Step, new: &Step) -> bool {
        if (old.op, old.way) != (new.op, new.way) {
            return false;
        }
        if (&old.operands, &old.events) == (&new.operands, &new.events) {
            return true;
        }
        let has_moved = |old, new| {
            address(old).zip(address(new)).is_some_and(|pair| self.moved.contains(&pair))
        };
        let [old, new] = [old, new].map(words);
        old.len() == new.len() && old.iter().zip(&new).all(|(a, b)| a == b || has_moved(a, b))
    }
}

impl TraceDiff {
    fn parts(&self) -> bool {
        self.old.is_some()
    }
}

fn selecting(name: Option<&str>, scenario: &Scenario) -> Scenario {
    let mut scenario = scenario.clone();
    name.inspect(|name| _ = scenario.set("select", *name));
    scenario
}

fn words(step: &Step) -> Vec<String> {
    let texts = step.events.iter().map(ToString::to_string).chain([step.operands.clone()]);
    let text = texts.collect::<Vec<_>>().join(" ");
    text.split([' ', '=', ',', '(', ')', '#']).map(str::to_owned).collect()
}

/// The low 16 bits of an address as steps spell it: `$8F28` or `$90:8F28`.
fn address(word: &str) -> Option<u16> {
    let digits = word.strip_prefix('$')?.replace(':', "");
    u32::from_str_radix(&digits, 16).ok().map(|address| address as u16)
}
