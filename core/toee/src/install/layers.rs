//! Finds the folders and archives whose `rules/`, `scr/` and `dlg/` a module sees.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::game_folder::{
    GAME_FLAG, LayerStack, games_of, has_own_scripts, is_game, is_of_temple_plus,
};
use super::paths::{file_in, is_archive, is_called, mount, name_of, subfolder};
use opproof_base::{DirEntry, World};

pub(crate) const SCRIPTS_FLAG: &str = "scripts";
pub(crate) const PROTOS_FLAG: &str = "protos";
const CORE_SUFFIX: &str = "_core";

/// Every list has the highest layer first.
pub(super) struct Layers {
    pub(super) module: PathBuf,
    /// The folders and archives that were found, without those of `--scripts` and `--protos`.
    found: Vec<PathBuf>,
    /// The `scr/` folders.
    pub(super) scripts: Vec<PathBuf>,
    /// The `rules/` folders, and tables that the user named.
    pub(super) rules: Vec<DirEntry>,
    /// Whether the scripts of the base game are meant to be among them.
    pub(super) has_base_scripts: bool,
    /// Whether only TemplePlus's own files pass for them, which replace just some of the game's.
    pub(super) has_only_fixes: bool,
    /// What the user should know of how they were chosen.
    pub(super) remarks: Vec<String>,
}

impl Layers {
    pub(super) fn find(world: &World, module: &Path) -> Self {
        let games = games_of(world, module);
        let LayerStack { layers: found, mut remarks, .. } = stack_of(world, module, &games);
        remarks.extend(mount_named(world));
        let stack = |flag, name| {
            let folders = found.iter().filter_map(|layer| subfolder(world, layer, name));
            // The user may name a layer, or the folder in it.
            let resolve = |path: &Path| subfolder(world, path, name).unwrap_or(path.to_owned());
            stacked(folders, &Vec::from_iter(world.named(flag).map(resolve)))
        };
        let rules = stack(PROTOS_FLAG, "rules").into_iter().map(|path| {
            let is_folder = !world.list(&path).is_empty() || is_archive(world, &path);
            DirEntry::new(path, is_folder)
        });
        let (rules, scripts) = (rules.collect(), stack(SCRIPTS_FLAG, "scr"));
        let has_game = games.iter().any(|game| has_own_scripts(world, game));
        let has_base_scripts = has_game || world.named(SCRIPTS_FLAG).next().is_some();
        let has_only_fixes =
            has_base_scripts && !has_game && world.named(SCRIPTS_FLAG).all(is_of_temple_plus);
        let module = module.to_owned();
        Self { module, found, scripts, rules, has_base_scripts, has_only_fixes, remarks }
    }

    /// The folders called `name` in every layer. `--scripts X/scr` stands for the layer `X`.
    pub(super) fn folders(&self, world: &World, name: &str) -> Vec<PathBuf> {
        let named = world.named(SCRIPTS_FLAG).filter_map(|path| {
            let beside = || subfolder(world, path.parent()?, name);
            subfolder(world, path, name).or_else(|| beside().filter(|_| !is_archive(world, path)))
        });
        let found = self.found.iter().filter_map(|layer| subfolder(world, layer, name));
        stacked(found, &Vec::from_iter(named))
    }

    /// Whether a file lies in an archive, and a higher layer has a file of the same path.
    pub(super) fn hides(&self, world: &World, file: &Path) -> bool {
        let holds_it = |layer: &PathBuf| file.starts_with(layer) && is_archive(world, layer);
        let Some(place) = self.found.iter().position(holds_it) else { return false };
        let below = file.strip_prefix(&self.found[place]).unwrap_or(file);
        self.found[..place].iter().any(|layer| {
            let step = |folder: PathBuf, name: &std::ffi::OsStr| {
                Some(world.child(&folder, &name.to_string_lossy())?.path)
            };
            below.iter().try_fold(layer.clone(), step).is_some()
        })
    }

    /// Whether the module has a `_core` folder or archive.
    pub(super) fn has_core(&self, world: &World) -> bool {
        let (parent, core) = (self.module.parent(), name_of(&self.module) + CORE_SUFFIX);
        parent.is_some_and(|parent| {
            let archive = || file_in(world, parent, &format!("{core}.dat"));
            subfolder(world, parent, &core).or_else(archive).is_some()
        })
    }

    pub(super) fn summary(&self, world: &World) -> String {
        let list =
            |paths: Vec<String>| if paths.is_empty() { "none".into() } else { paths.join(", ") };
        let rules = list(self.rules.iter().map(|entry| world.show(&entry.path)).collect());
        let scripts = list(self.scripts.iter().map(|path| world.show(path)).collect());
        format!("layers, highest first: rules {rules}; scripts {scripts}")
    }
}

