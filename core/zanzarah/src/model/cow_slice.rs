//! A list that may be a stretch of a longer one, until it is changed.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// Lets all rows of a table keep their cells in one allocation. With one for each row, most of
/// the time for decoding a large table goes to the allocator.
#[derive(Clone)]
pub(crate) enum CowSlice<T> {
    Owned(Vec<T>),
    Shared(Arc<Vec<T>>, Range<usize>),
}

impl<T: Clone> CowSlice<T> {
    /// The list to change. A shared one is copied first.
    pub(crate) fn to_mut(&mut self) -> &mut Vec<T> {
        match self {
            Self::Owned(items) => items,
            Self::Shared(..) => {
                *self = Self::Owned(self.to_vec());
                self.to_mut()
            }
        }
    }
}

impl<T> Deref for CowSlice<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(items) => items,
            Self::Shared(all, range) => &all[range.clone()],
        }
    }
}

impl<T: PartialEq> PartialEq for CowSlice<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for CowSlice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
