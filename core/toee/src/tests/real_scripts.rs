//! How much of a real mod's Python runs. Mods' scripts are not among the real data, so this runs
//! only where `OPPROOF_TOEE_LAYERS` lists folders that hold a `scr/`, as `PATH` does. The first is
//! measured, and the others are the layers beneath it, highest first.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::decoded;
use crate::install::ScriptFile;
use crate::model::dialog::Dialog;
use crate::python::Outline;
use crate::python::ast::StmtKind;
use crate::tables::event::San;
use opproof_base::trace::{End, Scenario, Trace, explore};
use opproof_base::{MemoryFiles, World};

const MOD: &str = "mod";

/// How a piece of code ends, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Runs,
    /// It runs to its end, but calls a function of a module that is not at hand.
    RunsUnverified,
    Raises,
    NotModelled,
    OverBudget,
}

type Tally = BTreeMap<Verdict, usize>;

#[test]
fn nine_in_ten_dialog_handlers_and_dialog_tests_run_to_their_end() {
    let Some(layers) = std::env::var_os("OPPROOF_TOEE_LAYERS") else { return };
    let layers = Vec::from_iter(std::env::split_paths(&layers));
    let (world, mut tallies) = (world_of(&layers), BTreeMap::<&str, Tally>::new());
    let mut count =
        |group, verdict| *tallies.entry(group).or_default().entry(verdict).or_default() += 1;

    let is_numbered = |path: &PathBuf| ScriptFile::outside(path.clone()).id().is_some();
    for path in files_in(&layers[0].join("scr"), "py").into_iter().filter(is_numbered) {
        let source = fs::read(&path).unwrap();
        let site = Path::new(MOD).join("scr").join(path.file_name().unwrap());
        for san in handlers(&source) {
            let keys = format!("events = ['{san}']");
            let judge = |search| verdict(&world, "toee-py", &source, &site, &keys, search);
            count("all handlers, default scenario", judge(Search::DefaultPath));
            if san == San::DIALOG {
                count("san_dialog, all paths", judge(Search::AllPaths));
            }
        }
    }
    for path in files_in(&layers[0].join("dlg"), "dlg") {
        let site = Path::new(MOD).join("dlg").join(path.file_name().unwrap());
        let dialog = Dialog::read(&fs::read(&path).unwrap()).load();
        for test in dialog.lines().iter().filter_map(|line| line.test()) {
            let alone = [b"{1}{A}{A}{}{}{}{}{2}{a}{}{1}{", test, b"}{0}{}"].concat();
            let keys = "choices = [1]";
            let verdict = verdict(&world, "toee-dlg", &alone, &site, keys, Search::AllPaths);
            count("dialog tests, all paths", verdict);
        }
    }

    assert!(!tallies.is_empty(), "the first layer has no handler and no dialog");
    tallies.iter().for_each(|(group, tally)| println!("{group}: {tally:?}"));
    for (group, tally) in tallies.iter().filter(|(group, _)| group.ends_with("all paths")) {
        let ended: usize = tally.range(..Verdict::Raises).map(|(_, count)| count).sum();
        assert!(ended * 10 >= tally.values().sum::<usize>() * 9, "{group}");
    }
}

#[derive(PartialEq)]
enum Search {
    DefaultPath,
    AllPaths,
}

/// The worst end of the code. Anything but a plain run is printed with its cause.
fn verdict(
    world: &World,
    format: &str,
    bytes: &[u8],
    path: &Path,
    keys: &str,
    search: Search,
) -> Verdict {
    let (document, site) = (decoded(format, bytes).unwrap(), world.site(path));
    let mut scenarios = vec![Scenario::parse(keys).unwrap()];
    if search == Search::AllPaths {
        let found = explore(&document, &scenarios[0], site).unwrap();
        if let Some(limit) = found.exhausted {
            println!("{}: {limit}", path.display());
            return Verdict::OverBudget;
        }
        scenarios.extend(found.outcomes.into_iter().map(|outcome| outcome.scenario));
    }
    let ends = scenarios.iter().map(|scenario| end_of(&document.trace(scenario, site).unwrap()));
    let (verdict, cause) = ends.max().unwrap();
    if verdict >= Verdict::Raises {
        println!("{}, {keys}: {cause}", path.display());
    }
    verdict
}

fn end_of(trace: &Trace) -> (Verdict, String) {
    let events = trace.steps.iter().flat_map(|step| &step.events);
    let ends = events.filter_map(|event| {
        let verdict = match event.kind {
            "not_modelled" => Verdict::NotModelled,
            "exception" => Verdict::Raises,
            _ => event.get("unverified").map(|_| Verdict::RunsUnverified)?,
        };
        Some((verdict, event.to_string()))
    });
    let cut = (trace.end != End::Finished).then(|| (Verdict::OverBudget, trace.reason.clone()));
    ends.chain(cut).max().unwrap_or((Verdict::Runs, String::new()))
}

/// The events for which a script defines a function.
fn handlers(source: &[u8]) -> Vec<San> {
    let outline = Outline::read(source.to_vec());
    let defines = |san: &San| {
        outline.body().iter().any(|statement| match &statement.kind {
            StmtKind::Def { function, .. } => *function.name == *san.name(),
            _ => false,
        })
    };
    San::all().filter(defines).collect()
}

/// All the layers' Python as one mod. It has no dialogs, so a handler's trace ends with the handler.
fn world_of(layers: &[PathBuf]) -> World {
    let mut by_name = BTreeMap::new();
    for layer in layers {
        for path in files_in(layer, "py") {
            let within = Path::new(MOD).join(path.strip_prefix(layer).unwrap());
            by_name.entry(within.to_string_lossy().to_lowercase()).or_insert((within, path));
        }
    }
    let files = by_name.into_values().fold(MemoryFiles::default(), |files, (within, path)| {
        files.with(within, fs::read(path).unwrap())
    });
    World::new(files, "")
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let (mut pending, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if path.extension().is_some_and(|own| own == extension) => files.push(path),
            Err(_) => {}
        }
    }
    files.sort();
    files
}
