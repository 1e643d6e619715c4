//! This game's limits on input and work, beside those that all formats share.

pub(crate) use opproof_base::limits::*;

opproof_base::declare_limits! {
    /// The words in the bitmap of a ToEE array, so that one listing line stands for few bytes.
    pub(crate) const ARRAY_WORDS: usize = RUN_BYTES / 4;

    /// The cells in a row of a ToEE prototype table, of which the game reads 334.
    pub(crate) const ROW_CELLS: usize = RUN_BYTES;

    /// The bytes of a path in a ToEE archive. Windows allows 260.
    pub(crate) const MEMBER_PATH_BYTES: usize = 1_024;

    /// The ToEE objects or prototypes with scripts in one search of all paths. Their paths multiply.
    pub(crate) const EXPLORED_SUBJECTS: usize = 64;

    /// How deeply ToEE handlers may raise events within events.
    pub(crate) const EVENT_DEPTH: usize = 64;

    /// How deeply the brackets, operators and blocks of a Python file may nest.
    pub(crate) const PYTHON_NESTING: usize = 200;

    /// How many imports and assignments lint follows to find what a name in a ToEE script is.
    pub(crate) const NAME_DEPTH: usize = 128;
}
