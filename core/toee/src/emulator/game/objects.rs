//! The attributes and items of the game's objects.

use super::asked::{NULL, PC, key_of};
use super::progress::quest_state_name;
use crate::emulator::python::{Eval, Interpreter, Object, OpenKind, Thing, Value};
use crate::emulator::setup::{Action, FLAGS, QUESTS, Triggerer, VARS};
use crate::emulator::turn::Turn;
use crate::limits;
use crate::python::ast::Name;
use crate::python::engine;
use crate::tables::event::San;
use crate::tables::field::ObjectType;
use crate::tables::python::game_row;

/// The methods that are modelled, and so must be known as such when they are only named.
const METHODS: [&str; 4] = ["begin_dialog", "object_script_execute", "counter_get", "counter_set"];

impl Turn<'_, '_> {
    /// How scenario keys call the subject. Whatever may be an NPC has the name that dialogs use.
    pub(super) fn attachee_name(&self) -> &'static str {
        match self.subject.object_type {
            None | Some(ObjectType::NPC) => "npc",
            Some(_) => "attachee",
        }
    }

    pub(crate) fn attachee(&self) -> Value {
        match self.subject.is_ground {
            true => Value::Game(Thing::Null),
            false => Value::Game(Thing::Named(self.attachee_name().into())),
        }
    }

    /// What the handler of an event is called with.
    pub(crate) fn arguments_of(&self, san: San) -> Vec<Value> {
        let named = |name: &str| Value::Game(Thing::Named(name.into()));
        let triggerer = self.triggerer.clone().unwrap_or_else(|| match self.plan.setup.triggerer {
            Triggerer::Party => named(PC),
            Triggerer::Other => named("triggerer"),
            Triggerer::Attachee => self.attachee(),
        });
        match san {
            San::TRAP => vec![named("trap"), triggerer],
            San::SPELL_CAST => vec![self.attachee(), triggerer, named("spell")],
            _ => vec![self.attachee(), triggerer],
        }
    }

    /// What a function that is traced on its own gets for a parameter, going by its name.
    pub(crate) fn argument_named(&self, parameter: &Name) -> Value {
        match &**parameter {
            "attachee" | "npc" => self.attachee(),
            "triggerer" | PC => Value::Game(Thing::Named(PC.into())),
            _ => Value::open(parameter.clone(), OpenKind::Answer),
        }
    }
}

