//! Runs one instruction: the checks before its handler, and what follows from it for its script.

use opproof_base::trace::{Log, Outside, Stop};
use opproof_base::{Behaviour, Result};

use super::facts::Fact;
use super::setup::Duel;
use super::stage::Stage;
use super::state::{Lane, Pending, State, Thread};
use crate::model::Instruction;
use crate::tables::{Command, Context, Control, Kind, Slot, Stock};

/// Everything that the handler of a command works with.
pub(super) struct Step<'s, 'o> {
    pub(super) stage: &'s Stage<'s>,
    pub(super) state: &'s mut State,
    pub(super) outside: &'s mut Outside<'o>,
    pub(super) log: &'s mut Log,
    pub(super) thread: Thread,
}

impl Step<'_, '_> {
    /// Runs the thread's next instruction, and puts the thread back unless it is over.
    pub(super) fn run(mut self, lane: Lane) -> Result<(), Stop> {
        let program = self.thread.program.clone();
        let instruction = &program.instructions[self.thread.next];
        self.thread.next += 1;
        let command = self.admit(instruction)?;
        self.dispatch(command, instruction)?;
        let is_over = match instruction.control(self.context()) {
            Control::End => true,
            Control::Pause if lane == Lane::Init => true,
            // Update takes over from Init only when the NPC has stopped waiting.
            Control::Halt if lane == Lane::Init && !self.state.npc.is_removed => {
                self.state.threads[Lane::Update as usize] = None;
                self.state.stuck_at = Some(instruction.line);
                true
            }
            Control::Halt if lane == Lane::Init => true,
            Control::Pause | Control::Halt if self.state.npc.is_removed => lane == Lane::Update,
            Control::Halt => {
                self.state.stuck_at = Some(instruction.line);
                true
            }
            _ => false,
        };
        match is_over || self.thread.next == program.instructions.len() {
            true => self.close(lane),
            false => self.state.threads[lane as usize] = Some(self.thread),
        }
        Ok(())
    }

    /// Logs the step, and checks what must hold before any command runs.
    fn admit(&mut self, instruction: &Instruction) -> Result<Command, Stop> {
        let (name, line) = (&self.thread.program.name, instruction.line);
        let flaw = |flaw: &str| Stop::fault(format!("line {line} of {name}: {flaw}"));
        let Some(command) = instruction.command else {
            return Err(flaw(instruction.flaw.as_deref().unwrap_or_default()));
        };
        let operands = instruction.spelling.get(1..).unwrap_or_default().replace('.', " ");
        self.log.step(name, line, command.op()).operands(operands);
        if command.spec().behaviour != Behaviour::Modelled {
            self.log.not_modelled();
        }
        if !command.runs_in(self.context()) {
            return Err(flaw(&command.misplaced_in(self.thread.program.slot)));
        }
        if let Some(reason) = &instruction.flaw {
            return Err(flaw(reason));
        }
        for (parameter, value) in command.spec().parameters.iter().zip(instruction.ints()) {
            if let (Kind::Strict(_) | Kind::UpTo(_), Some(reason)) =
                (parameter.kind, parameter.misfit(value))
            {
                return Err(flaw(&reason));
            }
        }
        if let Some(message) = command.miscount(instruction.count) {
            self.warn(message);
        }
        Ok(command)
    }

    /// Clears up after the script in `lane` has ended.
    fn close(&mut self, lane: Lane) {
        if self.state.npc.is_removed {
            self.state.threads[Lane::Update as usize] = None;
        }
        match lane {
            Lane::Dialog if self.state.threads[Lane::Init as usize].is_some() => {
                self.state.is_dialog_closing = true
            }
            Lane::Dialog => self.close_dialog(),
            Lane::Init if self.state.is_dialog_closing => self.close_dialog(),
            Lane::Init | Lane::Update => {}
        }
    }

    /// Starts the script for the result of the dialog's duel, if the player has lived to fight it.
    fn close_dialog(&mut self) {
        let state = &mut *self.state;
        (state.pending, state.is_dialog_closing) = (Pending::default(), false);
        if state.is_player_dead {
            let (update, duel) = (state.threads[Lane::Update as usize].take(), state.duel.take());
            state.is_cut_short = update.is_some() || duel.is_some();
            return;
        }
        let (slot, stock) = match self.state.duel.take() {
            None => return,
            Some(Duel::Won) => (Some(Slot::Win), Stock::Won),
            Some(Duel::Caught) => (Some(Slot::Win), Stock::Caught(self.starting(Fact::Sphere))),
            Some(Duel::Lost) => (Some(Slot::Lose), Stock::Lost),
            Some(Duel::Fled) => (None, Stock::Fled),
        };
        self.state.open_dialog(slot, stock);
    }

    pub(super) fn context(&self) -> Context {
        self.thread.program.slot.context()
    }

    pub(super) fn warn(&mut self, message: String) {
        self.log.event("warning").with("message", message);
    }

    /// Whether the scenario's list `key` holds `item`.
    pub(super) fn holds(&mut self, key: &'static str, item: i32) -> bool {
        *self.state.held.entry((key, item)).or_insert_with(|| self.outside.holds(key, item.into()))
    }
}

/// Reading and writing the saved game.
impl Step<'_, '_> {
    /// The value of a fact at the start of the run.
    pub(super) fn starting(&mut self, fact: Fact) -> i32 {
        if let Some(value) = self.stage.setup.given(fact).or(self.state.asked.get(&fact).copied()) {
            return value;
        }
        let candidates = self.stage.hints().candidates(fact, self.stage.default_of(fact));
        let value = self.outside.number(&fact.to_string(), &candidates) as i32;
        self.state.asked.insert(fact, value);
        value
    }

    pub(super) fn read(&mut self, fact: Fact) -> i32 {
        self.state.written.get(&fact).copied().unwrap_or_else(|| self.starting(fact))
    }

    pub(super) fn write(&mut self, fact: Fact, value: i32) {
        self.state.written.insert(fact, value);
    }
}
