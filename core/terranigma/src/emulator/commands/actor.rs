//! An actor's position, looks and animation.

use super::{Arg, Call, Then};
use crate::emulator::entity::{
    ANIMATION_STEP, Entity, FACING, LEFT, MIRRORED, OFF_SCREEN, POSE, REPEATS, SPRITE, STATUS, X,
    Y, position_of_cell,
};
use crate::model::item::skipped_bytes;
use crate::tables::address::advance;
use opproof_base::trace::{Datum, Stop};

impl Call<'_, '_, '_> {
    pub(super) fn place(&mut self) -> Then {
        let (x, y) = position_of_cell(self.arg(Arg::Column), self.arg(Arg::Row));
        let facing = self.arg(Arg::Facing);
        self.engine.log.event("vacate");
        self.set(X, x);
        self.set(Y, y);
        self.set(FACING, facing);
        self.change_sprite(|bits| if facing == LEFT { bits | MIRRORED } else { bits & !MIRRORED })
    }

    pub(super) fn add_xy(&mut self) -> Then {
        if self.has(Arg::Dx) {
            self.set(X, self.get(X).wrapping_add(self.mirrored_dx()));
        }
        if self.has(Arg::Dy) {
            self.set(Y, self.get(Y).wrapping_add(self.arg(Arg::Dy)));
        }
        Then::Next
    }

    /// The operand `dx`, negated if the actor is mirrored.
    pub(super) fn mirrored_dx(&self) -> u16 {
        let dx = self.arg(Arg::Dx);
        if self.get(SPRITE) & MIRRORED == 0 { dx } else { dx.wrapping_neg() }
    }

    pub(super) fn change_sprite(&mut self, change: impl FnOnce(u16) -> u16) -> Then {
        self.set(SPRITE, change(self.get(SPRITE)));
        Then::Next
    }

    /// The engine does not mask the operand, so it can set other bits as well.
    pub(super) fn replace_sprite_bits(&mut self, mask: u16) -> Then {
        let value = self.arg(Arg::Value) << 8;
        self.change_sprite(|bits| bits & !mask | value)
    }

    pub(super) fn pose(&mut self, movement: Option<u16>) -> Then {
        if self.has(Arg::Count) {
            self.set(REPEATS, self.arg(Arg::Count));
        }
        self.set(POSE, self.arg(Arg::Pose));
        self.set(ANIMATION_STEP, 0);
        self.resume_at(self.next);
        if let Some(movement) = movement {
            self.engine.log.event("move").with("movement", Datum::Hex(movement.into(), 2));
        }
        Then::Next
    }

    pub(super) fn wait_pose(&mut self) -> Then {
        if self.animation_has_ended() {
            self.set(ANIMATION_STEP, 0);
            return self.carry_on();
        }
        self.animate_from(self.get(ANIMATION_STEP))
    }

    pub(super) fn wait_repeats(&mut self) -> Then {
        if self.animation_has_ended() {
            let left = self.get(REPEATS).saturating_sub(1);
            self.set(REPEATS, left);
            if left > 0 {
                return self.animate_from(0);
            }
        }
        self.wait_pose()
    }

    pub(super) fn wait_on_screen(&mut self) -> Then {
        if self.get(STATUS) & OFF_SCREEN == 0 {
            self.engine.state.cpu.y = Entity::PLAYER.0;
            return self.carry_on();
        }
        let then = self.sleep_then(self.at, self.arg(Arg::Frames));
        self.way("wait", then)
    }

    /// Movement is not kept, so the scenario says when the actor has arrived.
    pub(super) fn walk_to(&mut self) -> Result<Then, Stop> {
        if !self.ask()? {
            self.record("walk");
            return Ok(self.carry_on());
        }
        let skipped = skipped_bytes(&self.invocation.values);
        Ok(self.way("skip", Then::Goto(advance(self.next, skipped))))
    }

    fn animation_has_ended(&self) -> bool {
        self.get(ANIMATION_STEP) >= self.engine.inputs.setup.animation_frames.get()
    }

    fn animate_from(&mut self, step: u16) -> Then {
        self.set(ANIMATION_STEP, step + 1);
        self.way("wait", Then::EndTurn)
    }
}
