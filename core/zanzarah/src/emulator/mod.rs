//! The emulator: one NPC or item, its scripts, and the part of the game that they can see.
//!
//! This file decides which script runs next. `dispatch` leads from a command to its handler.

mod cards;
mod control;
mod dialog;
mod dispatch;
mod facts;
mod item;
mod npc;
mod player;
mod setup;
mod shop;
mod stage;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub(super) use setup::{Setup, generate_scenario};

use self::facts::Fact;
use self::setup::{Duel, Target};
use self::stage::{Stage, stock_program};
use super::command::{Command, Context, Control, Kind};
use super::defaults::Stock;
use super::fbs::Table;
use super::library::Library;
use super::opening::{Opening, Scripts};
use super::program::{Instruction, Program};
use super::script::Script;
use super::slot::Slot;
use super::uid::{TableId, Uid};
use opproof_base::text::excerpt;
use opproof_base::trace::{End, Log, Machine, Outside, Run, Start, Stop};
use opproof_base::{Behaviour, Error, ErrorKind, Result};

#[derive(Clone)]
struct Emulator<'v> {
    stage: Rc<Stage<'v>>,
    state: State,
}

#[derive(Clone, Default, Hash)]
struct State {
    has_begun: bool,
    scripts: Scripts,
    /// The running scripts, by [`Lane`].
    threads: [Option<Thread>; 3],
    /// A duel whose script starts when the dialog has ended.
    duel: Option<Duel>,
    /// The line at which a script began a wait that never ends.
    stuck_at: Option<u32>,
    /// The starting values that the scenario left open, as they were answered.
    asked: BTreeMap<Fact, i32>,
    written: BTreeMap<Fact, i32>,
    /// The answers to whether a list of the scenario holds an item.
    held: BTreeMap<(&'static str, i32), bool>,
    cards: cards::Cards,
    pending: dialog::Pending,
    /// The last thing that the NPC said, which tells apart the ends of a dialog tree.
    last_text: Option<Uid>,
    npc: npc::Npc,
    target: Target,
    /// The lasting changes that no script can read back, by what they change.
    lasting: BTreeMap<String, String>,
    /// What has happened that matters to the player, such as the result of a duel.
    happened: BTreeSet<String>,
}

/// The scripts that can be under way at once. An earlier one runs first, and the later ones rest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Init,
    /// A dialog, or the script of an item or a dance.
    Dialog,
    Update,
}

#[derive(Clone, Hash)]
struct Thread {
    program: Rc<Program>,
    /// The index of an instruction. A thread that has run past the last one is over.
    next: usize,
}

/// Everything that the handler of a command works with.
struct Step<'s, 'o> {
    stage: &'s Stage<'s>,
    state: &'s mut State,
    outside: &'s mut Outside<'o>,
    log: &'s mut Log,
    thread: Thread,
}

pub(super) fn start_script<'v>(script: &Script<'_>, start: &Start<'v>) -> Result<Run<'v>> {
    let (setup, library) =
        (start.scenario.setup::<Setup>()?, Library::new(start.site, start.options));
    let others = setup.npc.row.map_or(Ok(Scripts::default()), |uid| {
        library.row(TableId::Npcs, uid).as_ref().map(Scripts::of_row).ok_or_else(|| {
            let message = format!("scenario: `npc.row` is {uid}, which no NPC table at hand holds");
            Error::new(ErrorKind::Scenario, 0, message)
        })
    })?;
    let opening = Opening::of_script(script, setup.slot, others, start);
    Ok(Emulator::run(Stage::new(setup, opening, library, None)))
}

pub(super) fn start_table<'v>(table: &'v Table<'v>, start: &Start<'v>) -> Result<Run<'v>> {
    let (setup, library) =
        (start.scenario.setup::<Setup>()?, Library::new(start.site, start.options));
    let opening = Opening::of_table(table, setup.slot, start)?;
    Ok(Emulator::run(Stage::new(setup, opening, library, Some(table))))
}

