//! One line of a listing, as text and as tokens.

use smallvec::SmallVec;

use super::Token;
use crate::text::{CodePage, excerpt};
use crate::{Error, ErrorKind, Result};

/// A line that is not blank, trimmed, for a format that reads other tools' syntax too.
#[derive(Debug, Clone, Copy)]
pub struct RawLine<'t> {
    text: &'t str,
    offset: usize,
    code_page: CodePage,
}

/// A line as a name, values and `name=value` pairs. Whatever is left unread is an error.
#[derive(Debug)]
pub struct Line<'t> {
    name: Token<'t>,
    values: SmallVec<[Value<'t>; 6]>,
    /// No plain value before this index is unread.
    next_arg: usize,
    /// The offset of a `{` that no block has been read for.
    pub(super) brace: Option<usize>,
    end: usize,
}

#[derive(Debug, Clone, Copy)]
struct Value<'t> {
    name: Option<&'t str>,
    token: Token<'t>,
    is_read: bool,
}

/// The lines of a text that are not blank. They end in LF, CRLF or CR.
#[derive(Debug)]
pub(super) struct RawLines<'t>(RawLine<'t>);

impl<'t> Iterator for RawLines<'t> {
    type Item = RawLine<'t>;

    fn next(&mut self) -> Option<RawLine<'t>> {
        let rest = self.0.skip(0);
        let len = memchr::memchr2(b'\n', b'\r', rest.text.as_bytes()).unwrap_or(rest.text.len());
        self.0 = RawLine { text: &rest.text[len..], offset: rest.offset + len, ..rest };
        (len > 0).then(|| RawLine { text: rest.text[..len].trim_end(), ..rest })
    }
}

impl<'t> RawLine<'t> {
    pub(super) fn split(text: &'t str, code_page: CodePage) -> RawLines<'t> {
        let start = if text.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
        RawLines(RawLine { text: &text[start..], offset: start, code_page })
    }

    /// Its text, with any comment.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// The offset of its text in the listing.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The line without its first `len` bytes and the white space after them.
    #[must_use]
    pub fn skip(&self, len: usize) -> Self {
        let text = self.text.get(len..).unwrap_or_default().trim_ascii_start().trim_start();
        Self { text, offset: self.offset + self.text.len() - text.len(), ..*self }
    }

    /// Splits it into tokens.
    pub fn tokens(&self) -> Result<Line<'t>> {
        let mut rest = *self;
        let name = rest.token(b' ')?;
        rest.values_of(name, b' ')
    }

    /// Splits a line whose name is its first `name_len` bytes, whatever they are. If `separator`
    /// follows the name, it joins the plain values, as [`Lister::joined_by`](super::Lister::joined_by)
    /// writes them.
    pub fn joined_tokens(&self, name_len: usize, separator: u8) -> Result<Line<'t>> {
        let (raw, text) = self.text.split_at_checked(name_len).unwrap_or((self.text, ""));
        let name = Token { raw, offset: self.offset, quoted: false, code_page: self.code_page };
        let separator = if text.as_bytes().first() == Some(&separator) { separator } else { b' ' };
        Self { text, offset: self.offset + raw.len(), ..*self }.values_of(name, separator)
    }

    /// Reads what follows a line's `name`.
    fn values_of(self, name: Token<'t>, separator: u8) -> Result<Line<'t>> {
        let mut rest = self;
        let (values, end) = (SmallVec::new(), rest.offset);
        let mut line = Line { name, values, next_arg: 0, brace: None, end };
        loop {
            rest = rest.skip(0);
            if rest.is_comment_or_empty() {
                return Ok(line);
            }
            if line.brace.is_some() {
                return Err(rest.error("nothing but a comment may follow `{`"));
            }
            if rest.text.starts_with('{') {
                line.brace = Some(rest.offset);
                rest = rest.skip(1);
                continue;
            }
            if rest.text.as_bytes().first() == Some(&separator) {
                rest = rest.skip(1);
            }
            let (mut name, mut token) = (None, rest.token(separator)?);
            if rest.skip(0).text.starts_with('=') {
                rest = rest.skip(0).skip(1);
                (name, token) = (Some(token.raw), rest.token(separator)?);
            }
            line.values.push(Value { name, token, is_read: false });
            line.end = rest.offset;
        }
    }

    /// Whether it is a `}`, with or without a comment.
    pub(super) fn closes_block(&self) -> bool {
        self.text.starts_with('}') && self.skip(1).is_comment_or_empty()
    }

    pub(super) fn is_comment_or_empty(&self) -> bool {
        matches!(self.text.as_bytes(), [] | [b';', ..] | [b'/', b'/', ..])
    }

    /// Takes the token at the start.
    fn token(&mut self, separator: u8) -> Result<Token<'t>> {
        let bytes = self.text.as_bytes();
        let quoted = bytes.first() == Some(&b'"');
        let (range, len) = if quoted {
            let close =
                closing_quote(bytes).ok_or_else(|| self.error("this quote is never closed"))?;
            (1..close, close + 1)
        } else {
            let ends = |index: &usize| match bytes[*index] {
                b' ' | b'\t' | b'=' | b'{' | b'}' | b';' | b'"' => true,
                b'/' => bytes.get(index + 1) == Some(&b'/'),
                byte => byte == separator,
            };
            let len = (0..bytes.len()).find(ends).unwrap_or(bytes.len());
            (0..len, len)
        };
        if len == 0 {
            return Err(self.error(&match self.text.chars().next() {
                Some(found) => format!("expected a value, found `{found}`"),
                None => "expected a value, found the end of the line".to_owned(),
            }));
        }
        let offset = self.offset + range.start;
        let token = Token { raw: &self.text[range], offset, quoted, code_page: self.code_page };
        (self.text, self.offset) = (&self.text[len..], self.offset + len);
        Ok(token)
    }

    fn error(&self, message: &str) -> Error {
        Error::new(ErrorKind::Syntax, self.offset, message)
    }
}

