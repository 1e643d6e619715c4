//! The engine's commands: reading one, and what all of them share.

mod actor;
mod arg;
mod dispatch;
mod flow;
mod own;
mod player;
mod spawn;
mod variables;
mod world;

use self::arg::Arg;
use super::engine::{Engine, address, cut_off, word};
use super::entity::{Entity, Field};
use super::setup::EngineChoice;
use super::state::Turn;
use crate::model::item::Item;
use crate::tables::address::{advance, in_bank};
use crate::tables::command_set::Invocation;
use crate::tables::commands::Command;
use crate::tables::layout::{Kind, Unreadable};
use opproof_base::Behaviour;
use opproof_base::trace::{Datum, End, Stop};

/// A command that is running.
struct Call<'c, 'a, 'o> {
    engine: &'c mut Engine<'a, 'o>,
    invocation: Invocation<'a>,
    /// The address of its `02`.
    at: u32,
    /// The address after it.
    next: u32,
    /// The entity at X, which need not be the one whose turn it is.
    actor: Entity,
}

/// How a script goes on after a command.
#[derive(Clone, Copy)]
enum Then {
    Next,
    Goto(u32),
    EndTurn,
}

impl Engine<'_, '_> {
    /// Runs the command whose `02` lies at `at`.
    pub(super) fn command(&mut self, turn: Turn, at: u32) -> Result<(), Stop> {
        let commands = &self.inputs.program.commands;
        let command = Command::of(self.code(at, 1).ok_or_else(|| cut_off(at))?);
        let invocation = commands.read(Some(at), |index| self.code(at, index));
        if matches!(invocation, Err(Unreadable::CutOff)) {
            return Err(cut_off(at));
        }
        let item =
            invocation.as_ref().ok().map(|it| Item::Command(command, it.values.clone().into()));
        self.start_step(turn, command.op(), item.as_ref());

        let can_dispatch = !self.state.cpu.p.narrow_index && self.state.cpu.d == 0;
        if can_dispatch && self.inputs.setup.engine == EngineChoice::Rom {
            match self.run_in_rom(turn, command, invocation.as_ref().ok()) {
                Ok(()) => return Ok(()),
                Err(why) => self.log.event("fallback").with("engine", "model").with("why", why),
            };
        }
        let invocation = invocation.map_err(|reason| {
            self.log.not_modelled();
            Stop::new(End::Unknown, format!("command {:02X}: {reason}", command.code()))
        })?;
        if !can_dispatch {
            return Err(Stop::fault("a command needs 16-bit index registers and direct page 0"));
        }
        let cpu = &mut self.state.cpu;
        cpu.y = cpu.x;

        let (actor, next) = (Entity(cpu.x), advance(at, invocation.stride()));
        let is_redefined = commands.is_redefined(command);
        if is_redefined || command.definition().behaviour != Behaviour::Modelled {
            self.log.not_modelled();
        }
        let mut call = Call { engine: self, invocation, at, next, actor };
        match if is_redefined { call.run_own() } else { call.run() }? {
            Then::Next => self.carry_on(next),
            Then::Goto(target) => self.carry_on(target),
            Then::EndTurn => self.end_turn(turn),
        }
        Ok(())
    }

    fn carry_on(&mut self, address: u32) {
        self.state.cpu.jump(address);
        self.state.cpu.a = address as u16;
    }
}

impl Call<'_, '_, '_> {
    /// An operand of one or two bytes, extended by its sign if it has one.
    fn arg(&self, arg: Arg) -> u16 {
        match self.operand(arg) {
            (Kind::Signed(1), value) => i16::from(value as i8).cast_unsigned(),
            (_, value) => value as u16,
        }
    }

    /// The whole address that an operand names.
    fn target(&self, arg: Arg) -> u32 {
        let (kind, value) = self.operand(arg);
        if kind.unit() == 2 { in_bank(self.at, value) } else { value }
    }

    fn operand(&self, arg: Arg) -> (Kind, u32) {
        let (kind, values) = arg.field(&self.invocation).expect("`args!` lists the command's row");
        (kind, values[0])
    }

    fn has(&self, arg: Arg) -> bool {
        arg.field(&self.invocation).is_some()
    }

    /// A field of the actor.
    fn get(&self, field: Field) -> u16 {
        self.engine.state.ram.get(self.actor, field)
    }

    /// Changes a field of the actor, and shows that.
    fn set(&mut self, field: Field, value: u16) {
        self.engine.state.ram.set(self.actor, field, value);
        self.show(field.name, word(value));
    }

    fn resume_at(&mut self, target: u32) {
        self.engine.state.ram.set_resume_point(self.actor, target);
        self.show("resume", address(target));
    }

    /// Shows a new value of the actor's.
    fn show(&mut self, name: &'static str, value: Datum) {
        self.engine.log.detail("set", name, value);
    }

    /// Ends the turn. The next one starts at `target`.
    fn yield_to(&mut self, target: u32) -> Then {
        self.resume_at(target);
        Then::EndTurn
    }

    /// Says which way the command took, unless that is a way that only a user's row gave it.
    fn way(&mut self, way: &'static str, then: Then) -> Then {
        if self.invocation.command.ways().contains(&way) {
            self.engine.log.way(way);
        }
        then
    }

    fn carry_on(&mut self) -> Then {
        self.way("next", Then::Next)
    }

    /// Goes to the operand `target` if `condition` holds.
    fn jump_if(&mut self, condition: bool) -> Then {
        if condition {
            self.way("jump", Then::Goto(self.target(Arg::Target)))
        } else {
            self.carry_on()
        }
    }

    /// Tries the command again in the next turn if `condition` holds.
    fn retry_if(&mut self, condition: bool) -> Then {
        if !condition {
            return self.carry_on();
        }
        let then = self.yield_to(self.at);
        self.way("wait", then)
    }

    /// The scenario's answer to a condition on state that is not modelled.
    fn ask(&mut self) -> Result<bool, Stop> {
        let answer = self.engine.outside.condition("conditions")?;
        self.engine.log.event("condition").with("answer", answer);
        Ok(answer)
    }

    /// Records an effect on something that is not kept, with the operands as its details.
    fn record(&mut self, kind: &'static str) -> Then {
        let event = self.engine.log.event(kind);
        for (operand, values) in self.invocation.fields().filter(|(_, values)| !values.is_empty()) {
            event.with(operand.name.clone(), datum(operand.kind, values, self.at));
        }
        Then::Next
    }
}

/// An operand of the command at `at` as the detail of an event. An address is given whole.
fn datum(kind: Kind, values: &[u32], at: u32) -> Datum {
    let digits = 2 * kind.unit();
    match (kind, values) {
        (Kind::Signed(1), &[value]) => (value as i8).into(),
        (Kind::Signed(_), &[value]) => (value as i16).into(),
        (_, &[value]) => kind.target(value, at).map_or(Datum::Hex(value, digits as u8), address),
        _ => values.iter().map(|value| format!("{value:0digits$X}")).collect::<String>().into(),
    }
}
