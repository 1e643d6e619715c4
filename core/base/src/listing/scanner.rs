//! Cuts the text of one line into tokens.

use super::Token;
use crate::text::CodePage;
use crate::{Error, ErrorKind, Result};

/// A place in a line. It only ever stops at the start of a character.
pub(super) struct Scanner<'t> {
    text: &'t str,
    at: usize,
    /// The offset of `text` in the listing.
    base: usize,
    code_page: CodePage,
}

/// The bytes that may end a word. A `/` does so only before another.
static MAY_END_WORD: [bool; 256] = {
    let (mut table, ends, mut index) = ([false; 256], b" \t={};\"/", 0);
    while index < ends.len() {
        table[ends[index] as usize] = true;
        index += 1;
    }
    table
};

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str, base: usize, code_page: CodePage) -> Self {
        Self { text, at: 0, base, code_page }
    }

    pub(super) fn offset(&self) -> usize {
        self.base + self.at
    }

    pub(super) fn is_at_comment_or_end(&self) -> bool {
        matches!(self.text.as_bytes()[self.at..], [] | [b';', ..] | [b'/', b'/', ..])
    }

    /// Passes over an ASCII `byte` and the white space after it, if it comes next.
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte) && byte.is_ascii();
        if is_next {
            self.at += 1;
            self.skip_space();
        }
        is_next
    }

    #[inline(always)]
    pub(super) fn skip_space(&mut self) {
        while self.peek() == Some(b' ') {
            self.at += 1;
        }
        if self.peek().is_some_and(|byte| !byte.is_ascii_graphic()) {
            self.at = self.text.len() - self.text[self.at..].trim_start().len();
        }
    }

    /// Takes the next token, which `separator` ends too.
    #[inline(always)]
    pub(super) fn token(&mut self, separator: u8) -> Result<Token<'t>> {
        let (bytes, quoted) = (self.text.as_bytes(), self.peek() == Some(b'"'));
        let start = self.at + usize::from(quoted);
        let end = match quoted {
            true => closing_quote(bytes, start),
            false => Some(end_of_word(bytes, start, separator)).filter(|&end| end > start),
        };
        let raw = end.and_then(|end| self.text.get(start..end)).ok_or_else(|| self.no_token())?;
        self.at = start + raw.len() + usize::from(quoted);
        Ok(Token { raw, offset: self.base + start, quoted, code_page: self.code_page })
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, self.offset(), message)
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[cold]
    fn no_token(&self) -> Error {
        match self.text[self.at..].chars().next() {
            Some('"') => self.error("this quote is never closed"),
            Some(found) => self.error(format!("expected a value, found `{found}`")),
            None => self.error("expected a value, found the end of the line"),
        }
    }
}

#[inline(always)]
fn end_of_word(bytes: &[u8], mut at: usize, separator: u8) -> usize {
    while let Some(&byte) = bytes.get(at) {
        let may_end = MAY_END_WORD[usize::from(byte)] || byte == separator;
        if may_end && (byte != b'/' || bytes.get(at + 1) == Some(&b'/')) {
            break;
        }
        at += 1;
    }
    at
}

#[inline(always)]
fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
