//! Every limit on input and work. Each lies above what the games need.

use crate::{Error, ErrorKind};

/// Declares the limits, and lists them for their reference page.
macro_rules! limits {
    ($($(#[doc = $doc:literal])+ $vis:vis const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[doc = $doc])+ $vis const $name: $type = $value;)*

        /// Each limit's value, and what it limits.
        pub const ALL: &[(u64, &str)] = &[$(($name as u64, concat!($($doc),+))),*];
    };
}

limits! {
    /// The largest file, in bytes. PAK offsets have 32 bits, so no format here can be larger.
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

    /// The words of one Terranigma flag chain, which keeps decoding linear in the input.
    pub(crate) const CHAIN_WORDS: usize = 256;

    /// The faults reported on one line of a Terranigma listing, where a switch can have 256.
    pub(crate) const FAULTS_PER_ITEM: usize = 4;

    /// The bytes of all the candidates that the shrinker makes of one file.
    pub(crate) const SHRINK_BYTES: usize = 2 << 30;

    /// The bytes of the candidates in one sweep over a file, so that a large one is cut more coarsely.
    pub(crate) const SHRINK_SWEEP_BYTES: usize = 8 << 20;

    /// The words in the bitmap of a ToEE array, so that one listing line stands for few bytes.
    pub(crate) const TOEE_ARRAY_WORDS: usize = RUN_BYTES / 4;

    /// The cells in a row of a ToEE prototype table, of which the game reads 334.
    pub(crate) const TOEE_ROW_CELLS: usize = RUN_BYTES;

    /// How deeply ToEE handlers may raise events within events.
    pub(crate) const TOEE_EVENT_DEPTH: usize = 64;

    /// The most plain bytes in one piece of a large ZanZarah archive or table.
    pub(crate) const PIECE_BYTES: usize = 1 << 20;

    /// The edges that the control flow of a ZanZarah script may follow, for each of its lines.
    pub(crate) const FLOW_WORK_PER_LINE: usize = 64;

    /// How many other rows of ZanZarah's NPC table are searched for the values that scripts test.
    pub(crate) const HINTED_ROWS: usize = 32;

    /// The bytes of a ZanZarah text that a comment, a trace or a graph quotes.
    pub(crate) const QUOTED_TEXT_BYTES: usize = 1_000;

    /// The entries of one ZanZarah lottery.
    pub(crate) const LOTTERY_ENTRIES: usize = 1_000;
}

/// The error for input at `offset` that passes the limit called `name`.
pub fn exceeded(offset: usize, name: &str, limit: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Limit, offset, format!("over the limit on {name}, which is {limit}"))
}
