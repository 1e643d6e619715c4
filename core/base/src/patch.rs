//! Patches: files that hold the change from one version of another file to the next.

use crate::bytes::first_difference;
use crate::{Error, ErrorKind, Options, Result};

/// What a format of patches can do beside being read and written.
pub trait Patcher: Sync {
    /// The bytes with which every patch of this format starts.
    fn signature(&self) -> &'static [u8];

    /// Applies `patch` to `base`. The offset of an error counts in the patch.
    fn apply(&self, patch: &[u8], base: &[u8], made_for: MadeFor) -> Result<Patched>;

    /// Makes a patch that turns `old` into `new`, which may be any bytes.
    fn make(&self, old: &[u8], new: &[u8]) -> Result<Vec<u8>>;

    /// Sets the options with which a patch that is [`MadeFor::Headered`] is listed on its own.
    fn list_as_headered(&self, _options: &mut Options) {}
}

/// Some copies of a file have a header before their content, which moves every offset. This says
/// which kind of copy a patch was made for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MadeFor {
    /// The user did not say.
    #[default]
    Unknown,
    /// A copy with the header.
    Headered,
    /// A copy without it.
    Unheadered,
}

/// The result of applying a patch.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patched {
    /// The new file.
    pub bytes: Vec<u8>,
    /// What makes it doubtful that the patch was meant for this base.
    pub warnings: Vec<String>,
}

impl Patched {
    /// A result without warnings.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, warnings: Vec::new() }
    }
}

/// Makes a patch, and gives it only if applying it to `old` really gives `new`.
pub fn make_checked(patcher: &dyn Patcher, old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
    let patch = patcher.make(old, new)?;
    match first_difference(new, &patcher.apply(&patch, old, MadeFor::Unknown)?.bytes) {
        None => Ok(patch),
        Some(offset) => {
            Err(Error::new(ErrorKind::Mismatch, offset, "the patch does not give the new file"))
        }
    }
}
