//! Calls of the game.

use super::asked::{PC, key_of};
use crate::emulator::python::{Abort, Arguments, Eval, Interpreter, Open, OpenKind, Thing, Value};
use crate::emulator::setup::Heartbeat;
use crate::emulator::turn::Turn;
use crate::python::ast::Name;
use crate::python::engine;
use crate::tables::event::San;
use crate::tables::field::ObjectType;
use crate::tables::python::game_row;
use opproof_base::trace::Answer;

/// The key that says whether anyone but the attachee has a handler for the end of combat.
const OTHERS_EXIT_COMBAT: &str = "others.san_exit_combat";

/// Setters whose value a getter gives again, both taking a field first.
const ACCESSORS: [(&str, &str); 4] = [
    ("obj_set_int", "obj_get_int"),
    ("obj_set_int64", "obj_get_int64"),
    ("obj_set_obj", "obj_get_obj"),
    ("stat_base_set", "stat_base_get"),
];

impl Turn<'_, '_> {
    pub(super) fn starting_flag(&mut self, number: i64) -> bool {
        let flags = &mut self.state.starting_flags;
        *flags.entry(number).or_insert_with(|| self.outside.holds("global_flags", number))
    }

    /// Whether there is a fight. The event of the turn says so, or else the scenario.
    fn is_in_combat(&mut self) -> bool {
        let setup = &self.plan.setup;
        let implied = match self.first {
            San::ENTER_COMBAT | San::START_COMBAT | San::END_COMBAT => Some(true),
            San::HEARTBEAT if setup.heartbeat == Heartbeat::Combat => Some(true),
            San::DIALOG | San::EXIT_COMBAT => Some(false),
            _ => None,
        };
        let mut ask = || self.outside.fact("combat", &[false, true].map(Answer::Bool));
        let starts_so = setup.combat.or(implied).or(self.state.starts_in_combat);
        let starts_so = starts_so.unwrap_or_else(|| {
            *self.state.starts_in_combat.insert(ask() == Some(Answer::Bool(true)))
        });
        starts_so && !self.has_ended_combat
    }
}

