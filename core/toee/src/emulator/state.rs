//! What a run is given at its start, and what it changes.

use std::collections::{BTreeMap, BTreeSet};

use super::setup::{Returned, Setup};
use super::subject::{Slots, Subject};
use crate::install::Install;

/// What does not change in a run.
pub(super) struct Plan<'v> {
    pub(super) setup: Setup,
    pub(super) install: Install<'v>,
    pub(super) subjects: Vec<Subject>,
    pub(super) notes: Vec<String>,
    pub(super) max_steps: usize,
}

#[derive(Clone, Default, Hash)]
pub(super) struct State {
    /// The subject at hand, and how many events it has had.
    pub(super) subject: usize,
    pub(super) turn: usize,
    pub(super) slots: Slots,
    /// The results that were asked for, by their keys. A handler always ends in the same way.
    pub(super) results: BTreeMap<String, Returned>,
    /// The scripts whose import has failed. The game logs that once and never tries again.
    pub(super) failed_imports: BTreeSet<i32>,
    pub(super) outcome: Vec<String>,
}
