//! The members of a `.dat` archive.

use crate::model::archive::{self, edit::MemberFile};
use opproof_base::text::CodePage;
use opproof_base::{Error, ErrorKind, Result};

/// An archive such as `ToEE1.dat`. It borrows the packed bytes, and unpacks a member when asked.
/// Paths match in any letter case and with either kind of slash.
///
/// ```
/// use opproof_toee::Archive;
///
/// # let bytes = Archive::default().to_bytes();
/// let mut archive = Archive::read(&bytes)?;
/// archive.set_member("mes/gate.mes", b"{1}{The gate is shut.}".to_vec())?;
/// assert_eq!(archive.member(r"MES\gate.mes")?, b"{1}{The gate is shut.}");
/// assert!(archive.set_member("../outside.txt", Vec::new()).is_err());
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Archive<'a>(archive::Archive<'a>);

impl<'a> Archive<'a> {
    /// Reads the table of an archive, and checks that every member can be unpacked.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        archive::Archive::read(bytes).map(Self)
    }

    /// The bytes of its file. A member that was not changed keeps its compressed stream.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.write(&mut bytes);
        bytes
    }

    /// The paths of its files, with `/` between folders, in the order of the table.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let files = self.0.entries.iter().filter(|entry| !entry.is_folder());
        files.map(|file| CodePage::default().lossy(&file.path).into_owned())
    }

    /// The bytes of the file at a path.
    pub fn member(&self, path: &str) -> Result<Vec<u8>> {
        let missing = || Error::new(ErrorKind::Part, 0, format!("no member has the path {path:?}"));
        self.0.entries[self.0.position(&stored_path(path)?).ok_or_else(missing)?].unpack()
    }

    /// Replaces the bytes of a file, or adds it with its folders.
    pub fn set_member(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.0.put(MemberFile { path: stored_path(path)?, bytes })
    }
}

impl Default for Archive<'_> {
    /// An archive with no members.
    fn default() -> Self {
        Self(archive::Archive::new(Vec::new()))
    }
}

fn stored_path(path: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    CodePage::default().encode(&path.replace('\\', "/"), 0, &mut bytes).map(|()| bytes)
}
