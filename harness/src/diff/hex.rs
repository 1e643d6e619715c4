//! Hunks of hex, for files that have no listing to compare.

use std::ops::Range;

use super::{Hunk, Kind};
use crate::text_diff::{HEX_ROW, hex_rows};

/// The most hunks for one pair of files.
const HUNKS: usize = 32;
/// The most rows of hex on each side of a hunk.
const ROWS: usize = 16;
/// How many equal bytes in a row end a difference.
const AGREEING: usize = 2 * HEX_ROW;
/// The longest insertion or removal that is recognised as one, in bytes.
const SHIFT: usize = 4_096;

/// The hunks, and a note if they are not all.
pub(super) fn hunks(old: &[u8], new: &[u8]) -> (Vec<Hunk>, Option<String>) {
    let (mut hunks, mut from) = (Vec::new(), (0, 0));
    while let Some(equal) = opproof_base::bytes::first_difference(&old[from.0..], &new[from.1..]) {
        let start = (from.0 + equal, from.1 + equal);
        if hunks.len() == HUNKS {
            return (
                hunks,
                Some(format!("the differences from offset {} on are left out", start.0)),
            );
        }
        let (removed, added) = lengths(&old[start.0..], &new[start.1..]);
        from = (start.0 + removed, start.1 + added);
        hunks.push(Hunk {
            within: vec![format!("offset {0} ({0:#x})", start.0)],
            kind: Kind::Opaque,
            old_offset: Some(start.0),
            new_offset: Some(start.1),
            removed: rows(old, start.0..from.0),
            added: rows(new, start.1..from.1),
            ..Hunk::default()
        });
    }
    (hunks, None)
}

/// How many bytes at the start of `old` were replaced by how many at the start of `new`.
fn lengths(old: &[u8], new: &[u8]) -> (usize, usize) {
    let equal_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let all = (old.len() - equal_end, new.len() - equal_end);
    let agrees = |&(a, b): &(usize, usize)| {
        let (old, new) = (old.get(a..a + AGREEING), new.get(b..b + AGREEING));
        a <= all.0 && b <= all.1 && old.is_some() && old == new
    };
    let can_shift = |by| old.len() != new.len() && by <= SHIFT;
    let tries =
        |by| [(by, by), (by, 0), (0, by)].into_iter().take(if can_shift(by) { 3 } else { 1 });
    (1..all.0.max(all.1)).flat_map(tries).find(agrees).unwrap_or(all)
}

fn rows(bytes: &[u8], range: Range<usize>) -> Vec<String> {
    let shown = range.start..range.end.min(range.start + ROWS * HEX_ROW);
    let more = (shown.end < range.end).then(|| format!("... {} more bytes", range.end - shown.end));
    hex_rows(bytes, shown).lines().map(str::to_owned).chain(more).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_does_not_put_the_rest_out_of_step() {
        let old: Vec<u8> = (0..=255).collect();
        let mut new = old.clone();
        new[200] = 0xEE;
        new.splice(10..10, [0xAA, 0xBB]);
        let lines = |hunk: &Hunk| (hunk.removed.join(""), hunk.added.join(""));
        let found: Vec<_> = hunks(&old, &new).0.iter().map(lines).collect();
        let expected = [("", "0000000a  aa bb"), ("000000c8  c8", "000000ca  ee")];
        assert_eq!(found, expected.map(|(old, new)| (old.to_owned(), new.to_owned())));
    }
}
