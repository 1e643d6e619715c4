//! The folder of an installed game, and its layers in the order in which TemplePlus mounts them.

use std::path::{Path, PathBuf};

use super::paths::{file_in, is_archive, is_called, mount, name_of, subfolder};
use opproof_base::World;

/// The flag that names a game's folder, or that of TemplePlus.
pub(crate) const GAME_FLAG: &str = "game";

/// What makes TemplePlus take a folder in `overrides/` for a mod.
const MOD_SPECS: &str = "mod_specs.json";

/// The folders of a layer, by which an `overrides/` of the older layout is known.
const CONTENT_FOLDERS: [&str; 10] =
    ["art", "dlg", "maps", "mes", "oemes", "rules", "scr", "sound", "templeplus", "tprules"];

/// Gathers layers from the highest down.
pub(super) struct LayerStack<'w> {
    world: &'w World,
    pub(super) layers: Vec<PathBuf>,
    /// What the user should know of how they were chosen.
    pub(super) remarks: Vec<String>,
}

/// Whether a folder is that of a game: one that the user named, or one laid out like it.
pub(super) fn is_game(world: &World, folder: &Path) -> bool {
    world.named(GAME_FLAG).any(|named| named == folder)
        || subfolder(world, folder, "modules").is_some()
        || file_in(world, folder, "tig.dat").is_some()
}

/// The game's folder that a module or a mod in `overrides/` lies in, or is.
fn game_around<'p>(world: &World, module: &'p Path) -> Option<&'p Path> {
    let parent = module.parent()?;
    if is_game(world, module) {
        Some(module)
    } else if is_called(module, "overrides") {
        Some(parent)
    } else {
        parent.parent().filter(|_| is_called(parent, "modules") || is_called(parent, "overrides"))
    }
}

/// The games' folders that a module runs in: the one around it, and then those that the user named.
pub(super) fn games_of(world: &World, module: &Path) -> Vec<PathBuf> {
    let around = game_around(world, module);
    let named = world.named(GAME_FLAG).filter(|&named| Some(named) != around);
    around.into_iter().chain(named).map(Path::to_owned).collect()
}

impl<'w> LayerStack<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        Self { world, layers: Vec::new(), remarks: Vec::new() }
    }

    /// Adds a folder or an archive, unless it is a layer already.
    pub(super) fn add(&mut self, layer: impl Into<Option<PathBuf>>) {
        let Some(layer) = layer.into().filter(|layer| !self.layers.contains(layer)) else { return };
        match is_archive(self.world, &layer).then(|| mount(self.world, &layer)) {
            Some(Err(error)) => self.remarks.push(format!(
                "{} is no layer, as it cannot be read as an archive: {error}",
                self.world.show(&layer)
            )),
            _ => self.layers.push(layer),
        }
    }

    /// Adds the folder called `name`, and beneath it the archive of that name.
    pub(super) fn add_folder_and_archive(&mut self, parent: &Path, name: &str) {
        self.add(subfolder(self.world, parent, name));
        self.add(file_in(self.world, parent, &format!("{name}.dat")));
    }

    /// Adds the mods in a game's `overrides/`, of which the last by name is the highest.
    pub(super) fn add_overrides(&mut self, game: &Path) {
        let world = self.world;
        let Some(overrides) = subfolder(world, game, "overrides") else { return };
        let (mut folders, mut is_flat) = (sorted_children(world, &overrides, true), false);
        folders.retain(|folder| !name_of(folder).starts_with('.'));
        let (mods, others): (Vec<_>, Vec<_>) =
            folders.into_iter().partition(|folder| file_in(world, folder, MOD_SPECS).is_some());
        mods.into_iter().rev().for_each(|folder| self.add(folder));

        let mut ignored = Vec::new();
        for folder in others {
            match CONTENT_FOLDERS.iter().any(|name| is_called(&folder, name)) {
                true => is_flat = true,
                false => ignored.push(folder),
            }
        }
        if is_flat {
            self.remarks.push(format!(
                "{} is taken as a layer itself, as in the old layout; since August 2021 TemplePlus \
                 loads only the folders in it that have a {MOD_SPECS}",
                world.show(&overrides)
            ));
            self.add(overrides);
            // Any other folder may be part of that layer, unless it is laid out as a mod.
            let has = |folder: &Path, name| subfolder(world, folder, name).is_some();
            ignored.retain(|folder| CONTENT_FOLDERS.iter().any(|name| has(folder, name)));
        }
        let remark = |folder: PathBuf| {
            format!("{} has no {MOD_SPECS}, so TemplePlus ignores it", world.show(&folder))
        };
        self.remarks.extend(ignored.into_iter().map(remark));
    }

    /// Adds the archives of TemplePlus, which may be installed apart from the game.
    pub(super) fn add_temple_plus(&mut self, games: &[PathBuf]) {
        let world = self.world;
        let is_tpdata = |folder: &&PathBuf| {
            is_called(folder, "tpdata") || file_in(world, folder, "tpgamefiles.dat").is_some()
        };
        let tpdata = games.iter().find_map(|game| {
            subfolder(world, game, "tpdata").or_else(|| Some(game).filter(is_tpdata).cloned())
        });
        let Some(tpdata) = tpdata else { return };
        for name in fixes_for(world, games).iter().chain(&["clearances.dat"]) {
            self.add(file_in(world, &tpdata, name));
        }
        self.add(tpdata.clone());
        self.add(file_in(world, &tpdata, "tpgamefiles.dat"));
    }

    /// Adds what the game itself comes with: `data/`, its archives, its own folder and `tig.dat`.
    pub(super) fn add_base(&mut self, game: &Path) {
        let world = self.world;
        if is_called(game, "tpdata") {
            return;
        }
        self.add(subfolder(world, game, "data"));
        let mut archives = sorted_children(world, game, false);
        archives.retain(|file| is_archive(world, file) && !is_called(file, "tig.dat"));
        archives.into_iter().rev().for_each(|archive| self.add(archive));
        self.add(game.to_owned());
        self.add(file_in(world, game, "tig.dat"));
    }
}

