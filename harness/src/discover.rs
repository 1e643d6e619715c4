//! Finds the files under the paths that the user named, and works out what each of them is.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use opproof_base::{Codec, Options, Registry};
use walkdir::WalkDir;

use crate::config::{self, Configs, FileSettings};
use crate::exit::warn;
use crate::members::{self, ArchiveMember};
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
pub(crate) struct FoundFile {
    pub(crate) path: PathBuf,
    /// Its path as reports spell it, which starts as the user typed it.
    pub(crate) shown: String,
    pub(crate) settings: FileSettings,
    /// The labels and paths of the scenario files beside it.
    pub(crate) scenarios: Vec<(String, PathBuf)>,
    /// Why it could not be looked into, if it is a folder.
    pub(crate) closed: Option<String>,
    /// Where its bytes are, if it is a member of an archive.
    pub(crate) packed: Option<ArchiveMember>,
}

/// The files under some paths, and what of those paths would go unused.
#[derive(Debug, Default)]
pub(crate) struct Discovery {
    /// The files, each once, sorted by path.
    pub(crate) found: Vec<FoundFile>,
    /// The scenario files that belong to no file of a known format, as reports spell them.
    pub(crate) unused_scenarios: Vec<String>,
    /// The paths that hold no file of a known format.
    empty_roots: Vec<Root>,
}

/// The labels and paths of scenario files, by the path in lower case that they are named for.
type Scenarios = HashMap<String, Vec<(String, PathBuf)>>;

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
) -> Result<Vec<FoundFile>> {
    Ok(Discovery::new(roots, except, overrides, configs)?.found)
}

impl Discovery {
    /// Looks through `roots`, but for the folder `except`.
    pub(crate) fn new(
        roots: &[Root],
        except: Option<&Path>,
        overrides: &Overrides,
        configs: &mut Configs<'_>,
    ) -> Result<Self> {
        Self::look(roots, except, overrides, configs, |_, _| {})
    }

    /// As [`Discovery::new`], with the members of known formats in archives that count as folders.
    pub(crate) fn with_members(
        roots: &[Root],
        except: Option<&Path>,
        overrides: &Overrides,
        configs: &mut Configs<'_>,
    ) -> Result<Self> {
        Self::look(roots, except, overrides, configs, members::add_known)
    }

    /// `add_members` adds to the files of each root those that lie in them.
    fn look(
        roots: &[Root],
        except: Option<&Path>,
        overrides: &Overrides,
        configs: &mut Configs<'_>,
        add_members: fn(&mut Vec<FoundFile>, &Registry),
    ) -> Result<Self> {
        let (mut this, forced) = (Self::default(), overrides.codec.as_ref());
        // A shell can name thousands of files in one folder, which is then listed only once.
        let mut beside = HashMap::new();
        for root in roots {
            let unread = || format!("cannot read {}", disk::show(&root.shown));
            let mut found = if let Some(found) = members::below(root, overrides, configs)? {
                found
            } else if fs::metadata(&root.path).with_context(unread)?.is_dir() {
                fs::read_dir(&root.path).with_context(unread)?;
                let (mut found, scenarios) = walk(root, except, configs)?;
                add_members(&mut found, configs.registry());
                let scenarios = by_name(scenarios);
                found.iter_mut().for_each(|file| file.attach(&scenarios));
                let mut unused: BTreeSet<_> =
                    scenarios.values().flatten().map(|(_, path)| path).collect();
                // A scenario is not unused just because `--format` leaves its file out.
                strike_used(&mut unused, &found);
                forced.map(|codec| narrow(root, &mut found, codec, configs)).transpose()?;
                strike_used(&mut unused, &found);
                this.unused_scenarios.extend(unused.iter().map(|path| root.show(path)));
                found
            } else if config::is_config(&root.path) || is_scenario(&root.path) {
                // `opproof conformance my-mod/*` names these too, and they are read where they apply.
                continue;
            } else {
                let folder = root.path.parent().unwrap_or(&root.path);
                let settings = configs.settings_of_named(&root.path, forced)?;
                let mut file = FoundFile::new(root.path.clone(), root, settings);
                file.attach(beside.entry(folder).or_insert_with(|| scenarios_in(folder)));
                let mut found = vec![file];
                add_members(&mut found, configs.registry());
                found
            };
            if !found.iter().any(FoundFile::is_known) {
                this.empty_roots.push(root.clone());
            }
            this.found.append(&mut found);
        }

        let all = &mut this.found;
        if roots.len() > 1 {
            let mut seen = HashSet::new();
            all.retain(|found| seen.insert(found.path.clone()));
        }
        ignored::warn_of_options(&overrides.options, all.iter().flat_map(|f| &f.settings.codec));
        all.iter_mut().for_each(|f| f.settings.setting.options.override_with(&overrides.options));
        all.sort_unstable_by(|a, b| a.shown.cmp(&b.shown));
        Ok(this)
    }

