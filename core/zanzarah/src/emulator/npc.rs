//! The NPC itself: its row, modifier, actor, place and deck.

use std::sync::Arc;

use opproof_base::Result;
use opproof_base::trace::{Answer, Datum, Stop};

use super::dispatch::shown;
use super::facts::{DECK_SLOTS, Fact, NONE};
use super::state::{Fairy, Lane};
use super::step::Step;
use crate::model::{Instruction, Scripts, Value};
use crate::tables::{Animation, Context, Control, Slot};

impl Step<'_, '_> {
    pub(super) fn set_npc_modifier(&mut self, scene: i32, trigger: i32, value: i32) {
        let own = &self.stage.setup.npc;
        let is_own = |number: i32, own: Option<i32>| number < 0 || own == Some(number);
        let event = self.log.event("modifier").with("value", value);
        if is_own(scene, own.scene) && is_own(trigger, own.trigger) {
            return self.write(Fact::Modifier, value);
        }
        event.with("scene", scene).with("trigger", trigger);
        let other = format!("modifier of scene {scene}, trigger {trigger}");
        self.state.lasting.insert(other, value.to_string());
    }

    /// The dialog goes on, but the new Init runs before its next line.
    pub(super) fn change_database(&mut self, at: &Instruction) -> Result<(), Stop> {
        let row = at.uid(0);
        self.record("row", at);
        self.state.scripts = match self.stage.scripts_of(row) {
            Some(scripts) => scripts,
            None if self.stage.has_npc_table() => {
                return Err(Stop::fault(format!("the NPC table has no row {row}")));
            }
            None => {
                self.log.note(format!("row {row} is not at hand, so its scripts count as empty"));
                Scripts { row: Some(row), ..Scripts::default() }
            }
        };
        self.state.lasting.insert("npc.row".to_owned(), row.to_string());
        self.state.launch(Lane::Init, Slot::Init);
        // Most Update scripts loop for ever, and a run that starts with a dialog ends with it.
        if self.stage.opening.slot.context() == Context::Npc {
            self.state.launch(Lane::Update, Slot::Update);
        } else if self.state.scripts.get(Slot::Update).is_some() {
            self.log.event("update_installed").with("script", format!("{row}/update"));
        }
        Ok(())
    }

    pub(super) fn remove_npc(&mut self) {
        self.state.npc.is_removed = true;
        self.state.threads[Lane::Dialog as usize] = None;
        self.state.happened.insert("the NPC is removed".to_owned());
        self.log.event("npc_removed");
    }

    pub(super) fn set_model(&mut self, name: Arc<[u8]>) {
        let actors = self.stage.library.actors();
        self.log.event("model").with("actor", shown(&name));
        if !actors.is_empty() && actors.find(&name).is_none() {
            self.warn("no actor file at hand has this name".to_owned());
        }
        self.state.npc.model = Some(name);
    }

    pub(super) fn play_animation(&mut self, at: &Instruction, animation: i32, tenths: i32) {
        let model = self.state.npc.model.clone();
        self.animate("animation", model.as_deref(), Animation(animation));
        self.wait(at, tenths);
    }

    pub(super) fn play_player_animation(&mut self, animation: i32) {
        let model = self.stage.setup.player.model.as_deref().map(str::as_bytes);
        self.animate("player_animation", model, Animation(animation));
    }

    /// Logs an animation, with the file that the actor has for it.
    fn animate(&mut self, kind: &'static str, model: Option<&[u8]>, animation: Animation) {
        let name = animation.op().map_or(animation.0.into(), |op| Datum::from(op.name()));
        let event = self.log.event(kind).with("type", name);
        let Some(actor) = model.and_then(|model| self.stage.library.actors().find(model)) else {
            return;
        };
        if let Some(file) = actor.file(animation) {
            event.with("file", shown(file));
        } else if actor.lacks(animation) {
            self.warn("the actor has no such animation".to_owned());
        }
    }

    /// The names of the modes are disputed, so the trace has the number.
    pub(super) fn look_at_player(&mut self, at: &Instruction, tenths: i32, mode: i32) {
        self.log.event("face_player").with("mode", mode);
        self.wait(at, tenths);
    }

