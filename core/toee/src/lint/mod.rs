//! The checks and cross-references that span a mod's maps, prototypes, scripts and dialogs.

mod assignments;
mod base;
mod census;
mod code;
mod dialogs;
mod lines;
mod links;
mod objects;
mod references;
mod rules;
mod scripts;
mod starts;
mod state;
mod tables;
mod undefined;

use census::Census;
pub(crate) use references::references;
pub(crate) use rules::ALL as RULES;

use opproof_base::game::{Mod, Report};

/// Finds the mistakes in a mod.
pub(crate) fn check(files: &Mod<'_>, report: &mut Report) {
    let census = Census::take(files);
    base::doubt_scripts(&census);
    base::note_layers(&census, report);
    links::check(&census, report);
    objects::check(&census, report);
    dialogs::check(&census, report);
    starts::check(&census, report);
    scripts::check(&census, report);
    undefined::check(&census, report);
    tables::check_saving(&census, report);
    tables::note_doubts(&census, report);
}
