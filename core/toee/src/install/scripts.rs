//! The index of layered `scr/` folders: which file has an id, and which an import means.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::python::{Outline, Program};
use crate::tables::event::San;
use opproof_base::World;

#[derive(Debug, Default)]
pub(crate) struct Scripts {
    /// The visible files, by the name that imports them, in lower case.
    modules: BTreeMap<String, Arc<ScriptFile>>,
    /// The files that have each id: highest layer first, and then by name.
    by_id: BTreeMap<i32, Vec<Arc<ScriptFile>>>,
    raised: OnceLock<HashSet<San>>,
}

#[derive(Debug)]
pub(crate) struct ScriptFile {
    pub(crate) path: PathBuf,
    /// What the names of the modules beside it start with: nothing, or their package and a dot.
    package: String,
    source: OnceLock<Arc<Option<Arc<Outline>>>>,
}

/// The ids that a file's name can spell.
pub(crate) const IDS: RangeInclusive<i32> = 0..=99_999;

impl Scripts {
    /// Lists the `folders`, highest layer first. No file is read yet.
    pub(super) fn list(world: &World, folders: &[PathBuf]) -> Self {
        let mut scripts = Self::default();
        for folder in folders {
            scripts.add_folder(world, folder, "");
            for package in world.list(folder).iter().filter(|entry| entry.is_folder) {
                scripts.add_folder(world, &package.path, &(package.name().to_lowercase() + "."));
            }
        }
        scripts
    }

    fn add_folder(&mut self, world: &World, folder: &Path, package: &str) {
        let entries = world.list(folder);
        let files = entries.iter().filter(|entry| !entry.is_folder);
        let mut files: Vec<_> = files.map(|file| (file.name().to_lowercase(), file)).collect();
        files.sort();
        for (name, file) in files {
            let Some(stem) = name.strip_suffix(".py") else { continue };
            let (module, id) = (format!("{package}{stem}"), id_of(stem));
            // The game looks for ids only in `scr/` itself, so one in a subfolder is a spare copy.
            if self.modules.contains_key(&module) || (id.is_some() && !package.is_empty()) {
                continue;
            }
            let (path, package) = (file.path.clone(), package.to_owned());
            let file = Arc::new(ScriptFile { path, package, source: OnceLock::new() });
            if let Some(id) = id {
                self.by_id.entry(id).or_default().push(Arc::clone(&file));
            }
            self.modules.insert(module, file);
        }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Arc<ScriptFile>> {
        self.modules.values()
    }

    /// The file in `scr/` itself that has this name in lower case, without `.py`.
    pub(crate) fn module(&self, name: &str) -> Option<&ScriptFile> {
        self.modules.get(name).map(|file| &**file)
    }

    /// Whether a folder of this name in `scr/` holds any module.
    pub(crate) fn has_package(&self, name: &str) -> bool {
        let prefix = name.to_lowercase() + ".";
        self.modules.range(prefix.clone()..).next().is_some_and(|(own, _)| own.starts_with(&prefix))
    }

    /// Each id with the files that have it.
    pub(crate) fn ids(&self) -> impl Iterator<Item = (i32, &[Arc<ScriptFile>])> {
        self.by_id.iter().map(|(&id, files)| (id, &files[..]))
    }

    /// The files that have an id. The first is the one that is taken to run.
    pub(crate) fn with_id(&self, id: i32) -> &[Arc<ScriptFile>] {
        self.by_id.get(&id).map_or(&[], |files| files)
    }

    /// Whether any script raises the event itself.
    pub(crate) fn raise(&self, world: &World, san: San) -> bool {
        let sources = || self.files().filter_map(|file| file.source(world));
        self.raised
            .get_or_init(|| sources().flat_map(|source| &source.raises).copied().collect())
            .contains(&san)
    }

    /// The file that `importer` means by a module's name. Python 2 looks in its own package first.
    pub(crate) fn imported_by(&self, importer: &ScriptFile, name: &str) -> Option<&ScriptFile> {
        let name = &*name.to_lowercase();
        let beside = format!("{}{}", importer.package, name.trim_start_matches('.'));
        let names = [&*beside, name, &format!("{name}.__init__")];
        names.into_iter().find_map(|name| self.modules.get(name)).map(|file| &**file)
    }
}

impl ScriptFile {
    /// A file that lies outside `scr/`, and in no package.
    pub(crate) fn outside(path: PathBuf) -> Self {
        Self { path, package: String::new(), source: OnceLock::new() }
    }

    /// The id in its name, if the game runs it by one.
    pub(crate) fn id(&self) -> Option<i32> {
        id_of(&self.name().to_lowercase())
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// What it holds, if it can be read.
    pub(crate) fn source(&self, world: &World) -> Option<&Outline> {
        self.outline(world).map(|outline| &**outline)
    }

    /// The same with its name, for running it.
    pub(crate) fn program(&self, world: &World) -> Option<Arc<Program>> {
        let outline = Arc::clone(self.outline(world)?);
        Some(Arc::new(Program { name: self.name().into(), outline }))
    }

    fn outline(&self, world: &World) -> Option<&Arc<Outline>> {
        let read = || world.read(&self.path).map(Outline::read).map(Arc::new);
        self.source.get_or_init(|| world.shared(&self.path, read)).as_ref().as_ref()
    }
}

/// The five digits after `py` in a module's name.
fn id_of(module: &str) -> Option<i32> {
    let digits = module.strip_prefix("py")?.get(..5)?;
    digits.parse().ok().filter(|_| digits.bytes().all(|digit| digit.is_ascii_digit()))
}
