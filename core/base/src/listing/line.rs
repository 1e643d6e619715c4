//! One line of a listing, as text and as tokens.

use smallvec::SmallVec;

use super::Token;
use super::scanner::Scanner;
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
    /// The file that an abridged listing points into.
    pub(super) file: Option<&'t [u8]>,
    /// What [`Line::warn`] has said, until the parser takes it.
    pub(super) warnings: Vec<(usize, String)>,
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

    #[inline]
    fn next(&mut self) -> Option<RawLine<'t>> {
        let rest = self.0.skip(0);
        let len = memchr::memchr2(b'\n', b'\r', rest.text.as_bytes()).unwrap_or(rest.text.len());
        self.0 = RawLine { text: &rest.text[len..], offset: rest.offset + len, ..rest };
        let text = &rest.text[..len];
        let is_trimmed = text.as_bytes().last()?.is_ascii_graphic();
        Some(RawLine { text: if is_trimmed { text } else { text.trim_end() }, ..rest })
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
    #[inline]
    pub fn skip(&self, len: usize) -> Self {
        let mut text = self.text.get(len..).unwrap_or_default().trim_ascii_start();
        if !text.as_bytes().first().is_none_or(u8::is_ascii_graphic) {
            text = text.trim_start();
        }
        Self { text, offset: self.offset + self.text.len() - text.len(), ..*self }
    }

    /// Splits it into tokens.
    pub fn tokens(&self) -> Result<Line<'t>> {
        let mut line = Line::blank();
        self.tokens_into(&mut line).map(|()| line)
    }

    /// As [`RawLine::tokens`], into a line that is used again, since one is large to move.
    pub(super) fn tokens_into(&self, line: &mut Line<'t>) -> Result<()> {
        let mut scanner = Scanner::new(self.text, self.offset, self.code_page);
        line.name = scanner.token(b' ')?;
        line.read_values(scanner, b' ')
    }

    /// Splits a line whose name is its first `name_len` bytes, whatever they are. If `separator`
    /// follows the name, it joins the plain values, as [`Lister::joined_by`](super::Lister::joined_by)
    /// writes them.
    pub fn joined_tokens(&self, name_len: usize, separator: u8) -> Result<Line<'t>> {
        let (raw, text) = self.text.split_at_checked(name_len).unwrap_or((self.text, ""));
        let name = Token { raw, offset: self.offset, quoted: false, code_page: self.code_page };
        let separator = if text.as_bytes().first() == Some(&separator) { separator } else { b' ' };
        let scanner = Scanner::new(text, self.offset + raw.len(), self.code_page);
        let mut line = Line { name, ..Line::blank() };
        line.read_values(scanner, separator).map(|()| line)
    }

    /// Whether it is a `}`, with or without a comment.
    pub(super) fn closes_block(&self) -> bool {
        self.text.starts_with('}') && self.skip(1).is_comment_or_empty()
    }

    pub(super) fn is_comment_or_empty(&self) -> bool {
        Scanner::new(self.text, self.offset, self.code_page).is_at_comment_or_end()
    }
}

impl<'t> Line<'t> {
    pub(super) fn blank() -> Self {
        let name = Token { raw: "", offset: 0, quoted: false, code_page: CodePage::default() };
        Self {
            name,
            values: SmallVec::new(),
            next_arg: 0,
            brace: None,
            end: 0,
            file: None,
            warnings: Vec::new(),
        }
    }

    /// Makes it a line with this name and no values yet.
    #[inline]
    pub(super) fn start(&mut self, name: Token<'t>) {
        self.values.clear();
        (self.name, self.next_arg, self.brace, self.end) = (name, 0, None, name.offset);
    }

    /// Adds a value, plain or named.
    #[inline]
    pub(super) fn push(&mut self, name: Option<&'t str>, token: Token<'t>) {
        self.values.push(Value { name, token, is_read: false });
    }

    /// Whether it has a value of this name.
    #[inline]
    pub(super) fn has(&self, name: &str) -> bool {
        self.values.iter().any(|value| value.name == Some(name))
    }

    /// Reads what follows its name.
    #[inline(always)]
    fn read_values(&mut self, mut scanner: Scanner<'t>, separator: u8) -> Result<()> {
        self.values.clear();
        (self.next_arg, self.brace, self.end) = (0, None, scanner.offset());
        scanner.skip_space();
        while !scanner.is_at_comment_or_end() {
            if self.brace.is_some() {
                return Err(scanner.error("nothing but a comment may follow `{`"));
            }
            let offset = scanner.offset();
            if scanner.eat(b'{') {
                self.brace = Some(offset);
                continue;
            }
            scanner.eat(separator);
            let (mut name, mut token) = (None, scanner.token(separator)?);
            self.end = scanner.offset();
            scanner.skip_space();
            if scanner.eat(b'=') {
                (name, token) = (Some(token.raw), scanner.token(separator)?);
                self.end = scanner.offset();
                scanner.skip_space();
            }
            self.push(name, token);
        }
        Ok(())
    }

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

    /// As [`Parser::warn`](super::Parser::warn), for a line that a parser has handed over.
    pub fn warn(&mut self, offset: usize, message: impl Into<String>) {
        self.warnings.push((offset, message.into()));
    }

    /// The error for a line whose name is none of `known`.
    pub fn unknown<S: AsRef<str>>(&self, what: &str, known: impl IntoIterator<Item = S>) -> Error {
        Error::unknown_name(self.offset(), what, self.name(), known)
    }

    /// Takes the next plain value, which an error calls `what`.
    #[inline]
    pub fn arg(&mut self, what: &str) -> Result<Token<'t>> {
        self.optional_arg().ok_or_else(|| self.lacks(what))
    }

    /// Takes the next plain value, if there is one.
    #[inline]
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
    #[inline]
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
    #[inline]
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

    #[cold]
    pub(super) fn lacks(&self, what: &str) -> Error {
        Error::new(ErrorKind::Syntax, self.end, format!("`{}` needs {what}", excerpt(self.name())))
    }
}