/// Whether a game's folder holds the game's own scripts. One that the user did not name counts
/// only by its archives, since a mod's sources often have a `data/scr` too.
pub(super) fn has_own_scripts(world: &World, game: &Path) -> bool {
    let mut base = LayerStack::new(world);
    base.add_base(game);
    let is_named = world.named(GAME_FLAG).any(|named| named == game);
    let mut layers = base.layers.iter().filter(|layer| is_named || is_archive(world, layer));
    layers.any(|layer| subfolder(world, layer, "scr").is_some())
}

/// Whether a path is named like one of TemplePlus's archives, its sources, or the `scr/` in those.
pub(super) fn is_of_temple_plus(path: &Path) -> bool {
    const NAMES: [&str; 6] =
        ["co8fixes", "co8infra", "kotbfixes", "palcov", "tpgamefiles", "tpdata"];
    let layer = path.parent().filter(|_| is_called(path, "scr")).unwrap_or(path);
    NAMES.iter().any(|name| is_called(&layer.with_extension(""), name))
}

/// The archives of fixes that TemplePlus mounts for the Circle of Eight, highest first.
///
/// TemplePlus knows that mod by the code of `temple.dll`. We go by the settings of its launcher,
/// and assume the mod if there is no `temple.dll` to say otherwise.
fn fixes_for(world: &World, games: &[PathBuf]) -> &'static [&'static str] {
    const CIRCLE_OF_EIGHT: &[&str] = &["co8fixes.dat", "co8infra.dat"];
    const MODULES: [(&str, &[&str]); 4] = [
        ("Paladin", &["palcov.dat"]),
        ("Icewind Dale", &["co8infra.dat"]),
        ("Keep on the Borderlands", &["kotbfixes.dat"]),
        ("New Content", CIRCLE_OF_EIGHT),
    ];
    let find = |name| games.iter().find_map(|game| file_in(world, game, name));
    let Some(settings) = find("TFE-X.ini").and_then(|file| world.read(&file)) else {
        return if find("temple.dll").is_some() { &[] } else { CIRCLE_OF_EIGHT };
    };
    // The last line that names a module counts, and none after one that names the new content.
    let mut fixes = CIRCLE_OF_EIGHT;
    for line in String::from_utf8_lossy(&settings).lines() {
        fixes = MODULES.iter().find(|(name, _)| line.contains(name)).map_or(fixes, |found| found.1);
        if line.contains("New Content") {
            break;
        }
    }
    fixes
}

/// The folders or the files in a folder, in the order of their names in lower case.
fn sorted_children(world: &World, parent: &Path, folders: bool) -> Vec<PathBuf> {
    let entries = world.list(parent);
    let wanted = entries.iter().filter(|entry| entry.is_folder == folders);
    let mut paths: Vec<_> = wanted.map(|entry| entry.path.clone()).collect();
    paths.sort_by_cached_key(|path| name_of(path).to_lowercase());
    paths
}
