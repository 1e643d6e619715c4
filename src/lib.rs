//! A fuzzing and conformance harness, with the formats of [`opproof_core`] built in.
//!
//! Hand [`cli::main`] a registry with a format of your own, and that format gets every command.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     opproof::cli::main(&opproof::core::registry())
//! }
//! ```

pub mod cli;

pub use opproof_core as core;
#[doc(inline)]
pub use opproof_harness::{COMMON_LINT_RULES, Status, against, conformance, fuzz, process, report};
