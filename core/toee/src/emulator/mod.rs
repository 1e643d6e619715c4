//! The emulator of event dispatch. Each call of [`Machine::step`] raises one event, with all that
//! the event raises in turn.

mod handler;
mod setup;
mod state;
mod subject;
mod trap;
mod turn;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use state::{Plan, State};
use subject::Subject;
use turn::Turn;

use crate::install::Install;
use crate::limits;
use crate::model::owner::ScriptOwner;
use opproof_base::Result;
use opproof_base::trace::{Log, Machine, Outside, Run, Start, Stop};

/// Starts raising events on each of the `owners` in turn.
pub(super) fn start<'v>(owners: Vec<ScriptOwner>, start: &Start<'v>) -> Result<Run<'v>> {
    let (setup, install) = (start.scenario.setup()?, Install::at(start.site));
    let mut notes = vec![install.summary().to_owned()];
    notes.extend_from_slice(install.remarks());
    let file = start.site.get().map(|(_, file)| file);
    notes.extend(subject::remarks(&owners, &install, file));
    let subjects = owners.into_iter().map(|owner| Subject::new(owner, &install)).collect();
    let plan = Plan { setup, install, subjects, notes, max_steps: start.scenario.max_steps() };
    Ok(Run::new(Dispatcher { plan: Rc::new(plan), state: State::default() }))
}

#[derive(Clone)]
struct Dispatcher<'v> {
    plan: Rc<Plan<'v>>,
    state: State,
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

    fn refuses_search(&self) -> Option<String> {
        let with_scripts = self.plan.subjects.iter().filter(|s| s.event(None, 0).is_some()).count();
        (with_scripts > limits::EXPLORED_SUBJECTS).then(|| {
            format!(
                "{with_scripts} parts of this file have scripts, and the limit for a search of all \
                 paths is {}; pick one with --select",
                limits::EXPLORED_SUBJECTS
            )
        })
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
