//! A file on disk of which only stretches are read, as an archive is.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use opproof_base::archive::ReadAt;
use opproof_base::{Error, ErrorKind};

/// It is opened anew for each reading, so that threads share no position and many archives use
/// up no handles.
#[derive(Debug)]
pub(crate) struct DiskFile {
    path: PathBuf,
    size: u64,
}

impl DiskFile {
    /// A pipe or a device is refused, as it could block.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        File::open(path)?;
        Ok(Self { path: path.to_owned(), size: metadata.len() })
    }

    /// As [`DiskFile::open`], for a file that the command must not overwrite.
    pub(crate) fn open_input(path: &Path) -> io::Result<Self> {
        Self::open(path).inspect(|file| crate::disk::note_input(path, file.size))
    }

    fn read(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&self.path)?, Vec::new());
        file.seek(SeekFrom::Start(range.start as u64))?;
        bytes.try_reserve_exact(range.len())?;
        if file.take(range.len() as u64).read_to_end(&mut bytes)? < range.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(bytes)
    }
}

impl ReadAt for DiskFile {
    fn size(&self) -> usize {
        self.size.try_into().unwrap_or(usize::MAX)
    }

    fn read_at(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>, Error> {
        let unread = |cause| Error::new(ErrorKind::Truncated, range.start, format!("{cause}"));
        self.read(range.clone()).map(Cow::Owned).map_err(unread)
    }
}
