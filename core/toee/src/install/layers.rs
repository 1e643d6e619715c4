//! Finds the folders whose `rules/` and `scr/` a module sees.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use opproof_base::{DirEntry, World};

pub(super) const SCRIPTS_ROLE: &str = "scripts";
const PROTOS_ROLE: &str = "protos";
const CORE_SUFFIX: &str = "_core";

/// Every list has the highest layer first.
pub(super) struct Layers {
    pub(super) module: PathBuf,
    /// The `scr/` folders.
    pub(super) scripts: Vec<PathBuf>,
    /// The `rules/` folders, and tables that the user named.
    pub(super) rules: Vec<DirEntry>,
}

impl Layers {
    pub(super) fn find(world: &World, module: &Path) -> Self {
        let layers = layer_folders(world, module);
        let stack = |role, name| {
            let found = layers.iter().filter_map(|layer| subfolder(world, layer, name));
            // The user may name a layer, or the folder in it.
            let resolve = |path: &Path| subfolder(world, path, name).unwrap_or(path.to_owned());
            stacked(found, &Vec::from_iter(world.named(role).map(resolve)))
        };
        let rules = stack(PROTOS_ROLE, "rules").into_iter().map(|path| {
            let is_folder = !world.list(&path).is_empty();
            DirEntry::new(path, is_folder)
        });
        Self {
            module: module.to_owned(),
            scripts: stack(SCRIPTS_ROLE, "scr"),
            rules: rules.collect(),
        }
    }

    /// The folders called `name` in every layer. `--scripts X/scr` stands for the layer `X`.
    pub(super) fn folders(&self, world: &World, name: &str) -> Vec<PathBuf> {
        let found = layer_folders(world, &self.module).into_iter();
        let named = world.named(SCRIPTS_ROLE).filter_map(|path| {
            subfolder(world, path, name).or_else(|| subfolder(world, path.parent()?, name))
        });
        stacked(found.filter_map(|layer| subfolder(world, &layer, name)), &Vec::from_iter(named))
    }

    pub(super) fn summary(&self, world: &World) -> String {
        let list =
            |paths: Vec<String>| if paths.is_empty() { "none".into() } else { paths.join(", ") };
        let rules = list(self.rules.iter().map(|entry| world.show(&entry.path)).collect());
        let scripts = list(self.scripts.iter().map(|path| world.show(path)).collect());
        format!("layers, highest first: rules {rules}; scripts {scripts}")
    }
}

/// The module that the files in `folder` belong to. Those of `X_core` belong to `X`.
pub(super) fn module_of(world: &World, folder: &Path) -> PathBuf {
    // A map's files lie in `maps/NAME`, and override tables in `rules/protos`.
    let mut near = folder.ancestors().take(2);
    let known =
        near.find(|path| ["maps", "rules", "scr", "dlg"].iter().any(|name| is_called(path, name)));
    let layer = known.and_then(Path::parent).unwrap_or(folder);
    let name = name_of(layer);
    match layer.parent().zip(name.to_ascii_lowercase().strip_suffix(CORE_SUFFIX)) {
        Some((parent, stem)) => {
            subfolder(world, parent, stem).unwrap_or_else(|| parent.join(&name[..stem.len()]))
        }
        None => layer.to_owned(),
    }
}

/// The module, the mods in `overrides/`, the module's core and `data/`, as far as they exist.
fn layer_folders(world: &World, module: &Path) -> Vec<PathBuf> {
    let mut layers = vec![module.to_owned()];
    let Some(parent) = module.parent() else { return layers };
    let game = parent.parent();
    if let Some(game) = game.filter(|_| is_called(parent, "modules"))
        && let Some(overrides) = subfolder(world, game, "overrides")
    {
        let mods = world.list(&overrides);
        layers.extend(mods.iter().filter(|entry| entry.is_folder).map(|entry| entry.path.clone()));
    }
    layers.extend(core_of(world, module));
    layers.extend(subfolder(world, module, "data"));
    layers.extend(subfolder(world, parent, "data").or_else(|| subfolder(world, game?, "data")));
    layers
}

pub(super) fn core_of(world: &World, module: &Path) -> Option<PathBuf> {
    subfolder(world, module.parent()?, &(name_of(module) + CORE_SUFFIX))
}

/// The folder at a relative path such as `rules/races`, in any letter case.
pub(super) fn subfolder(world: &World, folder: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').try_fold(folder.to_owned(), |folder, name| {
        world.child(&folder, name).filter(|entry| entry.is_folder).map(|entry| entry.path)
    })
}

pub(super) fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The `found` folders and then the `named`, each once. One that is both keeps those above it that
/// the user named before it.
fn stacked(found: impl Iterator<Item = PathBuf>, named: &[PathBuf]) -> Vec<PathBuf> {
    let mut stack = Vec::new();
    for folder in found {
        let above = named.iter().position(|other| *other == folder).unwrap_or(0);
        stack.extend_from_slice(&named[..above]);
        stack.push(folder);
    }
    stack.extend_from_slice(named);
    let mut seen = HashSet::new();
    stack.retain(|path| seen.insert(path.clone()));
    stack
}
