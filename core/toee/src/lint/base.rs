//! Judges whether the base game at hand is complete, and says how the layers were chosen.

use std::collections::BTreeSet;

use super::census::Census;
use crate::install::IDS;
use opproof_base::game::Report;

/// No mod that was ever played lacks so many of its scripts or prototypes.
const PLAINLY_TOO_MANY: usize = 20;

/// Whether so many of the ids in use are `missing` that the base must lack them, and not the mod.
pub(super) fn is_plainly_incomplete(missing: usize, in_use: usize) -> bool {
    missing > PLAINLY_TOO_MANY && missing * 10 > in_use
}

/// Takes back the claim that the base game's scripts are at hand, if too many ids have no file.
pub(super) fn doubt_scripts(census: &Census<'_>) {
    let (mut in_use, mut missing) = (BTreeSet::new(), BTreeSet::new());
    for used in census.uses.iter().filter(|used| !used.is_marker) {
        let (id, install) = (used.attachment.script, &census.modules[used.module].install);
        in_use.insert(id);
        if install.has_base_scripts() && IDS.contains(&id) {
            missing.extend(install.scripts().with_id(id).is_empty().then_some(id));
        }
    }
    if is_plainly_incomplete(missing.len(), in_use.len()) {
        census.modules.iter().for_each(|module| module.install.doubt_base_scripts());
    }
}

pub(super) fn note_layers(census: &Census<'_>, report: &mut Report) {
    let remarks = census.modules.iter().flat_map(|module| module.install.remarks());
    remarks.collect::<BTreeSet<_>>().into_iter().for_each(|remark| report.note(remark));
}
