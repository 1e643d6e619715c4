//! The state of running code: where it is, its budgets, what it logs, and how it ends early.

use std::rc::Rc;

use super::dict::Dict;
use super::heap::Heap;
use super::value::{Environment, Id, Namespace, Object, Value};
use crate::emulator::turn::Turn;
use crate::limits;
use crate::python::Program;
use crate::python::ast::{Name, Span};
use crate::tables::python::Construct;
use opproof_base::Op;
use opproof_base::trace::{End, Event, Log, Stop};

pub(crate) struct Interpreter<'i, 't, 'o> {
    pub(crate) turn: &'i mut Turn<'t, 'o>,
    pub(crate) environment: Rc<Environment>,
    pub(crate) logging: Logging,
    place: Place,
    /// The exception that a bare `raise` would raise again.
    pub(super) caught: Option<Abort>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Logging {
    /// Each statement is a step.
    Steps,
    /// Events go to the step that is open, which is a line of dialog.
    Events,
    /// The same while a module is imported. What it prints is left out.
    Import,
}

/// The statement that is running.
#[derive(Debug, Clone, Copy)]
struct Place {
    span: Span,
    construct: Construct,
    /// How many steps the turn had once this statement's own was begun.
    steps: usize,
}

pub(crate) type Eval<T = Value> = Result<T, Abort>;

/// Why code ends early.
#[derive(Debug, Clone)]
pub(crate) enum Abort {
    /// An exception, which is an instance of its class.
    Raised(Id, Rc<Incident>),
    Unmodelled(Rc<Incident>),
    /// The whole trace ends.
    Stop(Rc<Stop>),
}

#[derive(Debug)]
pub(crate) struct Incident {
    pub(crate) file: Name,
    /// 0 in the code of a dialog.
    pub(crate) line: u32,
    /// What happened, for people.
    pub(crate) text: String,
}

impl Abort {
    /// The same, said to have happened elsewhere.
    pub(super) fn placed(self, file: &Name, line: u32) -> Self {
        let moved =
            |old: &Incident| Rc::new(Incident { file: file.clone(), line, text: old.text.clone() });
        match self {
            Self::Raised(exception, incident) => Self::Raised(exception, moved(&incident)),
            Self::Unmodelled(incident) => Self::Unmodelled(moved(&incident)),
            stop => stop,
        }
    }
}

impl From<Stop> for Abort {
    fn from(stop: Stop) -> Self {
        Self::Stop(Rc::new(stop))
    }
}

impl<'i, 't, 'o> Interpreter<'i, 't, 'o> {
    /// An interpreter that is in no module yet.
    pub(crate) fn new(turn: &'i mut Turn<'t, 'o>, logging: Logging) -> Self {
        let globals = Rc::make_mut(&mut turn.state.heap).namespaces.add(Namespace::default());
        let environment = Rc::new(Environment::of_module(Program::nowhere(), globals));
        let place = Place { span: Span::default(), construct: Construct::Pass, steps: 0 };
        Self { turn, environment, logging, place, caught: None }
    }

    pub(crate) fn heap(&self) -> &Heap {
        &self.turn.state.heap
    }

    pub(crate) fn heap_mut(&mut self) -> &mut Heap {
        Rc::make_mut(&mut self.turn.state.heap)
    }

