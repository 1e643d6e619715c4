//! Which of the entities' slots are in use.

use super::entity::{Entity, SLOTS};

#[derive(Clone, Default, Hash)]
pub(super) struct Slots {
    /// A bit for each slot whose entity is in the list.
    listed: u64,
    /// The slots that have been freed and not taken again, the latest last.
    freed: Vec<Entity>,
}

impl Slots {
    pub(super) fn is_listed(&self, entity: Entity) -> bool {
        self.listed & bit(entity) != 0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.listed == 0
    }

    /// The entities in the list, in the order of their slots.
    pub(super) fn listed(&self) -> impl Iterator<Item = Entity> + use<> {
        let listed = self.listed;
        let slots = 0..(u64::BITS - listed.leading_zeros()) as u16;
        slots.map(Entity::in_slot).filter(move |&entity| listed & bit(entity) != 0)
    }

    /// The slot that was freed last, or else the lowest free one. The player's is never free.
    pub(super) fn free(&self) -> Option<Entity> {
        let slot = (self.listed | bit(Entity::PLAYER)).trailing_ones() as u16;
        let lowest = (usize::from(slot) < SLOTS).then(|| Entity::in_slot(slot));
        self.freed.last().copied().or(lowest)
    }

    pub(super) fn add(&mut self, entity: Entity) {
        self.listed |= bit(entity);
        self.freed.retain(|&freed| freed != entity);
    }

    pub(super) fn delete(&mut self, entity: Entity) {
        self.listed &= !bit(entity);
        self.freed.extend((entity != Entity::PLAYER).then_some(entity));
    }
}

fn bit(entity: Entity) -> u64 {
    entity.slot().map_or(0, |slot| 1 << slot)
}
