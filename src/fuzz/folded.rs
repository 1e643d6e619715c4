//! A large file without its long repeats.
//!
//! A sector is mostly equal tiles, and a ROM mostly padding. Folded, they fit libFuzzer's size
//! limit, and a mutation of a random byte lands on one that matters.

use std::borrow::Cow;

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

impl Folded {
    pub(super) fn new(bytes: &[u8]) -> Self {
        if bytes.len() <= SMALL_FILE || bytes.len() > REPEATED_BYTES {
            return Self { literal: bytes.to_vec(), repeats: Vec::new() };
        }
        let (mut folded, mut pending) = (Self::default(), 0);
        for (index, block) in bytes.chunks(BLOCK).enumerate() {
            let is_repeat = index > 0 && bytes[index * BLOCK - PERIOD..].starts_with(block);
            let len = block.len() as u32;
            match folded.repeats.last_mut() {
                _ if !is_repeat => {
                    folded.literal.extend_from_slice(block);
                    pending += len;
                }
                Some([_, repeated]) if pending == 0 => *repeated += len,
                _ => folded.repeats.push([std::mem::take(&mut pending), len]),
            }
        }
        folded
    }

    pub(super) fn unfold(&self) -> Cow<'_, [u8]> {
        if self.repeats.is_empty() {
            return Cow::Borrowed(&self.literal);
        }
        let (mut out, mut rest, mut room) = (Vec::new(), &self.literal[..], REPEATED_BYTES);
        for &[before, len] in &self.repeats {
            let (literal, after) = rest.split_at(rest.len().min(before as usize));
            out.extend_from_slice(literal);
            rest = after;
            let Some(start) = out.len().checked_sub(PERIOD) else { continue };
            let end = out.len() + room.min(len as usize);
            room -= end - out.len();
            while out.len() < end {
                out.extend_from_within(start..out.len().min(start + end - out.len()));
            }
        }
        out.extend_from_slice(rest);
        Cow::Owned(out)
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
    fn damaged_repeats_stay_within_the_limit() {
        let repeats = vec![[3, 9], [99, u32::MAX], [0, u32::MAX]];
        assert_eq!(Folded { literal: vec![7; 20], repeats }.unfold().len(), 20 + REPEATED_BYTES);
    }
}