    fn wait(&mut self, at: &Instruction, tenths: i32) {
        match at.control(self.context()) {
            Control::Pause => _ = self.log.event("wait").with("tenths", tenths),
            Control::Halt => _ = self.log.event("wait").with("endless", true),
            _ => {}
        }
    }

    pub(super) fn change_waypoint(&mut self, from: i32, to: i32) {
        let walks = [NONE, from].contains(&self.read(Fact::Waypoint));
        self.log.way(if walks { "arrived" } else { "refused" });
        self.stand_at(if walks { to } else { NONE });
    }

    /// Which waypoint is picked depends on the scene, so the scenario says, with -1 for none.
    pub(super) fn move_system(&mut self, at: &Instruction) -> Result<(), Stop> {
        self.record("move", at);
        let mut options = self.stage.hints().candidates(Fact::Waypoint, NONE);
        options.extend(self.stage.setup.waypoints.iter().map(|&waypoint| i64::from(waypoint)));
        let answers: Vec<_> = options.iter().copied().map(Answer::Int).collect();
        match self.outside.next("waypoints", &answers)?.map(|picked| options[picked] as i32) {
            None | Some(NONE) => _ = self.log.way("stayed"),
            Some(waypoint) => {
                self.log.way("arrived");
                self.stand_at(waypoint);
            }
        }
        Ok(())
    }

    pub(super) fn deploy_npc_at_trigger(&mut self, trigger: i32, who: Option<Value<'_>>) {
        let in_dialog = self.context() == Context::Dialog;
        let (name, is_own) = match who {
            Some(Value::Uid(_)) if !in_dialog => {
                return self.warn("only a dialog can move an NPC by its UID".to_owned());
            }
            Some(Value::Uid(row)) => (row.to_string(), self.state.scripts.row == Some(row)),
            Some(Value::Int(1)) => ("player".to_owned(), false),
            _ => ("npc".to_owned(), true),
        };
        self.log.event("position").with("who", name).with("trigger", trigger);
        if in_dialog && is_own {
            self.stand_at(NONE);
        }
    }

    fn stand_at(&mut self, waypoint: i32) {
        self.write(Fact::Waypoint, waypoint);
        self.log.event("waypoint").with("id", waypoint);
    }

    pub(super) fn wizform(&mut self, slot: i32, id: i32, level: i32) {
        self.state.npc.deck[slot as usize] = Some(Fairy { level: Some(level) });
        self.log.event("npc_deck").with("slot", slot).with("fairy", id).with("level", level);
    }

    /// With a negative id, the second argument is a wild group and not a slot.
    pub(super) fn default_wizform(&mut self, id: i32, second: i32, level: i32) -> Result<(), Stop> {
        if id < 0 {
            self.state.npc.deck[0] = Some(Fairy { level: None });
            self.log.event("npc_deck").with("slot", 0).with("wild_group", second);
        } else if (0..DECK_SLOTS).contains(&second) {
            self.wizform(second, id, level);
        } else {
            return Err(Stop::fault(format!("deckSlot is {second}, which is not from 0 to 4")));
        }
        let slot = if id < 0 { 0 } else { second };
        self.log.event("npc_spell").with("slot", slot).with("spell", "random");
        Ok(())
    }

    pub(super) fn default_deck(&mut self, group: i32, level: i32) {
        let Ok(extra @ 0..=2) = usize::try_from(group) else {
            return self.warn(format!("{group} is no known group, so the deck stays as it is"));
        };
        self.state.npc.deck[..3 + extra].fill(Some(Fairy { level: None }));
        self.log.event("npc_deck").with("random_fairies", 3 + extra).with("below_level", level);
    }

    pub(super) fn spell(&mut self, slot: i32, spell_slot: i32, spell: i32) {
        let event = self.log.event("npc_spell");
        event.with("slot", slot).with("spell_slot", spell_slot).with("spell", spell);
        if self.state.npc.deck[slot as usize].is_none() {
            self.warn(format!("no fairy was put in slot {slot}"));
        }
    }

    pub(super) fn remove_wizforms(&mut self) {
        self.state.npc.deck = Default::default();
        self.log.event("npc_deck").with("fairies", 0);
    }
}
