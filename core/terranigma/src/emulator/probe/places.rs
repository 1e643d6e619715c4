//! Names for places in work RAM.

use std::collections::BTreeSet;

use crate::emulator::entity::Entity;
use crate::emulator::memory::{FLAGS, RAM_BASE};
use crate::tables::address::Long;

/// Where the four blocks of an entity's fields lie, counted from its address.
const BLOCKS: [u32; 4] = [0, 0x1_0000, 0x1_1000, 0x1_2000];
const BLOCK_BYTES: u32 = 0x40;

/// The most ranges that a row names.
const NAMED_RANGES: usize = 16;

/// A place, told so that it does not depend on which entity ran the command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// So far after the address of the entity that runs the command.
    Field(u32),
    Fixed(u32),
}

impl Place {
    pub(super) fn of(place: u32, actor: Entity) -> Self {
        let is_field = |offset: &u32| BLOCKS.contains(&(offset - offset % BLOCK_BYTES));
        let offset = place.checked_sub(actor.0.into()).filter(is_field);
        offset.map_or(Self::Fixed(place), Self::Field)
    }

    /// Its name, as an operand of the processor's would spell it.
    pub(super) fn name(self) -> String {
        match self {
            Self::Field(offset) if offset < BLOCK_BYTES => format!("${offset:04X},X"),
            Self::Field(offset) => format!("{},X", Long(RAM_BASE + offset)),
            Self::Fixed(place) => Long(RAM_BASE + place).to_string(),
        }
    }

    fn is_followed_by(self, other: Self) -> bool {
        match (self, other) {
            (Self::Field(one), Self::Field(next)) => one + 1 == next,
            // Which bytes of the flags a command has written depends only on the operands tried.
            (Self::Fixed(one), Self::Fixed(next)) => {
                one + 1 == next || FLAGS.contains(&one) && FLAGS.contains(&next)
            }
            _ => false,
        }
    }
}

/// Names the runs of places that lie side by side.
pub(super) fn ranges(places: &BTreeSet<Place>) -> Vec<String> {
    let places: Vec<_> = places.iter().copied().collect();
    let runs: Vec<_> = places.chunk_by(|one, next| one.is_followed_by(*next)).collect();
    let name = |run: &&[Place]| match run {
        [first, .., last] => format!("{} to {}", first.name(), last.name()),
        _ => run[0].name(),
    };
    let more = runs.len().checked_sub(NAMED_RANGES + 1).map(|n| format!("{} more", n + 1));
    runs.iter().take(NAMED_RANGES).map(name).chain(more).collect()
}
