//! The checks and cross-references that span a mod's maps, prototypes and scripts.

mod census;
mod links;
mod objects;
mod rules;
mod tables;

use std::collections::HashSet;
use std::path::Path;

use census::{Census, User};

use super::event::San;
use super::holder::{attached, prototype_label};
use super::install::{Install, ScriptFile, Traps};
use opproof_base::game::{Game, Mod, PathFlag, Place, Reader, Reference, Report, Rule};
use opproof_base::{MemoryFiles, World};

pub(crate) struct Toee;

impl Game for Toee {
    fn name(&self) -> &'static str {
        "toee"
    }

    fn formats(&self) -> &'static [&'static str] {
        &["toee-mob", "toee-sec", "toee-protos"]
    }

    fn path_flags(&self) -> &'static [PathFlag] {
        const {
            &[
                PathFlag::new(
                    "scripts",
                    "DIR",
                    "A folder of ToEE scripts; repeat it, highest layer first",
                ),
                PathFlag::new(
                    "protos",
                    "PATH",
                    "A ToEE prototype table, or a folder that holds some; repeat it, highest layer first",
                ),
            ]
        }
    }

    fn rules(&self) -> &'static [&'static Rule] {
        &rules::ALL
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        let census = Census::take(files);
        links::check(&census, report);
        objects::check(&census, report);
        tables::note_doubts(&census, report);
    }

    fn references(&self, files: &Mod<'_>) -> Vec<Reference> {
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
                    let mut place = heir.place(heir.holder.offset);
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
        references
    }

    fn readers(&self) -> &'static [Reader] {
        &[("toee-python", read_scripts), ("toee-traps", read_traps)]
    }
}

/// Indexes any bytes as up to three scripts, split at NULs, which can import each other.
fn read_scripts(bytes: &[u8]) {
    let sources =
        ["py00001.py", "a.py", "b.py"].into_iter().zip(bytes.splitn(3, |&byte| byte == 0));
    let folder = Path::new("mod").join("scr");
    let files = sources.fold(MemoryFiles::default(), |files, (name, source)| {
        files.with(folder.join(name), source)
    });
    let world = World::new(files, "");
    let install = Install::around(&world, &folder);
    for file in install.scripts().files() {
        install.scripts().handler(&world, file, San::USE);
    }
}

fn read_traps(bytes: &[u8]) {
    let traps = Traps::read(bytes);
    (0..=u8::MAX).filter_map(|counter| traps.get(counter)).for_each(|trap| _ = traps.spent(trap));
}
