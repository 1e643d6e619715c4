//! What an emulator implements, and the loop that runs any of them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Answers, Datum, End, Event, Outside, Scenario, Step, Trace};
use crate::{Op, Options, Site, limits};

/// The state of an emulator.
///
/// It takes everything from outside the program through [`Outside`]. Two states that hash alike
/// must go on alike, so leave step counters out of the hash: the explorer of all paths merges
/// states by it, which is what ends loops.
pub trait Machine: Clone + Hash {
    /// Runs one instruction and logs it, or does some work between instructions.
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop>;

    /// The lasting changes so far, in a few words each. Paths that differ in them are told apart.
    fn outcome(&self) -> Vec<String> {
        Vec::new()
    }

    /// Why a search of all paths is hopeless, if that is plain before it starts.
    fn refuses_search(&self) -> Option<String> {
        None
    }
}

/// Why a machine goes no further.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// The kind of end.
    pub end: End,
    /// The reason, for people. It may be empty.
    pub reason: String,
}

/// What a machine is started with.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Start<'a> {
    /// The options that the value was decoded with.
    pub options: &'a Options,
    /// The starting state, and the part to run.
    pub scenario: &'a Scenario,
    /// Where the file lies.
    pub site: Site<'a>,
}

/// Receives a machine's steps. All calls but [`Log::step`] and [`Log::note`] add to the last step.
#[derive(Debug)]
pub struct Log {
    notes: Vec<String>,
    steps: Vec<Step>,
    /// Work that shows in no step, counted in steps.
    pub(super) hidden_steps: usize,
    /// Takes the events that come before any step.
    discarded: Event,
}

/// A machine of any format.
pub struct Run<'v>(Box<dyn AnyMachine<'v> + 'v>);

impl Stop {
    /// An end of any kind.
    pub fn new(end: End, reason: impl Into<String>) -> Self {
        Self { end, reason: reason.into() }
    }

    /// The program came to its end.
    pub fn finished() -> Self {
        Self::new(End::Finished, "")
    }

    /// The program did something that cannot work.
    pub fn fault(reason: impl Into<String>) -> Self {
        Self::new(End::Fault, reason)
    }
}

impl Log {
    /// Starts a step at a line or an event number.
    pub fn step(&mut self, within: &Arc<str>, at: u32, op: Op) -> &mut Self {
        self.steps.push(Step {
            within: Arc::clone(within),
            at,
            is_address: false,
            op,
            uses: Vec::new(),
            operands: String::new(),
            events: Vec::new(),
            way: None,
            modelled: true,
            failed: false,
        });
        self
    }

    /// Starts a step at an address.
    pub fn step_at_address(&mut self, within: &Arc<str>, address: u32, op: Op) -> &mut Self {
        self.step(within, address, op).edit(|step| step.is_address = true)
    }

    /// Shows the step's operands.
    pub fn operands(&mut self, operands: String) -> &mut Self {
        self.edit(|step| step.operands = operands)
    }

    /// Says that the step ran a further row, which counts for coverage.
    pub fn uses(&mut self, op: Op) -> &mut Self {
        self.edit(|step| step.uses.extend((!step.uses.contains(&op)).then_some(op)))
    }

    /// Says which of its row's ways the step took.
    pub fn way(&mut self, way: &'static str) -> &mut Self {
        self.edit(|step| step.way = Some(way))
    }

    /// Says that the step's effect is not known, and was only recorded.
    pub fn not_modelled(&mut self) -> &mut Self {
        self.edit(|step| step.modelled = false)
    }

    /// Adds an effect to the step, and returns it for its details.
    pub fn event(&mut self, kind: &'static str) -> &mut Event {
        let Some(step) = self.steps.last_mut() else {
            self.discarded.data.clear();
            return &mut self.discarded;
        };
        let index = step.events.len();
        step.events.push(Event { kind, data: Vec::new() });
        &mut step.events[index]
    }

    /// Adds a detail to the step's last effect if that is of this `kind`, or else to a new one.
    pub fn detail(&mut self, kind: &'static str, name: &'static str, datum: impl Into<Datum>) {
        let last = self.steps.last_mut().and_then(|step| step.events.last_mut());
        match last.filter(|event| event.kind == kind) {
            Some(event) => event.with(name, datum),
            None => self.event(kind).with(name, datum),
        };
    }

    /// Counts work that shows in no step as so many steps, against the budget of a search.
    pub fn costs(&mut self, steps: usize) {
        self.hidden_steps += steps;
    }

    /// Says once what the whole run rests on.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub(super) fn new() -> Self {
        Self {
            notes: Vec::new(),
            steps: Vec::new(),
            hidden_steps: 0,
            discarded: Event { kind: "", data: Vec::new() },
        }
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Step)) -> &mut Self {
        self.steps.last_mut().map(edit);
        self
    }
}

impl<'v> Run<'v> {
    /// Erases a machine.
    pub fn new(machine: impl Machine + 'v) -> Self {
        Self(Box::new(machine))
    }

    /// Runs to the end, or for `max_steps` steps.
    pub fn finish(mut self, answers: &mut dyn Answers, max_steps: usize) -> Trace {
        self.run_out(answers, max_steps)
    }

    pub(super) fn run_out(&mut self, answers: &mut dyn Answers, max_steps: usize) -> Trace {
        let (mut log, mut idle_turns) = (Log::new(), 0);
        let Stop { end, reason } = loop {
            let before = log.steps.len();
            let result = self.step(answers, &mut log);
            if log.steps.len() > max_steps {
                log.steps.truncate(max_steps);
                break Stop::new(End::Budget, format!("max_steps is {max_steps}"));
            }
            if let Err(stop) = result {
                if let Some(step) = log.steps[before..].last_mut() {
                    step.failed = matches!(stop.end, End::Fault | End::Unknown);
                }
                break stop;
            }
            idle_turns += usize::from(log.steps.len() == before);
            if idle_turns > limits::IDLE_TURNS {
                let reason = format!("the limit on turns without a step is {}", limits::IDLE_TURNS);
                break Stop::new(End::Budget, reason);
            }
        };
        Trace { notes: log.notes, steps: log.steps, end, reason }
    }

    pub(super) fn step(&mut self, answers: &mut dyn Answers, log: &mut Log) -> Result<(), Stop> {
        self.0.step(&mut Outside::new(answers), log)
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }

    pub(super) fn outcome(&self) -> Vec<String> {
        self.0.outcome()
    }

    pub(super) fn refuses_search(&self) -> Option<String> {
        self.0.refuses_search()
    }
}

impl Clone for Run<'_> {
    fn clone(&self) -> Self {
        Self(self.0.fork())
    }
}

impl std::fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Run({:016x})", self.fingerprint())
    }
}

trait AnyMachine<'v> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop>;
    fn fork(&self) -> Box<dyn AnyMachine<'v> + 'v>;
    fn fingerprint(&self) -> u64;
    fn outcome(&self) -> Vec<String>;
    fn refuses_search(&self) -> Option<String>;
}

impl<'v, M: Machine + 'v> AnyMachine<'v> for M {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        Machine::step(self, outside, log)
    }

    fn fork(&self) -> Box<dyn AnyMachine<'v> + 'v> {
        Box::new(self.clone())
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }

    fn outcome(&self) -> Vec<String> {
        Machine::outcome(self)
    }

    fn refuses_search(&self) -> Option<String> {
        Machine::refuses_search(self)
    }
}
