//! Holds another tool to the laws: gives it files, and explains what it does to them.
//!
//! The types here are the keys that such a run adds to [`Results`](crate::conformance::Results).

mod adapter;
mod behaviour;
mod differences;
mod export;
mod filter;
mod fuzz;
mod known;
mod protocol;
mod reduce;
mod results;
mod run;
mod serve;
mod suite;
mod summary;
mod tool;
mod trial;
mod wording;

use anyhow::{Context, Result};
use tempfile::TempDir;

pub(crate) use export::export;
pub(crate) use fuzz::Fuzzing;
pub(crate) use known::KnownFailures;
pub(crate) use reduce::shrink;
pub use results::{
    Against, Cause, CauseTotal, Fuzzed, Judgement, KnownEntry, Minimal, OpCounts, Verdict,
};
pub(crate) use run::{Campaign, run};
pub(crate) use serve::serve;
pub(crate) use suite::Suite;
pub(crate) use summary::summary;
pub(crate) use tool::{Interface, Tool};

/// A temporary folder that Ctrl-C removes too.
fn scratch() -> Result<TempDir> {
    let _making = crate::interrupt::hold_off();
    let folder = TempDir::with_prefix("opproof-").context("cannot make a temporary folder")?;
    let path = folder.path().to_owned();
    crate::interrupt::clean_up(move || _ = std::fs::remove_dir_all(path));
    Ok(folder)
}
