//! Jumps, conditions and globals.

use opproof_base::Result;
use opproof_base::trace::Stop;

use super::facts::Fact;
use super::step::Step;
use crate::model::Instruction;

impl Step<'_, '_> {
    pub(super) fn jump(&mut self, label: i32) -> Result<(), Stop> {
        let (program, search) = (&self.thread.program, self.stage.setup.label_search);
        let missing = || Stop::fault(format!("{} has no label {label}", program.name));
        self.thread.next = program.target(label, self.thread.next, search).ok_or_else(missing)?;
        self.log.event("jump").with("label", label);
        if let places @ 2.. = program.labels[&label].len() {
            self.warn(format!("label {label} is defined {places} times"));
        }
        Ok(())
    }

    pub(super) fn goto_random_label(&mut self, count: i32, first: i32) -> Result<(), Stop> {
        if count < 1 {
            return Err(Stop::fault(format!("a draw needs a count of 1 or more, not {count}")));
        }
        // Every label that exists is a way on, and so is the first that is missing.
        let labels = self.thread.program.labels.range(first..).map(|(l, _)| l.abs_diff(first));
        let mut distinct: Vec<_> = labels.take_while(|&drawn| drawn < count as u32).collect();
        let gap = (0..count as u32).find(|&drawn| distinct.get(drawn as usize) != Some(&drawn));
        distinct.extend(gap);
        let drawn = self.outside.draw(count as u32, &distinct)?;
        self.log.event("draw").with("value", drawn);
        let too_large = || Stop::fault(format!("label {first} + {drawn} does not fit in 32 bits"));
        self.jump(first.checked_add_unsigned(drawn).ok_or_else(too_large)?)
    }

    /// The percentage is the chance of not jumping.
    pub(super) fn goto_label_by_random(&mut self, percent: i32, label: i32) -> Result<(), Stop> {
        let drawn = self.outside.draw(100, &[0, 99])?;
        self.log.event("draw").with("value", drawn);
        if (drawn as i32) < percent {
            self.log.way("stay");
            return Ok(());
        }
        self.log.way("jump");
        self.jump(label)
    }

    pub(super) fn set_global(&mut self, variable: i32, value: i32) {
        self.write(Fact::Global(variable), value);
        self.log.event("global").with("variable", variable).with("value", value);
    }

    pub(super) fn if_equal(&mut self, at: &Instruction, fact: Fact, wanted: i32) {
        let value = self.read(fact);
        self.log.event("read").with(fact.to_string(), value);
        self.branch(at, value == wanted);
    }

    pub(super) fn if_player_is_close(&mut self, at: &Instruction, limit: i32) -> Result<(), Stop> {
        let given = self.stage.setup.player.distance.map(|distance| distance < limit);
        self.if_player_is_there(at, given.or((limit < 1).then_some(false)))
    }

    pub(super) fn if_trigger_is_active(&mut self, at: &Instruction, id: i32) -> Result<(), Stop> {
        self.if_player_is_there(
            at,
            self.stage.setup.triggers.active.as_ref().map(|ids| ids.contains(&id)),
        )
    }

    pub(super) fn if_trigger_is_enabled(&mut self, at: &Instruction, id: i32) {
        let is_enabled = self.holds("triggers.enabled", id);
        self.log.event("read").with(format!("triggers.enabled.{id}"), is_enabled);
        self.branch(at, is_enabled);
    }

    /// Tests where the player is. The player moves, so unless the scenario has `given` the place
    /// for the whole run, each test takes an answer of its own.
    fn if_player_is_there(&mut self, at: &Instruction, given: Option<bool>) -> Result<(), Stop> {
        let holds = given.map_or_else(|| self.outside.condition("conditions"), Ok)?;
        self.branch(at, holds);
        Ok(())
    }

    pub(super) fn branch(&mut self, at: &Instruction, holds: bool) {
        self.log.way(if holds { "true" } else { "false" });
        if !holds {
            self.thread.next = at.skip_to;
        }
    }
}
