//! Running a script's handler, and what the engine does when that fails.

use std::rc::Rc;

use super::handler::{NO_INTEGER, Script};
use super::python::{Abort, Eval, Id, Interpreter, Logging, OpenKind, Value};
use super::state::Cut;
use super::turn::{RUN, Turn};
use crate::install::Handler;
use crate::limits;
use crate::python::Program;
use crate::python::ast::Function;
use crate::tables::event::San;
use crate::tables::python::Construct;
use opproof_base::trace::Stop;

impl Turn<'_, '_> {
    /// Imports a script and runs its handler. It gives no result if the handler may lie in a module
    /// that is not at hand.
    pub(super) fn run_handler(&mut self, script: &Script, san: San) -> Result<Option<i64>, Stop> {
        let (arguments, steps) = (self.arguments_of(san), self.steps);
        let result = self.run_python(Logging::Steps, |python| {
            let Some(globals) = python.import_script(script)? else { return Ok(Some(RUN)) };
            let handler = match python.member(globals, &san.name().into()) {
                Some(Value::Open(open)) if open.kind == OpenKind::Absent => return Ok(None),
                Some(Value::Open(_)) if python.may_lack_names(globals) => return Ok(None),
                Some(Value::Unmodelled(why)) => return Err(python.unmodelled(&*why)),
                found => found.filter(|found| python.is_callable(found)),
            };
            let verdict = if handler.is_some() { Handler::Found } else { Handler::Missing };
            python.turn.log_call(script, san, verdict);
            let Some(handler) = handler else { return Ok(Some(RUN)) };
            let returned = python.call(&handler, arguments.into())?;
            Ok(Some(match python.settle(&returned)? {
                Value::Long(number) => i64::try_from(&*number).unwrap_or(NO_INTEGER),
                other => other.as_int().unwrap_or(NO_INTEGER),
            }))
        })?;
        if self.steps != steps {
            self.begin(san, "ends".to_owned())?;
        }
        if let Err(cut) = result {
            if cut == Cut::Unmodelled {
                self.log.not_modelled().event("assumed").with("result", RUN);
            }
            self.remember(format_args!("{san} {}", cut.describe()));
        }
        Ok(result.unwrap_or(Some(RUN)))
    }

    /// Runs a function that no event calls, for a user who has selected it.
    pub(super) fn run_function(&mut self, script: i32, function: &Function) -> Result<(), Stop> {
        let Some(script) = self.find_script(script, San::DIALOG) else { return Ok(()) };
        let program = script.program.clone().unwrap_or_else(Program::nowhere);
        let begin = |turn: &mut Self, operands| {
            turn.log
                .step(&program.name, function.span.line, Construct::Def.op())
                .operands(operands);
            turn.steps += 1;
        };
        begin(self, function.name.to_string());
        self.counters_of = San::DIALOG;
        let required = function.parameters.iter().filter(|parameter| parameter.default.is_none());
        let names =
            required.map(|parameter| parameter.target.name().cloned().unwrap_or("_".into()));
        let arguments = Vec::from_iter(names.map(|name| self.argument_named(&name)));
        let returned = self.run_python(Logging::Steps, |python| {
            let Some(globals) = python.import_script(&script)? else { return Ok(None) };
            let Some(callee) = python.member(globals, &function.name) else { return Ok(None) };
            let returned =
                python.usable(callee).and_then(|own| python.call(&own, arguments.into()))?;
            python.settle(&returned).map(|settled| Some(python.describe(&settled)))
        })?;
        match returned {
            Ok(Some(returned)) => {
                begin(self, format!("{} ends", function.name));
                self.remember(format_args!("{} returns {returned}", function.name));
                self.log.event("returns").with("value", returned);
            }
            Ok(None) => {}
            Err(cut) => self.remember(format_args!("{} {}", function.name, cut.describe())),
        }
        Ok(())
    }

    /// Runs code, and logs why it ended early if it did.
    pub(super) fn run_python<T>(
        &mut self,
        logging: Logging,
        code: impl FnOnce(&mut Interpreter<'_, '_, '_>) -> Eval<T>,
    ) -> Result<Result<T, Cut>, Stop> {
        let (is_outermost, work) = (self.python_depth == 0, self.state.work.0);
        let mut python = Interpreter::new(self, logging);
        let result = match python.deeper(code) {
            Ok(value) => Ok(Ok(value)),
            Err(abort) => python.report(&abort).map(|()| match abort {
                Abort::Unmodelled(_) => Err(Cut::Unmodelled),
                _ => Err(Cut::Exception),
            }),
        };
        if is_outermost {
            Rc::make_mut(&mut self.state.heap).sweep();
            let done = self.state.work.0 - work + self.state.heap.hashing_cost();
            self.log.costs(done / limits::PYTHON_WORK_PER_STEP);
        }
        result
    }
}

impl Interpreter<'_, '_, '_> {
    /// The globals of a script, unless its import fails. The game logs that once and never tries
    /// again.
    pub(super) fn import_script(&mut self, script: &Script) -> Eval<Option<Id>> {
        let turn = &*self.turn;
        let has_failed = turn.plan.setup.failed_imports.contains(&script.id)
            || turn.state.failed_imports.contains(&script.id);
        if !has_failed {
            match self.load_with_cache(script) {
                Err(raised @ Abort::Raised(..)) => self.report(&raised)?,
                loaded => return loaded.map(Some),
            }
        }
        self.turn.log_failed_import(script);
        Ok(None)
    }

    /// Events mostly start from an empty heap, where an import that does not use the game always
    /// gives the same. So that is kept, and its work does not count against the budget.
    fn load_with_cache(&mut self, script: &Script) -> Eval<Id> {
        let cache = &self.turn.plan.imports;
        if std::mem::replace(&mut self.turn.state.has_imported, true) {
            return self.load_script(script.program.clone());
        }
        if let Some((heap, globals)) = cache.borrow().by_script.get(&script.id) {
            self.turn.state.heap = Rc::clone(heap);
            return Ok(*globals);
        }
        let (work, mut cache) = (self.turn.state.work.0, cache.borrow_mut());
        self.turn.has_used_game = false;
        let globals = self.load_script(script.program.clone())?;
        if !self.turn.has_used_game && cache.work < limits::PYTHON_CACHED_WORK {
            cache.work += std::mem::replace(&mut self.turn.state.work.0, work) - work;
            self.heap_mut().sweep();
            cache.by_script.insert(script.id, (Rc::clone(&self.turn.state.heap), globals));
        }
        Ok(globals)
    }

    fn may_lack_names(&self, globals: Id) -> bool {
        let names = &self.heap().namespaces[globals];
        names.absent.is_some() || names.library.is_some()
    }

    /// Logs an exception, or what is outside the subset, with its place.
    pub(super) fn report(&mut self, abort: &Abort) -> Result<(), Stop> {
        let (event, incident) = match abort {
            Abort::Stop(stop) => return Err((**stop).clone()),
            Abort::Raised(exception, incident) => {
                let class = self.class_name(&Value::Object(*exception));
                let event = self.turn.log.event("exception").with("type", class);
                (event.with("message", incident.text.clone()), incident)
            }
            Abort::Unmodelled(incident) => {
                let event = self.turn.log.not_modelled().event("not_modelled");
                (event.with("what", incident.text.clone()), incident)
            }
        };
        if incident.line > 0 {
            event.with("file", incident.file.to_string()).with("line", incident.line);
        }
        Ok(())
    }
}
