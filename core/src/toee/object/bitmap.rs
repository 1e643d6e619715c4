//! Bitmaps of little-endian words, which are also bitmaps of bytes.

/// The set bits of a bitmap, in ascending order.
pub(super) struct SetBits<'a> {
    /// The words after the one at hand.
    rest: &'a [[u8; 4]],
    /// What is left of the word at hand, and the number of the bit after it.
    word: u32,
    end: u32,
}

pub(super) fn set_bits(bitmap: &[u8]) -> SetBits<'_> {
    SetBits { rest: bitmap.as_chunks().0, word: 0, end: 0 }
}

impl Iterator for SetBits<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        while self.word == 0 {
            self.word = u32::from_le_bytes(*self.rest.split_off_first()?);
            self.end += 32;
        }
        let bit = self.end - 32 + self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(bit)
    }
}

/// How many bits are set.
pub(super) fn count(bitmap: &[u8]) -> usize {
    bitmap.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).count_ones() as usize).sum()
}

/// Appends a bitmap of so many `words`, which must have room for all the `bits`.
pub(super) fn write(words: usize, bits: impl Iterator<Item = u32>, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 4 * words, 0);
    let bitmap = &mut out[start..];
    bits.for_each(|bit| bitmap[bit as usize / 8] |= 1 << (bit % 8));
}
