//! A single value, and how a listing and JSON spell it.

use std::fmt::{self, Write};

use crate::text::{CodePage, is_unprintable};

/// A value to print. Integers, `&str`, `bool` and `format_args!` convert to it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Atom<'a> {
    /// A decimal number. [`Token::int`](super::Token::int) reads it.
    Int(i64),
    /// A number in hex, and its least number of digits. [`Token::int`](super::Token::int) reads it.
    Hex(u64, usize),
    /// A name, quoted only if it must be. [`Token::string`](super::Token::string) reads it.
    Word(&'a str),
    /// A word made by `format_args!`.
    Format(fmt::Arguments<'a>),
    /// A game's string, quoted, in the code page. [`Token::text`](super::Token::text) reads it.
    Text(&'a [u8]),
    /// Bytes as hex digits. [`Token::bytes`](super::Token::bytes) reads them.
    Bytes(&'a [u8]),
}

/// JavaScript loses integers above this, so JSON holds them as strings.
const EXACT_IN_JSON: u64 = 1 << 53;

impl Atom<'_> {
    pub(super) fn write_text(self, code_page: CodePage, out: &mut String) {
        match self {
            Self::Int(value) => out.push_str(itoa::Buffer::new().format(value)),
            Self::Hex(value, digits) => _ = write!(out, "0x{value:0digits$X}"),
            Self::Word(word) => push_word(word, out),
            Self::Format(arguments) => {
                let start = out.len();
                _ = out.write_fmt(arguments);
                if !is_bare(&out[start..]) {
                    let word = out.split_off(start);
                    push_word(&word, out);
                }
            }
            Self::Text(bytes) if push_plain(bytes, out) => {}
            Self::Text(bytes) => push_text(bytes, code_page, out),
            Self::Bytes([]) => out.push_str("\"\""),
            Self::Bytes(bytes) => push_hex(bytes, out),
        }
    }

    pub(super) fn write_json(self, code_page: CodePage, out: &mut String) {
        match self {
            Self::Int(value) if value.unsigned_abs() < EXACT_IN_JSON => {
                out.push_str(itoa::Buffer::new().format(value));
            }
            Self::Hex(value, _) if value < EXACT_IN_JSON => {
                out.push_str(itoa::Buffer::new().format(value));
            }
            Self::Int(_) | Self::Hex(..) => {
                out.push('"');
                self.write_text(code_page, out);
                out.push('"');
            }
            Self::Word(word) => push_json_string(word, out),
            Self::Format(arguments) => {
                out.push('"');
                let start = out.len();
                _ = out.write_fmt(arguments);
                if is_plain(&out[start..]) {
                    out.push('"');
                } else {
                    let word = out.split_off(start);
                    out.pop();
                    push_json_string(&word, out);
                }
            }
            Self::Text(bytes) if push_plain(bytes, out) => {}
            Self::Text(bytes) => match code_page.decode(bytes) {
                Some(text) => push_json_string(&text, out),
                None => {
                    out.push_str("{\"hex\":");
                    Self::Bytes(bytes).write_json(code_page, out);
                    out.push('}');
                }
            },
            Self::Bytes(bytes) => {
                out.push('"');
                push_hex(bytes, out);
                out.push('"');
            }
        }
    }
}

/// What each byte allows. Nearly every byte of a listing is looked up here.
static ALLOWS: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], b' ');
    while byte <= b'~' {
        table[byte as usize] = match byte {
            b'"' => 0,
            b'\\' => BARE,
            b' ' | b'=' | b'{' | b'}' | b';' | b'/' => PLAIN,
            _ => BARE | PLAIN,
        };
        byte += 1;
    }
    table
};
const BARE: u8 = 1;
const PLAIN: u8 = 2;

fn all_allow(bytes: &[u8], wanted: u8) -> bool {
    bytes.iter().fold(wanted, |allowed, &byte| allowed & ALLOWS[usize::from(byte)]) != 0
}

/// Whether a word reads back as itself without quotes.
fn is_bare(word: &str) -> bool {
    !word.is_empty() && all_allow(word.as_bytes(), BARE)
}

