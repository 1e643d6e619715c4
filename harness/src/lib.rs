//! The harness of opproof: files, threads, processes, reports and the command line.
//!
//! It knows no game. Programs reach it through the crate `opproof`, which adds the built-in formats
//! and cases.

// What only the commands call is then left out by the compiler.
#![cfg_attr(not(feature = "commands"), allow(dead_code, unused_imports))]

pub mod against;
pub mod cli;
pub mod conformance;
pub mod fuzz;
pub mod process;
pub mod report;

mod built_in;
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

pub use built_in::BuiltIn;
pub use exit::Status;
pub use lint::COMMON_LINT_RULES;
