//! The emulator. Each call of [`Machine::step`] raises one event, with all that its handler does,
//! or plays one line of a conversation.

mod conversation;
mod game;
mod handler;
mod python;
mod running;
mod setup;
mod state;
mod subject;
mod trap;
mod turn;

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use setup::Setup;
use state::{Alone, Plan, State};
use subject::{NO_ID, Subject};
use turn::Turn;

use crate::install::{DialogFile, Install};
use crate::limits;
use crate::model::owner::ScriptOwner;
use crate::python::Program;
use crate::python::ast::Function;
use crate::tables::event::San;
use opproof_base::Result;
use opproof_base::trace::{End, Log, Machine, Outside, Run, Start, Stop};

/// A handler that a trace would run.
pub(crate) struct Entry {
    /// The object that it is run for.
    pub(crate) label: Arc<str>,
    pub(crate) san: San,
    pub(crate) script: i32,
    /// The id that picks the object's dialog.
    pub(crate) dialog: i32,
}

/// Starts raising events on each of the `owners` in turn.
pub(super) fn start<'v>(owners: Vec<ScriptOwner>, start: &Start<'v>) -> Result<Run<'v>> {
    let mut plan = plan(start)?;
    let file = start.site.get().map(|(_, file)| file);
    plan.notes.extend(subject::remarks(&owners, &plan.install, file));
    plan.subjects = owners.into_iter().map(|owner| Subject::new(owner, &plan.install)).collect();
    Ok(run(plan))
}

/// Starts a script with no object: the `selected` function, or else each of its handlers.
pub(super) fn start_script<'v>(
    program: Arc<Program>,
    id: Option<i32>,
    selected: Option<Arc<Function>>,
    start: &Start<'v>,
) -> Result<Run<'v>> {
    let (mut plan, id) = (plan(start)?, id.unwrap_or(NO_ID));
    let event_of = |function: &Function| San::all().find(|san| san.name() == &*function.name);
    let mut handled = Vec::from_iter(program.functions().filter_map(|function| event_of(function)));
    handled.sort();
    handled.dedup();
    let usual = selected.as_deref().map_or(handled.clone(), |own| Vec::from_iter(event_of(own)));
    if selected.is_none() && handled.is_empty() {
        plan.notes.push(match &program.outline.module {
            Ok(_) => "the script defines no handler; --select NAME runs any function".to_owned(),
            Err(error) => format!("Python cannot read the script: {}", error.message()),
        });
    }
    handled.extend(plan.setup.events.iter().flatten());
    plan.subjects = vec![Subject::with_script(id, &handled, usual)];
    let function = selected.filter(|function| event_of(function).is_none());
    plan.alone = Some(Alone::Script { id, program, function });
    Ok(run(plan))
}

/// Starts a conversation with no object and no handler before it.
pub(super) fn start_dialog<'v>(
    file: DialogFile,
    id: Option<i32>,
    start: &Start<'v>,
) -> Result<Run<'v>> {
    let (mut plan, id) = (plan(start)?, id.filter(|&id| id != 0).unwrap_or(NO_ID));
    plan.subjects = vec![Subject::with_script(id, &[], Vec::new())];
    plan.alone = Some(Alone::Dialog { id, file: Arc::new(file) });
    Ok(run(plan))
}

/// The key at which a dialog starts that is traced alone.
pub(super) fn first_line(start: &Start<'_>) -> Result<i32> {
    Ok(start.scenario.setup::<Setup>()?.first_line())
}

/// The handlers that a trace of the `owners` starts, without those that the scenario describes.
pub(super) fn entries(owners: Vec<ScriptOwner>, start: &Start<'_>) -> Result<Vec<Entry>> {
    let (plan, mut entries) = (plan(start)?, Vec::new());
    for subject in owners.into_iter().map(|owner| Subject::new(owner, &plan.install)) {
        let slots = subject.starting_slots();
        for san in (0..).map_while(|turn| subject.event(plan.setup.events.as_deref(), turn)) {
            let [script, dialog] = [san, San::DIALOG].map(|san| slots.get(san).script);
            if script != 0 && plan.setup.handling(script, san).0.is_none() {
                entries.push(Entry { label: Arc::clone(&subject.label), san, script, dialog });
            }
        }
    }
    Ok(entries)
}

/// A plan that has no subject yet.
fn plan<'v>(start: &Start<'v>) -> Result<Plan<'v>> {
    let (setup, install) = (start.scenario.setup()?, Install::at(start.site));
    let mut notes = vec![install.summary().to_owned()];
    notes.extend_from_slice(install.remarks());
    Ok(Plan {
        setup,
        install,
        subjects: Vec::new(),
        alone: None,
        notes,
        max_steps: start.scenario.max_steps(),
        code_page: start.options.code_page.unwrap_or_default(),
        imports: Default::default(),
    })
}

fn run(mut plan: Plan<'_>) -> Run<'_> {
    if plan.setup.line.is_some() && !matches!(plan.alone, Some(Alone::Dialog { .. })) {
        plan.notes.push("`line` is not used, as it is only for a dialog on its own".to_owned());
    }
    Run::new(Dispatcher { plan: Rc::new(plan), state: State::default(), has_started: false })
}

#[derive(Clone)]
struct Dispatcher<'v> {
    plan: Rc<Plan<'v>>,
    state: State,
    has_started: bool,
}

impl Dispatcher<'_> {
    /// Says what the run rests on, and starts a function or a dialog that is traced alone.
    fn open(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let (plan, state) = (&*self.plan, &mut self.state);
        plan.notes.iter().for_each(|note| log.note(note));
        let (Some(alone), [subject]) = (&plan.alone, &plan.subjects[..]) else { return Ok(()) };
        state.restart(subject);
        match alone {
            Alone::Dialog { .. } => state.begun_dialog = Some(plan.setup.first_line()),
            Alone::Script { id, function: Some(function), .. } => {
                Turn::new(plan, subject, state, outside, log).run_function(*id, function)?;
            }
            Alone::Script { .. } => {}
        }
        Ok(())
    }
}

impl Machine for Dispatcher<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.has_started, true) {
            return self.open(outside, log);
        }
        let (plan, state) = (&*self.plan, &mut self.state);
        let Some(subject) = plan.subjects.get(state.subject) else {
            let unanswered = state.unanswered.clone();
            return Err(unanswered.map_or_else(Stop::finished, |why| Stop::new(End::Input, why)));
        };
        let listed = plan.setup.events.as_deref();
        if state.conversation.is_some() || state.begun_dialog.is_some() {
            return match Turn::new(plan, subject, state, outside, log).converse() {
                // Events that are not listed each start afresh, so the others need not wait.
                Err(stop) if stop.end == End::Input && listed.is_none() => {
                    state.unanswered.get_or_insert(stop.reason);
                    state.begun_dialog = None;
                    Ok(())
                }
                result => result,
            };
        }
        let Some(san) = subject.event(listed, state.turn) else {
            (state.subject, state.turn) = (state.subject + 1, 0);
            return Ok(());
        };
        if listed.is_none() || state.turn == 0 {
            state.restart(subject);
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
        let State { outcome, progress, cut_lines, .. } = &self.state;
        let cuts =
            cut_lines.iter().map(|(cut, key)| format!("the code of line {key} {}", cut.describe()));
        outcome.iter().cloned().chain(cuts).chain(progress.changes()).collect()
    }
}

impl Hash for Dispatcher<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.has_started, &self.state).hash(hasher);
    }
}
