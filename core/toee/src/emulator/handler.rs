//! From a script id to its handler, and what the scenario says that the handler does.

use super::setup::{Action, Handling, Returned};
use super::turn::{Cause, RUN, SKIP, Turn};
use crate::install::{Handler, IDS};
use crate::tables::event::San;
use opproof_base::trace::{Answer, Stop};

/// A script that exists, or may in a layer that is not at hand.
pub(super) struct Script {
    id: i32,
    /// The name of its file.
    file: Option<String>,
    handler: Handler,
}

/// What the engine makes of a returned value that is no integer.
const NO_INTEGER: i64 = -1;

impl Turn<'_, '_> {
    pub(super) fn find_script(&mut self, id: i32, san: San) -> Option<Script> {
        let install = &self.plan.install;
        let files = install.scripts().with_id(id);
        let Some(file) = files.first() else {
            if self.plan.setup.all_scripts || install.has_base_scripts() || !IDS.contains(&id) {
                self.log.event("missing_file").with("script", id);
                return None;
            }
            self.log
                .note("a script that no layer has runs unverified; --scripts adds the base game's");
            return Some(Script { id, file: None, handler: Handler::Unverified });
        };
        if files.len() > 1 {
            let names: Vec<_> = files.iter().map(|file| install.world.show(&file.path)).collect();
            self.log.note(format!(
                "the id {id} has several files; the first is taken: {}",
                names.join(", ")
            ));
        }
        let handler = install.scripts().handler(install.world, file, san);
        Some(Script { id, file: Some(file.name()), handler })
    }

    /// Calls an event's handler, and returns the event's result.
    pub(super) fn call(&mut self, script: Script, san: San) -> Result<i64, Stop> {
        (self.new_sid, self.counters_of) = (None, san);
        let import_fails = self.plan.setup.failed_imports.contains(&script.id);
        let event = self.log.event(match script.handler {
            _ if import_fails => "import_failed",
            Handler::Missing => "missing_function",
            Handler::Found | Handler::Unverified => "call",
        });
        if let Some(file) = script.file {
            event.with("file", file);
        }
        if import_fails {
            event.with("logged", self.state.failed_imports.insert(script.id));
            return Ok(RUN);
        }
        event.with("function", san.name());
        match script.handler {
            Handler::Missing => return Ok(RUN),
            Handler::Unverified => _ = event.with("unverified", true),
            Handler::Found => {}
        }
        if let Some(arguments) = san.unusual_arguments() {
            event.with("arguments", arguments);
        }

        let (handling, result_key) = self.plan.setup.handling(script.id, san);
        for action in handling.into_iter().flat_map(Handling::actions) {
            self.act(action, san)?;
        }
        let result = self.ask_result(result_key, san);
        if let Some(id) = self.new_sid.take() {
            self.attach(san, id);
        }
        Ok(result)
    }

    fn act(&mut self, action: Action, running: San) -> Result<(), Stop> {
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
                self.remember(format_args!("counter {index} of {san} is {value}"));
            }
            Action::NewSid(id) => {
                self.new_sid = Some(id).filter(|&id| id != -1);
                self.log.event("new_sid").with("script", id);
            }
            Action::Attach(san, id) => self.attach(san, id),
            Action::Raise(san) if self.subject.is_ground => {
                self.log.event("no_attachee").with("event", san.name());
            }
            Action::Raise(san) => {
                self.log.event("raise").with("event", san.name());
                let pending = self.new_sid;
                let result = self.raise(san, Cause::Script(running))?;
                self.begin(running, format!("after {san}"))?;
                self.log.event("resume").with("result", result);
                if let (Some(id), None) = (pending, self.new_sid) {
                    self.log.event("new_sid_lost").with("script", id);
                }
            }
        }
        Ok(())
    }

    /// Sets a slot's script id, and keeps its flags and counters.
    fn attach(&mut self, san: San, id: i32) {
        self.slot_mut(san).script = id;
        self.log.event("set_script").with("of", san.name()).with("script", id);
        self.remember(format_args!("{san} has script {id}"));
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
