//! Hands the parser the lines of JSON that is laid out as we write it, with no text in between.
//!
//! This is the quick way for the law `listing`, and for `decode --json | encode`. It reads a strict
//! subset of JSON and gives no reasons: whatever it or the format refuses is read again by
//! [`lower`](super::lowering::lower), which takes any layout and says what is wrong.

use serde::de::IgnoredAny;

use super::lowering::lower;
use super::{Head, Line, Token};
use crate::text::CodePage;

const BEFORE_LINES: &str = ",\"value\":[\n";
const AFTER_LINES: &str = "\n],\"ops\":";

/// A line with more named values is left to the other reader, which sorts them to find repeats.
const NAMED_VALUES: usize = 64;

/// A place in the lines of a JSON document.
#[derive(Debug, Clone, Copy)]
pub(super) struct JsonLines<'t> {
    /// The document up to the end of its last line.
    text: &'t str,
    at: usize,
    code_page: CodePage,
}

impl<'t> JsonLines<'t> {
    /// The head and the lines of a document, if all that stands around its lines is as we write it.
    pub(super) fn of(json: &'t str) -> Option<(Head, Self)> {
        let start = json.find(BEFORE_LINES)? + BEFORE_LINES.len() - 1;
        let end = json.rfind(AFTER_LINES).filter(|&end| end >= start)?;
        let ops = json[end + AFTER_LINES.len()..].trim_ascii_end().strip_suffix('}')?;
        serde_json::from_str::<IgnoredAny>(ops).ok()?;
        let (head, _) = lower(&format!("{}]}}", &json[..start])).ok()?;
        Some((head, Self { text: &json[..end], at: start, code_page: CodePage::default() }))
    }

    /// The same lines, with strings that go through `code_page`.
    pub(super) fn in_code_page(self, code_page: CodePage) -> Self {
        Self { code_page, ..self }
    }

    /// Whether all lines have been read.
    pub(super) fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// Passes over the end of a block, if that comes next.
    pub(super) fn close_block(&mut self) -> bool {
        self.eat("]}")
    }

    /// Reads the next line. If it opens a block, that is still to be read.
    #[inline]
    pub(super) fn read(&mut self, line: &mut Line<'t>) -> Option<()> {
        let is_first = self.text.as_bytes()[self.at - 1] == b'[';
        self.expect(if is_first { "\n" } else { ",\n" })?;
        while self.eat(" ") {}
        self.expect("{\"name\":")?;
        line.start(self.string()?);
        if self.eat(",\"args\":[") {
            self.list("]", |this| this.value().map(|value| line.push(None, value)))?;
        }
        if self.eat(",\"named\":{") {
            let mut count = 0;
            self.list("}", |this| {
                let key = this.string()?.raw;
                count += 1;
                (count <= NAMED_VALUES && !key.contains('\\') && !line.has(key)).then_some(())?;
                this.expect(":")?;
                this.value().map(|value| line.push(Some(key), value))
            })?;
        }
        if self.eat(",\"items\":[") {
            line.brace = Some(self.at);
            return Some(());
        }
        self.expect("}")
    }

    #[inline(always)]
    fn list(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        self.expect(end)
    }

    /// A string, or a whole number.
    #[inline(always)]
    fn value(&mut self) -> Option<Token<'t>> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        if bytes.get(start) == Some(&b'"') {
            return self.string();
        }
        self.eat("-");
        let digits = bytes[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_number = digits == 1 || (digits > 1 && bytes[self.at] != b'0');
        self.at += digits;
        is_number.then(|| self.token(start, false))
    }

    /// A string with no other escapes than those that a listing would have in its place.
    #[inline(always)]
    fn string(&mut self) -> Option<Token<'t>> {
        self.expect("\"")?;
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let (mut has_backslash, mut has_other_escape) = (false, false);
        loop {
            let is_special = |&byte: &u8| byte == b'"' || byte == b'\\' || byte < b' ';
            self.at += bytes[self.at..].iter().position(is_special)?;
            match bytes[self.at..] {
                [b'"', ..] => break,
                [b'\\', b'\\', ..] => has_backslash = true,
                [b'\\', b'"' | b'n' | b'r' | b't', ..] => has_other_escape = true,
                _ => return None,
            }
            self.at += 2;
        }
        let token = self.token(start, true);
        self.at += 1;
        // A listing escapes a backslash only in a word that needs quotes for another reason.
        (!has_backslash || has_other_escape || token.raw.contains(' ')).then_some(token)
    }

    #[inline(always)]
    fn token(&self, start: usize, quoted: bool) -> Token<'t> {
        Token { raw: &self.text[start..self.at], offset: start, quoted, code_page: self.code_page }
    }

    #[inline(always)]
    fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.text.as_bytes()[self.at..].starts_with(expected.as_bytes());
        self.at += if is_next { expected.len() } else { 0 };
        is_next
    }

    #[inline(always)]
    fn expect(&mut self, expected: &str) -> Option<()> {
        self.eat(expected).then_some(())
    }
}
