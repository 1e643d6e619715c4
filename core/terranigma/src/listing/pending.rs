//! Operands that name a label, and are filled in once every label is placed.

use super::term::Mention;

/// A value that waits for a label's address.
pub(super) struct Pending<'t> {
    /// Its index among the item's values, or in plain bytes that of its first byte.
    pub(super) value: usize,
    pub(super) mention: Mention<'t>,
    pub(super) form: Form,
}

/// What is stored of a label's address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Far,
    /// The low 16 bits, of a label in the same bank.
    Near,
    /// The distance, to a label in the same bank.
    Relative,
    /// The low 16 bits, of a label in any bank.
    Low,
    Bank,
}

impl Form {
    /// How many bytes it takes in a list of numbers.
    pub(super) fn len(self) -> usize {
        match self {
            Self::Far => 3,
            Self::Near | Self::Low => 2,
            Self::Relative | Self::Bank => 1,
        }
    }
}
