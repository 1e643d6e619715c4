//! The one error type: a kind, a byte offset and a cause.

use std::fmt;
use std::panic::Location;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some input was refused, and where.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    offset: usize,
    message: String,
    position: Option<Position>,
    /// The place in our code that made it.
    raised_at: &'static Location<'static>,
    /// The field that was being read, where one place in the code reads many.
    field: Option<String>,
}

/// Tells which check refused some input, whatever the offsets, the values and the wording.
/// It can be compared only with one from the same build.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ErrorId {
    kind: ErrorKind,
    raised_at: Box<str>,
    field: Option<String>,
}

/// A place in a text. Both numbers count from 1, and the column counts characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// The line, where LF, CRLF and CR each end one.
    pub line: usize,
    /// The character within that line.
    pub column: usize,
}

/// The kinds of [`Error`]. `reject` in `opproof.toml` names them in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends inside a field, or a count asks for more than is left.
    Truncated,
    /// The fixed bytes that identify the format are wrong.
    Signature,
    /// The version is not one that can be read.
    Version,
    /// A field holds something that its place does not allow.
    Value,
    /// Two fields that must agree do not.
    Mismatch,
    /// Bytes follow the end.
    Trailing,
    /// One of the [`limits`](crate::limits) was passed.
    Limit,
    /// Text does not fit the grammar.
    Syntax,
    /// A name is not known.
    Name,
    /// A number or an address is out of range.
    Range,
    /// Text cannot be read from, or written in, its encoding.
    Encoding,
    /// A scenario is wrong.
    Scenario,
    /// A part is missing, or does not fit its container.
    Part,
    /// The format lacks the capability.
    Unsupported,
}

impl Error {
    /// An error at `offset`, which counts bytes of the input, be it binary or text.
    #[cold]
    #[track_caller]
    pub fn new(kind: ErrorKind, offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            offset,
            message: message.into(),
            position: None,
            raised_at: Location::caller(),
            field: None,
        }))
    }

    /// An error for a `name` that is none of `known`, which suggests the nearest of them.
    #[track_caller]
    pub fn unknown_name<S: AsRef<str>>(
        offset: usize,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let shown = crate::text::excerpt(name);
        let message = match crate::text::nearest(name, known) {
            Some(near) => format!("unknown {what} `{shown}`; did you mean `{near}`?"),
            None => format!("unknown {what} `{shown}`"),
        };
        Self::new(ErrorKind::Name, offset, message)
    }

    /// The kind, for callers to match on.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The byte offset in the input.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and column, if the input was text.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// Which check made it.
    pub fn id(&self) -> ErrorId {
        ErrorId {
            kind: self.0.kind,
            raised_at: self.0.raised_at.to_string().into(),
            field: self.0.field.clone(),
        }
    }

    pub(crate) fn in_field(mut self, field: &str) -> Self {
        self.0.field = Some(field.to_owned());
        self
    }

    /// Names the structure in which the error lies, such as `row 3`.
    #[must_use]
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Moves the error to another offset.
    #[must_use]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset = offset;
        self
    }

    /// Works out the line and column from the `text` that the offset points into.
    #[must_use]
    pub fn located_in(mut self, text: &str) -> Self {
        self.0.position = Some(crate::text::position(text, self.0.offset));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, offset, message, position, .. } = &*self.0;
        match (position, kind) {
            (Some(at), _) => write!(f, "line {}, column {}: {message}", at.line, at.column),
            (None, ErrorKind::Scenario | ErrorKind::Part | ErrorKind::Unsupported) => {
                f.write_str(message)
            }
            (None, _) => write!(f, "offset {offset} ({offset:#x}): {message}"),
        }
    }
}

impl PartialEq for Error {
    /// Errors that say the same are equal, wherever they were made.
    fn eq(&self, other: &Self) -> bool {
        (self.kind(), self.offset(), self.message(), self.position())
            == (other.kind(), other.offset(), other.message(), other.position())
    }
}

impl Eq for Error {}

impl std::error::Error for Error {}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
