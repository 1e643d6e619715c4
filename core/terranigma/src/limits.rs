//! This game's limits on input and work, beside those that all formats share.

pub(crate) use opproof_base::limits::*;

opproof_base::declare_limits! {
    /// The words of one Terranigma flag chain, which keeps decoding linear in the input.
    pub(crate) const CHAIN_WORDS: usize = 256;

    /// The instructions that one of a Terranigma ROM's handlers may take for one command.
    pub(crate) const HANDLER_STEPS: usize = 20_000;

    /// The states from which `probe` runs one Terranigma handler.
    pub(crate) const PROBE_RUNS: usize = 1_500;

    /// The instructions that `probe` spends on one Terranigma handler, and again on each difference.
    pub(crate) const PROBE_STEPS: usize = 600_000;

    /// The faults reported on one line of a Terranigma listing, where a switch can have 256.
    pub(crate) const FAULTS_PER_ITEM: usize = 4;

    /// The bytes that applying a BPS patch may add to a file, beyond the size of the patch itself.
    pub(crate) const PATCH_GROWTH: usize = 256 << 20;
}
