//! Operands that name a label, and are filled in once every label is placed.

use super::term::Mention;

/// A value that waits for a label's address.
pub(super) struct Pending<'t> {
    /// Its index among the item's values.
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
