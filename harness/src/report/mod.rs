//! The results of runs for reviewers and CI systems: merged, compared, and in other forms.

mod annotations;
mod blame;
mod comparison;
mod escape;
mod html;
mod junit;
mod merge;
mod problem;
mod review;
mod rows;

pub(crate) use annotations::annotations;
pub use comparison::comparison;
pub(crate) use html::html;
pub(crate) use junit::junit;
pub use merge::read_run;
pub use review::{COMMENT_CHARACTERS, snapshot_changes, snapshot_changes_with_base};
pub use rows::RowChanges;
