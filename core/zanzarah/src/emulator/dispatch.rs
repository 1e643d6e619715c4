//! Leads from a command to its handler. A row with no behaviour does not compile.

use opproof_base::Result;
use opproof_base::text::excerpt;
use opproof_base::trace::{Datum, Event, Stop};

use super::facts::{CardType, Fact};
use super::step::Step;
use crate::model::{Instruction, Value};
use crate::tables::Command::*;
use crate::tables::{Command, Context, Kind};

impl Step<'_, '_> {
    pub(super) fn dispatch(&mut self, command: Command, at: &Instruction) -> Result<(), Stop> {
        let [first, second, third] = at.ints();
        match command {
            Label | EndIf | Exit | ModifyEffect => {}
            Else => self.thread.next = at.skip_to,
            Goto => self.jump(first)?,
            GotoRandomLabel => self.goto_random_label(first, second)?,
            GotoLabelByRandom => self.goto_label_by_random(first, second)?,
            SetGlobal => self.set_global(first, second),

            BeginIfGlobal => self.if_equal(at, Fact::Global(first), second),
            IfNpcModifierHasValue => self.if_equal(at, Fact::Modifier, first),
            IfCloseToWaypoint => self.if_equal(at, Fact::Waypoint, first),
            IfNumberOfNpcsIs => self.if_equal(at, Fact::Npcs(at.uid(1)), first),
            IfIsWizform => self.if_equal(at, Fact::Target, first),
            IfPlayerIsClose => self.if_player_is_close(at, first)?,
            IfTriggerIsActive => self.if_trigger_is_active(at, first)?,
            IfTriggerIsEnabled => self.if_trigger_is_enabled(at, first),
            IfPlayerHasCards => self.if_player_has_cards(at, first, second, third),
            IfPlayerHasSpecials => self.if_player_has_specials(at, first, second),

            Say => self.say(at),
            Talk => self.talk(at),
            Choice => self.choice(at),
            SetTalkLabels => self.set_talk_labels(at),
            WaitForUser => self.wait_for_user()?,
            SubGame => self.sub_game(at, third)?,
            Fight => self.fight(first, second != 0)?,
            PlayInArena => self.play_in_arena(at)?,
            StartPrelude => self.start_prelude(),
            TradingCurrency => self.trading_currency(at),
            TradingItem => self.offer(at, CardType::Item)?,
            TradingSpell => self.offer(at, CardType::Spell)?,
            TradingWizform => self.offer(at, CardType::Fairy)?,
            SetupGambling => self.setup_gambling(first, second, third)?,

            GivePlayerCards => self.give_player_cards(first, second, third)?,
            GivePlayerPresent => self.give_player_present()?,
            RemovePlayerCards => self.remove_player_cards(first, second, third),
            KillPlayer => {
                self.state.is_player_dead = true;
                self.record_happening("player_killed", at);
            }
            PlayPlayerAnimation => self.play_player_animation(first),
            ModifyWizform => self.modify_wizform(at, first, second),

            SetModel => self.set_model(at.word()),
            PlayAnimation => self.play_animation(at, first, second),
            LookAtPlayer => self.look_at_player(at, first, second),
            SetNpcModifier => self.set_npc_modifier(first, second, third),
            ChangeDatabase => self.change_database(at)?,
            RemoveNpc => self.remove_npc(),
            ChangeWaypoint => self.change_waypoint(first, second),
            MoveSystem => self.move_system(at)?,
            DeployNpcAtTrigger => self.deploy_npc_at_trigger(first, at.value(1)),
            Wizform => self.wizform(first, second, third),
            DefaultWizForm => self.default_wizform(first, second, third)?,
            DefaultDeck => self.default_deck(first, second),
            Spell => self.spell(first, second, third),
            RemoveWizForms => self.remove_wizforms(),
            Revive if self.context() == Context::Npc => {
                _ = self.log.event("mana").with("deck", "npc")
            }
            Revive => _ = self.log.event("mana").with("deck", "player"),

            // No script can read these effects back, so the event is all that there is to them.
            SetCamera => self.record("camera", at),
            LockUserInput => self.record("input", at),
            SetNpcType => self.record("npc_type", at),
            SetCollision => self.record("collision", at),
            MovementSpeed => self.record("speed", at),
            LookAtTrigger => self.record("face", at),
            StartActorEffect => self.record("effect", at),
            PlayAmyVoice => self.record("voice", at),
            PlaySound if self.context() == Context::Npc => {
                _ = self.log.event("sound").with("sound", "pixie")
            }
            PlaySound => self.record("sound", at),
            Delay => self.record("wait", at),
            Idle => _ = self.log.event("wait").with("tenths", 1),
            CreateDynamicItems => self.record_happening("items_dropped", at),
            RemoveNpcAtTrigger => self.record_happening("npc_removed", at),

            // The effects of these are not known. The first ones last, going by their names.
            CatchWizform | NpcWizFormEscapes | TradeWizform | ModifyTrigger | UnlockDoor
            | EndGame | CreateSceneObjects | RemoveBehavior => {
                self.record_happening(command.name(), at)
            }
            Dance | Ask | ChafferWizForms | StartEffect | PlayVideo | EndActorEffect
            | CreateDynamicModel | DeploySound | EvolveWizForm => self.record(command.name(), at),
        }
        Ok(())
    }

    /// Logs an event that holds the arguments by name, with the text behind each UID.
    pub(super) fn record(&mut self, kind: &'static str, at: &Instruction) {
        self.event_of(kind, at);
    }

    /// As [`Step::record`], and returns the event for more details.
    pub(super) fn event_of(&mut self, kind: &'static str, at: &Instruction) -> &mut Event {
        let event = self.log.event(kind);
        let parameters = at.command.iter().flat_map(|command| command.spec().parameters);
        for (position, parameter) in parameters.enumerate() {
            let is_uid = matches!(parameter.kind, Kind::Uid(_));
            let missing = if is_uid { Value::Uid(at.uid(position)) } else { Value::Int(0) };
            match at.value(position).unwrap_or(missing) {
                _ if parameter.name.starts_with("unused") => {}
                Value::Int(value) if matches!(parameter.kind, Kind::Flag(_)) => {
                    event.with(parameter.name, value != 0);
                }
                Value::Int(value) => {
                    let name =
                        parameter.kind.name_of(value).filter(|_| parameter.kind != Kind::Camera);
                    event.with(parameter.name, name.map_or(value.into(), Datum::from));
                }
                Value::Word(word) => _ = event.with(parameter.name, shown(word)),
                Value::Uid(uid) => {
                    let (key, text_key) = match parameter.name {
                        "text" => ("uid", "text".to_owned()),
                        name => (name, format!("{name}_text")),
                    };
                    event.with(key, uid.to_string());
                    if let Some(text) = self.stage.library.text(uid, parameter.kind.tables()) {
                        event.with(text_key, text);
                    }
                }
            }
        }
        event
    }

    /// Logs an event that also belongs in the outcome of the run.
    fn record_happening(&mut self, kind: &'static str, at: &Instruction) {
        self.record(kind, at);
        self.state.happened.insert(at.text());
    }
}

/// A name from a script or an actor file, fit for a trace.
pub(super) fn shown(name: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(&name[..name.len().min(256)]))
}
