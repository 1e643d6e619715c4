//! What `encode` makes of a listing: one file, and changes to the files around it.

use std::path::PathBuf;

use crate::Error;

/// The result of [`Codec::assemble`](crate::Codec::assemble). Write all of it or none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Assembled {
    /// The bytes of the file, or of the container that a part was put into.
    pub bytes: Vec<u8>,
    /// The other files that must change with it.
    pub changed_files: Vec<ChangedFile>,
    /// What was accepted, but may not be stored as it was meant, each with its line.
    pub warnings: Vec<Error>,
}

/// A new version of a file that the listing adds to, such as a table of texts.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFile {
    /// Where it is to be written.
    pub path: PathBuf,
    /// All its bytes.
    pub bytes: Vec<u8>,
    /// What has changed, for people, such as `added 2 texts`.
    pub summary: String,
}

impl Assembled {
    /// The role under which the [`World`](crate::World) names the container that a part goes into.
    /// It can lie in another folder than the result.
    pub const CONTAINER: &str = "container";
}
