//! The members of an archive, found through its directory and read one at a time.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::{excerpt, nearest};
use crate::{Error, ErrorKind, Options, Result};

/// A file of which any stretch can be read without reading the rest.
pub trait ReadAt: Send + Sync {
    /// Its length in bytes.
    fn size(&self) -> usize;

    /// The bytes in `range`. It is an error if the file ends before the range does.
    fn read_at(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>>;
}

/// How a format holds other files. See [`Info::archive`](crate::Info::archive).
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ArchiveFormat {
    /// Reads the directory of an archive.
    pub members: ReadMembers,
    /// Whether the game treats it as a folder. Commands then go into it, and each member is a
    /// file with a path below the archive's. Otherwise the archive's listing shows its members.
    pub is_folder: bool,
}

/// Lists the files in an archive, or says why its directory cannot be read.
pub type ReadMembers = fn(&dyn ReadAt, &Options) -> Result<Vec<Member>>;

/// Turns a member's stored bytes into its own bytes, given the size that the directory states.
pub type Unpack = fn(&[u8], usize) -> Result<Vec<u8>>;

/// One file in an archive.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Member {
    /// Its path in the archive, with `/` between folders.
    pub path: String,
    /// Where its stored bytes lie in the archive.
    pub stored: Range<usize>,
    /// Its size as the directory states it.
    pub size: usize,
    /// How to unpack it, unless it is stored as it is.
    pub unpack: Option<Unpack>,
    /// The format as which the archive's own listing shows it, if any.
    pub listed_as: Option<&'static str>,
}

impl ArchiveFormat {
    /// An archive whose listing shows its members.
    pub const fn listed(members: ReadMembers) -> Self {
        Self { members, is_folder: false }
    }

    /// An archive that the game treats as a folder.
    pub const fn folder(members: ReadMembers) -> Self {
        Self { members, is_folder: true }
    }
}

impl Member {
    /// A member that is stored as it is.
    pub fn new(path: String, stored: Range<usize>) -> Self {
        Self { path, size: stored.len(), stored, unpack: None, listed_as: None }
    }

    /// Its own bytes. An error has the offset at which it starts in the `archive`.
    pub fn read(&self, archive: &dyn ReadAt) -> Result<Vec<u8>> {
        let stored = archive.read_at(self.stored.clone())?;
        match self.unpack {
            Some(unpack) => unpack(&stored, self.size).map_err(|e| e.at(self.stored.start)),
            None => Ok(stored.into_owned()),
        }
    }
}

/// The index of the path that `wanted` names, in any letter case and with either kind of slash.
/// The end of a path is enough, if only one path ends so.
pub fn find_path<S: AsRef<str>>(paths: impl IntoIterator<Item = S>, wanted: &str) -> Result<usize> {
    let plain = |path: &str| {
        let path = path.replace('\\', "/").to_ascii_lowercase();
        path.trim_start_matches("../").trim_start_matches("./").to_owned()
    };
    let paths: Vec<_> = paths.into_iter().map(|path| plain(path.as_ref())).collect();
    let (whole, shown) = (plain(wanted), excerpt(wanted));
    let ending = format!("/{whole}");
    let exact = paths.iter().position(|path| *path == whole);
    let mut partial = (0..paths.len()).filter(|&index| paths[index].ends_with(&ending));
    let message = match (exact, partial.next(), partial.next()) {
        (Some(index), ..) | (None, Some(index), None) => return Ok(index),
        (None, Some(_), Some(_)) => format!("several paths end in `{shown}`"),
        (None, None, _) => match nearest(&whole, paths.iter().map(|path| excerpt(path))) {
            Some(near) => format!("no member has the path `{shown}`; did you mean `{near}`?"),
            None => format!("no member has the path `{shown}`"),
        },
    };
    Err(Error::new(ErrorKind::Part, 0, message))
}

impl<T: AsRef<[u8]> + Send + Sync> ReadAt for T {
    fn size(&self) -> usize {
        self.as_ref().len()
    }

    fn read_at(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        self.as_ref().get(range.clone()).map(Cow::Borrowed).ok_or_else(|| {
            let message = format!("the file ends before offset {}", range.end);
            Error::new(ErrorKind::Truncated, range.start.min(self.size()), message)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_path_goes_before_an_ending_and_an_ending_must_be_unique() {
        let find = |wanted| {
            let found = find_path(["old/dlg/a.dlg", "DLG/a.dlg", "scr/b.py"], wanted);
            found.map_err(|error| error.to_string())
        };
        assert_eq!([find(r"dlg\A.DLG"), find("./scr/b.py"), find("b.py")], [Ok(1), Ok(2), Ok(2)]);
        assert_eq!(find("a.dlg").unwrap_err(), "several paths end in `a.dlg`");
        assert!(find("scr/c.py").unwrap_err().ends_with("did you mean `scr/b.py`?"));
    }
}
