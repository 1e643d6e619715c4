//! Changes each number of an input in turn, so that no near miss is left to chance.
//!
//! A case often lies one step from a boundary. Random mutations take that step only rarely, as
//! there are thousands of other inputs and changes to choose from.

use std::ops::Range;

use opproof_base::trace::Scenario;
use opproof_base::{Codec, Site};

use super::input::Input;
use super::{fields, scenarios, text_edits};
use crate::panics;

/// Larger inputs are slow to run, and were seldom written to show one thing.
const LARGEST_INPUT: usize = 4096;
/// The most changes that are tried on the file of one input.
const MOST_CHANGES: usize = 96;

/// The bytes that take the place of a span of a file.
pub(super) type Replacement = (Range<usize>, Vec<u8>);

#[derive(Debug, Default)]
pub(super) struct Sweep {
    /// The packed inputs that have not had their turn.
    waiting: Vec<Vec<u8>>,
    current: Input,
    /// What is still to be tried on the current input.
    scenarios: Vec<Scenario>,
    replacements: Vec<Replacement>,
}

impl Sweep {
    pub(super) fn add(&mut self, data: &[u8]) {
        if data.len() <= LARGEST_INPUT {
            self.waiting.push(data.to_vec());
        }
    }

    /// The next input with one number changed, until all have been given.
    pub(super) fn next(&mut self, codec: &Codec, seed: u32) -> Option<Input> {
        loop {
            if let Some(scenario) = self.scenarios.pop() {
                let mut input = self.current.clone();
                input.set_scenario(&scenario);
                return Some(input);
            }
            if let Some((span, new)) = self.replacements.pop() {
                let mut bytes = self.current.bytes().into_owned();
                bytes.splice(span, new);
                return Some(self.current.with_body(&bytes));
            }
            self.take_up_another(codec, seed)?;
        }
    }

    /// Takes the smaller of two at random, so that short runs do not all sweep the same inputs.
    fn take_up_another(&mut self, codec: &Codec, seed: u32) -> Option<()> {
        let draws = [seed >> 4, seed >> 18].map(|draw| draw as usize);
        let indices = draws.into_iter().filter_map(|draw| draw.checked_rem(self.waiting.len()));
        let index = indices.min_by_key(|&index| self.waiting[index].len())?;
        self.current = Input::unpack(&self.waiting.swap_remove(index));
        if !self.current.kind.is_file() {
            let case = panics::catch(|| self.current.to_case(codec));
            self.current = case.ok().flatten().unwrap_or_default();
        }
        self.scenarios = scenarios::one_step_away(&self.current.scenario());

        let bytes = self.current.bytes();
        let all = if bytes.is_ascii() {
            text_edits::boundary_values(&bytes)
        } else {
            let tree =
                || Some(codec.decode(&bytes, &self.current.options).ok()?.tree(Site::alone()));
            let tree = panics::catch(tree).ok().flatten();
            tree.map_or_else(Vec::new, |tree| fields::boundary_values(&bytes, &tree))
        };
        let first = draws[0] % all.len().saturating_sub(MOST_CHANGES - 1).max(1);
        self.replacements = all.into_iter().skip(first).take(MOST_CHANGES).collect();
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::Kind;

    /// All that the sweep makes of one case.
    fn swept(format: &str, file: &[u8], scenario: &str) -> Vec<(Vec<u8>, String)> {
        let codec = opproof_core::registry().find(format).unwrap().clone();
        let (mut sweep, mut input) = (Sweep::default(), Input::new(Kind::Case, file));
        input.set_scenario(&Scenario::parse(scenario).unwrap());
        sweep.add(&input.pack());
        let inputs = std::iter::from_fn(|| sweep.next(&codec, 0));
        inputs.map(|input| (input.bytes().into_owned(), input.scenario().to_string())).collect()
    }

    #[test]
    fn an_operand_and_the_answer_beside_it_meet_from_both_sides() {
        let distance = |number| format!("version = 1\nplayer.distance = {number}");
        let all = swept("zanzarah-script", b"Y.16\n7", &distance(15));
        let has = |file: &[u8], number| {
            all.contains(&(file.to_vec(), Scenario::parse(&distance(number)).unwrap().to_string()))
        };
        assert!(has(b"Y.16\n7", 16) && has(b"Y.15\n7", 15) && has(b"Y.2147483647\n7", 15));
        assert!(!has(b"Y.15\n7", 16));
    }

    #[test]
    fn each_operand_goes_to_each_boundary_once() {
        // `lda #$1200` and `rtl`.
        let all = swept("terranigma-script", b"\xA9\x00\x12\x6B", "");
        let operand = |(file, _): &(Vec<u8>, _)| u16::from_le_bytes([file[1], file[2]]);
        let mut operands: Vec<_> = all.iter().map(operand).collect();
        operands.sort();
        assert_eq!(operands, [0, 0x11FF, 0x1201, 0x7FFF, 0x8000, 0xFFFF]);
    }

    #[test]
    fn a_file_of_many_numbers_takes_a_bounded_number_of_runs() {
        let file = "Y.16\n".repeat(100);
        assert_eq!(swept("zanzarah-script", file.as_bytes(), "").len(), MOST_CHANGES);
    }
}
