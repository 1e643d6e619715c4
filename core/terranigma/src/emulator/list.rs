//! The list of entities. Its links lie in work RAM, where scripts can see and change them.

use super::State;
use super::entity::{Entity, NEXT, PREVIOUS, SLOTS};
use super::memory::{LIST_HEAD, LIST_TAIL};

/// A bit for each slot.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Slots {
    listed: u64,
    /// A deleted entity keeps its slot until the frame ends.
    deleted: u64,
}

/// Where in the list an entity goes.
#[derive(Clone, Copy)]
pub(super) enum Position {
    First,
    Last,
    Before(Entity),
    After(Entity),
}

impl Slots {
    pub(super) fn is_listed(self, entity: Entity) -> bool {
        self.listed & bit(entity) != 0
    }

    pub(super) fn is_empty(self) -> bool {
        self.listed == 0
    }

    /// The entities in the list, in the order of their slots.
    pub(super) fn listed(self) -> impl Iterator<Item = Entity> {
        let slots = 0..(u64::BITS - self.listed.leading_zeros()) as u16;
        slots.map(Entity::in_slot).filter(move |&entity| self.is_listed(entity))
    }

    /// The lowest free slot. The player's is never free.
    pub(super) fn free(self) -> Option<Entity> {
        let slot = (self.listed | self.deleted | bit(Entity::PLAYER)).trailing_ones() as u16;
        (usize::from(slot) < SLOTS).then(|| Entity::in_slot(slot))
    }

    pub(super) fn release_deleted(&mut self) {
        self.deleted = 0;
    }
}

fn bit(entity: Entity) -> u64 {
    entity.slot().map_or(0, |slot| 1 << slot)
}

impl State {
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
        self.slots.listed |= bit(entity);
    }

    /// Takes an entity out of the list, and says whether it was there. It keeps its own links.
    pub(super) fn unlink(&mut self, entity: Entity) -> bool {
        let was_listed = self.slots.is_listed(entity);
        if was_listed {
            self.join(Entity(self.ram.get(entity, PREVIOUS)), Entity(self.ram.get(entity, NEXT)));
            self.slots.listed &= !bit(entity);
            self.slots.deleted |= bit(entity);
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
