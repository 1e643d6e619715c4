//! Starts a run, and decides which script takes the next step.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use opproof_base::text::excerpt;
use opproof_base::trace::{End, Log, Machine, Outside, Run, Start, Stop};
use opproof_base::{Error, ErrorKind, Result};

use super::setup::Setup;
use super::stage::Stage;
use super::state::{Lane, Npc, State};
use super::step::Step;
use crate::install::{Library, selected_row};
use crate::model::{Opening, Script, Scripts, Table};
use crate::tables::{Slot, Stock, TableId};

#[derive(Clone)]
struct Emulator<'v> {
    stage: Rc<Stage<'v>>,
    state: State,
}

pub(crate) fn start_script<'v>(script: &Script<'_>, start: &Start<'v>) -> Result<Run<'v>> {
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

pub(crate) fn start_table<'v>(table: &'v Table<'v>, start: &Start<'v>) -> Result<Run<'v>> {
    let (setup, library) =
        (start.scenario.setup::<Setup>()?, Library::new(start.site, start.options));
    let opening = Opening::of_table(table, selected_row(table, start)?.as_deref(), setup.slot)?;
    Ok(Emulator::run(Stage::new(setup, opening, library, Some(table))))
}

impl<'v> Emulator<'v> {
    fn run(stage: Stage<'v>) -> Run<'v> {
        let (scripts, target) = (stage.opening.scripts.clone(), stage.setup.target.clone());
        let state = State { scripts, target, npc: Npc::at_start(&stage), ..State::default() };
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
        self.stage.placement.iter().for_each(|placement| log.note(&placement.note));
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
        // The run must end in the same turn as its last line. One turn later, paths that end at
        // different lines would have equal states, and the explorer would merge them.
        let stuck = |line| format!("the wait at line {line} has no time limit, and never ends");
        let dead = state.is_cut_short.then(|| "the player is dead".to_owned());
        Err(Stop::new(End::Finished, dead.or(state.stuck_at.map(stuck)).unwrap_or_default()))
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
