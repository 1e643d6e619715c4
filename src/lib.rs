//! The harness around [`opproof_core`]: files, threads, processes and reports. It knows no game.
//!
//! Hand [`cli::main`] a registry with a format of your own, and that format gets every command.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     opproof::cli::main(&opproof::core::registry())
//! }
//! ```

pub mod against;
pub mod cli;
pub mod conformance;
pub mod fuzz;
pub mod process;
pub mod report;

mod config;
mod diff;
mod discover;
mod disk;
mod disk_file;
mod exit;
mod git;
mod globs;
mod graph;
mod hex;
mod ignored;
mod interrupt;
mod lint;
mod members;
mod output;
mod panics;
mod symptom;
mod text_diff;

pub use exit::Status;
pub use lint::COMMON_LINT_RULES;
pub use opproof_core as core;
