//! From a script id to its handler, which runs unless the scenario says what it does.

use std::sync::Arc;

use super::setup::{Action, Handling, Returned};
use super::state::Alone;
use super::subject::NO_ID;
use super::turn::{Cause, RUN, SKIP, Turn};
use crate::install::{Handler, IDS};
use crate::python::Program;
use crate::tables::event::San;
use opproof_base::trace::{Answer, Event, Stop};

/// A script that exists, or may in a layer that is not at hand.
pub(super) struct Script {
    pub(super) id: i32,
    /// The name of its file.
    file: Option<String>,
    handler: Handler,
    pub(super) program: Option<Arc<Program>>,
}

/// What the engine makes of a returned value that is no integer.
pub(super) const NO_INTEGER: i64 = -1;

impl Turn<'_, '_> {
    pub(super) fn find_script(&mut self, id: i32, san: San) -> Option<Script> {
        let install = &self.plan.install;
        match &self.plan.alone {
            Some(Alone::Script { id: own, program, .. }) if *own == id => {
                let handler =
                    program.function(san.name()).map_or(Handler::Unverified, |_| Handler::Found);
                let (file, program) = (Some(program.name.to_string()), Some(Arc::clone(program)));
                return Some(Script { id, file, handler, program });
            }
            Some(Alone::Dialog { .. }) if id == NO_ID => {
                self.log.note("the dialog's name has no id, so its script is not known");
                return Some(Script {
                    id,
                    file: None,
                    handler: Handler::Unverified,
                    program: None,
                });
            }
            _ => {}
        }
        let files = install.scripts().with_id(id);
        let Some(file) = files.first() else {
            if self.plan.setup.all_scripts || install.has_base_scripts() || !IDS.contains(&id) {
                self.log.event("missing_file").with("script", id);
                return None;
            }
            self.log
                .note("a script that no layer has runs unverified; --scripts adds the base game's");
            return Some(Script { id, file: None, handler: Handler::Unverified, program: None });
        };
        if files.len() > 1 {
            let names: Vec<_> = files.iter().map(|file| install.world.show(&file.path)).collect();
            self.log.note(format!(
                "the id {id} has several files; the first is taken: {}",
                names.join(", ")
            ));
        }
        let handler = install.scripts().handler(install.world, file, san);
        Some(Script { id, file: Some(file.name()), handler, program: file.program(install.world) })
    }

    /// Calls an event's handler, and returns the event's result.
    pub(super) fn call(&mut self, script: Script, san: San) -> Result<i64, Stop> {
        (self.new_sid, self.counters_of) = (None, san);
        let outer = std::mem::replace(&mut self.running, san);
        let is_run =
            script.program.is_some() && self.plan.setup.handling(script.id, san).0.is_none();
        let result = match is_run.then(|| self.run_handler(&script, san)).transpose()? {
            Some(Some(result)) => result,
            Some(None) => {
                self.act_as_described(&Script { handler: Handler::Unverified, ..script }, san)?
            }
            None => self.act_as_described(&script, san)?,
        };
        self.running = outer;
        if let Some(id) = self.new_sid.take() {
            self.attach(san, id);
        }
        Ok(result)
    }

    /// Does what the scenario says that a handler does, which by default is to return 1.
    fn act_as_described(&mut self, script: &Script, san: San) -> Result<i64, Stop> {
        if self.plan.setup.failed_imports.contains(&script.id) {
            self.log_failed_import(script);
            return Ok(RUN);
        }
        self.log_call(script, san, script.handler);
        if script.handler == Handler::Missing {
            return Ok(RUN);
        }
        let (handling, result_key) = self.plan.setup.handling(script.id, san);
        for action in handling.into_iter().flat_map(Handling::actions) {
            self.act(action, san)?;
        }
        Ok(self.ask_result(result_key, san))
    }

    /// Shows that a handler is called, or that the script has none.
    pub(super) fn log_call(&mut self, script: &Script, san: San, handler: Handler) {
        let kind = if handler == Handler::Missing { "missing_function" } else { "call" };
        let event = self.log_script(kind, script).with("function", san.name());
        match handler {
            Handler::Missing => return,
            Handler::Unverified => _ = event.with("unverified", true),
            Handler::Found => {}
        }
        if let Some(arguments) = san.unusual_arguments() {
            event.with("arguments", arguments);
        }
    }

    pub(super) fn log_failed_import(&mut self, script: &Script) {
        let is_first = self.state.failed_imports.insert(script.id);
        self.log_script("import_failed", script).with("logged", is_first);
    }

    fn log_script(&mut self, kind: &'static str, script: &Script) -> &mut Event {
        let event = self.log.event(kind);
        if let Some(file) = &script.file {
            event.with("file", file.clone());
        }
        event
    }

    pub(super) fn act(&mut self, action: Action, running: San) -> Result<(), Stop> {
        match action {
            Action::Counter { of: None, .. }
                if self.state.slots.get(self.counters_of).script == 0 =>
            {
                self.log.event("counter_dropped").with("of", self.counters_of.name());
            }
            Action::Counter { of, index, value } => {
                let san = of.unwrap_or(self.counters_of);
                self.slot_mut(san).counters.0[index] = value;
                self.log
                    .event("counter")
                    .with("of", san.name())
                    .with("index", index)
                    .with("value", value);
                self.remember_once(format_args!("counter {index} of {san} is {value}"));
            }
            Action::NewSid(id) => {
                self.new_sid = Some(id).filter(|&id| id != -1);
                self.log.event("new_sid").with("script", id);
            }
            Action::Attach(san, id) => self.attach(san, id),
            Action::Raise(san) if self.subject.is_ground => {
                self.log.event("no_attachee").with("event", san.name());
            }
            Action::Raise(san) => _ = self.raise_within(san, running)?,
        }
        Ok(())
    }

    /// Raises an event from within the handler of `running`, and returns its result.
    pub(super) fn raise_within(&mut self, san: San, running: San) -> Result<i64, Stop> {
        self.log.event("raise").with("event", san.name());
        let pending = self.new_sid;
        let result = self.raise(san, Cause::Script(running))?;
        self.begin(running, format!("after {san}"))?;
        self.log.event("resume").with("result", result);
        if let (Some(id), None) = (pending, self.new_sid) {
            self.log.event("new_sid_lost").with("script", id);
        }
        Ok(result)
    }

    /// Sets a slot's script id, and keeps its flags and counters.
    fn attach(&mut self, san: San, id: i32) {
        self.slot_mut(san).script = id;
        self.log.event("set_script").with("of", san.name()).with("script", id);
        self.remember_once(format_args!("{san} has script {id}"));
    }

    fn ask_result(&mut self, key: String, san: San) -> i64 {
        let both = [Answer::Int(RUN), Answer::Int(SKIP)];
        let candidates = if san.caller().tests_result() { &both[..] } else { &both[..1] };
        let returned = *self.state.results.entry(key).or_insert_with_key(|key| {
            let answer = self.outside.fact(key, candidates);
            answer.and_then(Returned::from_answer).unwrap_or(Returned::Integer(RUN))
        });
        match returned {
            Returned::Integer(result) => result,
            Returned::Other => NO_INTEGER,
            Returned::Exception => {
                self.log.event("exception");
                RUN
            }
        }
    }
}
