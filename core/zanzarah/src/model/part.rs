//! The errors of `--select` and `--into`.

use std::fmt;

use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind};

/// The error for a part that is not there, or that cannot be put back.
pub(crate) fn part_error(message: String) -> Error {
    Error::new(ErrorKind::Part, 0, message)
}
/// The error for a copy of the selected `part` that was given a `key` which another one has.
pub(super) fn taken_error(noun: &str, key: impl fmt::Display, part: &str) -> Error {
    part_error(format!(
        "{noun} {key} is there already, and this listing is for part={}; \
         pick a free one to add a copy, or write part={key} in its first line to replace it",
        excerpt(part)
    ))
}
