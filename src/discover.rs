//! Finds the files under the paths that the user named, and settles what each of them is.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use opproof_core::{Codec, Options};
use walkdir::WalkDir;

use crate::config::{self, Configs, Settled};
use crate::{disk, ignored};

const SCENARIO_SUFFIX: &str = ".scenario.toml";

/// What the command line says of the files, which overrides `opproof.toml`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Overrides {
    pub(crate) codec: Option<Codec>,
    pub(crate) options: Options,
}

/// A file, of a known format or not.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    /// Its path as reports spell it, which starts as the user typed it.
    pub(crate) shown: String,
    pub(crate) settled: Settled,
    /// The labels and paths of the scenario files beside it.
    pub(crate) scenarios: Vec<(String, PathBuf)>,
    /// Why it could not be looked into, if it is a folder.
    pub(crate) closed: Option<String>,
}

/// A file or folder to look in.
#[derive(Debug, Clone)]
pub(crate) struct Root {
    pub(crate) path: PathBuf,
    pub(crate) shown: PathBuf,
}

impl Root {
    /// A path as the user typed it.
    pub(crate) fn typed(path: &Path) -> Self {
        Self { path: disk::absolute(path), shown: path.to_owned() }
    }

    fn show(&self, path: &Path) -> String {
        let below = path.strip_prefix(&self.path).unwrap_or(path);
        let components = self.shown.components().chain(below.components());
        disk::show(&components.filter(|part| part.as_os_str() != ".").collect::<PathBuf>())
    }
}

/// The files under `roots`, each once, sorted by path. The folder `except` is left out.
pub(crate) fn discover(
    roots: &[Root],
    except: Option<&Path>,
    overrides: &Overrides,
    configs: &mut Configs<'_>,
) -> Result<Vec<Found>> {
    let mut all = Vec::new();
    for root in roots {
        let unread = || format!("cannot read {}", disk::show(&root.shown));
        let (mut found, scenarios) = if fs::metadata(&root.path).with_context(unread)?.is_dir() {
            fs::read_dir(&root.path).with_context(unread)?;
            walk(root, except, overrides.codec.as_ref(), configs)?
        } else {
            let beside = fs::read_dir(root.path.parent().unwrap_or(&root.path));
            let beside = beside.into_iter().flatten().flatten().map(|entry| entry.path());
            let settled = configs.settle(&root.path, overrides.codec.as_ref())?;
            let found = Found::new(root.path.clone(), root, settled);
            (vec![found], beside.filter(|path| is_scenario(path)).collect())
        };
        attach(scenarios, &mut found);
        all.append(&mut found);
    }
    if roots.len() > 1 {
        let mut seen = HashSet::new();
        all.retain(|found| seen.insert(found.path.clone()));
    }
    ignored::warn_of_options(&overrides.options, all.iter().flat_map(|f| &f.settled.codec));
    all.iter_mut().for_each(|f| f.settled.setting.options.override_with(&overrides.options));
    all.sort_unstable_by(|a, b| a.shown.cmp(&b.shown));
    Ok(all)
}

/// The files under a folder, and apart from them the scenario files.
fn walk(
    root: &Root,
    except: Option<&Path>,
    only: Option<&Codec>,
    configs: &mut Configs<'_>,
) -> Result<(Vec<Found>, Vec<PathBuf>)> {
    let (mut found, mut scenarios) = (Vec::new(), Vec::new());
    let entries = WalkDir::new(&root.path).follow_links(true).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || (entry.file_name() != ".git" && Some(entry.path()) != except)
    });
    for entry in entries {
        let (path, closed) = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => (entry.into_path(), None),
            // The files behind a link to a folder above are found where they lie.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(&root.path).to_owned();
                let closed = error.io_error().filter(|_| path.is_dir()).map(ToString::to_string);
                (path, closed)
            }
        };
        if is_scenario(&path) {
            scenarios.push(path);
        } else if !config::is_config(&path) {
            let settled = configs.settle(&path, None)?;
            found.push(Found { closed, ..Found::new(path, root, settled) });
        }
    }
    only.map(|codec| narrow(&mut found, codec, configs)).transpose()?;
    Ok((found, scenarios))
}

/// `--format` picks a folder's files of that format. If it has none, all are taken to be of it.
fn narrow(found: &mut [Found], codec: &Codec, configs: &mut Configs<'_>) -> Result<()> {
    let fits = |file: &Found| file.settled.codec.as_ref().is_some_and(|c| c.name() == codec.name());
    let any_fits = found.iter().any(fits);
    for file in found.iter_mut().filter(|file| !fits(file)) {
        file.settled =
            if any_fits { Settled::new(None) } else { configs.settle(&file.path, Some(codec))? };
    }
    Ok(())
}

/// Gives each `NAME.LABEL.scenario.toml` to the files called `NAME`, with or without extension.
fn attach(mut scenarios: Vec<PathBuf>, found: &mut [Found]) {
    scenarios.sort();
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut by_name: HashMap<String, Vec<(String, PathBuf)>> = HashMap::new();
    for path in scenarios {
        let Some(stem) = scenario_stem(&path) else { continue };
        let (name, label) = stem.rsplit_once('.').unwrap_or((&stem, "scenario"));
        by_name.entry(key(&path.with_file_name(name))).or_default().push((label.to_owned(), path));
    }
    if by_name.is_empty() {
        return;
    }
    for file in found {
        let mut names = vec![key(&file.path), key(&file.path.with_extension(""))];
        names.dedup();
        file.scenarios = names.iter().filter_map(|n| by_name.get(n)).flatten().cloned().collect();
    }
}

/// Whether a path names a scenario that belongs to the file beside it.
pub(crate) fn is_scenario(path: &Path) -> bool {
    scenario_stem(path).is_some()
}

fn scenario_stem(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let (stem, suffix) = name.split_at_checked(name.len().checked_sub(SCENARIO_SUFFIX.len())?)?;
    suffix.eq_ignore_ascii_case(SCENARIO_SUFFIX).then(|| stem.to_owned())
}

impl Found {
    pub(crate) fn new(path: PathBuf, root: &Root, settled: Settled) -> Self {
        Self { shown: root.show(&path), path, settled, scenarios: Vec::new(), closed: None }
    }
}
