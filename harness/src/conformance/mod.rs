//! Replays cases through the laws, in parallel, and gathers the [`Results`].

mod blessed;
mod case;
mod coverage;
mod digests;
mod excerpt;
mod explain;
mod gate;
pub(crate) mod identity;
mod mods;
mod plan;
mod released;
mod results;
mod run;
mod snapshots;
mod summary;
mod workers;

pub use crate::config::Source;
pub(crate) use blessed::cases_with_true_snapshots;
pub(crate) use case::{Case, Content, LoadedCase, Role};
pub(crate) use coverage::STOPPED;
pub use excerpt::{Excerpt, Window};
pub(crate) use explain::{explain, tree_of};
pub(crate) use gate::gaps;
pub(crate) use mods::LINT_FOLDER;
pub use plan::Project;
pub(crate) use plan::{Plan, Selection};
pub use released::store_release;
pub(crate) use results::ByRow;
pub use results::{
    CaseResult, CaseStatus, Failure, Gap, Mark, Results, Shard, TableCoverage, Totals,
};
pub(crate) use run::{Replay, pool, progress_bar, run};
pub(crate) use summary::{summary, table};
