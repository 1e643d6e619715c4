//! Deletes whole vectors from a file of expectations. A cut inside one would make it a false one.

use std::ops::Range;

use super::{Search, guarded};
use crate::Codec;

/// The most bytes that are taken to stand between two vectors.
const SEPARATOR: usize = 64;

/// Returns whether the file could be read as vectors.
pub(super) fn reduce(search: &mut Search<'_>, codec: &Codec) -> bool {
    let bytes = search.best.clone();
    let Some(verdicts) = guarded(|| codec.replay(&bytes, None).ok()) else { return false };
    let all_but_last: Vec<_> = verdicts.ran.windows(2).map(|v| v[0].offset..v[1].offset).collect();
    if let [first] = &all_but_last[..] {
        let mut ends = first.clone().rev().take(SEPARATOR);
        if ends.any(|end| search.spend() && search.offer(bytes[first.start..=end].to_vec())) {
            return true;
        }
    }
    let mut deleted: Vec<Range<usize>> = Vec::new();
    search.bisect(all_but_last, |search, more| {
        let mut all = [&deleted, more].concat();
        all.sort_by_key(|vector| vector.start);
        let starts = std::iter::once(0).chain(all.iter().map(|vector| vector.end));
        let ends = all.iter().map(|vector| vector.start).chain([bytes.len()]);
        let kept: Vec<_> = starts.zip(ends).map(|(start, end)| &bytes[start..end]).collect();
        let is_kept = search.offer(kept.concat());
        if is_kept {
            deleted = all;
        }
        is_kept
    });
    true
}
