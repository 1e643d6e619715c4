//! Decides which items of an old block are which items of the new one.
//!
//! A key settles it where it occurs once on each side. The rest goes by equal content, then by
//! equal meaning, and then by likeness among neighbours.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::align::{Gap, Pair, align, gaps, longest_rising, places, unique_pairs};
use super::item::{Item, digest};

/// How many places an edited item may have moved and still be paired with its old version.
const REACH: usize = 16;

/// What became of an item, by its places in the old and the new block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept(usize, usize),
    Moved(usize, usize),
    Removed(usize),
    Added(usize),
}

struct Side<'i, 't> {
    items: &'i [Item<'t>],
    /// Whether each item has a key that no sibling has.
    is_unique: Vec<bool>,
    /// Where each item that has a partner by its key or content finds it.
    partner: Vec<Option<usize>>,
}

/// The fate of every item, in the order of the listings.
pub(super) fn fates(old: &[Item<'_>], new: &[Item<'_>]) -> Vec<Fate> {
    let (mut old, mut new) = (Side::new(old), Side::new(new));
    let whole = (0..old.items.len(), 0..new.items.len());
    let by_key = unique_pairs(old.identities(), new.identities());
    pair_up(&by_key, &mut old, &mut new);
    let mut kept = align(&old.tokens(), &new.tokens());
    pair_up(&kept, &mut old, &mut new);
    let moved = unique_pairs(old.single_blocks(), new.single_blocks());
    pair_up(&moved, &mut old, &mut new);

    keep_in_gaps(same_in_meaning, &mut kept, &mut old, &mut new);
    pair_up(&reordered(&old, &new), &mut old, &mut new);
    keep_in_gaps(alike, &mut kept, &mut old, &mut new);

    let (mut fates, mut next) = (Vec::new(), (0, 0));
    for (a, b) in kept.into_iter().chain([(whole.0.end, whole.1.end)]) {
        fates.extend((next.0..a).filter(|&a| old.partner[a].is_none()).map(Fate::Removed));
        let arrival = |b| new.partner.get(b).copied().flatten().map(|a| Fate::Moved(a, b));
        fates.extend((next.1..b).map(|b| arrival(b).unwrap_or(Fate::Added(b))));
        fates.extend((a < whole.0.end).then_some(Fate::Kept(a, b)));
        next = (a + 1, b + 1);
    }
    fates
}

fn pair_up(pairs: &[Pair], old: &mut Side<'_, '_>, new: &mut Side<'_, '_>) {
    for &(a, b) in pairs {
        (old.partner[a], new.partner[b]) = (Some(b), Some(a));
    }
}

/// Adds the pairs that `find` gives between those that are `kept` already.
fn keep_in_gaps(
    find: fn(&Side<'_, '_>, &Side<'_, '_>, Gap) -> Vec<Pair>,
    kept: &mut Vec<Pair>,
    old: &mut Side<'_, '_>,
    new: &mut Side<'_, '_>,
) {
    let between = gaps(kept, (0..old.items.len(), 0..new.items.len())).into_iter();
    let found: Vec<_> = between.flat_map(|gap| find(old, new, gap)).collect();
    pair_up(&found, old, new);
    kept.extend(found);
    kept.sort_unstable();
}

/// Pairs the items whose order means nothing with any that mean the same, wherever they are.
fn reordered(old: &Side<'_, '_>, new: &Side<'_, '_>) -> Vec<Pair> {
    let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
    new.single_unordered()
        .for_each(|(b, meaning)| waiting.entry(meaning).or_default().push_back(b));
    let pair = |(a, meaning)| Some((a, waiting.get_mut(&meaning)?.pop_front()?));
    old.single_unordered().filter_map(pair).collect()
}

fn same_in_meaning(old: &Side<'_, '_>, new: &Side<'_, '_>, gap: Gap) -> Vec<Pair> {
    let (left, right) = (old.single(gap.0), new.single(gap.1));
    let meanings = |side: &Side<'_, '_>, places: &[usize]| -> Vec<u64> {
        places.iter().map(|&place| side.items[place].meaning()).collect()
    };
    let pairs = align(&meanings(old, &left), &meanings(new, &right));
    pairs.into_iter().map(|(a, b)| (left[a], right[b])).collect()
}

