//! Lint and cross-references, on mods that are held in memory.

mod messages;
mod mods;
mod rules;
mod scenes;

use std::path::PathBuf;

use crate::formats::Zanzarah;
use crate::testing::assemble;
use crate::testing::registry;
use crate::testing::{NPCS, SCRIPT, game, npc, script, table, world};
use opproof_base::game::{Game, Mod, ModFile, Report, Severity};
use opproof_base::{MemoryFiles, Setting, World};

/// Hands the files at `paths` to `use_mod`, as the harness would.
fn with_mod<T>(world: &World, paths: &[&str], use_mod: impl FnOnce(&Mod<'_>) -> T) -> T {
    let file = |path: PathBuf| {
        let codec = registry().recognise(&path).unwrap().clone();
        let options = codec.options_from_name(&path.to_string_lossy());
        let mut setting = Setting::default();
        setting.options = options;
        ModFile::new(path, codec.name(), setting)
    };
    let files: Vec<_> = paths.iter().map(PathBuf::from).map(file).collect();
    use_mod(&Mod::new(&files, &[], world))
}

fn lint(files: MemoryFiles, path: &str, bytes: Vec<u8>) -> Report {
    lint_mod(&world(files.with(path, bytes)), &[path])
}

fn lint_mod(world: &World, paths: &[&str]) -> Report {
    let mut report = Report::default();
    with_mod(world, paths, |files| Zanzarah.lint(files, &mut report));
    report
}

/// The message of each finding. `!` marks an error.
fn messages(report: &Report) -> Vec<String> {
    let mark = |severity| if severity == Severity::Error { "!" } else { "" };
    report.findings.iter().map(|f| format!("{}{}", mark(f.severity), f.message)).collect()
}

/// The rule and the place of each finding. `!` marks an error.
fn summary(report: &Report) -> Vec<String> {
    let line = |f: &opproof_base::game::Finding| {
        let mark = if f.severity == Severity::Error { "!" } else { "" };
        format!("{}{mark} at {}", f.rule.name, f.place.location.rsplit(", ").next().unwrap())
    };
    report.findings.iter().map(line).collect()
}
