//! Pages, choices, mini games and duels: the commands that wait for the player.

use opproof_base::Result;
use opproof_base::text::excerpt;
use opproof_base::trace::{Answer, Datum, Stop};

use super::setup::Duel;
use super::state::Lane;
use super::step::Step;
use crate::model::Instruction;
use crate::tables::{DUEL_RESULTS, Slot, Stock, TableId, Uid};

/// The arenas that a duel is drawn from, by the highest level that they serve.
const ARENAS: [(i32, &[i32]); 3] =
    [(25, &[220, 223, 229]), (40, &[221, 224, 226, 230]), (i32::MAX, &[222, 225, 227, 228])];
const GROUP_ARENAS: i32 = 1000;

impl Step<'_, '_> {
    pub(super) fn say(&mut self, at: &Instruction) {
        self.state.last_text = Some(at.uid(0));
        self.record("subtitle", at);
    }

    pub(super) fn talk(&mut self, at: &Instruction) {
        self.state.pending.page = Some(at.uid(0));
        self.record("page", at);
    }

    pub(super) fn choice(&mut self, at: &Instruction) {
        self.state.pending.choices.push((at.int(0), at.uid(1)));
        let number = self.state.pending.choices.len();
        self.event_of("choice", at).with("number", number);
    }

    pub(super) fn set_talk_labels(&mut self, at: &Instruction) {
        let [yes, no, buttons] = at.ints();
        self.state.pending.yes_no = (buttons == 1).then_some((yes, no));
        self.record("buttons", at);
    }

    /// Serves the first thing that is pending, and consumes it. Opening a page, a shop or a
    /// lottery drops the pending choices.
    pub(super) fn wait_for_user(&mut self) -> Result<(), Stop> {
        let pending = &mut self.state.pending;
        let choices = std::mem::take(&mut pending.choices);
        if let Some(text) = pending.page.take() {
            self.state.last_text = Some(text);
            self.turn_page()
        } else if let Some(shop) = pending.shop.take() {
            self.visit_shop(&shop)
        } else if !pending.lottery.is_empty() {
            self.visit_lottery()
        } else if !choices.is_empty() {
            let texts: Vec<_> = choices.iter().map(|&(_, text)| self.choice_text(text)).collect();
            let picked = self.ask(&texts)?;
            self.log.way("choice");
            self.jump(choices[picked].0)
        } else {
            self.log.way("click");
            Ok(())
        }
    }

    fn turn_page(&mut self) -> Result<(), Stop> {
        let Some((yes, no)) = self.state.pending.yes_no else {
            self.log.way("page");
            return Ok(());
        };
        let (way, label) = [("yes", yes), ("no", no)][self.ask(&["Yes".into(), "No".into()])?];
        self.log.way(way);
        self.jump(label)
    }

    /// The index of the player's next answer among `options`.
    pub(super) fn ask(&mut self, options: &[String]) -> Result<usize, Stop> {
        let numbers: Vec<_> = (1..=options.len() as i64).map(Answer::Int).collect();
        let prompt = || {
            let numbered = (1..).zip(options).map(|(n, text)| format!("{n} = {}", excerpt(text)));
            numbered.collect::<Vec<_>>().join(", ")
        };
        let picked = self.outside.choose("choices", &numbers, prompt)?;
        self.log.event("answer").with("number", picked + 1).with("text", options[picked].clone());
        Ok(picked)
    }

    fn choice_text(&self, uid: Uid) -> String {
        let text = self.stage.library.text(uid, &[TableId::Dialog, TableId::Texts]);
        text.unwrap_or_else(|| uid.to_string())
    }

    pub(super) fn sub_game(&mut self, at: &Instruction, won: i32) -> Result<(), Stop> {
        self.state.pending.choices.clear();
        self.record("sub_game", at);
        match self.result_of("sub_games", &["solved", "cancelled"])? {
            0 => self.jump(won),
            _ => Ok(()),
        }
    }

    pub(super) fn fight(&mut self, arena: i32, is_group: bool) -> Result<(), Stop> {
        let arena = match (arena, self.state.npc.first_level()) {
            (-1, None) => None,
            (-1, Some(level)) => {
                let (_, arenas) = ARENAS[ARENAS.partition_point(|&(highest, _)| highest < level)];
                let drawn = arenas[self.outside.draw(arenas.len() as u32, &[0])? as usize];
                Some(if is_group { drawn + GROUP_ARENAS } else { drawn })
            }
            (fixed, _) => Some(fixed),
        };
        let arena = arena.map_or("by_level".into(), Datum::from);
        self.log.event("duel").with("arena", arena).with("group", is_group);
        self.settle_duel()
    }

    pub(super) fn play_in_arena(&mut self, at: &Instruction) -> Result<(), Stop> {
        self.record("playInArena", at);
        self.settle_duel()
    }

    fn settle_duel(&mut self) -> Result<(), Stop> {
        let result = self.result_of("duels", DUEL_RESULTS)?;
        self.state.duel = Some([Duel::Won, Duel::Caught, Duel::Lost, Duel::Fled][result]);
        self.state.happened.insert(format!("duel: {}", DUEL_RESULTS[result]));
        Ok(())
    }

    /// The index among `ways` of the next item of the list `key`. The first is the default.
    fn result_of(&mut self, key: &str, ways: &[&'static str]) -> Result<usize, Stop> {
        let options: Vec<_> = ways.iter().map(|&way| Answer::Word(way.into())).collect();
        let result = self.outside.next(key, &options)?.unwrap_or(0);
        self.log.way(ways[result]);
        Ok(result)
    }

    pub(super) fn start_prelude(&mut self) {
        if self.state.threads[Lane::Dialog as usize].is_some() || self.state.is_dialog_closing {
            return self.warn("a dialog is open already".to_owned());
        }
        self.log.event("dialog");
        self.state.open_dialog(Some(Slot::Trigger), Stock::Attack);
    }
}
