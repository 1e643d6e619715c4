//! IPS and BPS patches: how they are read, written, applied and made.

pub(crate) mod bps;
pub(crate) mod bps_maker;
pub(crate) mod code;
pub(crate) mod ips;