    /// Refuses a path that adds nothing to a run, since the user takes it to be checked.
    pub(crate) fn refuse_empty_roots(&self, overrides: &Overrides) -> Result<()> {
        let Some(root) = self.empty_roots.first() else { return Ok(()) };
        let shown = disk::show(&root.shown);
        match &overrides.codec {
            Some(codec) => bail!("{shown}: no {} file was found", codec.name()),
            None if root.path.is_dir() => {
                bail!("{shown}: no file of a known format was found; `opproof formats` lists them")
            }
            None => bail!(
                "{shown}: its format is not known; name one of `opproof formats` with --format"
            ),
        }
    }
}

/// The files under a folder, and apart from them the scenario files.
fn walk(
    root: &Root,
    except: Option<&Path>,
    configs: &mut Configs<'_>,
) -> Result<(Vec<FoundFile>, Vec<PathBuf>)> {
    let (mut found, mut scenarios) = (Vec::new(), Vec::new());
    configs.enter(&root.path)?;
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
                // Below a folder that may be listed but not entered, nothing shows what it is.
                let is_closed = |error: &&std::io::Error| {
                    path.is_dir() || error.kind() == ErrorKind::PermissionDenied
                };
                let closed = error.io_error().filter(is_closed).map(ToString::to_string);
                (path, closed)
            }
        };
        if is_scenario(&path) {
            scenarios.push(path);
        } else if config::is_config(&path) {
            configs.enter(path.parent().unwrap_or(&path))?;
        } else {
            let settings = configs.settings_of(&path, None)?;
            found.push(FoundFile { closed, ..FoundFile::new(path, root, settings) });
        }
    }
    Ok((found, scenarios))
}

/// `--format` picks a folder's files of that format. If it has none, those of no known format are
/// taken to be of it.
fn narrow(
    root: &Root,
    found: &mut [FoundFile],
    codec: &Codec,
    configs: &mut Configs<'_>,
) -> Result<()> {
    let fits =
        |file: &FoundFile| file.settings.codec.as_ref().is_some_and(|c| c.name() == codec.name());
    let any_fits = found.iter().any(fits);
    let (mut forced, mut left_out) = (0, 0);
    for file in found.iter_mut().filter(|file| !fits(file)) {
        if any_fits || file.settings.codec.is_some() {
            file.settings = FileSettings::new(None);
            left_out += 1;
        } else {
            file.settings = configs.settings_of(&file.path, Some(codec))?;
            forced += 1;
        }
    }
    if forced > 0 && left_out > 0 {
        warn(format_args!(
            "{}: --format {} is forced on the files of no known format ({forced}), \
             and those of other formats ({left_out}) are left out",
            disk::show(&root.shown),
            codec.name()
        ));
    }
    Ok(())
}

fn scenarios_in(folder: &Path) -> Scenarios {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    by_name(paths.filter(|path| is_scenario(path)).collect())
}

/// Files each `NAME.LABEL.scenario.toml` under `NAME`.
fn by_name(mut paths: Vec<PathBuf>) -> Scenarios {
    paths.sort();
    let mut scenarios = Scenarios::new();
    for path in paths {
        let Some(stem) = scenario_stem(&path) else { continue };
        let (name, label) = stem.rsplit_once('.').unwrap_or((&stem, "scenario"));
        let key = name_key(&path.with_file_name(name));
        scenarios.entry(key).or_default().push((label.to_owned(), path));
    }
    scenarios
}

fn name_key(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

fn strike_used(scenarios: &mut BTreeSet<&PathBuf>, found: &[FoundFile]) {
    for (_, path) in found.iter().filter(|file| file.is_known()).flat_map(|file| &file.scenarios) {
        scenarios.remove(path);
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

impl FoundFile {
    pub(crate) fn new(path: PathBuf, root: &Root, settings: FileSettings) -> Self {
        Self {
            shown: root.show(&path),
            path,
            settings,
            scenarios: Vec::new(),
            closed: None,
            packed: None,
        }
    }

    /// Whether a run has anything to say of it: it has a format, or it cannot be looked into.
    pub(crate) fn is_known(&self) -> bool {
        self.settings.codec.is_some() || self.closed.is_some()
    }

    /// Takes the scenarios that are named for it, with or without its extension.
    fn attach(&mut self, scenarios: &Scenarios) {
        if scenarios.is_empty() {
            return;
        }
        let mut names = vec![name_key(&self.path), name_key(&self.path.with_extension(""))];
        names.dedup();
        self.scenarios = names.iter().filter_map(|n| scenarios.get(n)).flatten().cloned().collect();
    }
}
