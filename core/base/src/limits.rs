//! The limits on input and work that all formats share. Each lies above what the games need.

use crate::{Error, ErrorKind};

/// Declares the limits, and lists them for their reference page.
#[doc(hidden)]
#[macro_export]
macro_rules! declare_limits {
    ($($(#[doc = $doc:literal])+ $vis:vis const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[doc = $doc])+ $vis const $name: $type = $value;)*

        /// Each limit's value, and what it limits.
        pub const ALL: &[(u64, &str)] = &[$(($name as u64, concat!($($doc),+))),*];
    };
}

declare_limits! {
    /// The largest file, in bytes. The offsets in an archive have 32 bits, so none can be larger.
    pub const FILE_BYTES: u64 = u32::MAX as u64;

    /// How deeply blocks may nest in a listing or its JSON.
    pub const NESTING: usize = 32;

    /// The most bytes that one listing line may stand for, which keeps memory linear in a listing.
    pub const RUN_BYTES: usize = 65_536;

    /// The steps of a trace whose scenario sets no `max_steps`.
    pub const DEFAULT_STEPS: usize = 10_000;

    /// The largest `max_steps`, and so the longest trace.
    pub const STEPS: usize = 1_000_000;

    /// How often an emulator may go on without taking a step, as in a frame in which all sleep.
    pub(crate) const IDLE_TURNS: usize = 1_000_000;

    /// The steps that the `trace` law shares among the scripts of one container.
    pub const CONTAINER_STEPS: usize = 500_000;

    /// The steps of one search of all paths.
    pub(crate) const EXPLORED_STEPS: usize = 500_000;

    /// The paths that such a search keeps waiting, each with a copy of the emulator.
    pub(crate) const OPEN_PATHS: usize = 50_000;

    /// The distinct outcomes at which such a search stops.
    pub(crate) const OUTCOMES: usize = 1_000;

    /// Above this size a container obeys the `listing` law piece by piece.
    pub const WHOLE_LISTING_BYTES: usize = 8 << 20;

    /// The bytes of all the candidates that the shrinker makes of one file.
    pub(crate) const SHRINK_BYTES: usize = 2 << 30;

    /// The bytes of the candidates in one sweep over a file, so that a large one is cut more coarsely.
    pub(crate) const SHRINK_SWEEP_BYTES: usize = 8 << 20;
}

/// The error for input at `offset` that passes the limit called `name`.
#[track_caller]
pub fn exceeded(offset: usize, name: &str, limit: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Limit, offset, format!("over the limit on {name}, which is {limit}"))
}
