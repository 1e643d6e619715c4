//! Conversations: a line of the NPC, the replies that it offers, the choice, and the goto.

use std::sync::Arc;

use super::python::ByAddress;
use super::state::{Alone, Conversation, Next};
use super::turn::Turn;
use crate::install::DialogFile;
use crate::limits;
use crate::model::dialog::Line;
use crate::tables::dialog::{CodeAction, Goto, REPLY_ROOM, Speaker};
use crate::tables::event::San;
use opproof_base::trace::{Answer, End, Stop};

/// The size of the engine's buffer for a text that it shows.
const TEXT_BYTES: usize = 1_000;

impl Turn<'_, '_> {
    /// Plays the next line, or opens the conversation that a script has begun.
    pub(super) fn converse(&mut self) -> Result<(), Stop> {
        self.has_ended_combat = true;
        let Some(Conversation { script, file, next }) = self.state.conversation.take() else {
            self.state.conversation = self.state.begun_dialog.take().and_then(|key| self.open(key));
            return Ok(());
        };
        let next = match next {
            Next::NpcLine { place, runs_effect } => {
                self.npc_line(script, &file, place, runs_effect)
            }
            Next::Choice { offered } => self.choice(script, &file, &offered),
        };
        self.state.conversation = next?.map(|next| Conversation { script, file, next });
        Ok(())
    }

    fn open(&mut self, key: i32) -> Option<Conversation> {
        let script = self.state.slots.get(San::DIALOG).script;
        let Some(file) = self.find_dialog(script) else {
            self.log.event("no_dialog").with("script", script);
            return None;
        };
        if let Some(stop) = &file.loaded.stop {
            let (name, line) = (file.name(), file.text_line(stop.offset));
            self.log.note(format!("{name} stops loading at line {line}: {stop}"));
        }
        let next = self.go_to(&file, key, true)?;
        Some(Conversation { script, file: ByAddress(file), next })
    }

    /// The dialog that the id of `san_dialog` picks.
    fn find_dialog(&mut self, id: i32) -> Option<Arc<DialogFile>> {
        let files = match &self.plan.alone {
            Some(Alone::Dialog { id: own, file }) if *own == id => return Some(Arc::clone(file)),
            _ if id == 0 => return None,
            _ => self.plan.install.dialogs(id),
        };
        if files.len() > 1 {
            let names = Vec::from_iter(files.iter().map(|file| file.name())).join(", ");
            self.log.note(format!("the id {id} has several dialogs; the first is taken: {names}"));
        }
        files.into_iter().next()
    }

    /// A key that no line has shows nothing and offers no reply, which ends the conversation here.
    fn go_to(&mut self, file: &DialogFile, key: i32, runs_effect: bool) -> Option<Next> {
        let place = file.loaded.find(key);
        if place.is_none() {
            self.log.event("missing_line").with("key", key);
            self.log.note(format!("{} has no line {key}", file.name()));
            self.remember(format_args!("the conversation comes to the missing line {key}"));
        }
        Some(Next::NpcLine { place: place?, runs_effect })
    }

    fn follow(&mut self, file: &DialogFile, goto: Goto) -> Option<Next> {
        self.go_to(file, goto.key()?, matches!(goto, Goto::Line(_)))
    }

    /// The engine does not check that the line is the NPC's, so a goto can make it say a reply.
    fn npc_line(
        &mut self,
        script: i32,
        file: &DialogFile,
        place: usize,
        runs_effect: bool,
    ) -> Result<Option<Next>, Stop> {
        let line = &file.loaded.lines()[place];
        let is_same_for_all = line.code().is_some() || line.text == line.female;
        let text = if is_same_for_all || self.pc_is_male() { &line.text } else { &line.female };
        self.begin_line(file, line, Speaker::Npc, text);
        if line.speaker() == Speaker::Player {
            self.log.event("players_line");
        }
        if let Some(effect) = line.effect().filter(|_| runs_effect) {
            self.dialog_effect(script, effect, line.key.value)?;
        }
        if let Some(goto) = line.goto().filter(|_| line.speaker() == Speaker::Npc) {
            return Ok(self.follow(file, goto));
        }
        let offered = self.offer_replies(script, file, place)?;
        if offered.is_empty() {
            self.log.event("no_replies");
            return Ok(None);
        }
        Ok(Some(Next::Choice { offered }))
    }

    fn offer_replies(
        &mut self,
        script: i32,
        file: &DialogFile,
        place: usize,
    ) -> Result<Vec<usize>, Stop> {
        let (replies, mut offered) = (file.loaded.replies(place), Vec::new());
        self.spend_on_dialog(replies.len())?;
        for place in replies {
            let reply = &file.loaded.lines()[place];
            let (key, bound) = (reply.key.value, reply.bound.as_ref().map_or(1, |own| own.value));
            if offered.len() == REPLY_ROOM {
                self.log.event("no_room").with("key", key);
                break;
            }
            self.spend_on_dialog(limits::PYTHON_WORK_PER_EVENT)?;
            let obstacle = match reply.test() {
                _ if !self.intelligence_allows(bound.into()) => Some("intelligence"),
                Some(test) if !self.dialog_test(script, test, key)? => Some("test"),
                _ => None,
            };
            if let Some(obstacle) = obstacle {
                self.log.event("withheld").with("key", key).with("by", obstacle);
            } else {
                offered.push(place);
                self.log.event("offer").with("choice", offered.len()).with("key", key);
            }
        }
        Ok(offered)
    }

    fn choice(
        &mut self,
        script: i32,
        file: &DialogFile,
        offered: &[usize],
    ) -> Result<Option<Next>, Stop> {
        let (lines, code_page) = (file.loaded.lines(), self.plan.code_page);
        let options = Vec::from_iter((1..=offered.len() as i64).map(Answer::Int));
        let prompt = || {
            let texts = offered.iter().map(|&place| code_page.lossy(shown(&lines[place].text)));
            let numbered = (1..).zip(texts).map(|(number, text)| format!("{number} \"{text}\""));
            Vec::from_iter(numbered).join(", ")
        };
        let reply = &lines[offered[self.outside.choose("choices", &options, prompt)?]];
        self.begin_line(file, reply, Speaker::Player, &reply.text);
        if let Some(effect) = reply.effect() {
            self.dialog_effect(script, effect, reply.key.value)?;
        }
        let goto = reply.goto().unwrap_or(Goto::End);
        self.log.way(goto.op().name());
        Ok(self.follow(file, goto))
    }

    fn begin_line(&mut self, file: &DialogFile, line: &Line, speaker: Speaker, text: &[u8]) {
        let text = format!("\"{}\"", self.plan.code_page.lossy(shown(text)));
        self.log.step(&file.name().into(), line.key.value as u32, speaker.op()).operands(text);
        self.steps += 1;
        let Some(code) = line.code() else { return };
        self.log.event("code").with("name", code.name);
        if code.action == CodeAction::Unknown {
            self.log.not_modelled();
        }
    }

    /// Counts work on a dialog against the budget that it shares with Python.
    fn spend_on_dialog(&mut self, units: usize) -> Result<(), Stop> {
        self.state.work.0 += units;
        self.log.costs(units / limits::PYTHON_WORK_PER_STEP);
        if self.state.work.0 > self.plan.max_work() {
            let reason = format!("the limit on operations is {}", self.plan.max_work());
            return Err(Stop::new(End::Budget, reason));
        }
        Ok(())
    }
}

fn shown(text: &[u8]) -> &[u8] {
    &text[..text.len().min(TEXT_BYTES)]
}
