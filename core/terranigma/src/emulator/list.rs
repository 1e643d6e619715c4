//! The list of entities. Its links lie in work RAM, where scripts can see and change them.

use super::entity::{Entity, NEXT, PREVIOUS};
use super::memory::{LIST_HEAD, LIST_TAIL};
use super::state::State;

/// Where in the list an entity goes.
#[derive(Clone, Copy)]
pub(super) enum Position {
    First,
    Last,
    Before(Entity),
    After(Entity),
}

impl State {
    /// Makes the list in work RAM empty, whatever lies there.
    pub(super) fn clear_list(&mut self) {
        self.join(Entity::NONE, Entity::NONE);
    }

    /// Adds an entity. Beside one that is not in the list itself, it goes to the end.
    pub(super) fn link(&mut self, entity: Entity, position: Position) {
        let (previous, next) = match position {
            Position::First => (Entity::NONE, Entity(self.ram.word(LIST_HEAD))),
            Position::Before(next) if self.slots.is_listed(next) => {
                (Entity(self.ram.get(next, PREVIOUS)), next)
            }
            Position::After(previous) if self.slots.is_listed(previous) => {
                (previous, Entity(self.ram.get(previous, NEXT)))
            }
            _ => (Entity(self.ram.word(LIST_TAIL)), Entity::NONE),
        };
        self.join(previous, entity);
        self.join(entity, next);
        self.slots.add(entity);
    }

    /// Takes an entity out of the list, and says whether it was there. It keeps its own links.
    pub(super) fn unlink(&mut self, entity: Entity) -> bool {
        let was_listed = self.slots.is_listed(entity);
        if was_listed {
            self.join(Entity(self.ram.get(entity, PREVIOUS)), Entity(self.ram.get(entity, NEXT)));
            self.slots.delete(entity);
        }
        was_listed
    }

    fn join(&mut self, first: Entity, second: Entity) {
        let forward = if first == Entity::NONE { LIST_HEAD } else { first.place(NEXT) };
        let backward = if second == Entity::NONE { LIST_TAIL } else { second.place(PREVIOUS) };
        self.ram.set_word(forward, second.0);
        self.ram.set_word(backward, first.0);
    }
}
