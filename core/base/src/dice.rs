//! The source of a generator's choices.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use arbitrary::unstructured::Int;

/// The numbers at which a width, a sign or a table ends.
#[rustfmt::skip]
pub(crate) const BOUNDARIES: [i64; 18] = [
    0, 1, -1, 2, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x1_0000, 0xFF_FFFF,
    0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, -0x80, -0x8000_0000,
];

/// Dice that seek boundaries give one about once in this many draws.
const BOUNDARY_RARITY: usize = 4;

/// Choices drawn from a byte string, through `arbitrary`. The same bytes give the same choices.
///
/// When the bytes run out, every draw gives its lowest answer and [`Dice::one_in`] says no, so a
/// generator always ends, with its plainest value.
#[derive(Debug)]
pub struct Dice<'a> {
    entropy: Unstructured<'a>,
    seeks_boundaries: bool,
}

impl<'a> Dice<'a> {
    /// Draws from `entropy`, which is a fuzzer's input or the result of [`Dice::entropy`].
    pub fn new(entropy: &'a [u8]) -> Self {
        Self { entropy: Unstructured::new(entropy), seeks_boundaries: false }
    }

    /// Like [`Dice::new`], but numbers are often 255, 0x8000 and the like, and ranges and lists are
    /// often at one of their ends. [`Dice::below`], [`Dice::one_in`] and [`Dice::pick`] stay fair.
    pub fn seeking_boundaries(entropy: &'a [u8]) -> Self {
        Self { seeks_boundaries: true, ..Self::new(entropy) }
    }

    /// The bytes for the generated case number `index` of a `seed`.
    pub fn entropy(seed: u64, index: u64) -> Vec<u8> {
        let mut state = split_mix(&mut seed.clone()) ^ index.wrapping_mul(0xD134_2543_DE82_EF95);
        (0..512).flat_map(|_| split_mix(&mut state).to_le_bytes()).collect()
    }

    /// A number in `range`, which must not be empty.
    pub fn range<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        if self.wants_boundary() {
            return *self.pick(&[*range.start(), *range.end()]);
        }
        self.uniform(range)
    }

    /// A number from 0 to `bound - 1`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.uniform(0..=bound.saturating_sub(1))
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
        u8::from_le_bytes(self.number())
    }

    /// Any `u16`.
    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.number())
    }

    /// Any `u32`.
    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.number())
    }

    /// Any `N` bytes.
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        self.entropy.arbitrary().unwrap_or([0; N])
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

    /// The little-endian bytes of a number.
    fn number<const N: usize>(&mut self) -> [u8; N] {
        if !self.wants_boundary() {
            return self.array();
        }
        let bytes = self.pick(&BOUNDARIES).to_le_bytes();
        std::array::from_fn(|index| bytes[index])
    }

    fn wants_boundary(&mut self) -> bool {
        self.seeks_boundaries && self.one_in(BOUNDARY_RARITY)
    }

    fn uniform<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        let lowest = *range.start();
        self.entropy.int_in_range(range).unwrap_or(lowest)
    }
}

/// SplitMix64. Snapshots and scenarios depend on its exact output, so it is fixed here.
pub(crate) fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}