impl<'v> Emulator<'v> {
    fn run(stage: Stage<'v>) -> Run<'v> {
        let (scripts, target) = (stage.opening.scripts.clone(), stage.setup.target.clone());
        let state = State { scripts, target, npc: npc::Npc::at_start(&stage), ..State::default() };
        Run::new(Self { stage: Rc::new(stage), state })
    }

    fn begin(&mut self, log: &mut Log) {
        let Opening { slot, is_guess, .. } = self.stage.opening;
        let (state, is_empty) = (&mut self.state, self.stage.opening.scripts.get(slot).is_none());
        if is_guess {
            log.note(format!("no slot is given, so it runs as {slot}, which its commands fit"));
        } else if is_empty {
            log.note(format!("the {slot} script is empty"));
        }
        match slot {
            Slot::Init => {
                state.launch(Lane::Init, slot);
                state.launch(Lane::Update, Slot::Update);
            }
            Slot::Update => state.launch(Lane::Update, slot),
            Slot::Win => state.open_dialog(Some(slot), Stock::Won),
            Slot::Lose => state.open_dialog(Some(slot), Stock::Lost),
            Slot::Trigger | Slot::Use | Slot::Dance => state.launch(Lane::Dialog, slot),
        }
        state.has_begun = true;
    }
}

impl Machine for Emulator<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        if !self.state.has_begun {
            self.begin(log);
        }
        let Self { stage, state } = self;
        let take = |lane: Lane| Some((lane, state.threads[lane as usize].take()?));
        if let Some((lane, thread)) =
            [Lane::Init, Lane::Dialog, Lane::Update].into_iter().find_map(take)
        {
            Step { stage, state, outside, log, thread }.run(lane)?;
        }
        if state.threads.iter().any(Option::is_some) {
            return Ok(());
        }
        // The run ends in the turn of its last line. A turn later, the explorer would have merged
        // the paths that end at different lines.
        let stuck = |line| format!("the wait at line {line} has no time limit, and never ends");
        Err(Stop::new(End::Finished, state.stuck_at.map(stuck).unwrap_or_default()))
    }

    fn outcome(&self) -> Vec<String> {
        let State { happened, written, cards, lasting, last_text, .. } = &self.state;
        let written = written.iter().map(|(fact, value)| format!("{fact} = {value}"));
        let lasting = lasting.iter().map(|(what, value)| format!("{what} = {value}"));
        let said = last_text.map(|uid| match self.stage.library.text(uid, &[TableId::Dialog]) {
            Some(text) => format!("last text: {uid} ({})", excerpt(&text)),
            None => format!("last text: {uid}"),
        });
        let changes = happened.iter().cloned().chain(written).chain(cards.describe());
        changes.chain(lasting).chain(said).collect()
    }
}

impl Hash for Emulator<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl State {
    fn launch(&mut self, lane: Lane, slot: Slot) {
        let thread = |program: &Rc<Program>| Thread { program: program.clone(), next: 0 };
        self.threads[lane as usize] = self.scripts.get(slot).map(thread);
    }

    /// Starts the script in `slot`, or `stock` if there is none.
    fn open_dialog(&mut self, slot: Option<Slot>, stock: Stock) {
        let own = slot.and_then(|slot| self.scripts.get(slot).cloned());
        let program = own.unwrap_or_else(|| stock_program(stock));
        self.threads[Lane::Dialog as usize] = Some(Thread { program, next: 0 });
    }
}

impl Step<'_, '_> {
    /// Runs the thread's next instruction, and puts the thread back unless it is over.
    fn run(mut self, lane: Lane) -> Result<(), Stop> {
        let program = self.thread.program.clone();
        let instruction = &program.instructions[self.thread.next];
        self.thread.next += 1;
        let command = self.admit(instruction)?;
        self.dispatch(command, instruction)?;
        let is_over = match instruction.control(self.context()) {
            Control::End => true,
            Control::Pause | Control::Halt if lane == Lane::Init => true,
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
        if lane != Lane::Dialog {
            return;
        }
        self.state.pending = dialog::Pending::default();
        let (slot, stock) = match self.state.duel.take() {
            None => return,
            Some(Duel::Won) => (Some(Slot::Win), Stock::Won),
            Some(Duel::Caught) => (Some(Slot::Win), Stock::Caught(self.starting(Fact::Sphere))),
            Some(Duel::Lost) => (Some(Slot::Lose), Stock::Lost),
            Some(Duel::Fled) => (None, Stock::Fled),
        };
        self.state.open_dialog(slot, stock);
    }

    fn context(&self) -> Context {
        self.thread.program.slot.context()
    }

    fn warn(&mut self, message: String) {
        self.log.event("warning").with("message", message);
    }

    /// Whether the scenario's list `key` holds `item`.
    fn holds(&mut self, key: &'static str, item: i32) -> bool {
        *self.state.held.entry((key, item)).or_insert_with(|| self.outside.holds(key, item.into()))
    }
}
