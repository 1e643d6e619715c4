//! The laws by name, and the ways in which they are broken.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ErrorId;
use crate::bytes::first_difference;

/// A property that every file of every format must have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Law {
    /// Any input gives a value, or an error with a kind and an offset.
    Total,
    /// What decodes, encodes to the same bytes.
    Bytes,
    /// A generated value encodes, and decodes to an equal value.
    Value,
    /// The listing and the JSON parse back to the same bytes.
    Listing,
    /// The same program and scenario give the same trace, also after a round trip.
    Trace,
    /// A case gets the result that it is expected to get.
    Expect,
    /// Selecting a part and putting it back changes nothing.
    Part,
    /// Text that is accepted gives a file that decodes.
    Text,
}

/// How a law was broken.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The first law that the case broke.
    pub law: Law,
    /// The first offset of the input at which something is wrong.
    pub offset: usize,
    /// What is wrong, for people.
    pub message: String,
    /// The bytes that came back in place of the input, if any did.
    pub actual: Option<Vec<u8>>,
    /// What is wrong, for programs.
    pub cause: Cause,
}

/// What went wrong, without the offsets and values of one file. It stays the same while the file
/// is shrunk, and when a message is reworded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// A panic at this place in the source.
    Panic(String),
    /// There was no result in time.
    Hang,
    /// More memory was asked for than is allowed.
    Memory,
    /// The process ended in another way, as on a stack overflow.
    Crash,
    /// An error has an offset past the end of the input.
    ErrorPastEnd(ErrorId),
    /// Other bytes came back by way of this form.
    Changed(Form),
    /// This form was refused, and should not have been, or not with this error.
    Refused(Form, ErrorId),
    /// A file decodes that should have been refused.
    Accepted,
    /// A value came back with a difference in this field.
    Field {
        /// The field's path in the value, such as `lights.padding`.
        path: String,
        /// Whether the violation's offset is that of the field. If not, it means nothing.
        is_placed: bool,
    },
    /// A vector of this instruction fails.
    Vector(String),
    /// The emulator does not start.
    CannotRun(ErrorId),
    /// Two runs gave different traces.
    TraceDiffers,
    /// Nothing is known but the law.
    #[default]
    Other,
}

/// A form that a file takes on its way through a law.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// The file itself.
    Bytes,
    /// The text that `decode` prints.
    Listing,
    /// The JSON of its listing.
    Json,
    /// The listing of one part.
    Part,
}

impl Violation {
    /// A violation that brought no other bytes back, with [`Cause::Other`].
    pub fn new(law: Law, offset: usize, message: impl Into<String>) -> Self {
        Self { law, offset, message: message.into(), actual: None, cause: Cause::Other }
    }

    /// Gives it a cause.
    #[must_use]
    pub fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

/// Checks that `actual`, which came back by way of `form`, is `input`.
pub(super) fn same_bytes(form: Form, input: &[u8], actual: Vec<u8>) -> Result<(), Violation> {
    let Some(offset) = first_difference(input, &actual) else { return Ok(()) };
    let (law, how) = match form {
        Form::Bytes => (Law::Bytes, "decoding and encoding"),
        Form::Listing => (Law::Listing, "parsing its listing"),
        Form::Json => (Law::Listing, "parsing its JSON"),
        Form::Part => (Law::Part, "selecting a part and putting it back"),
    };
    let byte =
        |bytes: &[u8]| bytes.get(offset).map_or("the end".to_owned(), |b| format!("{b:#04x}"));
    let message = format!("{how} gives {} in place of {}", byte(&actual), byte(input));
    Err(Violation { law, offset, message, actual: Some(actual), cause: Cause::Changed(form) })
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bytes => "bytes",
            Self::Listing => "listing",
            Self::Json => "JSON",
            Self::Part => "part",
        })
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "law `{}`, offset {}: {}", self.law, self.offset, self.message)
    }
}
