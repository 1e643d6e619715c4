//! Finds the fields of a dialog, and the faults at which TemplePlus stops loading it.

use std::fmt;

use memchr::{memchr, memrchr};

use super::line::{Field, Line, Number};
use opproof_base::text::{CodePage, excerpt};

/// Why the engine loads no more lines.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stop {
    /// The offset of the `{` that starts the line which it gives up on.
    pub(crate) offset: usize,
    /// The key of that line, if its first field is closed.
    pub(crate) key: Option<Number>,
    cause: Cause,
}

#[derive(Debug, Clone, PartialEq)]
enum Cause {
    /// The bound is not empty, and reads as 0.
    Bound(Box<[u8]>),
    HashInGoto,
    Unclosed,
    /// The file ends after so many fields of a line.
    TooFewFields(usize),
}

pub(super) struct Reader<'b> {
    bytes: &'b [u8],
    offset: usize,
}

impl<'b> Reader<'b> {
    pub(super) fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// Moves to the next `{` that is not in a comment.
    pub(super) fn next_field_start(&mut self) -> Option<usize> {
        loop {
            let brace = self.offset + memchr(b'{', &self.bytes[self.offset..])?;
            if !ends_in_comment(&self.bytes[self.offset..brace]) {
                self.offset = brace;
                return Some(brace);
            }
            self.offset = brace + memchr(b'\n', &self.bytes[brace..])? + 1;
        }
    }

    /// Reads the line at whose first `{` the reader stands. Its first gap starts at `gap_start`.
    pub(super) fn line(&mut self, mut gap_start: usize) -> Result<Line, Stop> {
        let offset = self.offset;
        let [mut fields, mut gaps] = [[&[][..]; Line::FIELDS]; 2];
        for index in 0..Line::FIELDS {
            let key = fields[Field::Key as usize];
            let stop = |cause| Stop { offset, key: (index > 0).then(|| Number::read(key)), cause };
            let open = self.next_field_start().ok_or_else(|| stop(Cause::TooFewFields(index)))?;
            let len = memchr(b'}', &self.bytes[open..]).ok_or_else(|| stop(Cause::Unclosed))?;
            let field = &self.bytes[open + 1..open + len];
            if index == Field::Bound as usize && !field.is_empty() && Number::read(field).value == 0
            {
                return Err(stop(Cause::Bound(field.into())));
            }
            if index == Field::Goto as usize && field.starts_with(b"#") {
                return Err(stop(Cause::HashInGoto));
            }
            (gaps[index], fields[index]) = (&self.bytes[gap_start..open], field);
            self.offset = open + len + 1;
            gap_start = self.offset;
        }
        let mut line = Line::from_fields(fields);
        gaps.iter().enumerate().for_each(|(index, gap)| line.set_gap(index, gap));
        Ok(line)
    }
}

/// Whether the engine passes over all of `text` between two fields, and then finds the second.
pub(crate) fn is_ignored(text: &[u8]) -> bool {
    Reader::new(&[text, b"{"].concat()).next_field_start() == Some(text.len())
}

/// The engine looks only at the first `/` on the last text line of a gap.
fn ends_in_comment(gap: &[u8]) -> bool {
    let last_line = &gap[memrchr(b'\n', gap).unwrap_or(0)..];
    memchr(b'/', last_line).is_some_and(|slash| last_line.get(slash + 1) == Some(&b'/'))
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = self.key.as_ref().and_then(|key| key.spelling.as_deref()).unwrap_or_default();
        match &self.cause {
            // In UTF-16 each brace has a NUL beside it, so no field is empty or a number.
            Cause::Bound(field) if field.starts_with(b"\0") && key.starts_with(b"\0") => {
                f.write_str("the file is saved as UTF-16, and the game reads one byte for a letter")
            }
            Cause::Bound(field) => write!(
                f,
                "the fourth field is `{}`, and must be empty or a number other than 0",
                excerpt(&CodePage::default().lossy(field))
            ),
            Cause::HashInGoto => f.write_str("the goto starts with `#`"),
            Cause::Unclosed => f.write_str("a `{` is never closed"),
            Cause::TooFewFields(count) => {
                write!(f, "the file ends after {count} of the line's {} fields", Line::FIELDS)
            }
        }
    }
}
