//! Bitmaps of little-endian words, which are also bitmaps of bytes.

/// The set bits, in ascending order.
pub(super) fn set_bits(bitmap: &[u8]) -> impl Iterator<Item = u32> {
    (0..).zip(bitmap).filter(|&(_, &byte)| byte != 0).flat_map(|(index, byte): (u32, _)| {
        (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| index * 8 + bit)
    })
}

/// Appends a bitmap of so many `words`, which must have room for all the `bits`.
pub(super) fn write(words: usize, bits: impl Iterator<Item = u32>, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 4 * words, 0);
    bits.for_each(|bit| out[start + bit as usize / 8] |= 1 << (bit % 8));
}