/// Whether text needs no escapes between quotes, in a listing and in JSON alike.
fn is_plain(text: &str) -> bool {
    all_allow(text.as_bytes(), PLAIN)
}

pub(super) fn push_word(word: &str, out: &mut String) {
    if is_bare(word) {
        out.push_str(word);
        return;
    }
    push_quoted(word, out, |c, out| _ = write!(out, "\\u{{{:X}}}", u32::from(c)));
}

/// Quotes bytes that need no escapes in any code page, or else appends nothing.
fn push_plain(bytes: &[u8], out: &mut String) -> bool {
    let is_plain = all_allow(bytes, PLAIN);
    if is_plain {
        out.push('"');
        out.extend(bytes.iter().map(|byte| char::from(byte & 0x7F)));
        out.push('"');
    }
    is_plain
}

fn push_text(bytes: &[u8], code_page: CodePage, out: &mut String) {
    let Some(text) = code_page.decode(bytes) else {
        out.push('"');
        for &byte in bytes {
            if byte.is_ascii() { push_ascii(byte, out) } else { push_escaped_byte(byte, out) }
        }
        out.push('"');
        return;
    };
    push_quoted(&text, out, |c, out| {
        let mut encoded = Vec::new();
        // This cannot fail, as the whole text encodes back exactly.
        _ = code_page.encode(c.encode_utf8(&mut [0; 4]), 0, &mut encoded);
        encoded.into_iter().for_each(|byte| push_escaped_byte(byte, out));
    });
}

/// Quotes `text`, leaving unprintable characters beyond ASCII to `escape`.
fn push_quoted(text: &str, out: &mut String, escape: impl Fn(char, &mut String)) {
    out.push('"');
    if is_plain(text) {
        out.push_str(text);
    } else {
        for c in text.chars() {
            match c {
                '\0'..='\x7F' => push_ascii(c as u8, out),
                _ if is_unprintable(c) => escape(c, out),
                _ => out.push(c),
            }
        }
    }
    out.push('"');
}

fn push_ascii(byte: u8, out: &mut String) {
    match byte {
        b'"' => out.push_str("\\\""),
        b'\\' => out.push_str("\\\\"),
        b'\n' => out.push_str("\\n"),
        b'\r' => out.push_str("\\r"),
        b'\t' => out.push_str("\\t"),
        b' '..=b'~' => out.push(char::from(byte)),
        _ => push_escaped_byte(byte, out),
    }
}

pub(super) fn push_escaped_byte(byte: u8, out: &mut String) {
    out.push_str("\\x");
    push_hex(&[byte], out);
}

fn push_hex(bytes: &[u8], out: &mut String) {
    const CHUNK: usize = 128;
    let mut digits = [0; 2 * CHUNK];
    for chunk in bytes.chunks(CHUNK) {
        // This cannot fail, as the buffer has room for a whole chunk.
        let hex = faster_hex::hex_encode_upper(chunk, &mut digits[..2 * chunk.len()]);
        out.push_str(hex.map_or("", |hex| hex));
    }
}

pub(super) fn push_json_string(text: &str, out: &mut String) {
    if is_plain(text) {
        out.push('"');
        out.push_str(text);
        out.push('"');
    } else {
        _ = write!(out, "{}", serde_json::Value::from(text));
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Atom<'_> {
            fn from(value: $integer) -> Self {
                Self::Int(value as i64)
            }
        }
    )*};
}

from_integers!(i8 u8 i16 u16 i32 u32 i64 usize);

impl From<bool> for Atom<'_> {
    fn from(value: bool) -> Self {
        Self::Word(if value { "yes" } else { "no" })
    }
}

impl<'a> From<&'a str> for Atom<'a> {
    fn from(word: &'a str) -> Self {
        Self::Word(word)
    }
}

impl<'a> From<fmt::Arguments<'a>> for Atom<'a> {
    fn from(arguments: fmt::Arguments<'a>) -> Self {
        Self::Format(arguments)
    }
}
