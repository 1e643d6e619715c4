//! Looking up folders and archives by name, in any letter case as on Windows.

use std::path::{Path, PathBuf};

use crate::model::archive::table;
use opproof_base::{Result, World};

const ARCHIVE_EXTENSION: &str = "dat";

/// The folder at a relative path such as `rules/races`.
pub(super) fn subfolder(world: &World, folder: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').try_fold(folder.to_owned(), |folder, name| {
        world.child(&folder, name).filter(|entry| entry.is_folder).map(|entry| entry.path)
    })
}

/// The file called `name` in a folder.
pub(super) fn file_in(world: &World, folder: &Path, name: &str) -> Option<PathBuf> {
    world.child(folder, name).filter(|entry| !entry.is_folder).map(|entry| entry.path)
}

pub(super) fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a path is that of a file with the name of an archive.
pub(super) fn is_archive(world: &World, path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ARCHIVE_EXTENSION))
        && world.open(path).is_some()
}

/// Lets an archive be listed and read like a folder.
pub(super) fn mount(world: &World, archive: &Path) -> Result<()> {
    world.mount(archive, table::members)
}
