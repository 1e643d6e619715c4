//! Bitmaps of little-endian words, which are also bitmaps of bytes.

use std::num::NonZero;

use opproof_base::bytes::Put;

/// The set bits of a bitmap, in ascending order.
pub(crate) fn set_bits(bitmap: &[u8]) -> impl Iterator<Item = u32> {
    (0..).zip(words(bitmap)).flat_map(|(index, word)| bits_of(word, index))
}

/// The set bits of the word at `index` of a bitmap, in ascending order.
#[inline]
pub(crate) fn bits_of(mut word: u32, index: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = NonZero::new(word)?.trailing_zeros();
        word &= word - 1;
        Some(32 * index + bit)
    })
}

/// How many bits are set.
pub(crate) fn count(bitmap: &[u8]) -> usize {
    words(bitmap).map(|word| word.count_ones() as usize).sum()
}

/// The number of the bit after the last that is set.
pub(crate) fn end(bitmap: &[u8]) -> usize {
    let last = words(bitmap).enumerate().rfind(|&(_, word)| word != 0);
    last.map_or(0, |(index, word)| 32 * index + word.ilog2() as usize + 1)
}

/// Appends a bitmap of so many `words`, in which the first `count` bits are set.
pub(crate) fn write_first(count: usize, words: usize, out: &mut Vec<u8>) {
    for word in 0..words {
        let bits = count.saturating_sub(32 * word).min(32);
        out.put_u32(((1_u64 << bits) - 1) as u32);
    }
}

/// Appends a bitmap of so many `words`, which must have room for all the `bits`.
pub(crate) fn write(bits: &[u32], words: usize, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 4 * words, 0);
    bits.iter().for_each(|&bit| out[start + bit as usize / 8] |= 1 << (bit % 8));
}

fn words(bitmap: &[u8]) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator {
    bitmap.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}
