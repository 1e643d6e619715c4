//! The two tables that lead from a map's number to its spawn list.

use std::fmt;

use crate::tables::address::{MIRROR_BITS, in_bank};
use opproof_base::bytes::common_prefix;

/// The tables, in the order in which the game tries them.
pub(crate) const TABLES: [u32; 2] = [0x82_8000, 0x83_8000];

/// A table in which no map has a list.
static NO_LISTS: [u8; 2 * Map::COUNT as usize] = [0; _];

/// A map's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Map(pub(crate) u16);

impl Map {
    /// How many numbers there are. Not all are used.
    pub(crate) const COUNT: u16 = 0x450;

    /// The map whose word lies at `offset` of a ROM.
    pub(crate) fn listed_at(offset: usize) -> Option<Self> {
        TABLES.iter().find_map(|table| {
            let within = offset.checked_sub((table & !MIRROR_BITS) as usize)?;
            let number = u16::try_from(within / 2).ok()?;
            (number < Self::COUNT && within % 2 == 0).then_some(Self(number))
        })
    }

    /// The address of the word that names its list in `rom`, and the list's, if it has one.
    pub(crate) fn pointer(self, rom: &[u8]) -> Option<(u32, u32)> {
        TABLES.iter().find_map(|table| {
            let address = table + 2 * u32::from(self.0);
            let word = *rom.get((address & !MIRROR_BITS) as usize..)?.first_chunk()?;
            (word != [0, 0]).then(|| (address, in_bank(address, u16::from_le_bytes(word).into())))
        })
    }

    /// The [`Map::pointer`] of each map that has a list in a whole `rom`.
    pub(crate) fn pointers(rom: &[u8]) -> impl Iterator<Item = (u32, u32)> {
        let [first, second] = TABLES.map(|table| &rom[(table & !MIRROR_BITS) as usize..]);
        let mut maps = 0..usize::from(Self::COUNT);
        std::iter::from_fn(move || {
            // Maps that are in neither table are passed over in one step.
            let unused = |table: &[u8]| common_prefix(&table[2 * maps.start..], &NO_LISTS) / 2;
            let map = maps.nth(unused(first).min(unused(second)))?;
            Self(map as u16).pointer(rom)
        })
    }

    /// The name by which it is selected.
    pub(crate) fn part_name(self) -> String {
        format!("map:{:03X}", self.0)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${:03X}", self.0)
    }
}
