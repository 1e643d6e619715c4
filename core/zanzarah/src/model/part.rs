//! What the containers share.

use opproof_base::{Error, ErrorKind};

/// The error for a part that is not there, or that cannot be put back.
pub(crate) fn part_error(message: String) -> Error {
    Error::new(ErrorKind::Part, 0, message)
}
