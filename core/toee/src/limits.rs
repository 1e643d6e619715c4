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

    /// The functions of a ToEE script that the laws trace, beside its handlers. Each trace imports it anew.
    pub(crate) const TRACED_FUNCTIONS: usize = 500;
    /// How deeply ToEE handlers may raise events within events.
    pub(crate) const EVENT_DEPTH: usize = 64;

    /// How deeply the brackets, operators and blocks of a Python file may nest.
    pub(crate) const PYTHON_NESTING: usize = 200;

    /// How deeply running Python may nest its calls, blocks and expressions. A call takes about five.
    pub(crate) const PYTHON_DEPTH: usize = 600;

    /// The depth up to which it may import or raise an event, as parsing a file needs stack too.
    pub(crate) const PYTHON_IMPORT_DEPTH: usize = 300;

    /// The operations on values that Python may do in a trace, beside its share for each step.
    pub(crate) const PYTHON_WORK: usize = 2_000_000;

    /// The further operations for each step of `max_steps`.
    pub(crate) const PYTHON_WORK_PER_STEP: usize = 200;

    /// The operations that an event of Python counts for, which bounds the events of one step.
    pub(crate) const PYTHON_WORK_PER_EVENT: usize = 40;

    /// The values that Python may make in one event, with those that it keeps from earlier ones.
    pub(crate) const PYTHON_VALUES: usize = 2_000_000;

    /// The operations of the imports that a trace keeps for later events, beside its own budget.
    pub(crate) const PYTHON_CACHED_WORK: usize = 8_000_000;

    /// The bytes of a string that count as one such value.
    pub(crate) const PYTHON_BYTES_PER_VALUE: usize = 16;

    /// The bits of a whole number in Python.
    pub(crate) const PYTHON_NUMBER_BITS: usize = 65_536;

    /// How many imports and assignments lint follows to find what a name in a ToEE script is.
    pub(crate) const NAME_DEPTH: usize = 128;
}
