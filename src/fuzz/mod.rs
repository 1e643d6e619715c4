//! Fuzzing: what a libFuzzer target does with an input, and what becomes of a finding.
//!
//! The code of a format runs only in child processes, since it may hang or fill the memory. A
//! [`Harness`] runs inside libFuzzer. A [`Campaign`] starts those processes, and hands what they
//! find to a [`Judge`], which runs one input at a time while it is minimised and saved.

mod campaign;
mod cause;
mod check;
mod folded;
mod harness;
mod input;
mod judge;
mod libfuzzer;
mod mutator;
mod regressions;
mod report;
mod scenarios;
mod seeds;
mod target;
mod triage;
mod words;

pub use campaign::{Budget, Campaign};
pub use harness::Harness;
pub use input::Kind;
pub use judge::{Judge, serve};
pub use regressions::replay;
pub use report::Report;
pub use seeds::export_seeds;
pub use target::Target;
