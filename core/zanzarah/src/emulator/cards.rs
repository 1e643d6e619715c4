//! What a run has given to the player and taken away.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::facts::{Card, Fact};

/// A script's name and the index of an instruction.
type ScriptPosition = (Arc<str>, usize);

#[derive(Clone, Default)]
pub(super) struct Cards {
    changes: BTreeMap<Card, Change>,
    /// The changes by which states are compared. If no script tests a card, each line that gives
    /// it counts only once here. Otherwise a loop that gives cards would never repeat a state.
    compared: BTreeMap<Card, Change>,
    counted: BTreeSet<(Card, ScriptPosition)>,
}

/// What has happened to the number of a card. It is kept apart from the starting number, so that
/// giving and taking need not ask for that.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Change {
    /// Whether every copy was taken, so that the starting number no longer counts.
    pub(super) is_cleared: bool,
    shift: i64,
    /// The least that is left, as taking stops at 0.
    floor: i64,
}

impl Cards {
    pub(super) fn change_of(&self, card: Card) -> Change {
        self.changes.get(&card).copied().unwrap_or_default()
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = Card> {
        self.changes.keys().copied()
    }

    /// Gives or takes cards. If no script looks at this card, `unread` is the line that does it.
    pub(super) fn add(&mut self, card: Card, count: i64, unread: Option<ScriptPosition>) {
        self.changes.entry(card).or_default().add(count);
        if unread.is_none_or(|source| self.counted.insert((card, source))) {
            self.compared.entry(card).or_default().add(count);
        }
    }

    /// Takes every copy.
    pub(super) fn clear(&mut self, card: Card) {
        let cleared = Change { is_cleared: true, ..Change::default() };
        self.changes.insert(card, cleared);
        self.compared.insert(card, cleared);
    }

    pub(super) fn describe(&self) -> impl Iterator<Item = String> {
        self.changes.iter().filter_map(|(card, change)| change.describe(*card))
    }
}

impl Hash for Cards {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.compared.hash(hasher);
    }
}

impl Change {
    pub(super) fn apply(self, start: i64) -> i64 {
        (if self.is_cleared { 0 } else { start } + self.shift).max(self.floor)
    }

    fn add(&mut self, count: i64) {
        self.shift += count;
        self.floor = (self.floor + count).max(0);
    }

    fn describe(self, card: Card) -> Option<String> {
        let key = Fact::Cards(card);
        match self {
            Self { is_cleared: true, .. } => Some(format!("{key} = {}", self.apply(0))),
            Self { shift: 0, floor: 0, .. } => None,
            Self { shift, floor, .. } if floor > shift.max(0) => {
                Some(format!("{key} {shift:+}, and at least {floor}"))
            }
            Self { shift, .. } => Some(format!("{key} {shift:+}")),
        }
    }
}
