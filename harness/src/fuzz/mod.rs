//! Fuzzing: what a libFuzzer target does with an input, and what becomes of a finding.
//!
//! The code of a format runs only in child processes, since it may hang or fill the memory. A
//! [`Harness`] runs inside libFuzzer. A [`Campaign`] starts those processes, and hands what they
//! find to a [`Judge`], which runs one input at a time while it is minimised and saved. Given a
//! [`Change`], it also compares each input with what the merge base makes of it.

mod campaign;
mod cause;
mod check;
mod compare;
mod donors;
mod fields;
mod focus;
mod folded;
mod harness;
mod input;
mod judge;
mod libfuzzer;
mod mods;
mod mutator;
mod parents;
mod regressions;
mod report;
mod rounds;
mod saved;
mod scenarios;
mod seeds;
mod sweep;
mod target;
mod text_edits;
mod triage;
mod words;

pub use campaign::{Budget, Campaign};
pub use compare::{
    BASE_LIBRARY_SOURCES, Base, Change, Host, OLD_BASE_SOURCE, Worker, answer_as_base, serve_job,
};
pub(crate) use compare::{CHANGES_FOLDER, RowShape, witness_snapshot};
pub use harness::Harness;
pub use input::Kind;
pub use judge::{Judge, serve};
pub(crate) use mods::check_generated_mods;
pub use regressions::replay;
pub use report::Report;
pub(crate) use saved::COMMANDS;
pub(crate) use seeds::Seeds;
pub use seeds::export_seeds;
pub use target::Target;