impl Interpreter<'_, '_, '_> {
    pub(crate) fn call_game(
        &mut self,
        receiver: &Value,
        name: &Name,
        arguments: Arguments,
    ) -> Eval {
        let receiver = self.identified(receiver)?;
        let thing = match &receiver {
            Value::Game(thing) => Some(thing),
            Value::Open(_) => None,
            plain => return self.attribute(plain, name).and_then(|own| self.call(&own, arguments)),
        };
        let is_pc = matches!(thing, Some(Thing::Named(own)) if &**own == PC);
        let modelled = match (thing, &**name, &arguments.positional[..]) {
            _ if !arguments.keywords.is_empty() => None,
            (_, "begin_dialog", [target, line]) => self.begin_dialog(&receiver, target, line)?,
            (_, "begin_dialog", _) => return Err(self.wrong_arguments(name)),
            (_, "object_script_execute", [triggerer, san]) if self.is_attachee(&receiver) => {
                let san = self.event_of(san)?;
                Some(Value::Int(self.raise_event(san, triggerer.clone())?))
            }
            (Some(Thing::Scripts), "counter_get", [san, index]) => {
                Some(self.event_of(san).and_then(|san| self.counter(san, index))?)
            }
            (Some(Thing::Scripts), "counter_set", [san, index, value]) => {
                self.event_of(san).and_then(|san| self.set_counter(san, index, value))?;
                Some(Value::None)
            }
            (Some(Thing::Game), "random_range", [low, high]) => Some(self.random_range(low, high)?),
            (Some(Thing::Game), "combat_is_active", []) => {
                Some(Value::Int(self.turn.is_in_combat().into()))
            }
            (Some(Thing::Named(own)), "group_list", [])
                if is_pc || own.starts_with("game.party") =>
            {
                Some(self.party()?)
            }
            (_, "stat_level_get", [stat]) if is_pc => self.stat_of_pc(stat),
            _ => None,
        };
        match modelled {
            Some(result) => {
                self.uses(game_row(name));
                Ok(result)
            }
            None => self.record_method(&receiver, name, &arguments),
        }
    }

    fn record_method(&mut self, receiver: &Value, name: &str, arguments: &Arguments) -> Eval {
        let owner = self.describe(receiver);
        let is_absent = matches!(receiver, Value::Open(open) if open.kind == OpenKind::Absent);
        let result = self.record(&format!("{owner}.{name}"), arguments, is_absent)?;
        // A script that reads these back must not get the old answer, or a loop would never end.
        let getter = ACCESSORS.iter().find(|(setter, _)| *setter == name);
        let (read_as, value) = match (getter, &arguments.positional[..]) {
            (Some((_, getter)), [field, value]) => {
                (format!("{owner}.{getter}({})", self.spelt(field)?), value.clone())
            }
            (_, []) if name == "destroy" && matches!(receiver, Value::Open(_)) => {
                (owner, Value::Game(Thing::Null))
            }
            _ => return Ok(result),
        };
        self.reserve(16)?;
        self.heap_mut().write(key_of(&read_as), value);
        Ok(result)
    }

    /// Calls what the game or a module that is not at hand supplies.
    pub(crate) fn call_open(&mut self, open: &Open, arguments: Arguments) -> Eval {
        match open.is_number() {
            true => Err(self.type_error("a number cannot be called")),
            false => self.record(&open.name, &arguments, open.kind != OpenKind::Answer),
        }
    }

    fn record(&mut self, function: &str, arguments: &Arguments, is_absent: bool) -> Eval {
        let mut parts = Vec::new();
        for argument in &arguments.positional {
            parts.push(self.spelt(argument)?);
        }
        for (name, argument) in &arguments.keywords {
            parts.push(format!("{name}={}", self.spelt(argument)?));
        }
        self.spend(8 * parts.len())?;
        let python = format!("{function}({})", parts.join(", "));
        let event = self.event("game_call").with("call", key_of(&python).to_string());
        if is_absent {
            event.with("unverified", true);
            self.turn.log.note(
                "a function of a module that is not at hand is only recorded, as `unverified`; \
                 --scripts adds the base game's",
            );
        }
        Ok(self.supplied(&python, OpenKind::Answer))
    }

    fn stat_of_pc(&mut self, stat: &Value) -> Option<Value> {
        let number = match stat {
            Value::Open(open) => {
                if let OpenKind::Constant(number) = open.kind {
                    number
                } else {
                    None
                }
            }
            _ => stat.as_int(),
        };
        let is = |name| number.is_some() && number == engine::constant(name);
        match () {
            () if is("stat_intelligence") => Some(self.turn.intelligence()),
            () if is("stat_gender") => Some(Value::Int(self.turn.pc_is_male().into())),
            () => None,
        }
    }

    fn random_range(&mut self, low: &Value, high: &Value) -> Eval {
        /// A search of all paths tries every number of a range up to this size.
        const TRIED: u32 = 10;
        let (low, high) = (self.whole(low)?, self.whole(high)?);
        let bound = high.checked_sub(low).and_then(|span| u32::try_from(span).ok()?.checked_add(1));
        let bound = bound.ok_or_else(|| self.unmodelled("a draw from an empty or huge range"))?;
        let tried =
            if bound <= TRIED { Vec::from_iter(0..bound) } else { vec![0, bound / 2, bound - 1] };
        let drawn = low + i64::from(self.turn.outside.draw(bound, &tried)?);
        self.event("random").with("from", low).with("to", high).with("value", drawn);
        Ok(Value::Int(drawn))
    }

    /// The first true result of a method, over a tuple of objects.
    pub(crate) fn anyone(&mut self, group: &Value, method: &Name, argument: &Value) -> Eval {
        self.uses(game_row("anyone"));
        if !matches!(group, Value::Tuple(_) | Value::Open(_)) {
            return Err(self.type_error("`anyone` takes a tuple"));
        }
        for member in self.collect(group)? {
            if !matches!(member, Value::Game(_) | Value::Open(_)) {
                return Err(self.unmodelled("`anyone` of what is no object of the game"));
            }
            let result = self.call_game(&member, method, vec![argument.clone()].into())?;
            if self.truth(&result)? {
                return Ok(result);
            }
        }
        Ok(Value::Bool(false))
    }

    fn raise_event(&mut self, san: San, triggerer: Value) -> Eval<i64> {
        self.check_import_depth()?;
        self.log();
        let outer = self.turn.triggerer.replace(triggerer);
        let result = self.turn.raise_within(san, self.turn.running);
        self.turn.triggerer = outer;
        result.map_err(Abort::from)
    }

    /// Gives no result if the receiver is no player character, for whom the call does nothing.
    fn begin_dialog(
        &mut self,
        receiver: &Value,
        target: &Value,
        line: &Value,
    ) -> Eval<Option<Value>> {
        let target = self.identified(target)?;
        if !matches!(
            target,
            Value::Game(Thing::Named(_) | Thing::Null) | Value::Open(_) | Value::None
        ) {
            return Err(self.type_error("`begin_dialog` takes an object first"));
        }
        let Ok(line) = i32::try_from(self.whole(line)?) else {
            return Err(self.error("OverflowError", "the line does not fit 32 bits"));
        };
        if !self.is_player_character(receiver)? {
            return Ok(None);
        }
        if self.is_attachee(&target) {
            self.event("begin_dialog").with("line", line);
            self.turn.state.begun_dialog = Some(line);
        } else {
            let name = self.describe(&target);
            self.event("begin_dialog").with("line", line).with("with", name);
            self.turn.log.note("a conversation with another than the attachee is not played");
        }
        self.end_combat()?;
        Ok(Some(Value::None))
    }

    fn is_player_character(&mut self, object: &Value) -> Eval<bool> {
        Ok(match object {
            Value::Game(Thing::Named(name)) if &**name == PC => true,
            _ if self.is_attachee(object) => self.turn.subject.object_type == Some(ObjectType::PC),
            Value::Game(Thing::Null) => false,
            Value::Game(Thing::Named(name)) if &**name == "triggerer" => false,
            // Scripts ask it of those whom they know to be one, so the question is the rarer case.
            _ => !self.ask_truth(&format!("{}.type != obj_t_pc", self.describe(object)))?,
        })
    }

    /// TemplePlus ends combat within `begin_dialog`, so every fighter's handler runs in there.
    fn end_combat(&mut self) -> Eval<()> {
        let has_handler = self.turn.state.slots.get(San::EXIT_COMBAT).script != 0;
        if (has_handler || self.turn.new_sid.is_some()) && self.turn.is_in_combat() {
            self.turn.has_ended_combat = true;
            self.event("combat_ends");
            let pending = self.turn.new_sid;
            if has_handler {
                self.raise_event(San::EXIT_COMBAT, self.turn.attachee())?;
            }
            if let Some(id) = self.turn.new_sid
                && self.ask_truth(OTHERS_EXIT_COMBAT)?
            {
                self.turn.new_sid = None;
                self.event("new_sid_lost").with("script", id);
            }
            if let (Some(id), None) = (pending, self.turn.new_sid) {
                self.turn.remember_once(format_args!("new_sid {id} is lost as combat ends"));
            }
        }
        self.turn.has_ended_combat = true;
        Ok(())
    }
}
