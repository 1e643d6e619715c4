//! Calls, loops, switches, sleeping and callbacks.

use super::{Arg, Call, Then};
use crate::emulator::engine::cut_off;
use crate::emulator::engine::{address, word};
use crate::emulator::entity::{
    CAN_BE_HIT, Entity, LOOP_COUNT, LOOP_START, ON_TALK, ON_WALL, PARAMETER, PROFILE, RETURN_POINT,
    SLEEP, STATUS, UnplacedFields,
};
use crate::tables::address::in_bank;
use opproof_base::trace::Stop;

/// Where the table of a switch starts, counting from its `02`.
const SWITCH_TABLE: usize = 4;

impl Call<'_, '_, '_> {
    pub(super) fn call(&mut self, target: u32) -> Then {
        self.set_return_point(self.next);
        Then::Goto(target)
    }

    pub(super) fn return_(&mut self) -> Then {
        match self.engine.state.ram.pointer(self.actor, RETURN_POINT) {
            0 => self.carry_on(),
            target => {
                self.set_return_point(0);
                self.way("jump", Then::Goto(target))
            }
        }
    }

    pub(super) fn loop_begin(&mut self) -> Then {
        self.unplaced().has_loop = true;
        self.set(LOOP_START, self.next as u16);
        self.set(LOOP_COUNT, self.arg(Arg::Count));
        Then::Next
    }

    pub(super) fn loop_next(&mut self) -> Result<Then, Stop> {
        if self.get(LOOP_START) == 0 && !self.unplaced().has_loop {
            return Err(Stop::fault("a loop ends that no `loop_begin` began"));
        }
        let start = in_bank(self.at, self.get(LOOP_START).into());
        let left = self.get(LOOP_COUNT).wrapping_sub(1);
        self.set(LOOP_COUNT, left);
        Ok(if left == 0 { self.carry_on() } else { self.way("again", Then::Goto(start)) })
    }

    pub(super) fn loop_next_yield(&mut self) -> Result<Then, Stop> {
        Ok(match self.loop_next()? {
            Then::Goto(start) => self.yield_to(start),
            done => done,
        })
    }

    pub(super) fn jump_origin(&mut self) -> Then {
        let target = self.target(Arg::Target);
        self.resume_at(target);
        Then::Goto(target)
    }

    /// The engine does not know that a table stops short, and takes whatever word lies there.
    pub(super) fn switch(&mut self) -> Result<Then, Stop> {
        let (low, high) = (self.arg(Arg::Low), self.arg(Arg::High));
        let value = if self.actor == Entity::FIRST {
            let last = low + Arg::Targets.values(&self.invocation).len() as u16;
            let values = (low..last).chain([high + 1]);
            self.engine.variable(self.actor.place(PARAMETER), "actor.parameter", values)
        } else {
            self.get(PARAMETER)
        };
        self.engine.log.event("switch").with("value", value);
        if !(low..=high).contains(&value) {
            return Ok(self.carry_on());
        }
        let target = self.engine.code_word(self.at, SWITCH_TABLE + 2 * usize::from(value - low));
        let target = target.ok_or_else(|| cut_off(self.at))?;
        Ok(self.way("jump", Then::Goto(in_bank(self.at, target.into()))))
    }

    pub(super) fn resume_here(&mut self) -> Then {
        self.resume_at(self.next);
        Then::Next
    }

    pub(super) fn set_resume(&mut self) -> Then {
        self.resume_at(self.target(Arg::Target));
        self.set(SLEEP, 0);
        Then::Next
    }

    /// Ends the turn. The next one starts at `target`, `count + 1` frames later.
    pub(super) fn sleep_then(&mut self, target: u32, count: u16) -> Then {
        self.resume_at(target);
        self.set(SLEEP, count);
        Then::EndTurn
    }

    /// Carries on after `frames` frames.
    pub(super) fn wait(&mut self, frames: u16) -> Then {
        match frames.checked_sub(1) {
            None => self.carry_on(),
            Some(count) => {
                let then = self.sleep_then(self.next, count);
                self.way("wait", then)
            }
        }
    }

    pub(super) fn on_talk(&mut self) -> Then {
        self.set(ON_TALK, self.arg(Arg::Callback));
        Then::Next
    }

    pub(super) fn on_wall(&mut self) -> Then {
        let callback = self.arg(Arg::Callback);
        ON_WALL.into_iter().for_each(|side| self.engine.state.ram.set(self.actor, side, callback));
        self.show("on_wall", word(callback));
        Then::Next
    }

    pub(super) fn on_hit(&mut self) -> Then {
        let (target, resume) = (self.arg(Arg::Target), self.target(Arg::Resume));
        let unplaced = self.unplaced();
        (unplaced.hit_target, unplaced.hit_resume) = (target, Some(resume));
        self.set(STATUS, self.get(STATUS) | CAN_BE_HIT);
        self.set(PROFILE, 0);
        self.show("on_hit", word(target));
        Then::Next
    }

    pub(super) fn hit_return(&mut self) -> Result<Then, Stop> {
        let resume = self.unplaced().hit_resume.map(Then::Goto);
        resume.ok_or_else(|| Stop::fault("`hit_return` comes before any `on_hit`"))
    }

    fn set_return_point(&mut self, target: u32) {
        self.engine.state.ram.set_pointer(self.actor, RETURN_POINT, target);
        self.show(RETURN_POINT.name, address(target));
    }

    fn unplaced(&mut self) -> &mut UnplacedFields {
        self.engine.state.unplaced.entry(self.actor).or_default()
    }
}
