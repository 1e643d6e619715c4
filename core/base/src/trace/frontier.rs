//! The order in which the explorer takes up its open paths.

use std::collections::{BTreeMap, HashMap};

/// A queue in which an item waits behind all those that have had fewer of their like before them.
pub(super) struct Frontier<T> {
    /// By how many of its like came before an item, and then by when it came.
    waiting: BTreeMap<(usize, usize), T>,
    seen_alike: HashMap<u64, usize>,
    pushed: usize,
}

impl<T> Frontier<T> {
    pub(super) fn new() -> Self {
        Self { waiting: BTreeMap::new(), seen_alike: HashMap::new(), pushed: 0 }
    }

    /// Items with the same `likeness` are alike. One that has none is like no other.
    pub(super) fn push(&mut self, item: T, likeness: Option<u64>) {
        let before = likeness.map_or(0, |likeness| {
            *self.seen_alike.entry(likeness).and_modify(|count| *count += 1).or_default()
        });
        self.pushed += 1;
        self.waiting.insert((before, self.pushed), item);
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        self.waiting.pop_first().map(|(_, item)| item)
    }

    /// Drops the items that would come last, so that `len` are left. Says whether there were any.
    pub(super) fn truncate(&mut self, len: usize) -> bool {
        let had_more = self.waiting.len() > len;
        while self.waiting.len() > len {
            self.waiting.pop_last();
        }
        had_more
    }
}

#[cfg(test)]
mod tests {
    use super::Frontier;

    #[test]
    fn each_likeness_gets_a_turn_before_any_gets_another() {
        let mut frontier = Frontier::new();
        for (item, likeness) in
            "aAbcBd".chars().zip([Some(1), Some(1), Some(2), None, Some(2), None])
        {
            frontier.push(item, likeness);
        }
        assert_eq!([frontier.truncate(6), frontier.truncate(5)], [false, true]);
        assert_eq!(String::from_iter(std::iter::from_fn(|| frontier.pop())), "abcdA");
    }
}
