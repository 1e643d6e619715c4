//! A read-only view of the files around the one at hand. The harness supplies it.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use crate::archive::{ReadAt, ReadMembers};
use crate::mount::Mount;
use crate::{Error, ErrorKind, Options, Result};

/// Read-only access to folders and files.
pub trait Files: Send + Sync {
    /// What a folder holds, sorted by name. It is empty if there is no such folder.
    fn list(&self, folder: &Path) -> Vec<DirEntry>;

    /// The bytes of a file, if it can be read.
    fn read(&self, file: &Path) -> Option<Vec<u8>>;

    /// A file of which only stretches will be read. By default it is read whole.
    fn open(&self, file: &Path) -> Option<Box<dyn ReadAt>> {
        Some(Box::new(self.read(file)?))
    }
}

/// One thing in a folder.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct DirEntry {
    /// Its whole path.
    pub path: PathBuf,
    /// Whether it is a folder.
    pub is_folder: bool,
}

/// Files held in memory, for tests and fuzzers.
#[derive(Debug, Clone, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

/// The files of one run, the folders that the user named, and what was worked out from them.
pub struct World {
    files: Box<dyn Files>,
    base: PathBuf,
    folders: Vec<(String, PathBuf)>,
    replaced: Option<Replaced>,
    shared: Mutex<HashMap<(TypeId, PathBuf), Arc<Slot>>>,
    /// The archives that are seen as folders, by their paths.
    mounts: RwLock<HashMap<PathBuf, Arc<Mount>>>,
}

/// A file whose bytes are not those that are stored.
struct Replaced {
    path: PathBuf,
    bytes: Vec<u8>,
    shown: String,
}

type Slot = OnceLock<Arc<dyn Any + Send + Sync>>;

/// Where a file lies, if that is known.
#[derive(Clone, Copy, Default)]
pub struct Site<'w>(Option<(&'w World, &'w Path)>);

impl DirEntry {
    /// The file or folder at a whole `path`.
    pub fn new(path: PathBuf, is_folder: bool) -> Self {
        Self { path, is_folder }
    }

    /// Its name as it is spelt.
    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

impl MemoryFiles {
    /// Adds a file, and with it the folders above it.
    #[must_use]
    pub fn with(mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.into(), bytes.into());
        self
    }
}

impl Files for MemoryFiles {
    fn list(&self, folder: &Path) -> Vec<DirEntry> {
        let entry = |path: &PathBuf| {
            let mut below = path.strip_prefix(folder).ok()?.components();
            Some(DirEntry::new(folder.join(below.next()?), below.next().is_some()))
        };
        let mut entries: Vec<_> = self.0.keys().filter_map(entry).collect();
        entries.dedup();
        entries
    }

    fn read(&self, file: &Path) -> Option<Vec<u8>> {
        self.0.get(file).cloned()
    }
}

impl World {
    /// A world whose paths are absolute, and are shown to people relative to `base`.
    pub fn new(files: impl Files + 'static, base: impl Into<PathBuf>) -> Self {
        let (folders, shared, mounts) = Default::default();
        Self { files: Box::new(files), base: base.into(), folders, replaced: None, shared, mounts }
    }

    /// Adds a path that the user named for a `role`, which is the name of a game's path flag.
    #[must_use]
    pub fn with(mut self, role: &str, path: impl Into<PathBuf>) -> Self {
        self.folders.push((role.to_owned(), path.into()));
        self
    }

    /// Lets the file at `path` read as `bytes` and show as `shown`, as when a patch is tried on it.
    #[must_use]
    pub fn replacing(mut self, path: impl Into<PathBuf>, bytes: Vec<u8>, shown: &str) -> Self {
        self.replaced = Some(Replaced { path: path.into(), bytes, shown: shown.to_owned() });
        self
    }

    /// The bytes that [`World::replacing`] gave for `file`.
    pub fn replacement(&self, file: &Path) -> Option<&[u8]> {
        self.replaced.as_ref().filter(|it| it.path == file).map(|it| &it.bytes[..])
    }

    /// The paths that the user named for a `role`, in the order given.
    pub fn named<'w>(&'w self, role: &'w str) -> impl Iterator<Item = &'w Path> {
        self.folders.iter().filter(move |(named, _)| named == role).map(|(_, path)| &**path)
    }

    /// The site of the file at `path`.
    pub fn site<'w>(&'w self, path: &'w Path) -> Site<'w> {
        Site(Some((self, path)))
    }

    /// What a folder holds, sorted by name. Each folder is listed once in a run.
    pub fn list(&self, folder: &Path) -> Arc<Vec<DirEntry>> {
        Arc::clone(&self.folder(folder).entries)
    }

