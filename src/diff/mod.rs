//! Compares files by meaning.

mod align;

pub(crate) use align::changed_runs;
