//! Cuts source bytes into tokens, whatever their line ends and code page.

use crate::python::ast::Span;
use opproof_base::{Error, ErrorKind, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string with its prefix and quotes.
    Text,
    /// An operator, a bracket or other punctuation.
    Sign,
    Newline,
    Indent,
    Dedent,
    End,
    /// What the tokenizer could not read. Nothing follows it.
    Broken,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

/// Hands out tokens one by one, so that the first error in the file is the one that is reported.
pub(super) struct Tokenizer<'s> {
    source: &'s [u8],
    at: usize,
    line: u32,
    /// The columns of the open blocks.
    indents: Vec<usize>,
    pending_dedents: usize,
    /// Where each open bracket is.
    brackets: Vec<Span>,
    at_line_start: bool,
    tab_width: usize,
    /// Why a token was [`Kind::Broken`].
    pub(super) error: Option<Error>,
}

/// CPython's own limit.
const OPEN_BLOCKS: usize = 99;

impl<'s> Tokenizer<'s> {
    pub(super) fn new(source: &'s [u8], at: usize) -> Self {
        Self {
            source,
            at,
            line: line_at(source, at),
            indents: Vec::new(),
            pending_dedents: 0,
            brackets: Vec::new(),
            at_line_start: true,
            tab_width: 8,
            error: None,
        }
    }

    pub(super) fn next_token(&mut self) -> Token {
        let read = if self.error.is_some() { Ok(self.take(Kind::Broken, 0)) } else { self.read() };
        read.unwrap_or_else(|error| {
            self.error = Some(error);
            self.take(Kind::Broken, 0)
        })
    }

    /// The innermost bracket that is still open.
    pub(super) fn open_bracket(&self) -> Option<Span> {
        self.brackets.last().copied()
    }

    fn read(&mut self) -> Result<Token> {
        if self.at_line_start && self.pending_dedents == 0 && self.starts_block()? {
            return Ok(self.take(Kind::Indent, 0));
        }
        if self.pending_dedents > 0 {
            self.pending_dedents -= 1;
            return Ok(self.take(Kind::Dedent, 0));
        }
        loop {
            match self.rest() {
                [] if self.at_line_start => return Ok(self.take(Kind::End, 0)),
                [b' ' | b'\t' | 0x0C, ..] => self.at += 1,
                [b'#', ..] => self.skip_comment(),
                [b'\\'] | [b'\\', b'\n' | b'\r', ..] => {
                    self.at += 1;
                    self.skip_line_end();
                }
                [b'\\', ..] => return Err(self.fail("a backslash must be the last on its line")),
                [b'\n' | b'\r', ..] if !self.brackets.is_empty() => self.skip_line_end(),
                [] if !self.brackets.is_empty() => return Ok(self.take(Kind::End, 0)),
                [] | [b'\n' | b'\r', ..] => {
                    let token = self.take(Kind::Newline, 0);
                    self.skip_line_end();
                    self.at_line_start = true;
                    return Ok(token);
                }
                _ => return self.visible_token(),
            }
        }
    }

    /// Skips blank lines, and holds the next line's indentation against the open blocks.
    fn starts_block(&mut self) -> Result<bool> {
        let column = loop {
            let column = self.indentation();
            match self.rest().first() {
                None => break 0,
                Some(b'#') => self.skip_comment(),
                Some(b'\n' | b'\r') => self.skip_line_end(),
                Some(_) => {
                    self.at_line_start = false;
                    break column;
                }
            }
        };
        let innermost = |indents: &[usize]| indents.last().copied().unwrap_or(0);
        if column > innermost(&self.indents) {
            if self.indents.len() == OPEN_BLOCKS {
                return Err(self.fail("too many levels of indentation"));
            }
            self.indents.push(column);
            return Ok(true);
        }
        while column < innermost(&self.indents) {
            self.indents.pop();
            self.pending_dedents += 1;
        }
        if column != innermost(&self.indents) {
            return Err(self.fail(
                "the indentation matches that of no outer block; a tab counts as 8 columns",
            ));
        }
        Ok(false)
    }

    fn indentation(&mut self) -> usize {
        let mut column = 0;
        loop {
            column = match self.rest().first() {
                Some(b' ') => column + 1,
                Some(b'\t') => (column / self.tab_width + 1) * self.tab_width,
                Some(0x0C) => 0,
                _ => return column,
            };
            self.at += 1;
        }
    }

    /// Python 2 takes the width of a tab from an editor's settings in any comment.
    fn skip_comment(&mut self) {
        let rest = self.rest();
        let comment = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.at += comment.len();
        let start = &comment[..comment.len().min(80)];
        if memchr::memchr2(b':', b'=', start).is_none() {
            return;
        }
        for setting in ["tab-width:", ":tabstop=", ":ts=", "set tabsize="] {
            let Some(at) = memchr::memmem::find(start, setting.as_bytes()) else { continue };
            let value = start[at + setting.len()..].trim_ascii_start();
            let digits = String::from_utf8_lossy(&value[..count(value, u8::is_ascii_digit)]);
            if let Ok(width @ 1..=40) = digits.parse() {
                self.tab_width = width;
            }
        }
    }

    fn skip_line_end(&mut self) {
        let len = line_end_len(self.rest());
        self.at += len;
        self.line = self.line.saturating_add(u32::from(len > 0));
    }

