//! The emulator of event dispatch. Each call of [`Machine::step`] raises one event, with all that
//! the event raises in turn.

mod handler;
mod setup;
mod subject;
mod trap;
mod turn;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub(super) use setup::generate_scenario;
use setup::{Returned, Setup};
use subject::{Slots, Subject};
use turn::Turn;

use super::holder::Holder;
use super::install::Install;
use opproof_base::Result;
use opproof_base::trace::{Log, Machine, Outside, Run, Start, Stop};

/// Starts raising events on each of the `holders` in turn.
pub(super) fn start<'v>(holders: Vec<Holder>, start: &Start<'v>) -> Result<Run<'v>> {
    let (setup, install) = (start.scenario.setup()?, Install::at(start.site));
    let mut notes = vec![install.summary().to_owned()];
    let file = start.site.get().map(|(_, file)| file);
    notes.extend(subject::remarks(&holders, &install, file));
    let subjects = holders.into_iter().map(|holder| Subject::new(holder, &install)).collect();
    let plan = Plan { setup, install, subjects, notes, max_steps: start.scenario.max_steps() };
    Ok(Run::new(Dispatcher { plan: Rc::new(plan), state: State::default() }))
}

#[derive(Clone)]
struct Dispatcher<'v> {
    plan: Rc<Plan<'v>>,
    state: State,
}

/// What does not change in a run.
struct Plan<'v> {
    setup: Setup,
    install: Install<'v>,
    subjects: Vec<Subject>,
    notes: Vec<String>,
    max_steps: usize,
}

#[derive(Clone, Default, Hash)]
struct State {
    /// The subject at hand, and how many events it has had.
    subject: usize,
    turn: usize,
    slots: Slots,
    /// The results that were asked for, by their keys. A handler always ends in the same way.
    results: BTreeMap<String, Returned>,
    /// The scripts whose import has failed. The game logs that once and never tries again.
    failed_imports: BTreeSet<i32>,
    outcome: Vec<String>,
}

impl Machine for Dispatcher<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let (plan, state) = (&*self.plan, &mut self.state);
        if (state.subject, state.turn) == (0, 0) {
            plan.notes.iter().for_each(|note| log.note(note));
        }
        let subject = plan.subjects.get(state.subject).ok_or_else(Stop::finished)?;
        let listed = plan.setup.events.as_deref();
        let Some(san) = subject.event(listed, state.turn) else {
            (state.subject, state.turn) = (state.subject + 1, 0);
            return Ok(());
        };
        if listed.is_none() || state.turn == 0 {
            state.slots = subject.starting_slots();
        }
        state.turn += 1;
        Turn::new(plan, subject, state, outside, log).play(san)
    }

    fn outcome(&self) -> Vec<String> {
        self.state.outcome.clone()
    }
}

impl Hash for Dispatcher<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
