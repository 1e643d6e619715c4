//! Reading and writing files: bounded reads, whole writes, and core's view of the disk.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use opproof_base::archive::ReadAt;
use opproof_base::text::printable;
use opproof_base::{DirEntry, Files, limits};

use crate::disk_file::DiskFile;
use crate::exit::{ignore_closed_pipe, warn};
use crate::interrupt;

/// The size and path of each file that the running command has read, so that its output can be
/// kept from replacing one.
static INPUTS: Mutex<BTreeSet<(u64, PathBuf)>> = Mutex::new(BTreeSet::new());

/// The real file system, as core may see it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> Vec<DirEntry> {
        let entry = |entry: fs::DirEntry| {
            let (path, kind) = (entry.path(), entry.file_type().ok()?);
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            Some(DirEntry::new(path, is_folder))
        };
        let listed = fs::read_dir(folder).inspect_err(|error| warn_if_denied(folder, error));
        let listed = listed.into_iter().flatten().flatten();
        let mut entries: Vec<_> = listed.filter_map(entry).collect();
        entries.sort();
        entries
    }

    fn read(&self, file: &Path) -> Option<Vec<u8>> {
        read_regular(file).inspect_err(|error| warn_if_denied(file, error)).ok()
    }

    fn open(&self, file: &Path) -> Option<Box<dyn ReadAt>> {
        Some(Box::new(DiskFile::open_input(file).ok()?))
    }
}

/// Core takes what it cannot read to be absent, so the user must be told here.
fn warn_if_denied(path: &Path, error: &io::Error) {
    static NAMED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    // Games search upwards for their files, and the folders above the user's own are often closed.
    let is_above_us = || absolute(Path::new(".")).starts_with(path);
    let is_new = || NAMED.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    if error.kind() == io::ErrorKind::PermissionDenied && !is_above_us() && is_new() {
        warn(format_args!("{} is left out: it cannot be read: {error}", show(path)));
    }
}

/// Whether a path on the command line stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a file that was found, not named. A pipe or a device is refused, as it could block.
pub(crate) fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_input(path, metadata.len())
}

/// Reads what the user named: a file, a pipe, or `-` for standard input.
pub(crate) fn read_named(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        if is_standard(path) {
            return read_bounded(io::stdin().lock(), 0);
        }
        read_input(path, fs::metadata(path)?.len())
    };
    read().with_context(|| format!("cannot read {}", printable(&show(path))))
}

/// Whether the running command has read this file, under any name.
pub(crate) fn was_read(path: &Path) -> bool {
    let Ok(size) = fs::metadata(path).map(|metadata| metadata.len()) else { return false };
    let inputs = inputs();
    let mut of_same_size = inputs.range((size, PathBuf::new())..(size + 1, PathBuf::new()));
    of_same_size.any(|(_, input)| is_same_file(input, path))
}

/// Adds a file to the record behind [`was_read`].
pub(crate) fn note_input(path: &Path, size: u64) {
    inputs().insert((size, path.to_owned()));
}

/// Starts the record behind [`was_read`] afresh, for a new command.
pub(crate) fn forget_inputs() {
    inputs().clear();
}

/// Whether two paths lead to one regular file.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    // The comparison opens both, and opening a pipe could block.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

fn inputs() -> MutexGuard<'static, BTreeSet<(u64, PathBuf)>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_input(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    note_input(path, size);
    read_bounded(File::open(path)?, size)
}

fn read_bounded(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(limits::exceeded(0, "file size", limits::FILE_BYTES).message());
    if size > limits::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    let count = source.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if count as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Writes a file whole or not at all, or with `-` writes to standard output.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        let mut out = io::stdout().lock();
        let written = out.write_all(bytes).and_then(|()| out.flush());
        return ignore_closed_pipe(written).context("cannot write to standard output");
    }
    write_together(&[(path, bytes)])
}

/// Writes all of the files or none. Each is made beside its place before any is moved there.
pub(crate) fn write_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", printable(&show(path)));
    let is_stream = |path: &Path| fs::metadata(path).is_ok_and(|old| !old.is_file());
    let (streams, files): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    // A pipe can block, so it is written before Ctrl-C is held off.
    for &(path, bytes) in streams {
        fs::write(path, bytes).with_context(|| failed(path))?;
    }
    let _writing = interrupt::hold_off();
    let mut ready = Vec::new();
    for (index, &&(path, bytes)) in files.iter().enumerate() {
        // The last file is never taken back, so its old bytes are not needed.
        let needs_backup = index + 1 < files.len() && path.exists();
        let backup = needs_backup.then(|| Replacement::new(path, &fs::read(path)?)).transpose();
        let new = Replacement::new(path, bytes).with_context(|| failed(path))?;
        ready.push((path, new, backup.with_context(|| failed(path))?));
    }
    let mut done: Vec<(&Path, Option<Replacement>)> = Vec::new();
    for (path, new, backup) in ready {
        if let Err(error) = new.apply() {
            for (path, backup) in done {
                let restored = backup.map_or_else(|| fs::remove_file(path), Replacement::apply);
                restored.with_context(|| format!("cannot restore {}", printable(&show(path))))?;
            }
            return Err(error).with_context(|| failed(path));
        }
        done.push((path, backup));
    }
    Ok(())
}

/// Like [`write`], and makes the folders above the file.
pub(crate) fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    make_folders_above(path)?;
    write(path, bytes)
}

/// Makes the folder that a file is to lie in, and those above it.
pub(crate) fn make_folders_above(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", show(folder)))
}

/// The new bytes of a file, in a temporary file beside it that is deleted unless it is applied.
struct Replacement {
    new: tempfile::NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        // Renaming over a file needs no right to write to it, so that right is checked here.
        let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        let is_closed = || File::options().write(true).open(path).is_err_and(is_denied);
        if old.as_ref().is_some_and(|old| old.permissions().readonly() || is_closed()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // A link stays a link: the file behind it is the one to replace.
        let path = fs::canonicalize(path).unwrap_or_else(|_| absolute(path));
        let create = |temporary: &Path| File::create_new(temporary);
        let mut new = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
        new.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { new, path })
    }

    fn apply(self) -> io::Result<()> {
        self.new.persist(&self.path).map(drop).map_err(|failed| failed.error)
    }
}

/// The path from the root, without `.` and `..`. Links stay, unless `..` leads out of one.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    let from_here = Path::new(".").join(path);
    for component in std::path::absolute(&from_here).unwrap_or(from_here).components() {
        if component == Component::ParentDir {
            if whole.is_symlink() {
                whole = fs::canonicalize(&whole).unwrap_or(whole);
            }
            whole.pop();
        } else {
            whole.push(component);
        }
    }
    whole
}

/// A path as reports spell it: with `/` on every system, and bytes that are not UTF-8 as `\xNN`.
pub(crate) fn show(path: &Path) -> String {
    let mut shown = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        shown += &chunk.valid().replace(MAIN_SEPARATOR, "/");
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// The way from the absolute folder `base` to the absolute `path`.
pub(crate) fn relative(path: &Path, base: &Path) -> PathBuf {
    pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned())
}