    fn visible_token(&mut self) -> Result<Token> {
        let rest = self.rest();
        if let [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] = rest {
            let len = number_len(rest).ok_or_else(|| {
                self.fail("this is no number; one that starts with 0 is octal, hex or binary")
            })?;
            return Ok(self.take(Kind::Number, len));
        }
        let word = count(rest, |&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_prefix = matches!(
            rest[..word],
            [] | [b'r' | b'R']
                | [b'u' | b'U' | b'b' | b'B']
                | [b'u' | b'U' | b'b' | b'B', b'r' | b'R']
        );
        match rest.get(word) {
            Some(b'"' | b'\'') if is_prefix => self.string(word),
            _ if word > 0 => Ok(self.take(Kind::Word, word)),
            _ => self.sign(),
        }
    }

    fn sign(&mut self) -> Result<Token> {
        let len = match *self.rest() {
            [first @ (b'*' | b'/' | b'<' | b'>'), second, ref after @ ..] if first == second => {
                2 + usize::from(after.first() == Some(&b'='))
            }
            [b'<', b'>', ..] => 2,
            [first, b'=', ..] if b"=!<>+-*/%&|^".contains(&first) => 2,
            [first, ..] if b"()[]{}:,;+-*/|&<>=.%`^~@".contains(&first) => 1,
            [first, ..] if first.is_ascii_graphic() => {
                return Err(self.fail(format!("`{}` has no meaning in Python", char::from(first))));
            }
            _ => {
                let byte = self.rest()[0];
                return Err(self.fail(format!(
                    "the byte {byte:#04X} may only stand in a string or a comment"
                )));
            }
        };
        let first = self.rest()[0];
        let token = self.take(Kind::Sign, len);
        match first {
            b'(' | b'[' | b'{' => self.brackets.push(token.span),
            b')' | b']' | b'}' => _ = self.brackets.pop(),
            _ => {}
        }
        Ok(token)
    }

    fn string(&mut self, prefix_len: usize) -> Result<Token> {
        let (start, line) = (self.at, self.line);
        self.at += prefix_len;
        let quotes = quotes_of(self.rest());
        self.at += quotes.len();
        loop {
            match self.rest() {
                rest if rest.starts_with(quotes) => break,
                [b'\n' | b'\r', ..] if quotes.len() == 3 => self.skip_line_end(),
                [] | [b'\n' | b'\r', ..] => {
                    return Err(syntax_error(start, "the string is never closed"));
                }
                [b'\\', b'\n' | b'\r', ..] => {
                    self.at += 1;
                    self.skip_line_end();
                }
                // Even in a raw string a backslash keeps the next quote from closing it.
                [b'\\', _, ..] => self.at += 2,
                _ => self.at += 1,
            }
        }
        self.at += quotes.len();
        Ok(Token { kind: Kind::Text, span: Span { start, end: self.at, line } })
    }

    fn take(&mut self, kind: Kind, len: usize) -> Token {
        self.at += len;
        Token { kind, span: Span { start: self.at - len, end: self.at, line: self.line } }
    }

    fn rest(&self) -> &'s [u8] {
        &self.source[self.at..]
    }

    fn fail(&self, cause: impl Into<String>) -> Error {
        syntax_error(self.at, cause)
    }
}

/// The line of an offset, counted from 1. CR, LF and both together each end a line.
pub(crate) fn line_at(source: &[u8], offset: usize) -> u32 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &source[..offset.min(source.len())]);
    let ends = ends.filter(|&end| !source[end..].starts_with(b"\r\n"));
    u32::try_from(ends.count() + 1).unwrap_or(u32::MAX)
}

pub(super) fn syntax_error(offset: usize, cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, offset, cause)
}

/// The one or three quotes that `string` starts with.
pub(super) fn quotes_of(string: &[u8]) -> &[u8] {
    &string[..if string.starts_with(&[string[0]; 3]) { 3 } else { 1 }]
}

pub(super) fn line_end_len(source: &[u8]) -> usize {
    match source {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// How many bytes at the start pass the `test`.
pub(super) fn count(bytes: &[u8], test: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| test(byte)).count()
}

/// The length of the number that `source` starts with, unless it is malformed.
fn number_len(source: &[u8]) -> Option<usize> {
    let digits = |at: usize, radix| count(&source[at..], |&byte| char::from(byte).is_digit(radix));
    let has = |at: usize, any: &[u8]| source.get(at).is_some_and(|byte| any.contains(byte));
    let with_suffix = |len| len + usize::from(has(len, b"lL"));
    for (letters, radix) in [(b"xX", 16), (b"oO", 8), (b"bB", 2)] {
        if source[0] == b'0' && has(1, letters) {
            return Some(digits(2, radix)).filter(|&len| len > 0).map(|len| with_suffix(2 + len));
        }
    }
    let whole = digits(0, 10);
    let mut len = whole;
    if has(len, b".") {
        len += 1 + digits(len + 1, 10);
    }
    if has(len, b"eE") {
        let exponent = len + 1 + usize::from(has(len + 1, b"+-"));
        // In `1else` the letter starts a word.
        if digits(exponent, 10) > 0 {
            len = exponent + digits(exponent, 10);
        }
    }
    if has(len, b"jJ") {
        return Some(len + 1);
    }
    if len > whole {
        return Some(len);
    }
    (source[0] != b'0' || digits(0, 8) == whole).then(|| with_suffix(whole))
}
