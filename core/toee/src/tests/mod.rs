//! Tests of behaviour, with expectations worked out from the format's description.

mod api;
mod archives;
mod catalogue;
mod conversations;
mod cpython;
mod dialog_lint;
mod dialogs;
mod dispatch;
mod findings;
mod game_folder;
mod graphs;
mod handlers;
mod hostile;
mod imports;
mod layers;
mod lint;
mod listings;
mod objects;
mod python;
mod real;
mod real_scripts;
mod script_lint;
mod script_listings;
mod sectors;
mod spans;
mod syntax;
mod syntax_against_cpython;
mod tables;
mod traces;

use std::path::Path;

use crate::testing::registry;
use crate::testing::{assemble, trace};
use opproof_base::game::{Game, Mod, ModFile, Report};
use opproof_base::listing::Source;
use opproof_base::trace::Trace;
use opproof_base::{Document, ErrorKind, Files, MemoryFiles, Options, Setting, Site, World};

const MOB: &str = "game/modules/keep/maps/gate/G_00000000_0000_0000_0000_000000000001.mob";
const RULES: &str = "game/modules/keep_core/rules";
const SCR: &str = "game/modules/keep_core/scr";

/// Where the values of a portal start: after the header and a bitmap of four words.
const VALUES: usize = 58 + 16;

/// Where the tiles end in a sector with no lights.
const AFTER_TILES: usize = 4 + 65_536;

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

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn portal(lines: &str) -> Vec<u8> {
    assemble("toee-mob", &object("portal", 1, lines)).0
}

fn relisted(format: &str, bytes: &[u8], part: Option<&str>) -> String {
    let document = registry().find(format).unwrap().decode(bytes, &Options::default()).unwrap();
    let part = part.map(|part| document.select(part).unwrap());
    part.unwrap_or(document).listing(Site::alone())
}

fn inserted(format: &str, container: &[u8], part: &str) -> opproof_base::Result<Vec<u8>> {
    let part = Source::read(part).unwrap();
    registry().find(format).unwrap().insert(container, &part, &Options::default())
}

/// What a listing parses to. Its lines may be split by `|`.
#[track_caller]
fn parsed(format: &str, listing: &str) -> Document<'static> {
    let parsed =
        registry().find(format).unwrap().parse(&listing.replace('|', "\n"), &Options::default());
    parsed.unwrap_or_else(|error| panic!("{listing}: {error}"))
}

fn decoded<'a>(format: &str, bytes: &'a [u8]) -> opproof_base::Result<Document<'a>> {
    registry().find(format).unwrap().decode(bytes, &Options::default())
}

/// The lines of a document's listing, without head and indentation, and joined by `|`.
fn lines_of(document: &Document<'_>) -> String {
    Vec::from_iter(document.listing(Site::alone()).lines().skip(1).map(str::trim)).join("|")
}

/// The warnings of a document, each after its offset.
fn warnings(document: &Document<'_>) -> Vec<String> {
    document.survey().warnings.iter().map(|w| format!("{}: {}", w.offset, w.message)).collect()
}

/// Checks that a listing is refused at the `^` in it. Its lines may be split by `|`.
#[track_caller]
fn check_refused_at(format: &str, marked: &str, kind: ErrorKind, cause: &str) {
    let listing = marked.replace('|', "\n").replace('^', "");
    let error =
        registry().find(format).unwrap().parse(&listing, &Options::default()).expect_err(marked);
    assert_eq!((error.kind(), Some(error.offset())), (kind, marked.find('^')), "{marked}: {error}");
    assert!(error.message().contains(cause), "{marked}: {error}");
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
