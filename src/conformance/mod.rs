//! Replays cases through the laws, in parallel, and gathers the [`Results`].

mod case;
mod coverage;
mod digests;
mod explain;
mod gate;
mod plan;
mod results;
mod run;
mod snapshots;
mod summary;

pub use crate::config::Source;
pub(crate) use case::{Case, Loaded};
pub use plan::Project;
pub(crate) use plan::{Plan, Selection};
pub use results::{
    CaseResult, CaseStatus, Failure, Gap, Mark, Results, Shard, TableCoverage, Totals,
};
pub(crate) use run::{Replay, run};
pub(crate) use summary::summary;