    /// The bytes of a file, if it can be read.
    pub fn read(&self, file: &Path) -> Option<Vec<u8>> {
        if let Some(bytes) = self.replacement(file) {
            return Some(bytes.to_vec());
        }
        match self.mount_around(file) {
            Some((mount, member)) if member != Path::new("") => mount.read(member),
            _ => self.files.read(file),
        }
    }

    /// Opens a file of which only stretches will be read.
    pub fn open(&self, file: &Path) -> Option<Box<dyn ReadAt>> {
        self.files.open(file)
    }

    /// Shows an archive as a folder from now on, so that its members can be listed and read by
    /// paths below its own. Only its directory is read, and only once.
    pub fn mount(&self, archive: &Path, members: ReadMembers) -> Result<()> {
        struct Mounted(Result<()>);
        let mount = || {
            let unread = || Error::new(ErrorKind::Truncated, 0, "the file cannot be read");
            let file = self.files.open(archive).ok_or_else(unread)?;
            let members = members(&*file, &Options::default())?;
            let mount = Arc::new(Mount::new(archive, file, members));
            let mut mounts = self.mounts.write().unwrap_or_else(PoisonError::into_inner);
            mounts.insert(archive.to_owned(), mount);
            Ok(())
        };
        self.shared(archive, || Mounted(mount())).0.clone()
    }

    /// The entry of `folder` that is called `name` in any letter case, as on Windows.
    pub fn child(&self, folder: &Path, name: &str) -> Option<DirEntry> {
        let folder = self.folder(folder);
        folder.index_by_name().get(&name.to_ascii_lowercase()).map(|&i| folder.entries[i].clone())
    }

    /// The `T` that belongs to `key`, which `make` works out once in a run.
    pub fn shared<T: Any + Send + Sync>(&self, key: &Path, make: impl FnOnce() -> T) -> Arc<T> {
        let mut slots = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(slots.entry((TypeId::of::<T>(), key.to_owned())).or_default());
        drop(slots);
        let value = Arc::clone(slot.get_or_init(|| Arc::new(make())));
        value.downcast().expect("a slot is keyed by the type that it holds")
    }

    /// A path as people should see it: relative to the base, with `/` on every system.
    pub fn show(&self, path: &Path) -> String {
        if let Some(replaced) = self.replaced.as_ref().filter(|it| it.path == path) {
            return replaced.shown.clone();
        }
        let common = path.components().zip(self.base.components()).take_while(|(a, b)| a == b);
        let common = common.count();
        if common <= 1 && self.base.parent().is_some() {
            return path.to_string_lossy().into_owned();
        }
        let up = self.base.components().skip(common).map(|_| Component::ParentDir);
        let steps = up.chain(path.components().skip(common));
        let steps: Vec<_> = steps.map(|step| step.as_os_str().to_string_lossy()).collect();
        if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
    }
}

impl World {
    fn folder(&self, path: &Path) -> Arc<Folder> {
        // What was listed before an archive was mounted does not hold for its members.
        struct InArchive(Arc<Folder>);
        let folder = |entries| Folder { entries: Arc::new(entries), by_name: OnceLock::new() };
        match self.mount_around(path) {
            Some((mount, below)) => {
                Arc::clone(&self.shared(path, || InArchive(Arc::new(folder(mount.list(below))))).0)
            }
            None => self.shared(path, || folder(self.files.list(path))),
        }
    }

    /// The mounted archive that a path is or lies in, and the rest of the path.
    fn mount_around<'p>(&self, path: &'p Path) -> Option<(Arc<Mount>, &'p Path)> {
        let mounts = self.mounts.read().unwrap_or_else(PoisonError::into_inner);
        let (archive, mount) = path.ancestors().find_map(|above| mounts.get_key_value(above))?;
        Some((Arc::clone(mount), path.strip_prefix(archive).ok()?))
    }
}

/// What a folder holds.
struct Folder {
    entries: Arc<Vec<DirEntry>>,
    by_name: OnceLock<HashMap<String, usize>>,
}

impl Folder {
    /// The index of the first entry that has each name in lower case.
    fn index_by_name(&self) -> &HashMap<String, usize> {
        self.by_name.get_or_init(|| {
            let last_first = self.entries.iter().enumerate().rev();
            last_first.map(|(index, entry)| (entry.name().to_ascii_lowercase(), index)).collect()
        })
    }
}

impl<'w> Site<'w> {
    /// The site of bytes that have no files around them.
    pub fn alone() -> Self {
        Self(None)
    }

    /// The world and the file's path in it.
    pub fn get(self) -> Option<(&'w World, &'w Path)> {
        self.0
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("base", &self.base).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Site<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Site").field(&self.0.map(|(_, path)| path)).finish()
    }
}