impl Interpreter<'_, '_, '_> {
    /// What the module `toee` holds under a name.
    pub(crate) fn engine_name(name: &Name) -> Option<Value> {
        Some(match &**name {
            "game" => Value::Game(Thing::Game),
            NULL => Value::Game(Thing::Null),
            "anyone" => Value::Builtin("anyone"),
            "PyObjHandle" => Value::Builtin("PyObjHandle"),
            _ if engine::is_object(name) => Value::open(name.clone(), OpenKind::Answer),
            _ if engine::looks_like_constant(name) => {
                Value::open(name.clone(), OpenKind::Constant(engine::constant(name)))
            }
            _ => return None,
        })
    }

    pub(crate) fn name_of(&self, thing: &Thing) -> String {
        match thing {
            Thing::Game => "game".to_owned(),
            Thing::Flags => "game.global_flags".to_owned(),
            Thing::Vars => "game.global_vars".to_owned(),
            Thing::Quests => "game.quests".to_owned(),
            Thing::Quest(number) => format!("game.quests[{number}]"),
            Thing::Counters(_) => "game.counters".to_owned(),
            Thing::Scripts => format!("{}.scripts", self.turn.attachee_name()),
            Thing::Null => NULL.to_owned(),
            Thing::Named(name) => name.to_string(),
        }
    }

    /// The object that a value stands for, as far as the path has learnt that.
    pub(super) fn identified(&mut self, value: &Value) -> Eval {
        self.turn.has_used_game = true;
        match value {
            Value::Open(open) if open.is_number() || self.turn.is_known_by_name(open) => {
                self.settle(value)
            }
            _ => Ok(value.clone()),
        }
    }

    pub(super) fn is_attachee(&self, value: &Value) -> bool {
        matches!(value, Value::Game(Thing::Named(name)) if **name == *self.turn.attachee_name())
    }

    pub(crate) fn game_attribute(&mut self, owner: &Value, name: &Name) -> Eval {
        let owner = self.identified(owner)?;
        let thing = match &owner {
            Value::Game(thing) => Some(thing),
            Value::Open(_) => None,
            plain => return self.attribute(plain, name),
        };
        let modelled = match (thing, &**name) {
            (_, name) if METHODS.contains(&name) => {
                return self.new_object(Object::Native { receiver: owner, name: name.into() });
            }
            (Some(Thing::Game), "global_flags" | "ggf") => Value::Game(Thing::Flags),
            (Some(Thing::Game), "global_vars" | "ggv") => Value::Game(Thing::Vars),
            (Some(Thing::Game), "quests") => Value::Game(Thing::Quests),
            (Some(Thing::Game), "counters") => Value::Game(Thing::Counters(self.turn.counters_of)),
            (Some(Thing::Game), "new_sid") => Value::Int(self.turn.new_sid.unwrap_or(-1).into()),
            (Some(Thing::Game), "leader") => Value::Game(Thing::Named(PC.into())),
            (Some(Thing::Game), "party") => self.party()?,
            (Some(Thing::Game), "story_state") => {
                let set = self.turn.state.progress.story_state.or(self.turn.plan.setup.story_state);
                state("story_state".to_owned(), set, i32::MIN..=i32::MAX)
            }
            (Some(Thing::Quest(number)), "state") => {
                let given = self.turn.plan.setup.quests.get(number);
                let set = self.turn.state.progress.quests.get(number).or(given).copied();
                state(format!("quests.{number}"), set, 0..=6)
            }
            (Some(Thing::Named(own)), "obj") if &**own == "trap" => self.turn.attachee(),
            (Some(Thing::Named(own)), "type") if &**own == PC => Value::Int(ObjectType::PC.code()),
            (_, "scripts") if self.is_attachee(&owner) => Value::Game(Thing::Scripts),
            (_, "type") if self.is_attachee(&owner) && self.turn.subject.object_type.is_some() => {
                Value::Int(self.turn.subject.object_type.map_or(0, ObjectType::code))
            }
            _ => return self.read(format!("{}.{name}", self.describe(&owner))),
        };
        self.uses(game_row(name));
        Ok(modelled)
    }

    /// The party, which has the player character alone unless the scenario gives more.
    pub(super) fn party(&mut self) -> Eval {
        let party = Value::open("game.party", OpenKind::Answer);
        match self.settle(&party)? {
            Value::Int(count) => self.items_of("game.party", count),
            members => Ok(members),
        }
    }

    fn read(&mut self, python: String) -> Eval {
        let value = self.supplied(&python, OpenKind::Answer);
        self.event("game_read").with("of", key_of(&python).to_string());
        Ok(value)
    }

    /// Records that a script stores something, which it can then read again.
    pub(super) fn write(&mut self, python: &str, value: Value) -> Eval<()> {
        let (key, shown) = (key_of(python), self.spelt(&value)?);
        self.event("game_write").with("of", key.to_string()).with("to", shown);
        self.reserve(16)?;
        self.heap_mut().write(key, value);
        Ok(())
    }

    pub(crate) fn set_game_attribute(
        &mut self,
        owner: &Value,
        name: &Name,
        value: Value,
    ) -> Eval<()> {
        match (&self.identified(owner)?, &**name) {
            (Value::Game(Thing::Game), "new_sid") => {
                let id = self.stored_number(&value)?;
                self.act(Action::NewSid(id))?;
            }
            (Value::Game(Thing::Game), "story_state") => {
                let state = self.stored_number(&value)?;
                self.turn.state.progress.story_state = Some(state);
                self.event("story_state").with("value", state);
            }
            (Value::Game(Thing::Quest(number)), "state") => {
                let state = self.plain_int(&value, "a quest's state")?;
                self.turn.state.progress.quests.insert(*number, state);
                let event = self.event("quest").with("number", *number).with("state", state);
                quest_state_name(state).inspect(|name| _ = event.with("name", *name));
            }
            (owner @ (Value::Game(Thing::Named(_) | Thing::Null) | Value::Open(_)), _) => {
                return self.write(&format!("{}.{name}", self.describe(owner)), value);
            }
            (owner, _) => {
                let text = format!("cannot set `{name}` of {}", self.describe(owner));
                return Err(self.error("AttributeError", text));
            }
        }
        self.uses(game_row(name));
        Ok(())
    }

    pub(crate) fn game_item(&mut self, owner: &Value, index: &Value) -> Eval {
        let plan = self.turn.plan;
        match owner {
            Value::Game(Thing::Flags) => {
                let number = self.number_below(FLAGS, index)?;
                let set = self.turn.state.progress.flags.get(&number).copied();
                Ok(Value::Int(set.unwrap_or_else(|| self.turn.starting_flag(number)).into()))
            }
            Value::Game(Thing::Vars) => {
                let number = self.number_below(VARS, index)?;
                let given = plan.setup.global_vars.get(&number);
                let set = self.turn.state.progress.vars.get(&number).or(given).copied();
                Ok(state(format!("global_vars.{number}"), set, i32::MIN..=i32::MAX))
            }
            Value::Game(Thing::Quests) => {
                self.number_below(QUESTS, index).map(|number| Value::Game(Thing::Quest(number)))
            }
            Value::Game(Thing::Counters(san)) => self.counter(*san, index),
            Value::Game(Thing::Scripts) => self
                .event_of(index)
                .map(|san| Value::Int(self.turn.state.slots.get(san).script.into())),
            Value::Open(open) if open.is_number() || self.is_known_list(open) => {
                self.as_sequence(open).and_then(|items| self.nth(&items, index))
            }
            _ => {
                let python = format!("{}[{}]", self.describe(owner), self.spelt(index)?);
                self.read(python)
            }
        }
    }

    pub(crate) fn set_game_item(&mut self, owner: &Value, index: &Value, value: Value) -> Eval<()> {
        match owner {
            Value::Game(Thing::Flags) => {
                let (number, is_set) = (self.number_below(FLAGS, index)?, self.truth(&value)?);
                self.turn.state.progress.flags.insert(number, is_set);
                self.event("global_flag").with("number", number).with("value", u8::from(is_set));
            }
            Value::Game(Thing::Vars) => {
                let (number, value) = (self.number_below(VARS, index)?, self.settle(&value)?);
                if value.as_int().is_none() {
                    return Err(
                        self.error("ValueError", "a global variable takes only whole numbers")
                    );
                }
                let value = self.stored_number(&value)?;
                self.turn.state.progress.vars.insert(number, value);
                self.event("global_var").with("number", number).with("value", value);
            }
            Value::Game(Thing::Counters(san)) => self.set_counter(*san, index, &value)?,
            Value::Game(Thing::Scripts) => {
                let (san, id) = (self.event_of(index)?, self.plain_int(&value, "a script id")?);
                self.act(Action::Attach(san, id))?;
            }
            Value::Open(open) if !open.is_number() => {
                let python = format!("{}[{}]", open.name, self.spelt(index)?);
                self.write(&python, value)?;
            }
            _ => {
                return Err(
                    self.type_error(format!("cannot set an item of {}", self.describe(owner)))
                );
            }
        }
        Ok(())
    }

    pub(super) fn counter(&mut self, san: San, index: &Value) -> Eval {
        let (index, slot) = (self.counter_index(index)?, self.turn.state.slots.get(san));
        Ok(Value::Int(if slot.script == 0 { 0 } else { slot.counters.0[index].into() }))
    }

    pub(super) fn set_counter(&mut self, san: San, index: &Value, value: &Value) -> Eval<()> {
        // The game cuts a counter to 8 bits.
        let (index, value) = (self.counter_index(index)?, self.stored_number(value)? as u8);
        if self.turn.state.slots.get(san).script == 0 {
            self.event("counter_dropped").with("of", san.name());
            return Ok(());
        }
        self.act(Action::Counter { of: Some(san), index, value })
    }

    /// Does what a scenario can also say that a handler does.
    fn act(&mut self, action: Action) -> Eval<()> {
        self.spend(limits::PYTHON_WORK_PER_EVENT)?;
        self.log();
        Ok(self.turn.act(action, self.turn.running)?)
    }

    fn counter_index(&mut self, index: &Value) -> Eval<usize> {
        let index = usize::try_from(self.whole(index)?).ok().filter(|&index| index < 4);
        index.ok_or_else(|| self.unmodelled("a counter whose index is not from 0 to 3"))
    }

    pub(super) fn event_of(&mut self, number: &Value) -> Eval<San> {
        let san = u32::try_from(self.whole(number)?).ok().and_then(San::from_number);
        san.ok_or_else(|| self.unmodelled("an event whose number is not from 0 to 42"))
    }

    fn number_below(&mut self, count: i64, index: &Value) -> Eval<i64> {
        let number = self.clamped(index)?;
        match (0..count).contains(&number) {
            true => Ok(number),
            false => {
                Err(self.error("IndexError", format!("{number} is not from 0 to {}", count - 1)))
            }
        }
    }

    /// A number that the engine stores unchecked. What becomes of any other value is not known.
    fn stored_number(&mut self, value: &Value) -> Eval<i32> {
        let value = self.settle(value)?;
        let number = value.as_int().and_then(|number| i32::try_from(number).ok());
        number.ok_or_else(|| {
            self.unmodelled(format!("{} as a number of 32 bits", self.describe(&value)))
        })
    }

    /// The same where the engine refuses all but an `int`.
    fn plain_int(&mut self, value: &Value, purpose: &str) -> Eval<i32> {
        match self.settle(value)? {
            value @ (Value::Int(_) | Value::Bool(_)) => self.stored_number(&value),
            _ => Err(self.type_error(format!("{purpose} must be an int"))),
        }
    }
}

/// A number that has the scenario key `key`, unless it is `set` already.
fn state(key: String, set: Option<i32>, range: std::ops::RangeInclusive<i32>) -> Value {
    let kind = OpenKind::State { default: 0, lowest: *range.start(), highest: *range.end() };
    set.map_or_else(|| Value::open(key, kind), |number| Value::Int(number.into()))
}