/// The module that the files in `folder` belong to. Those of `X.dat`, `X_core` and `X_core.dat`
/// belong to `X`, and those that come with a game belong to the game's folder.
pub(super) fn module_of(world: &World, folder: &Path) -> PathBuf {
    let archive = folder.ancestors().find(|path| is_archive(world, path));
    // One that cannot be read is remarked on when it is added as a layer.
    archive.inspect(|archive| _ = mount(world, archive));

    // A map's files lie in `maps/NAME`, and override tables in `rules/protos`.
    let mut near = folder.ancestors().take(2);
    let known =
        near.find(|path| ["maps", "rules", "scr", "dlg"].iter().any(|name| is_called(path, name)));
    let layer = archive.or(known.and_then(Path::parent)).unwrap_or(folder);
    let Some(parent) = layer.parent() else { return layer.to_owned() };
    if let Some(game) = game_that_comes_with(world, layer) {
        return game.to_owned();
    }
    let name = name_of(&if archive.is_some() { layer.with_extension("") } else { layer.into() });
    let is_core = name.to_ascii_lowercase().ends_with(CORE_SUFFIX);
    if !is_core && archive.is_none() {
        return layer.to_owned();
    }
    let name = if is_core { &name[..name.len() - CORE_SUFFIX.len()] } else { &name };
    let packed = || Some(file_in(world, parent, &format!("{name}.dat"))?.with_extension(""));
    subfolder(world, parent, name).or_else(packed).unwrap_or_else(|| parent.join(name))
}

/// The game's folder of which `layer` is the `data/`, an archive, or an archive of TemplePlus.
fn game_that_comes_with<'p>(world: &World, layer: &'p Path) -> Option<&'p Path> {
    let parent = layer.parent()?;
    let game = if is_called(parent, "tpdata") { parent.parent()? } else { parent };
    let could_be =
        is_archive(world, layer) || ["data", "tpdata"].iter().any(|n| is_called(layer, n));
    struct GameLayers(HashSet<PathBuf>);
    let layers =
        || GameLayers(HashSet::from_iter(stack_of(world, game, &games_of(world, game)).layers));
    let is_layer = || world.shared(game, layers).0.contains(layer);
    (could_be && is_game(world, game) && is_layer()).then_some(game)
}

/// The layers of a module that runs in these `games`.
fn stack_of<'w>(world: &'w World, module: &Path, games: &[PathBuf]) -> LayerStack<'w> {
    let (mut stack, name) = (LayerStack::new(world), name_of(module));
    // The game's own files belong to no module, and the game's folder is among its lowest layers.
    let is_module = !games.iter().any(|game| game == module);
    let parent = module.parent().filter(|_| is_module);
    let installed = games.iter().filter_map(|game| subfolder(world, game, "modules"));
    let homes: Vec<_> =
        parent.map(Path::to_owned).into_iter().chain(installed.filter(|_| is_module)).collect();

    stack.add(is_module.then(|| module.to_owned()));
    homes.iter().for_each(|home| stack.add_folder_and_archive(home, &name));
    games.iter().for_each(|game| stack.add_overrides(game));
    homes.iter().for_each(|home| stack.add_folder_and_archive(home, &(name.clone() + CORE_SUFFIX)));
    stack.add(subfolder(world, module, "data").filter(|_| is_module));
    stack.add_temple_plus(games);
    let data_in = |folder| subfolder(world, folder, "data");
    stack.add(parent.and_then(|parent| data_in(parent).or_else(|| data_in(parent.parent()?))));
    games.iter().for_each(|game| stack.add_base(game));
    stack
}

/// Mounts the archives that the user named, and remarks on each named path that adds nothing.
fn mount_named(world: &World) -> Vec<String> {
    let mut remarks = Vec::new();
    for flag in [SCRIPTS_FLAG, PROTOS_FLAG, GAME_FLAG] {
        for path in world.named(flag) {
            let fault = if flag != GAME_FLAG && is_archive(world, path) {
                mount(world, path).err().map(|error| format!("cannot be read: {error}"))
            } else if flag != PROTOS_FLAG && world.open(path).is_some() {
                Some("is a file, where a folder is needed".to_owned())
            } else if flag == GAME_FLAG && !looks_installed(world, path) {
                Some("has no archive, and no data/, modules/, overrides/ or tpdata/".to_owned())
            } else {
                None
            };
            remarks.extend(fault.map(|fault| format!("--{flag} {} {fault}", world.show(path))));
        }
    }
    remarks
}

fn looks_installed(world: &World, game: &Path) -> bool {
    world.list(game).iter().any(|DirEntry { path, .. }| {
        is_archive(world, path)
            || ["data", "modules", "overrides", "tpdata"].iter().any(|name| is_called(path, name))
    })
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
