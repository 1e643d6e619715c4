//! The listings of patches. What a patch writes is a `block` at its address, as in a ROM.

mod blocks;
pub(crate) mod bps;
pub(crate) mod ips;
