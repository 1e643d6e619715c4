//! The source of a generator's choices.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use arbitrary::unstructured::Int;

/// Choices drawn from a byte string, through `arbitrary`. The same bytes give the same choices.
///
/// When the bytes run out, every draw gives its lowest answer and [`Dice::one_in`] says no, so a
/// generator always ends, with its plainest value.
#[derive(Debug)]
pub struct Dice<'a>(Unstructured<'a>);

impl<'a> Dice<'a> {
    /// Draws from `entropy`, which is a fuzzer's input or the result of [`Dice::entropy`].
    pub fn new(entropy: &'a [u8]) -> Self {
        Self(Unstructured::new(entropy))
    }

    /// The bytes for the generated case number `index` of a `seed`.
    pub fn entropy(seed: u64, index: u64) -> Vec<u8> {
        let mut state = split_mix(&mut seed.clone()) ^ index.wrapping_mul(0xD134_2543_DE82_EF95);
        (0..512).flat_map(|_| split_mix(&mut state).to_le_bytes()).collect()
    }

    /// A number in `range`, which must not be empty.
    pub fn range<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        let lowest = *range.start();
        self.0.int_in_range(range).unwrap_or(lowest)
    }

    /// A number from 0 to `bound - 1`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.range(0..=bound.saturating_sub(1))
    }

    /// True once in `n` draws, for `n` from 2.
    pub fn one_in(&mut self, n: usize) -> bool {
        self.below(n) + 1 == n
    }

    /// One of `items`, which must not be empty.
    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.below(items.len())]
    }

    /// Any `u8`.
    pub fn u8(&mut self) -> u8 {
        u8::from_le_bytes(self.array())
    }

    /// Any `u16`.
    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.array())
    }

    /// Any `u32`.
    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.array())
    }

    /// Any `N` bytes.
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        self.0.arbitrary().unwrap_or([0; N])
    }

    /// Any bytes, as many as `len` allows.
    pub fn bytes(&mut self, len: RangeInclusive<usize>) -> Vec<u8> {
        self.list(len, Self::u8)
    }

    /// A list of what `item` makes, as long as `len` allows.
    pub fn list<T>(
        &mut self,
        len: RangeInclusive<usize>,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.range(len)).map(|_| item(self)).collect()
    }
}

/// SplitMix64. Snapshots and scenarios depend on its exact output, so it is fixed here.
pub(crate) fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}
