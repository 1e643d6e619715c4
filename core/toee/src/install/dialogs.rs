//! The dialogs in layered `dlg/` folders, by the id that picks them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::dialog::{Dialog, Loaded};
use opproof_base::World;

pub(super) struct DialogIndex(HashMap<i32, Vec<PathBuf>>);

#[derive(Debug)]
pub(crate) struct DialogFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    pub(crate) loaded: Loaded,
    /// The offset of each LF.
    line_ends: Vec<usize>,
}

impl DialogIndex {
    /// Indexes the files of `dlg/`, which come with their names in lower case.
    pub(super) fn of(files: &BTreeMap<String, PathBuf>) -> Self {
        let mut by_id = HashMap::<_, Vec<_>>::new();
        for (_, path) in files.iter().filter(|(name, _)| name.ends_with(".dlg")) {
            dialog_id(path).inspect(|&id| by_id.entry(id).or_default().push(path.clone()));
        }
        Self(by_id)
    }

    pub(super) fn read(&self, world: &World, id: i32) -> Vec<Arc<DialogFile>> {
        let paths = self.0.get(&id).into_iter().flatten();
        paths.filter_map(|path| DialogFile::read(world, path)).collect()
    }
}

impl DialogFile {
    pub(crate) fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', &bytes).collect();
        let loaded = Dialog::read(&bytes).load();
        Self { path: path.into(), bytes, loaded, line_ends }
    }

    /// Reads a dialog, once in a run.
    pub(crate) fn read(world: &World, path: &Path) -> Option<Arc<Self>> {
        let read = || Some(Arc::new(Self::new(path, world.read(path)?)));
        (*world.shared(path, read)).clone()
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The line of text that holds an offset, counted from 1.
    pub(crate) fn text_line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }
}

/// The digits with which a dialog's name starts. Its tests and effects run in the script of that id.
pub(crate) fn dialog_id(path: &Path) -> Option<i32> {
    let name = path.file_name()?.to_string_lossy();
    name.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
