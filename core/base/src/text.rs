//! Text as games store it (code pages) and as people save it (byte order marks, line ends).

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::Encoding;

use crate::{Error, ErrorKind, Position, Result};

/// Stands in a listing for bytes that are no text. Unicode keeps this code point for such private
/// use, whereas the usual replacement character can be a part of a game's text.
const UNREADABLE: &str = "\u{FFFF}";

/// The code page in which a file's strings are shown and edited. The default is Windows-1252.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CodePage(&'static Encoding);

impl CodePage {
    /// The text that `bytes` stand for, if encoding it gives exactly these bytes again.
    pub fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        let text = self.0.decode_without_bom_handling_and_without_replacement(bytes)?;
        let exact =
            bytes.is_ascii() || (*self.0.encode(&text).0 == *bytes && !text.contains(UNREADABLE));
        exact.then_some(text)
    }

    /// The text of `bytes` for messages and comments, where losing a byte does no harm.
    pub fn lossy(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// Appends the bytes of `text`, which lies at `offset` of the input, or names the first
    /// character that this code page cannot hold.
    pub fn encode(self, text: &str, offset: usize, out: &mut Vec<u8>) -> Result<()> {
        check_readable(text, offset)?;
        let (bytes, _, lossy) = self.0.encode(text);
        if !lossy {
            out.extend_from_slice(&bytes);
            return Ok(());
        }
        let is_lost = |c: char| self.0.encode(c.encode_utf8(&mut [0; 4])).2;
        let (index, lost) = text.char_indices().find(|&(_, c)| is_lost(c)).unwrap_or_default();
        let message = format!(
            "the code page {self} cannot hold `{}` (U+{:04X}); choose another with --code-page",
            lost.escape_debug(),
            u32::from(lost)
        );
        Err(Error::new(ErrorKind::Encoding, offset + index, message))
    }
}

impl Default for CodePage {
    fn default() -> Self {
        Self(encoding_rs::WINDOWS_1252)
    }
}

impl FromStr for CodePage {
    type Err = String;

    /// Takes a WHATWG label such as `windows-1251` or `gbk`, or a Windows number such as `cp932`.
    fn from_str(label: &str) -> Result<Self, String> {
        let lower = label.trim().to_ascii_lowercase();
        let number = ["windows-", "cp", ""].iter().find_map(|prefix| lower.strip_prefix(prefix));
        let by_number = || codepage::to_encoding(number?.parse().ok()?);
        let label = excerpt(label);
        match Encoding::for_label(lower.as_bytes()).or_else(by_number) {
            Some(encoding) if encoding.is_ascii_compatible() => Ok(Self(encoding)),
            Some(_) => Err(format!("`{label}` is no code page that extends ASCII, as a game's do")),
            None => Err(format!(
                "`{label}` is no code page that opproof knows; \
                 give a Windows number such as 1251 or 932, or a name such as gbk"
            )),
        }
    }
}

impl TryFrom<String> for CodePage {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        label.parse()
    }
}

impl From<CodePage> for String {
    fn from(code_page: CodePage) -> Self {
        code_page.to_string()
    }
}

impl fmt::Display for CodePage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name().to_ascii_lowercase())
    }
}

/// Reads a file that a person saved: UTF-8, or whatever its byte order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(
            unreadable(offset, &format!("is not valid {}", encoding.name())).located_in(&text)
        );
    }
    without_nul(text)
}

/// As [`decode`], for a listing. Bytes that are no UTF-8 are refused only once the parser needs
/// them, so comments, which it never reads, may be in any code page.
pub fn decode_listing(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    without_nul(match malformed {
        true => text.replace(char::REPLACEMENT_CHARACTER, UNREADABLE).into(),
        false => text,
    })
}

/// Refuses text, which lies at `offset` of a listing, if [`decode_listing`] could not read it all.
pub(crate) fn check_readable(text: &str, offset: usize) -> Result<()> {
    text.find(UNREADABLE)
        .map_or(Ok(()), |index| Err(unreadable(offset + index, "is not valid UTF-8")))
}

fn without_nul(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    let problem = "holds a NUL, so it is binary or UTF-16 with no mark";
    match text.find('\0') {
        Some(offset) => Err(unreadable(offset, problem).located_in(&text)),
        None => Ok(text),
    }
}

fn unreadable(offset: usize, problem: &str) -> Error {
    Error::new(ErrorKind::Encoding, offset, format!("the text {problem}; save it as UTF-8"))
}

/// The line and column of a byte offset. Lines end in LF, CRLF or CR.
pub fn position(text: &str, offset: usize) -> Position {
    let mut at = Position { line: 1, column: 1 };
    let mut previous = '\0';
    for (_, c) in text.char_indices().take_while(|&(index, _)| index < offset) {
        match c {
            '\n' if previous == '\r' => {}
            '\n' | '\r' => at = Position { line: at.line + 1, column: 1 },
            _ => at.column += 1,
        }
        previous = c;
    }
    at
}

/// `text` on one line, with control characters escaped so that they cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// Controls, line separators and the marks that reorder text on a screen.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// The start of a piece of input, fit to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", printable(&text[..cut])),
        None => printable(text).into_owned(),
    }
}

/// The one of `known` that `name` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let name = excerpt(name).to_lowercase();
    let (allowed, length) = (name.len().div_ceil(3), name.chars().count());
    let with_distance = |known: S| {
        let lower = known.as_ref().to_lowercase();
        // The distance is slow to work out, and is at least the difference in length.
        let may_be_near = lower.chars().count().abs_diff(length) <= allowed;
        may_be_near.then(|| (strsim::osa_distance(&name, &lower), known))
    };
    let (distance, best) = known.into_iter().filter_map(with_distance).min_by_key(|pair| pair.0)?;
    (distance <= allowed).then(|| best.as_ref().to_owned())
}
