//! The paths of an archive's entries, which can never lead out of the archive.

use crate::limits;
use opproof_base::text::{CodePage, excerpt};
use opproof_base::{Error, ErrorKind, Result};

/// Splits a path into that of its folder, which is empty at the top level, and its name.
pub(crate) fn split(path: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'/', path).map_or((&[], path), |slash| (&path[..slash], &path[slash + 1..]))
}

/// The path of the entry called `name` in a folder.
pub(crate) fn join(folder: &[u8], name: &[u8]) -> Vec<u8> {
    if folder.is_empty() { name.to_vec() } else { [folder, b"/", name].concat() }
}

/// A path as messages quote it.
pub(crate) fn quoted(path: &[u8]) -> String {
    format!("`{}`", excerpt(&CodePage::default().lossy(path)))
}

/// Refuses a name, found at `offset`, that is not one plain step of a path.
pub(crate) fn check_name(name: &[u8], offset: usize) -> Result<()> {
    let is_slash = |byte: &u8| matches!(byte, b'/' | b'\\');
    let is_absolute = matches!(name, [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', ..]);
    let fault = if is_absolute || name.split(is_slash).any(|step| step == b"..") {
        "climbs out of the archive"
    } else if name.iter().any(is_slash) {
        "holds a slash, but must be one step of a path"
    } else if matches!(name, b"" | b".") || name.contains(&0) {
        "cannot be that of a file or folder"
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Value, offset, format!("the name {} {fault}", quoted(name))))
}

/// Refuses a whole path that an archive cannot hold.
pub(crate) fn check(path: &[u8], offset: usize) -> Result<()> {
    check_length(path.len(), offset)?;
    path.split(|&byte| byte == b'/').try_for_each(|name| check_name(name, offset))
}

pub(crate) fn check_length(length: usize, offset: usize) -> Result<()> {
    if length > limits::MEMBER_PATH_BYTES {
        return Err(limits::exceeded(offset, "the bytes of a path", limits::MEMBER_PATH_BYTES));
    }
    Ok(())
}