fn closing_quote(bytes: &[u8]) -> Option<usize> {
    let mut index = 1;
    loop {
        index += memchr::memchr2(b'"', b'\\', bytes.get(index..)?)?;
        if bytes[index] == b'"' {
            return Some(index);
        }
        index += 2;
    }
}

impl<'t> Line<'t> {
    /// Its first word.
    pub fn name(&self) -> &'t str {
        self.name.raw
    }

    /// Its first word as a token.
    pub fn name_token(&self) -> Token<'t> {
        self.name
    }

    /// Its offset in the listing.
    pub fn offset(&self) -> usize {
        self.name.offset
    }

    /// Whether it ends in a `{` whose block is still to be read.
    pub fn opens_block(&self) -> bool {
        self.brace.is_some()
    }

    /// An error at its start.
    pub fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        self.name.error(kind, message)
    }

    /// The error for a line whose name is none of `known`.
    pub fn unknown<S: AsRef<str>>(&self, what: &str, known: impl IntoIterator<Item = S>) -> Error {
        Error::unknown_name(self.offset(), what, self.name(), known)
    }

    /// Takes the next plain value, which an error calls `what`.
    pub fn arg(&mut self, what: &str) -> Result<Token<'t>> {
        self.optional_arg().ok_or_else(|| self.lacks(what))
    }

    /// Takes the next plain value, if there is one.
    pub fn optional_arg(&mut self) -> Option<Token<'t>> {
        while let Some(value) = self.values.get_mut(self.next_arg) {
            self.next_arg += 1;
            if value.name.is_none() {
                value.is_read = true;
                return Some(value.token);
            }
        }
        None
    }

    /// Takes the value of `name=value`, if there is one.
    pub fn named(&mut self, name: &str) -> Option<Token<'t>> {
        let value = self.values.iter_mut().find(|v| !v.is_read && v.name == Some(name))?;
        value.is_read = true;
        Some(value.token)
    }

    /// Takes the value of `name=value`, which must be there.
    pub fn required(&mut self, name: &str) -> Result<Token<'t>> {
        self.named(name).ok_or_else(|| self.lacks(&format!("`{name}=`")))
    }

    /// Reads `name=value` with `read`, or gives `default` if it is not there.
    pub fn named_or<T>(
        &mut self,
        name: &str,
        default: T,
        read: impl FnOnce(&Token<'t>) -> Result<T>,
    ) -> Result<T> {
        self.named(name).map_or(Ok(default), |token| read(&token))
    }

    /// Checks that all of it has been read. [`Parser`](super::Parser) does so for its lines.
    pub fn end(&self) -> Result<()> {
        let name = || excerpt(self.name());
        if let Some(value) = self.values.iter().find(|value| !value.is_read) {
            let extra = value.name.map_or(value.token.raw.to_owned(), |key| format!("{key}="));
            let message = format!("`{}` has no place for `{}`", name(), excerpt(&extra));
            return Err(value.token.error(ErrorKind::Syntax, message));
        }
        self.brace.map_or(Ok(()), |brace| {
            Err(Error::new(ErrorKind::Syntax, brace, format!("`{}` opens no block", name())))
        })
    }

    pub(super) fn lacks(&self, what: &str) -> Error {
        Error::new(ErrorKind::Syntax, self.end, format!("`{}` needs {what}", excerpt(self.name())))
    }
}
