//! The checks and cross-references that span a mod's maps, prototypes and scripts.

mod census;
mod links;
mod objects;
mod references;
mod rules;
mod tables;

use census::Census;
pub(crate) use references::references;
pub(crate) use rules::ALL as RULES;

use opproof_base::game::{Mod, Report};

/// Finds the mistakes in a mod.
pub(crate) fn check(files: &Mod<'_>, report: &mut Report) {
    let census = Census::take(files);
    links::check(&census, report);
    objects::check(&census, report);
    tables::note_doubts(&census, report);
}
