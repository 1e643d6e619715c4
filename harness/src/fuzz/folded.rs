//! A large file without its long repeats.
//!
//! A sector is mostly equal tiles, and a ROM mostly padding. Folded, they fit libFuzzer's size
//! limit, and a mutation of a random byte lands on one that matters.

use std::borrow::Cow;
use std::ops::Range;

use opproof_base::bytes::first_difference;

/// A repeat copies the byte so far back. That covers runs of bytes, words and tiles.
const PERIOD: usize = 16;
/// Repeats are looked for in blocks of this size.
const BLOCK: usize = 64;
/// Smaller files are left as they are.
const SMALL_FILE: usize = 2048;
/// What the repeats of one file may add up to.
const REPEATED_BYTES: usize = 16 << 20;

/// Any value of its fields stands for some file.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Folded {
    pub(super) literal: Vec<u8>,
    /// How many literal bytes come before each repeat, from the last one on, and its length.
    pub(super) repeats: Vec<[u32; 2]>,
}

/// Unfolds one file after another into the same buffer, and writes only the repeats that are not
/// there already. A fuzzer's next ROM has nearly all of its padding in common with the last.
#[derive(Default)]
pub(super) struct Unfolder {
    buffer: Vec<u8>,
    /// The repeats that the buffer is known to hold, in file order.
    held: Vec<Repeat>,
}

/// A stretch in which the byte at each `offset` is `pattern[offset % PERIOD]`.
struct Repeat {
    span: Range<usize>,
    pattern: [u8; PERIOD],
}

impl Folded {
    pub(super) fn new(bytes: &[u8]) -> Self {
        if bytes.len() <= SMALL_FILE || bytes.len() > REPEATED_BYTES {
            return Self { literal: bytes.to_vec(), repeats: Vec::new() };
        }
        let (mut folded, mut start, mut pending) = (Self::default(), 0, 0);
        while start < bytes.len() {
            let mut len = repeated_blocks(bytes, start);
            if len > 0 {
                folded.repeats.push([std::mem::take(&mut pending), len as u32]);
            } else {
                len = BLOCK.min(bytes.len() - start);
                folded.literal.extend_from_slice(&bytes[start..][..len]);
                pending += len as u32;
            }
            start += len;
        }
        folded
    }

    pub(super) fn unfold(&self) -> Cow<'_, [u8]> {
        if self.repeats.is_empty() {
            return Cow::Borrowed(&self.literal);
        }
        let mut unfolder = Unfolder::default();
        let len = unfolder.unfold(self).len();
        unfolder.buffer.truncate(len);
        Cow::Owned(unfolder.buffer)
    }
}

/// The length of the blocks from `start` on that only repeat the bytes before them.
fn repeated_blocks(bytes: &[u8], start: usize) -> usize {
    let Some(source) = start.checked_sub(PERIOD) else { return 0 };
    let rest = &bytes[start..];
    let end = first_difference(&bytes[source..][..rest.len()], rest);
    end.map_or(rest.len(), |end| end - end % BLOCK)
}

impl Unfolder {
    pub(super) fn unfold<'a>(&'a mut self, folded: &'a Folded) -> &'a [u8] {
        if folded.repeats.is_empty() {
            return &folded.literal;
        }
        let repeated = folded.repeats.iter().map(|&[_, len]| len as usize);
        let repeated = repeated.fold(0, usize::saturating_add).min(REPEATED_BYTES);
        self.make_room(folded.literal.len() + repeated);

        let earlier = std::mem::take(&mut self.held);
        let (mut end, mut rest, mut room) = (0, &folded.literal[..], REPEATED_BYTES);
        for &[before, len] in &folded.repeats {
            let (literal, after) = rest.split_at(rest.len().min(before as usize));
            (end, rest) = (self.write(end, literal), after);
            if end >= PERIOD {
                let len = room.min(len as usize);
                self.repeat(end..end + len, &earlier);
                (end, room) = (end + len, room - len);
            }
        }
        let end = self.write(end, rest);
        &self.buffer[..end]
    }

    fn make_room(&mut self, len: usize) {
        if self.buffer.len() < len {
            self.buffer = vec![0; len];
            self.held = vec![Repeat { span: 0..len, pattern: [0; PERIOD] }];
        }
    }

    /// Writes `bytes` at `offset`, and gives the offset after them.
    fn write(&mut self, offset: usize, bytes: &[u8]) -> usize {
        self.buffer[offset..][..bytes.len()].copy_from_slice(bytes);
        offset + bytes.len()
    }

    /// Continues the bytes before `span` through it, except where an `earlier` repeat has them.
    fn repeat(&mut self, span: Range<usize>, earlier: &[Repeat]) {
        let mut pattern = [0; PERIOD];
        pattern.copy_from_slice(&self.buffer[span.start - PERIOD..span.start]);
        pattern.rotate_right(span.start % PERIOD);

        let first = earlier.partition_point(|old| old.span.end <= span.start);
        let overlapping = earlier[first..].iter().take_while(|old| old.span.start < span.end);
        let mut done = span.start;
        for old in overlapping.filter(|old| old.pattern == pattern) {
            self.fill(done..old.span.start);
            done = old.span.end;
        }
        self.fill(done..span.end);
        self.held.push(Repeat { span, pattern });
    }

    /// Repeats the bytes before `span`, copying twice as many each time.
    fn fill(&mut self, mut span: Range<usize>) {
        let source = span.start - PERIOD;
        while !span.is_empty() {
            let len = span.len().min(span.start - source);
            self.buffer.copy_within(source..source + len, span.start);
            span.start += len;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_and_tiles_fold_away_and_come_back() {
        let tile: Vec<u8> = (1..=16).collect();
        let bytes = [b"head", &*tile.repeat(4096), b"middle", &[0xFF; 100_001], b"end"].concat();
        let folded = Folded::new(&bytes);
        assert!(folded.literal.len() < 300, "{}", folded.literal.len());
        assert!(folded.unfold() == bytes);
    }

    #[test]
    fn nothing_of_an_earlier_file_shows_in_the_next() {
        let mut unfolder = Unfolder::default();
        for index in 0..500 {
            let entropy = opproof_base::Dice::entropy(0, index);
            let mut dice = opproof_base::Dice::new(&entropy);
            let (mut folded, mut expected) = (Folded::default(), Vec::new());
            for _ in 0..dice.range(1..=6) {
                let tile: &[u8] = dice.pick::<&[u8]>(&[&[0], &[0xFF], &[1, 2], &[1, 2, 3]]);
                let (literal, len) = (tile.repeat(dice.range(16..=20)), dice.range(0..=200));
                folded.repeats.push([literal.len() as u32, len]);
                folded.literal.extend(&literal);
                expected.extend(literal);
                (0..len).for_each(|_| expected.push(expected[expected.len() - PERIOD]));
            }
            assert_eq!(unfolder.unfold(&folded), expected, "{folded:?}");
        }
    }

    #[test]
    fn damaged_repeats_stay_within_the_limit() {
        let repeats = vec![[3, 9], [99, u32::MAX], [0, u32::MAX]];
        assert_eq!(Folded { literal: vec![7; 20], repeats }.unfold().len(), 20 + REPEATED_BYTES);
    }
}
