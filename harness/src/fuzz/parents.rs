//! Gives each kept input about the same time, and not the same number of mutations.
//!
//! libFuzzer offers the inputs whatever they cost. One that costs ten times as much as the last is
//! taken one time in ten, and otherwise the last is mutated again.

use super::input::{Input, Kind};

/// The work of a run that does not depend on its input, in bytes of input.
const FIXED_COST: usize = 256;
/// How many bytes of a long repeat cost as much as one other byte.
const REPEAT_DISCOUNT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Parents {
    /// The last input of the corpus that was taken, and its cost.
    taken: Vec<u8>,
    cost: usize,
    /// The last mutant. libFuzzer often offers it next, but it is no part of the corpus.
    pub(super) child: Vec<u8>,
}

impl Parents {
    /// The input to mutate, when libFuzzer has `offered` one.
    pub(super) fn choose<'a>(&'a mut self, offered: &'a [u8], seed: u32) -> &'a [u8] {
        // A clock would be more exact, but then a seed would not repeat a run.
        let input = Input::unpack(offered);
        // These follow the runs a second that `--kind` gives for the script formats.
        let factor = match input.kind {
            Kind::Bytes => 1,
            Kind::Text => 12,
            Kind::Case => 16,
            Kind::Tools => 28,
            // A few choices make a much larger file.
            Kind::Generated => 64,
        };
        let cost = factor * (FIXED_COST + offered.len() + input.repeated_size() / REPEAT_DISCOUNT);
        let draw = (seed.wrapping_mul(0x85EB_CA6B) >> 8) as usize;
        if self.cost > 0 && draw % cost >= self.cost {
            return &self.taken;
        }
        if offered != self.child {
            offered.clone_into(&mut self.taken);
            self.cost = cost;
        }
        offered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_input_is_mutated_less_often_but_not_never() {
        let inputs = [vec![1; 256], vec![2; 5000]];
        let mut parents = Parents::default();
        let is_large = |&seed: &u32| parents.choose(&inputs[seed as usize % 2], seed).len() > 256;
        let count = (0..2000).filter(is_large).count();
        assert!((50..200).contains(&count), "{count}");
    }
}
