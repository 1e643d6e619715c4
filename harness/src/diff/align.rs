//! Lines up two sequences, in time that grows little faster than their length.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffOp};

/// The most items of each side that Myers's algorithm gets at once, since it can be quadratic.
const WINDOW: usize = 512;

/// A place in the old sequence and one in the new.
pub(super) type Pair = (usize, usize);

/// Items of the old sequence, and those that stand in their place in the new.
pub(super) type Gap = (Range<usize>, Range<usize>);

/// The runs of items that were removed, added or replaced.
pub(crate) fn changed_runs<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Gap> {
    gaps(&align(old, new), (0..old.len(), 0..new.len()))
}

/// The places of equal items, rising on both sides.
pub(super) fn align<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Pair> {
    let anchors = match old.len().max(new.len()) > WINDOW {
        true => longest_rising(&unique_pairs(old.iter().enumerate(), new.iter().enumerate())),
        false => Vec::new(),
    };
    let between = gaps(&anchors, (0..old.len(), 0..new.len()));
    let mut pairs = anchors;
    between.into_iter().for_each(|gap| align_gap(old, new, gap, &mut pairs));
    pairs.sort_unstable();
    pairs
}

/// The places of the keys that occur exactly once on each side, in the order of the old side.
pub(super) fn unique_pairs<K: Hash + Eq>(
    old: impl Iterator<Item = (usize, K)>,
    new: impl Iterator<Item = (usize, K)>,
) -> Vec<Pair> {
    let (old, new) = (places(old), places(new));
    let pairs = old.iter().filter_map(|(key, place)| place.zip(*new.get(key)?));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs
}

/// The place of each key, or `None` for one that repeats.
pub(super) fn places<K: Hash + Eq>(
    keys: impl Iterator<Item = (usize, K)>,
) -> HashMap<K, Option<usize>> {
    let mut places = HashMap::new();
    for (place, key) in keys {
        places.entry(key).and_modify(|known| *known = None).or_insert(Some(place));
    }
    places
}

/// As many of `pairs`, which rise on the old side, as also rise on the new.
pub(super) fn longest_rising(pairs: &[Pair]) -> Vec<Pair> {
    // `ends[n]` is the pair that ends the best run of `n + 1` pairs so far.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::with_capacity(pairs.len()));
    for (index, &(_, new)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < new);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut run: Vec<_> = run.map(|index| pairs[index]).collect();
    run.reverse();
    run
}

/// What lies between rising `pairs` within `whole`, where anything does.
pub(super) fn gaps(pairs: &[Pair], whole: Gap) -> Vec<Gap> {
    let after = pairs.iter().map(|&(old, new)| (old + 1, new + 1));
    let starts = std::iter::once((whole.0.start, whole.1.start)).chain(after);
    let ends = pairs.iter().copied().chain([(whole.0.end, whole.1.end)]);
    let gaps = starts.zip(ends).map(|(start, end)| (start.0..end.0, start.1..end.1));
    gaps.filter(|(old, new)| !old.is_empty() || !new.is_empty()).collect()
}

fn align_gap<T: Hash + Ord>(old: &[T], new: &[T], gap: Gap, pairs: &mut Vec<Pair>) {
    let (mut left, mut right) = gap;
    let is_equal = |&(a, b): &Pair| old[a] == new[b];
    let start: Vec<_> = left.clone().zip(right.clone()).take_while(is_equal).collect();
    (left.start, right.start) = (left.start + start.len(), right.start + start.len());
    let end: Vec<_> = left.clone().rev().zip(right.clone().rev()).take_while(is_equal).collect();
    (left.end, right.end) = (left.end - end.len(), right.end - end.len());
    pairs.extend(start.into_iter().chain(end));

    while !left.is_empty() && !right.is_empty() {
        let window = |rest: &Range<usize>| rest.start..rest.end.min(rest.start + WINDOW);
        let (a, b) = (window(&left), window(&right));
        let found = myers(old, new, (a.clone(), b.clone()));
        // Going on from the last pair keeps the sides in step, unless that gains too little.
        let next = found.last().map(|&(old, new)| (old + 1, new + 1));
        let next = next.filter(|next| next.0 - a.start + next.1 - b.start >= WINDOW / 2);
        (left.start, right.start) = next.unwrap_or((a.end, b.end));
        pairs.extend(found);
    }
}

fn myers<T: Hash + Ord>(old: &[T], new: &[T], (left, right): Gap) -> Vec<Pair> {
    let known: HashSet<_> = old[left.clone()].iter().collect();
    if !new[right.clone()].iter().any(|item| known.contains(item)) {
        return Vec::new();
    }
    let ops = similar::capture_diff(Algorithm::Myers, old, left, new, right);
    let equal = ops.into_iter().filter(|op| matches!(op, DiffOp::Equal { .. }));
    equal.flat_map(|op| op.old_range().zip(op.new_range())).collect()
}

#[cfg(test)]
mod tests {
    use opproof_base::Dice;

    use super::*;

    #[test]
    fn one_insertion_is_one_run_in_long_sequences() {
        for kinds in [3, 100_000] {
            let old: Vec<_> = (0..100_000).map(|item| item % kinds).collect();
            let mut new = old.clone();
            new.insert(60_000, -1);
            assert_eq!(changed_runs(&old, &new), [(60_000..60_000, 60_000..60_001)]);
        }
    }

    #[test]
    fn applying_the_runs_gives_the_new_sequence() {
        for seed in 0..200 {
            let entropy = Dice::entropy(seed, 0);
            let mut dice = Dice::new(&entropy);
            let (longest, kinds) = if seed % 20 == 0 { (1_500, 250) } else { (30, 4) };
            let [old, new] = [(); 2].map(|()| dice.list(0..=longest, |dice| dice.below(kinds)));
            let mut patched = old.clone();
            for (removed, added) in changed_runs(&old, &new).into_iter().rev() {
                patched.splice(removed, new[added].iter().copied());
            }
            assert_eq!(patched, new);
        }
    }
}
