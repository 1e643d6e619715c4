//! Something that is worked out from a value when it is first needed.

use std::fmt;
use std::sync::OnceLock;

/// It is no part of the value, so it makes no two values unequal.
#[derive(Clone)]
pub(crate) struct Cached<T>(OnceLock<T>);

impl<T> Cached<T> {
    pub(crate) fn get_or_init(&self, work_out: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(work_out)
    }
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> PartialEq for Cached<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Cached<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cached")
    }
}
