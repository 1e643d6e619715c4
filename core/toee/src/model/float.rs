//! Floats that survive a round trip.

/// A float as its bits, so that every NaN and both zeros are kept.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Float(pub(crate) u32);
