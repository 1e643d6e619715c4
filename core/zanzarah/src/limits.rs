//! This game's limits on input and work, beside those that all formats share.

pub(crate) use opproof_base::limits::*;

opproof_base::declare_limits! {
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
