//! Where a game or a mod keeps its resources: loose in folders, or in its archive.

use std::path::{Path, PathBuf};

use opproof_base::World;

/// The files and folders to search, earlier ones first: those that the user named with `--flag`,
/// the folder of `file`, and the game around that. `subfolder` is where loose resources of this
/// kind lie below `Resources`.
pub(super) fn search_order(
    world: &World,
    file: &Path,
    flag: &str,
    subfolder: &[&str],
) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for named in world.named(flag) {
        places.push(named.to_owned());
        places.extend(installed_below(world, named, subfolder));
    }
    places.extend(file.parent().map(Path::to_owned));
    // The database lies in `Data`, beside `Resources`.
    let roots = file.ancestors().skip(1).take(2);
    places.extend(roots.flat_map(|root| installed_below(world, root, subfolder)));
    places
}

/// The archive that `place` is, or the game's archive in that folder.
pub(super) fn archive_at(world: &World, place: &Path) -> Option<PathBuf> {
    match place.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pak")) {
        true => Some(place.to_owned()),
        false => world.child(place, "DATA_0.PAK").map(|archive| archive.path),
    }
}

/// The folder of loose resources in a game that is installed at `root`, then that of its archive.
fn installed_below(world: &World, root: &Path, subfolder: &[&str]) -> Vec<PathBuf> {
    let Some(resources) = world.child(root, "Resources") else { return Vec::new() };
    let loose = subfolder
        .iter()
        .try_fold(resources.clone(), |folder, name| world.child(&folder.path, name));
    loose.into_iter().chain([resources]).map(|folder| folder.path).collect()
}