/// Pairs the most alike first. Items of different sorts never pair, and those with different keys
/// of their own only if nothing in their blocks differs.
fn alike(old: &Side<'_, '_>, new: &Side<'_, '_>, gap: Gap) -> Vec<Pair> {
    let (left, right) = (old.single(gap.0), new.single(gap.1));
    if left.is_empty() || right.is_empty() {
        return Vec::new();
    }
    let features: Vec<_> = right.iter().map(|&b| new.items[b].features()).collect();
    let mut candidates = Vec::new();
    for (index, &a) in left.iter().enumerate() {
        let (item, own) = (&old.items[a], old.items[a].features());
        let centre = index * right.len() / left.len();
        for other in centre.saturating_sub(REACH)..right.len().min(centre + REACH + 1) {
            let b = right[other];
            let same_key = item.node.key == new.items[b].node.key;
            let is_renamed = || item.holds_the_same_as(&new.items[b]);
            let are_strangers = !same_key && old.is_unique[a] && new.is_unique[b] && !is_renamed();
            if item.node.about == new.items[b].node.about && !are_strangers {
                let shared = own.iter().filter(|f| features[other].binary_search(f).is_ok());
                candidates.push((Reverse((same_key, shared.count())), other.abs_diff(index), a, b));
            }
        }
    }
    candidates.sort_unstable();

    let (mut taken_old, mut taken_new, mut pairs) = (HashSet::new(), HashSet::new(), Vec::new());
    for (.., a, b) in candidates {
        if !taken_old.contains(&a) && taken_new.insert(b) {
            taken_old.insert(a);
            pairs.push((a, b));
        }
    }
    pairs.sort_unstable();
    longest_rising(&pairs)
}

impl<'i, 't> Side<'i, 't> {
    fn new(items: &'i [Item<'t>]) -> Self {
        let (is_unique, partner) = (vec![false; items.len()], vec![None; items.len()]);
        let mut side = Self { items, is_unique, partner };
        let unique = places(side.identities()).into_values().flatten();
        unique.for_each(|place| side.is_unique[place] = true);
        side
    }

    fn identities(&self) -> impl Iterator<Item = (usize, (&'t str, &'t str))> + use<'i, 't> {
        self.items.iter().enumerate().filter_map(|(place, item)| Some((place, item.identity()?)))
    }

    /// What each item is aligned by: its key where that has found a partner, or else its content.
    fn tokens(&self) -> Vec<u64> {
        let token = |(item, partner): (&Item<'_>, &Option<usize>)| match partner {
            Some(_) => digest(item.identity(), []),
            None => item.exact,
        };
        self.items.iter().zip(&self.partner).map(token).collect()
    }

    /// The places in `range` of the items that have no partner yet.
    fn single(&self, range: std::ops::Range<usize>) -> Vec<usize> {
        range.filter(|&place| self.partner[place].is_none()).collect()
    }

    /// The place and the meaning of each item that has no partner yet, and may stand anywhere.
    fn single_unordered(&self) -> impl Iterator<Item = (usize, u64)> {
        let single = self.single(0..self.items.len()).into_iter();
        let unordered = single.filter(|&place| self.items[place].is_unordered);
        unordered.map(|place| (place, self.items[place].meaning()))
    }

    /// A line that moves in a script changes its meaning, and so does a row that passes another
    /// with its key. Only blocks with no key can be said to move.
    fn single_blocks(&self) -> impl Iterator<Item = (usize, u64)> {
        let single = self.single(0..self.items.len()).into_iter();
        let can_move = |item: &Item<'_>| item.is_block() && item.node.key.is_none();
        let blocks = single.filter(move |&place| can_move(&self.items[place]));
        blocks.map(|place| (place, self.items[place].exact))
    }
}
