//! Starting and deleting entities, alone and in groups.

use super::{Arg, Call, Then};
use crate::emulator::engine::{address, word};
use crate::emulator::entity::{CONTROL, Entity, GROUP, HIDDEN, PARENT, STATUS, X, Y};
use crate::emulator::list::Position;
use crate::emulator::state::Change;

/// What the root of a group has for a parent.
const ROOT: u16 = 0xFFFF;

/// The one bit of its parent's `CONTROL` that a child keeps.
const INHERITED_CONTROL: u16 = 1 << 1;

/// The bit of its parent's `STATUS` that a child loses.
const LOST_STATUS: u16 = 1 << 12;

impl Call<'_, '_, '_> {
    pub(super) fn spawn(&mut self, position: Position) -> Then {
        self.start_child(position, self.actor);
        Then::Next
    }

    pub(super) fn spawn_orphan(&mut self) -> Then {
        self.start_child(Position::First, Entity::NONE);
        Then::Next
    }

    pub(super) fn group_spawn(&mut self, position: Position) -> Then {
        let Some(child) = self.start_child(position, self.actor) else { return Then::Next };
        if self.get(PARENT) == 0 || self.get(GROUP) == 0 {
            self.set(PARENT, ROOT);
            self.set(GROUP, self.actor.0);
        }
        let root = self.get(GROUP);
        self.engine.state.ram.set(child, GROUP, root);
        self.engine.log.event("join").with("entity", word(child.0)).with("group", word(root));
        Then::Next
    }

    pub(super) fn delete(&mut self) -> Then {
        self.remove(self.actor);
        Then::Next
    }

    pub(super) fn delete_if(&mut self, condition: bool) -> Then {
        if !condition {
            return self.carry_on();
        }
        self.remove(self.actor);
        self.way("delete", Then::EndTurn)
    }

    pub(super) fn delete_group(&mut self) -> Then {
        if self.get(PARENT) == ROOT {
            for entity in self.engine.state.slots.listed() {
                if entity != self.actor && self.engine.state.ram.get(entity, GROUP) == self.actor.0
                {
                    self.remove(entity);
                }
            }
        }
        Then::Next
    }

    fn start_child(&mut self, position: Position, parent: Entity) -> Option<Entity> {
        let Some(child) = self.engine.state.slots.free() else {
            self.engine.log.event("no_free_slot");
            return None;
        };
        let (dx, dy) =
            if self.has(Arg::Dx) { (self.mirrored_dx(), self.arg(Arg::Dy)) } else { (0, 0) };
        let (x, y) = (self.get(X).wrapping_add(dx), self.get(Y).wrapping_add(dy));
        let hidden = self.get(STATUS) & !LOST_STATUS | HIDDEN;
        let status = if self.has(Arg::Flags) { self.arg(Arg::Flags) } else { hidden };
        let (control, script) = (self.get(CONTROL) & INHERITED_CONTROL, self.target(Arg::Script));

        let state = &mut *self.engine.state;
        state.unplaced.remove(&child);
        state.ram.inherit(child, self.actor);
        state.ram.give_script(child, script);
        for (field, value) in
            [(X, x), (Y, y), (STATUS, status), (CONTROL, control), (PARENT, parent.0)]
        {
            state.ram.set(child, field, value);
        }
        state.link(child, position);
        state.cpu.y = child.0;

        let event = self.engine.log.event("spawn");
        event.with("entity", word(child.0)).with("script", address(script));
        event.with("x", word(x)).with("y", word(y)).with("status", word(status));
        Some(child)
    }

    fn remove(&mut self, entity: Entity) {
        if self.engine.state.unlink(entity) {
            self.engine.log.event("delete").with("entity", word(entity.0));
            if entity == self.engine.inputs.setup.entity.0 {
                self.engine.state.changes.insert(Change::Deletes(entity));
            }
        }
    }
}
