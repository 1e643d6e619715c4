//! What is counted in a file while it is listed.

use std::fmt::{Display, Write as _};

use crate::Op;

/// What is counted while a value is shown.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The rows that it uses, with their offsets, in file order.
    pub ops: Vec<(Op, usize)>,
    /// How many bytes are carried without being understood.
    pub opaque_bytes: usize,
    /// What is odd, but was kept.
    pub warnings: Vec<Warning>,
    /// The names of the parts that can be traced.
    pub programs: Vec<String>,
    /// Some keys of top-level lines, whose parts the law `part` selects and puts back.
    pub(crate) sampled_keys: KeySample,
}

/// Something odd in a file that decodes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub offset: usize,
    /// What it is.
    pub message: String,
}

/// The first keys of a file and its last one, taken without keeping the others.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct KeySample {
    first: Vec<String>,
    /// The latest key, once `first` is full. The buffer is used again for each.
    last: String,
}

impl KeySample {
    /// How many keys are kept from the start of a file.
    const FIRST_KEYS: usize = 4;

    pub(super) fn offer(&mut self, key: &impl Display) {
        if self.first.len() < Self::FIRST_KEYS {
            self.first.push(key.to_string());
        } else {
            self.last.clear();
            _ = write!(self.last, "{key}");
        }
    }

    pub(crate) fn keys(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.first.iter().chain(Some(&self.last).filter(|last| !last.is_empty()))
    }
}
