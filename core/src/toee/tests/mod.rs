//! Tests of behaviour, with expectations worked out from the format's description.

mod dispatch;
mod layers;
mod lint;
mod listings;
mod real;

use std::path::Path;

use crate::game::{Game, Mod, ModFile, Report};
use crate::testing::{assemble, trace};
use crate::trace::Trace;
use crate::{Files, MemoryFiles, Setting, World, registry};

const MOB: &str = "game/modules/keep/maps/gate/G_00000000_0000_0000_0000_000000000001.mob";
const RULES: &str = "game/modules/keep_core/rules";
const SCR: &str = "game/modules/keep_core/scr";

/// The listing of an object whose GUID fits [`MOB`]. Its `lines` are split by `|`.
fn object(object_type: &str, prototype: u32, lines: &str) -> String {
    let (id, lines) = ("G_00000000_0000_0000_0000_000000000001", lines.replace('|', "\n"));
    format!("object {object_type} {{\nproto {prototype}\nid {id}\n{lines}\n}}\n")
}

/// The bytes of a prototype table with these numbers and lines, which are split by `|`.
fn table(rows: &[(u32, &str)]) -> Vec<u8> {
    let row = |(number, lines): &(u32, &str)| {
        format!("proto {number} {{\n{}\n}}\n", lines.replace('|', "\n"))
    };
    assemble("toee-protos", &rows.iter().map(row).collect::<String>()).0
}

fn script<'h>(handlers: impl IntoIterator<Item = &'h str>) -> String {
    let define = |name| format!("def {name}(attachee, triggerer):\n\treturn RUN_DEFAULT\n");
    "from toee import *\n".to_owned() + &handlers.into_iter().map(define).collect::<String>()
}

/// Type 1 springs on use, 2 becomes 1, 3 becomes an unknown type, and 4 springs on unlocking.
fn traps() -> String {
    let rows = [
        ("TRAP_NONE", "", "TRAP_NONE"),
        ("TRAP_A", "san_use", "TRAP_NONE"),
        ("TRAP_B", "san_use", "TRAP_A"),
        ("TRAP_C", "san_use", "TRAP_X"),
        ("TRAP_A", "san_unlock", "TRAP_NONE"),
    ];
    let row = |(number, (name, trigger, spent))| {
        format!("{name}\t{trigger}\t\t\t\t\t{spent}\t\t\t\t\t\t\t{number}\r\n")
    };
    rows.into_iter().enumerate().map(row).collect()
}

/// Traces an object that lies at [`MOB`].
#[track_caller]
fn trace_in(world: &World, listing: &str, scenario: &str) -> Trace {
    trace("toee-mob", listing, scenario, world.site(Path::new(MOB)))
}

/// The files below `root` that have a format.
fn recognised(files: &MemoryFiles, root: &Path) -> Vec<ModFile> {
    let (registry, mut pending, mut found) = (registry(), files.list(root), Vec::new());
    while let Some(entry) = pending.pop() {
        if entry.is_folder {
            pending.extend(files.list(&entry.path));
        } else if let Some(codec) = registry.recognise(&entry.path) {
            found.push(ModFile::new(entry.path, codec.name(), Setting::default()));
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

/// Lints all below `root`, with the base game's `scripts`.
fn lint(files: MemoryFiles, root: &str, scripts: &[&str]) -> Report {
    let found = recognised(&files, Path::new(root));
    let world =
        scripts.iter().fold(World::new(files, ""), |world, path| world.with("scripts", path));
    let mut report = Report::default();
    super::Toee.lint(&Mod::new(&found, &[root.into()], &world), &mut report);
    report
}