    /// Runs `code` in another environment, and comes back to this statement.
    pub(crate) fn inside<T>(
        &mut self,
        environment: Rc<Environment>,
        code: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<T> {
        let outer = std::mem::replace(&mut self.environment, environment);
        let (place, caught) = (self.place, self.caught.clone());
        let result = code(self);
        (self.environment, self.place, self.caught) = (outer, place, caught);
        result
    }

    /// Runs `code` one level deeper. Every recursion of the evaluator passes through here.
    pub(crate) fn deeper<T>(&mut self, code: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        if self.turn.python_depth >= limits::PYTHON_DEPTH {
            return Err(self.over_budget("depth", limits::PYTHON_DEPTH));
        }
        self.spend(1)?;
        self.turn.python_depth += 1;
        let result = code(self);
        self.turn.python_depth -= 1;
        result
    }

    /// Makes sure that there is room on the stack to parse a file.
    pub(crate) fn check_import_depth(&self) -> Eval<()> {
        if self.turn.python_depth > limits::PYTHON_IMPORT_DEPTH {
            return Err(self.over_budget("the depth of an import", limits::PYTHON_IMPORT_DEPTH));
        }
        Ok(())
    }

    /// Counts work against the budget of the trace. A unit is about one operation on one value.
    pub(crate) fn spend(&mut self, units: usize) -> Eval<()> {
        let budget = self.turn.plan.max_work();
        let work = &mut self.turn.state.work.0;
        *work = work.saturating_add(units);
        if *work > budget { Err(self.over_budget("operations", budget)) } else { Ok(()) }
    }

    /// Counts so many new values against the budgets, before they are made.
    pub(crate) fn reserve(&mut self, values: usize) -> Eval<()> {
        self.check_room(values)?;
        self.heap_mut().size += values;
        self.spend(values)
    }

    /// Makes sure that so many more values would be within the budget.
    pub(crate) fn check_room(&self, values: usize) -> Eval<()> {
        match self.heap().size.saturating_add(values) > limits::PYTHON_VALUES {
            true => Err(self.over_budget("values", limits::PYTHON_VALUES)),
            false => Ok(()),
        }
    }

    /// Counts a new string of so many bytes against the budgets.
    pub(crate) fn reserve_bytes(&mut self, len: usize) -> Eval<()> {
        self.reserve(len / limits::PYTHON_BYTES_PER_VALUE)
    }

    pub(super) fn over_budget(&self, what: &str, limit: usize) -> Abort {
        let mut reason = format!("the limit on {what} in Python is {limit}");
        if self.line() > 0 {
            reason += &format!(", reached at {}:{}", self.environment.program.name, self.line());
        }
        Stop::new(End::Budget, reason).into()
    }

    pub(crate) fn new_string(&mut self, bytes: impl AsRef<[u8]>) -> Eval {
        self.reserve_bytes(bytes.as_ref().len())?;
        Ok(Value::text(bytes))
    }

    pub(crate) fn new_list(&mut self, items: Vec<Value>) -> Eval {
        self.reserve(items.len() + OVERHEAD)?;
        Ok(Value::List(self.heap_mut().sequences.add(items)))
    }

    pub(crate) fn new_tuple(&mut self, items: Vec<Value>) -> Eval {
        self.reserve(items.len() + OVERHEAD)?;
        Ok(Value::Tuple(self.heap_mut().sequences.add(items)))
    }

    pub(super) fn new_dict(&mut self, dict: Dict) -> Eval<Id> {
        self.reserve(dict.capacity() + OVERHEAD * dict.len())?;
        Ok(self.heap_mut().dicts.add(dict))
    }

    pub(crate) fn new_object(&mut self, object: Object) -> Eval {
        self.reserve(OVERHEAD)?;
        Ok(Value::Object(self.heap_mut().objects.add(object)))
    }

    pub(crate) fn new_namespace(&mut self, namespace: Namespace) -> Eval<Id> {
        self.reserve(4 * OVERHEAD)?;
        Ok(self.heap_mut().namespaces.add(namespace))
    }

    /// The object that a value refers to, unless it is of a basic type or of the game.
    pub(crate) fn object(&self, value: &Value) -> Option<Rc<Object>> {
        if let Value::Object(id) = value { Some(self.heap().objects.get(*id)) } else { None }
    }

    /// An exception of a built-in class. Its text is ours, so scripts cannot read it.
    pub(crate) fn error(&mut self, class: &'static str, text: impl Into<String>) -> Abort {
        let heap = self.heap_mut();
        heap.size += 5 * OVERHEAD;
        let names = heap.namespaces.add(Namespace::default());
        let exception = Object::Instance { class: Value::Builtin(class), names, arguments: None };
        Abort::Raised(heap.objects.add(exception), self.incident(text.into()))
    }

    pub(crate) fn type_error(&mut self, text: impl Into<String>) -> Abort {
        self.error("TypeError", text)
    }

    /// A `TypeError` if that is sure for such a value, and else the end of the model.
    pub(crate) fn unfit(&mut self, value: &Value, purpose: &str) -> Abort {
        let text = format!("{} as {purpose}", self.describe(value));
        match value.is_basic() {
            true => self.type_error(format!("cannot use {text}")),
            false => self.unmodelled(text),
        }
    }

    pub(crate) fn unmodelled(&self, what: impl Into<String>) -> Abort {
        Abort::Unmodelled(self.incident(what.into()))
    }

    pub(super) fn incident(&self, text: String) -> Rc<Incident> {
        Rc::new(Incident { file: self.environment.program.name.clone(), line: self.line(), text })
    }

    fn line(&self) -> u32 {
        if self.environment.program.name.is_empty() { 0 } else { self.place.span.line }
    }

    /// Starts a statement, or another round of a loop.
    pub(super) fn begin(&mut self, span: Span, construct: Construct) -> Eval<()> {
        self.place = Place { span, construct, steps: 0 };
        if self.logging != Logging::Steps {
            self.uses(Some(construct.op()).filter(|_| construct != Construct::Unmodelled));
            return self.spend(1);
        }
        self.open_step("");
        Ok(self.turn.check_steps()?)
    }

    fn open_step(&mut self, suffix: &str) {
        let (program, Place { span, construct, .. }) = (&self.environment.program, self.place);
        let text = program.text(span);
        // The row's name stands before the operands, so a keyword is not said twice.
        let rest = text.strip_prefix(construct.op().name());
        let rest = rest.filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
        let has_keyword =
            !matches!(construct, Construct::Expression | Construct::Assign | Construct::Update);
        let text = rest.filter(|_| has_keyword).map_or(&*text, str::trim_start);
        self.turn
            .log
            .step(&program.name, span.line, construct.op())
            .operands([text, suffix].concat());
        self.turn.steps += 1;
        self.place.steps = self.turn.steps;
    }

    /// The log, at a step of this statement. After a call that had steps, that is a new one.
    pub(crate) fn log(&mut self) -> &mut Log {
        if self.logging == Logging::Steps && self.line() > 0 && self.place.steps != self.turn.steps
        {
            self.open_step(" (continued)");
        }
        self.turn.log
    }

    pub(crate) fn event(&mut self, kind: &'static str) -> &mut Event {
        self.turn.state.work.0 += limits::PYTHON_WORK_PER_EVENT;
        self.turn.has_used_game = true;
        self.log().event(kind)
    }

    pub(super) fn way(&mut self, way: &'static str) {
        if self.logging == Logging::Steps {
            self.log().way(way);
        }
    }

    /// Counts a row for coverage.
    pub(crate) fn uses(&mut self, row: Option<Op>) {
        if let Some(op) = row {
            self.turn.log.uses(op);
        }
    }
}

/// What an object takes in the heap beside its items, counted in values.
pub(super) const OVERHEAD: usize = 4;
