//! Dictionaries. They are laid out as in CPython 2.7, since that decides the order of their keys.

use std::sync::Arc;

use super::value::Value;

/// A key as far as equality sees it: `1`, `1L`, `1.0` and `True` are one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Int(i64),
    Str(Arc<[u8]>),
    Tuple(Vec<Key>),
    /// A key whose hash in CPython is not modelled, or is its address.
    Other(String),
}

#[derive(Debug, Clone, Hash)]
pub(super) struct Entry {
    pub(super) identity: Key,
    pub(super) key: Value,
    pub(super) value: Value,
}

#[derive(Debug, Clone, Hash)]
enum Slot {
    Empty,
    Deleted,
    Full(Box<Entry>),
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Dict {
    slots: Vec<Slot>,
    len: usize,
    /// How many slots are not empty.
    filled: usize,
    /// Whether CPython's layout of it is not known.
    pub(super) is_unordered: bool,
}

const SMALLEST: usize = 8;

impl Dict {
    /// A dictionary for a literal with so many entries.
    pub(super) fn with_room(entries: usize) -> Self {
        let mut dict = Self { slots: Vec::new(), len: 0, filled: 0, is_unordered: false };
        dict.resize(entries);
        dict
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn get(&self, key: &Key) -> Option<&Value> {
        match &self.slots[self.slot_of(key)] {
            Slot::Full(entry) => Some(&entry.value),
            _ => None,
        }
    }

    /// The entries from the slot `first` on, with their slots.
    pub(super) fn entries(&self, first: usize) -> impl Iterator<Item = (usize, &Entry)> {
        self.slots.iter().enumerate().skip(first).filter_map(|(index, slot)| match slot {
            Slot::Full(entry) => Some((index, &**entry)),
            _ => None,
        })
    }

    pub(super) fn insert(&mut self, entry: Entry) {
        let len = self.len;
        self.place(entry);
        if self.len > len && self.is_crowded(0) {
            self.resize(self.len * if self.len > 50_000 { 2 } else { 4 });
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        if other.len > 0 && self.is_crowded(other.len) {
            self.resize((self.len + other.len) * 2);
        }
        self.is_unordered |= other.is_unordered;
        other.entries(0).for_each(|(_, entry)| self.place(entry.clone()));
    }

    pub(super) fn remove(&mut self, key: &Key) -> Option<Value> {
        let value = self.get(key)?.clone();
        let index = self.slot_of(key);
        self.slots[index] = Slot::Deleted;
        self.len -= 1;
        Some(value)
    }

    fn is_crowded(&self, more: usize) -> bool {
        (self.filled + more) * 3 >= self.slots.len() * 2
    }

    fn place(&mut self, entry: Entry) {
        self.is_unordered |= !entry.identity.has_known_hash();
        let index = self.slot_of(&entry.identity);
        match &mut self.slots[index] {
            Slot::Full(known) => known.value = entry.value,
            free => {
                self.filled += usize::from(matches!(free, Slot::Empty));
                self.len += 1;
                *free = Slot::Full(Box::new(entry));
            }
        }
    }

    fn resize(&mut self, above: usize) {
        let size = (above + 1).next_power_of_two().max(SMALLEST);
        (self.len, self.filled) = (0, 0);
        for slot in std::mem::replace(&mut self.slots, vec![Slot::Empty; size]) {
            if let Slot::Full(entry) = slot {
                self.place(*entry);
            }
        }
    }

    /// The slot that holds a key, or else the one that would take it.
    fn slot_of(&self, key: &Key) -> usize {
        let mask = self.slots.len() as u64 - 1;
        let mut perturbation = key.python_hash() as u64;
        let (mut probe, mut first_deleted) = (perturbation & mask, None);
        loop {
            let index = (probe & mask) as usize;
            match &self.slots[index] {
                Slot::Empty => return first_deleted.unwrap_or(index),
                Slot::Full(entry) if entry.identity == *key => return index,
                Slot::Full(_) => {}
                Slot::Deleted => _ = first_deleted.get_or_insert(index),
            }
            probe = probe.wrapping_mul(5).wrapping_add(perturbation).wrapping_add(1);
            perturbation >>= 5;
        }
    }
}

impl Key {
    /// How many values it is made of.
    pub(super) fn size(&self) -> usize {
        if let Self::Tuple(items) = self {
            items.iter().map(Self::size).sum::<usize>() + 1
        } else {
            1
        }
    }

    fn has_known_hash(&self) -> bool {
        match self {
            Self::Int(_) | Self::Str(_) => true,
            Self::Tuple(items) => items.iter().all(Self::has_known_hash),
            Self::Other(_) => false,
        }
    }

    fn python_hash(&self) -> i64 {
        let hash = match self {
            Self::Int(number) => *number,
            Self::Str(bytes) => string_hash(bytes),
            Self::Other(identity) => string_hash(identity.as_bytes()),
            Self::Tuple(items) => {
                let (mut hash, mut factor) = (0x34_5678_i64, 1_000_003_i64);
                for (item, left) in items.iter().zip((0..items.len() as i64).rev()) {
                    hash = (hash ^ item.python_hash()).wrapping_mul(factor);
                    factor = factor.wrapping_add(82_520 + 2 * left);
                }
                hash.wrapping_add(97_531)
            }
        };
        // CPython keeps -1 for errors.
        if hash == -1 { -2 } else { hash }
    }
}

pub(crate) fn string_hash(bytes: &[u8]) -> i64 {
    let start = bytes.first().map_or(0, |&first| i64::from(first) << 7);
    let hash =
        bytes.iter().fold(start, |hash, &byte| hash.wrapping_mul(1_000_003) ^ i64::from(byte));
    hash ^ bytes.len() as i64
}
