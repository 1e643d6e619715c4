//! The game as the harness sees it: its formats, flags, lint and cross-references.

use std::path::Path;

use crate::install::{GAME_FLAG, Install, PROTOS_FLAG, SCRIPTS_FLAG, Traps};
use crate::lint;
use crate::tables::event::San;
use crate::tables::format_names::{ARCHIVE, DIALOG, MOB, PROTOS, SCRIPT, SECTOR};
use opproof_base::game::{Game, Mod, PathFlag, Reader, Reference, Report, Rule};
use opproof_base::{MemoryFiles, World};

pub(crate) struct Toee;

impl Game for Toee {
    fn name(&self) -> &'static str {
        "toee"
    }

    fn formats(&self) -> &'static [&'static str] {
        &[MOB, SECTOR, PROTOS, DIALOG, ARCHIVE, SCRIPT]
    }

    fn path_flags(&self) -> &'static [PathFlag] {
        const {
            &[
                PathFlag::new(
                    GAME_FLAG,
                    "DIR",
                    "The folder of an installed ToEE, whose archives and folders become layers; repeat it for TemplePlus's folder",
                ),
                PathFlag::new(
                    SCRIPTS_FLAG,
                    "PATH",
                    "A folder of ToEE scripts, or an archive; repeat it, highest layer first",
                ).looking_for(&["py", "dlg", "dat"]),
                PathFlag::new(
                    PROTOS_FLAG,
                    "PATH",
                    "A ToEE prototype table, or a folder or archive that holds some; repeat it, highest layer first",
                ).looking_for(&["tab", "dat"]),
            ]
        }
    }

    fn limits(&self) -> &'static [(u64, &'static str)] {
        crate::limits::ALL
    }

    fn rules(&self) -> &'static [&'static Rule] {
        &lint::RULES
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        lint::check(files, report);
    }

    fn references(&self, files: &Mod<'_>) -> Vec<Reference> {
        lint::references(files)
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
