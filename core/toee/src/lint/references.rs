//! The cross-references of script ids, global flags, global variables and quests.

use std::collections::HashSet;

use super::census::{Census, User};
use super::state;
use crate::install::ScriptFile;
use crate::model::owner::{attached, prototype_label};
use opproof_base::game::{Mod, Place, Reference};

/// Lists who defines, attaches, assigns and inherits each script id, and who sets and tests the
/// state of the game.
pub(crate) fn references(files: &Mod<'_>) -> Vec<Reference> {
    let (census, mut references) = (Census::take(files), Vec::new());
    let mut add = |id: i32, role, place| {
        references.push(Reference::new("script", id as u32, id.to_string(), role, place));
    };
    for used in &census.uses {
        let role = if used.user == User::Python { "assigns" } else { "attaches" };
        add(used.attachment.script, role, used.place.clone());
    }
    let used: HashSet<_> = census.uses.iter().map(|used| used.attachment.script).collect();
    for module in &census.modules {
        for (heir, number, prototype) in module.heirs() {
            for slot in attached(&prototype.slots) {
                let mut place = heir.place(heir.owner.offset);
                place.location += &format!(", {} of {}", slot.san, prototype_label(number));
                add(slot.attachment.script, "inherits", place);
            }
        }
        for (id, files) in module.install.scripts().ids() {
            let is_listed =
                |file: &ScriptFile| used.contains(&id) || census.is_asked_about(&file.path);
            for file in files.iter().filter(|file| is_listed(file)) {
                add(id, "defines", Place::new(&file.path, 0, "the script's file"));
            }
        }
    }
    references.extend(census.code.iter().flat_map(state::references_in));
    references
}
