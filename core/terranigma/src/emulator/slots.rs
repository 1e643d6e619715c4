//! Which of the entities' slots are in use.

use super::entity::{Entity, SLOTS};

/// A bit for each slot.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Slots {
    listed: u64,
    /// A deleted entity keeps its slot until the frame ends.
    deleted: u64,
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

    pub(super) fn add(&mut self, entity: Entity) {
        self.listed |= bit(entity);
    }

    pub(super) fn delete(&mut self, entity: Entity) {
        self.listed &= !bit(entity);
        self.deleted |= bit(entity);
    }

    pub(super) fn release_deleted(&mut self) {
        self.deleted = 0;
    }
}

fn bit(entity: Entity) -> u64 {
    entity.slot().map_or(0, |slot| 1 << slot)
}
