//! An archive seen as a folder, which is how a [`World`](crate::World) shows it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::DirEntry;
use crate::archive::{Member, ReadAt};

/// An open archive. Its paths are looked up in any letter case, as the games do.
pub(crate) struct Mount {
    file: Box<dyn ReadAt>,
    /// The members and the folders, by their paths in the archive in lower case.
    members: HashMap<String, Member>,
    folders: HashMap<String, Vec<DirEntry>>,
}

impl Mount {
    /// Places the `members` below `root`. Of several with one path, the first counts.
    pub(crate) fn new(root: &Path, file: Box<dyn ReadAt>, members: Vec<Member>) -> Self {
        let mut mount = Self { file, members: HashMap::new(), folders: HashMap::new() };
        for member in members {
            let key = member.path.to_ascii_lowercase();
            if !mount.members.contains_key(&key) {
                mount.add_to_folders(root, &member.path);
                mount.members.insert(key, member);
            }
        }
        mount.folders.values_mut().for_each(|entries| entries.sort());
        mount
    }

    /// What the folder at a path in the archive holds.
    pub(crate) fn list(&self, folder: &Path) -> Vec<DirEntry> {
        self.folders.get(&key_of(folder)).cloned().unwrap_or_default()
    }

    /// The bytes of the member at a path in the archive.
    pub(crate) fn read(&self, member: &Path) -> Option<Vec<u8>> {
        self.members.get(&key_of(member))?.read(&*self.file).ok()
    }

    /// Enters a file in its folder, and each new folder in the one above it.
    fn add_to_folders(&mut self, root: &Path, file: &str) {
        let (mut path, mut is_folder) = (file, false);
        while !path.is_empty() {
            let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
            let siblings = self.folders.entry(parent.to_ascii_lowercase()).or_default();
            siblings.push(DirEntry::new(root.join(PathBuf::from_iter(path.split('/'))), is_folder));
            if siblings.len() > 1 {
                return;
            }
            (path, is_folder) = (parent, true);
        }
    }
}

fn key_of(path: &Path) -> String {
    let steps = path.iter().map(|step| step.to_string_lossy().to_ascii_lowercase());
    steps.collect::<Vec<_>>().join("/")
}
