//! What is counted in a file while it is listed.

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
    /// The keys of two top-level lines, whose parts the law `part` selects and puts back.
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

/// The first key of a file and one from its second half, taken without keeping the others.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct KeySample {
    seen: usize,
    pub(crate) keys: Vec<String>,
}

impl KeySample {
    pub(super) fn offer(&mut self, key: &impl std::fmt::Display) {
        self.seen += 1;
        if self.seen.is_power_of_two() {
            self.keys.truncate(1);
            self.keys.push(key.to_string());
        }
    }
}
