//! The command line. This folder has `conformance` with its flags, which `cargo xtask` also takes.

mod against;
#[cfg(feature = "commands")]
mod commands;
mod conformance;
mod flags;
mod report;
mod warnings;
mod world_flags;

#[cfg(feature = "commands")]
pub use commands::{main, run};
pub use conformance::Conformance;
pub(crate) use flags::quoted;
pub use warnings::WarningFlags;
