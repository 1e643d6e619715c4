//! What a path has learnt of a value that comes from outside.
//!
//! A search of all paths does not know which values matter until the script tests one. So each test
//! offers the value that has served so far, and another that passes all earlier tests in the same
//! way and this one in the other. The last value taken thus replays the whole path.

use std::ops::RangeInclusive;

use crate::python::ast::CompareOp;
use opproof_base::trace::Answer;

#[derive(Debug, Clone, Hash)]
pub(crate) struct Knowledge {
    /// A value that leads along this path.
    pub(super) value: Answer,
    /// The tests on the way, and how each came out.
    tests: Vec<(Test, bool)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Test {
    Compare(CompareOp, i64),
    /// Whether `value & mask` gives the second number.
    Bits(i64, i64),
    /// Whether it is the object, constant or string of this name.
    Is(String),
}

impl Knowledge {
    pub(super) fn new(default: Answer) -> Self {
        Self { value: default, tests: Vec::new() }
    }

    pub(super) fn is_fixed_name(&self) -> bool {
        matches!(self.tests[..], [(Test::Is(_), true)])
    }

    /// The work of one call of [`Self::candidates`], for the budget.
    pub(super) fn cost(&self) -> usize {
        self.tests.len()
    }

    /// The value so far, and then one with which `test` comes out the other way, if there is one.
    pub(super) fn candidates(&self, test: &Test, range: RangeInclusive<i64>) -> Vec<Answer> {
        let so_far = if let Answer::Int(number) = self.value { number } else { 0 };
        let near = |test: &Test| match *test {
            Test::Compare(_, bound) => {
                [0, 1, -1, 2, -2, 3, -3].map(|step| Answer::Int(bound.saturating_add(step))).into()
            }
            Test::Bits(mask, _) => {
                [so_far | (mask & mask.wrapping_neg()), so_far & !mask].map(Answer::Int).into()
            }
            Test::Is(ref name) => vec![Answer::Word(name.clone()), Answer::Int(1)],
        };
        let recent = self.tests.iter().rev().take(8).map(|(test, _)| test);
        let fits = |value: &Answer| {
            test.holds(value) != test.holds(&self.value)
                && !matches!(value, Answer::Int(number) if !range.contains(number))
                && self.tests.iter().all(|(earlier, outcome)| earlier.holds(value) == *outcome)
        };
        let other = [test].into_iter().chain(recent).flat_map(near).find(fits);
        [self.value.clone()].into_iter().chain(other).collect()
    }

    /// Holds the path to how `test` comes out for the value, and gives that outcome.
    pub(super) fn record(&mut self, test: Test) -> bool {
        let outcome = test.holds(&self.value);
        let is_fixed = self.tests.iter().any(|(known, holds)| *holds && known.leaves_one_value());
        if outcome && test.leaves_one_value() {
            self.tests = vec![(test, outcome)];
        } else if !is_fixed && self.tests.iter().all(|(known, _)| *known != test) {
            self.tests.push((test, outcome));
        }
        outcome
    }
}

impl Test {
    pub(super) const TRUTH: Self = Self::Compare(CompareOp::NotEqual, 0);

    /// The test that only this value passes.
    pub(super) fn only(value: &Answer) -> Self {
        match value {
            Answer::Int(number) => Self::Compare(CompareOp::Equal, *number),
            Answer::Word(name) => Self::Is(name.clone()),
            _ => Self::TRUTH,
        }
    }

    fn leaves_one_value(&self) -> bool {
        matches!(self, Self::Compare(CompareOp::Equal, _) | Self::Is(_))
    }

    fn holds(&self, value: &Answer) -> bool {
        match (self, value) {
            (Self::Compare(op, bound), Answer::Int(number)) => op.accepts(number.cmp(bound)),
            // Python 2 puts any string or object above any number.
            (Self::Compare(op, _), _) => op.accepts(std::cmp::Ordering::Greater),
            (Self::Bits(mask, bits), Answer::Int(number)) => number & mask == *bits,
            (Self::Is(name), Answer::Word(own)) => name == own,
            _ => false,
        }
    }
}
