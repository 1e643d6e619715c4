//! Keeps inputs that reach the changed lines, so that they are mutated more often than others.

use std::collections::HashMap;
use std::rc::Rc;

/// How many inputs are kept for each block. The first is the smallest that was seen.
const KEPT: usize = 8;
/// A block that a third of all runs reach needs no help.
const COMMON: u64 = 3;

/// The inputs that have reached each watched block.
#[derive(Debug, Default)]
pub(super) struct Focus {
    runs: u64,
    blocks: Vec<Block>,
    /// The place of each block in `blocks`, by its number.
    places: HashMap<u32, usize>,
}

#[derive(Debug, Default)]
struct Block {
    hits: u64,
    inputs: Vec<Rc<[u8]>>,
}

impl Focus {
    /// Notes that an input has reached these blocks, and calls `is_new` for those it is first in.
    pub(super) fn add(&mut self, data: &[u8], reached: &[u32], mut is_new: impl FnMut(u32)) {
        self.runs += 1;
        let mut shared: Option<Rc<[u8]>> = None;
        for &number in reached {
            let place = *self.places.entry(number).or_insert_with(|| {
                is_new(number);
                self.blocks.push(Block::default());
                self.blocks.len() - 1
            });
            let Block { hits, inputs } = &mut self.blocks[place];
            *hits += 1;
            let turn = 1 + (*hits / 4) as usize % (KEPT - 1);
            let slot = match inputs.first() {
                Some(smallest) if data.len() < smallest.len() => 0,
                _ if inputs.len() < KEPT => inputs.len(),
                // Inputs take turns, but must not grow for ever.
                Some(smallest) if *hits % 4 == 0 && data.len() < 2 * smallest.len() + 256 => turn,
                _ => continue,
            };
            let input = shared.get_or_insert_with(|| data.into()).clone();
            match inputs.get_mut(slot) {
                Some(old) => *old = input,
                None => inputs.push(input),
            }
        }
    }

    /// Whether no input has reached a block yet.
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(super) fn blocks_reached(&self) -> usize {
        self.blocks.len()
    }

    /// For half of all seeds, an input that reaches a block which few runs do.
    pub(super) fn pick(&self, seed: u32) -> Option<&[u8]> {
        // The mutator draws from the low bits.
        let draw = (seed.wrapping_mul(0x9E37_79B9) >> 8) as usize;
        let block = self
            .blocks
            .get(draw / 64 % self.blocks.len().max(1))
            .filter(|_| draw.is_multiple_of(2))?;
        // A change to the smallest input is the likeliest to fall on what leads to the block.
        let input = block.inputs.get(draw / 2 % (KEPT + KEPT / 2)).unwrap_or(&block.inputs[0]);
        (block.hits * COMMON < self.runs).then_some(input)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn only_the_inputs_of_rare_blocks_are_picked() {
        let (mut focus, mut new) = (Focus::default(), Vec::new());
        (0..20).for_each(|_| focus.add(b"common", &[1], |block| new.push(block)));
        focus.add(b"rare", &[1, 2], |block| new.push(block));
        let picked: BTreeSet<_> = (0..1000).map(|seed| focus.pick(seed)).collect();
        assert_eq!((new, Vec::from_iter(picked)), (vec![1, 2], vec![None, Some(&b"rare"[..])]));
    }
}
