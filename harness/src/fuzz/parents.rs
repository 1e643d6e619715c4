//! Gives each kept input about the same time, and not the same number of mutations.
//!
//! libFuzzer offers the inputs whatever they cost. One that costs ten times as much as the last is
//! taken one time in ten, and otherwise the last is mutated again.

use std::collections::HashMap;
use std::time::Duration;

use super::input::{Input, Kind};

/// The work of a run that does not depend on its input, in bytes of input.
const FIXED_COST: usize = 256;
/// How many bytes of a long repeat cost as much as one other byte.
const REPEAT_DISCOUNT: usize = 4;

/// A run that takes longer costs more than its input's size tells.
const SLOW_RUN: Duration = Duration::from_millis(5);

/// Whether the kind `bytes` has its turn at this time after the first mutation.
///
/// Such an input is seldom kept, since the other kinds reach all its code and more. Yet it tries
/// the decoder many times as fast. So as one of five kinds, it gets the last fifth of each second.
pub(super) fn is_turn_of_bytes(elapsed: Duration) -> bool {
    elapsed.subsec_millis() >= 800
}

#[derive(Debug, Default)]
pub(super) struct Parents {
    /// The last input of the corpus that was taken, and its cost.
    taken: Vec<u8>,
    cost: usize,
    /// The last mutant. libFuzzer often offers it next, but it is no part of the corpus.
    pub(super) child: Vec<u8>,
    /// The last file that was chosen, as an input of the kind `bytes`.
    file: Vec<u8>,
    /// For the checksum of each slow input, how many times [`SLOW_RUN`] it took.
    slowness: HashMap<u32, usize>,
}

impl Parents {
    /// Notes how long an input has run.
    pub(super) fn note_run(&mut self, data: &[u8], time: Duration) {
        if time >= SLOW_RUN {
            self.slowness.insert(crc32fast::hash(data), time.div_duration_f32(SLOW_RUN) as usize);
        }
    }

    /// The input to mutate, when libFuzzer has `offered` one.
    pub(super) fn choose<'a>(&'a mut self, offered: &'a [u8], seed: u32) -> &'a [u8] {
        // The clock counts only for slow inputs, so that runs with one seed start alike.
        let slowness = self.slowness.get(&crc32fast::hash(offered)).copied().unwrap_or(1);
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
        let size = FIXED_COST + offered.len() + input.repeated_size() / REPEAT_DISCOUNT;
        let cost = size.saturating_mul(factor * slowness);
        let draw = f64::from(seed.wrapping_mul(0x85EB_CA6B)) / f64::from(u32::MAX);
        if self.cost > 0 && draw * cost as f64 > self.cost as f64 {
            return &self.taken;
        }
        if offered != self.child {
            offered.clone_into(&mut self.taken);
            self.cost = cost;
        }
        offered
    }

    /// As [`Self::choose`], but of the kind `bytes` as soon as any file has been offered.
    pub(super) fn choose_bytes<'a>(&'a mut self, offered: &'a [u8], seed: u32) -> &'a [u8] {
        let Input { kind, options, body, .. } = Input::unpack(self.choose(offered, seed));
        if kind.is_file() {
            self.file = Input { kind: Kind::Bytes, options, body, ..Input::default() }.pack();
        }
        if self.file.is_empty() { offered } else { &self.file }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_the_turn_of_bytes_the_last_file_stands_in_for_what_is_no_file() {
        let [case, text, bytes] =
            [Kind::Case, Kind::Text, Kind::Bytes].map(|kind| Input::new(kind, b"abc").pack());
        let mut parents = Parents::default();
        assert_eq!(parents.choose_bytes(&text, 0), text);
        assert_eq!(parents.choose_bytes(&case, 0), bytes);
        assert_eq!(parents.choose_bytes(&text, 0), bytes);
    }

    #[test]
    fn an_input_that_ran_slowly_is_mutated_less_often_than_one_of_its_size() {
        let inputs = [vec![1; 256], vec![2; 256]];
        let mut parents = Parents::default();
        parents.note_run(&inputs[1], 10 * SLOW_RUN);
        let is_slow = |&seed: &u32| parents.choose(&inputs[seed as usize % 2], seed)[0] == 2;
        let count = (0..2000).filter(is_slow).count();
        assert!((50..200).contains(&count), "{count}");
    }

    #[test]
    fn a_large_input_is_mutated_less_often_but_not_never() {
        let inputs = [vec![1; 256], vec![2; 5000]];
        let mut parents = Parents::default();
        let is_large = |&seed: &u32| parents.choose(&inputs[seed as usize % 2], seed).len() > 256;
        let count = (0..2000).filter(is_large).count();
        assert!((50..200).contains(&count), "{count}");
    }
}
