//! Sorted ranges of offsets, such as those in which two files differ.

use std::ops::Range;

use opproof_base::bytes::common_prefix;

/// The stretches in which two files differ, as far as both reach. Two that have fewer than `gap`
/// equal bytes between them are one.
pub(crate) fn differing(old: &[u8], new: &[u8], gap: usize) -> Vec<Range<usize>> {
    let (len, mut found, mut at) = (old.len().min(new.len()), Vec::new(), 0);
    loop {
        let start = at + common_prefix(&old[at..], &new[at..]);
        if start == len {
            return found;
        }
        at = start + old[start..].iter().zip(&new[start..]).take_while(|(a, b)| a != b).count();
        push(&mut found, start..at, gap);
    }
}

/// Sorts stretches, and joins those that overlap or have fewer than `gap` bytes between them.
pub(crate) fn joined(mut stretches: Vec<Range<usize>>, gap: usize) -> Vec<Range<usize>> {
    stretches.sort_unstable_by_key(|stretch| stretch.start);
    let mut joined = Vec::new();
    stretches.into_iter().for_each(|stretch| push(&mut joined, stretch, gap));
    joined
}

/// Appends a stretch that starts no earlier than the last, or joins it to that.
pub(crate) fn push(stretches: &mut Vec<Range<usize>>, next: Range<usize>, gap: usize) {
    match stretches.last_mut() {
        Some(last) if next.start < last.end + gap => last.end = last.end.max(next.end),
        _ => stretches.push(next),
    }
}

/// Whether `range` shares a byte with one of the sorted `stretches`.
pub(crate) fn touches(stretches: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = stretches.partition_point(|stretch| stretch.end <= range.start);
    stretches.get(next).is_some_and(|stretch| stretch.start < range.end)
}
