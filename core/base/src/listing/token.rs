//! One value on a line, and the ways to read it.

use std::borrow::Cow;

use crate::text::{CodePage, excerpt};
use crate::{Error, ErrorKind, Result};

/// A value on a line, with its place.
#[derive(Debug, Clone, Copy)]
pub struct Token<'t> {
    pub(super) raw: &'t str,
    pub(super) offset: usize,
    /// Whether it was quoted, so that a backslash starts an escape.
    pub(super) quoted: bool,
    pub(super) code_page: CodePage,
}

enum Piece<'t> {
    Plain(&'t str),
    Byte(u8),
    Char(char),
}

impl<'t> Token<'t> {
    /// Its offset in the listing.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Its text without quotes, with escapes left as they are. This suits names and keywords.
    pub fn word(&self) -> &'t str {
        self.raw
    }

    /// An error at its place.
    pub fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, self.offset, message)
    }

    /// An error that says what should stand in its place.
    pub fn expected(&self, what: &str) -> Error {
        self.error(ErrorKind::Syntax, format!("expected {what}, found `{}`", excerpt(self.raw)))
    }

    /// Reads a number: decimal, or hex after `0x` or `$`.
    pub fn int<T: TryFrom<i128>>(&self) -> Result<T> {
        let digits = self.raw.strip_prefix('-').unwrap_or(self.raw);
        let negative = digits.len() < self.raw.len();
        let magnitude = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
            [b'$', ..] => u64::from_str_radix(&digits[1..], 16),
            _ => digits.parse(),
        };
        let magnitude = match magnitude {
            Ok(magnitude) => Some(i128::from(magnitude)),
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => None,
            Err(_) => return Err(self.expected("a number")),
        };
        magnitude.and_then(|m| T::try_from(if negative { -m } else { m }).ok()).ok_or_else(|| {
            let field = std::any::type_name::<T>();
            self.error(
                ErrorKind::Range,
                format!("{} does not fit this field ({field})", excerpt(self.raw)),
            )
        })
    }

    /// Reads `yes` or `no`.
    pub fn flag(&self) -> Result<bool> {
        match self.raw {
            "yes" | "true" => Ok(true),
            "no" | "false" => Ok(false),
            _ => Err(self.expected("`yes` or `no`")),
        }
    }

    /// Finds it among `names`, in any letter case, and returns its index there.
    pub fn choose<S: AsRef<str>>(
        &self,
        what: &str,
        names: impl IntoIterator<Item = S> + Clone,
    ) -> Result<usize> {
        let found =
            names.clone().into_iter().position(|n| n.as_ref().eq_ignore_ascii_case(self.raw));
        found.ok_or_else(|| Error::unknown_name(self.offset, what, self.raw, names))
    }

    /// Splits it at commas. An empty token is an empty list.
    pub fn list(&self) -> impl Iterator<Item = Token<'t>> + use<'t> {
        let (whole, mut offset) = (*self, self.offset);
        self.raw.split(',').filter(move |_| !whole.raw.is_empty()).map(move |raw| {
            let item = Token { raw, offset, ..whole };
            offset += raw.len() + 1;
            item
        })
    }

    /// Reads pairs of hex digits.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.raw.len() / 2];
        match faster_hex::hex_decode(self.raw.as_bytes(), &mut bytes) {
            Ok(_) if self.raw.len().is_multiple_of(2) => Ok(bytes),
            _ => Err(self.expected("pairs of hex digits")),
        }
    }

    /// Reads exactly `N` pairs of hex digits.
    pub fn array<const N: usize>(&self) -> Result<[u8; N]> {
        self.bytes()?.try_into().map_err(|_| self.expected(&format!("{N} bytes in hex")))
    }

    /// Reads a game's string: characters go through the code page, and `\xHH` is that byte.
    pub fn text(&self) -> Result<Vec<u8>> {
        self.borrowed_text().map(Cow::into_owned)
    }

    /// As [`Token::text`], with no copy if there is nothing to convert.
    #[inline]
    pub fn borrowed_text(&self) -> Result<Cow<'t, [u8]>> {
        if self.raw.bytes().all(|byte| byte.is_ascii() && byte != b'\\') {
            return Ok(self.raw.as_bytes().into());
        }
        self.converted_text().map(Cow::Owned)
    }

    fn converted_text(&self) -> Result<Vec<u8>> {
        // Word processors and web pages put these in place of the quotes that were typed.
        if !self.quoted && self.raw.starts_with(['“', '”', '„', '«', '»']) {
            let message =
                "this quote is a typographic one; write the text between straight quotes (\")";
            return Err(self.error(ErrorKind::Syntax, message));
        }
        let mut out = Vec::with_capacity(self.raw.len());
        self.unescape(|piece, offset| match piece {
            Piece::Plain(text) => self.code_page.encode(text, offset, &mut out),
            Piece::Char(c) => self.code_page.encode(c.encode_utf8(&mut [0; 4]), offset, &mut out),
            Piece::Byte(byte) => {
                out.push(byte);
                Ok(())
            }
        })?;
        Ok(out)
    }

    /// Reads a name that may hold any character.
    pub fn string(&self) -> Result<Cow<'t, str>> {
        crate::text::check_readable(self.raw, self.offset)?;
        if !self.raw.contains('\\') {
            return Ok(Cow::Borrowed(self.raw));
        }
        let mut out = String::new();
        self.unescape(|piece, _| {
            match piece {
                Piece::Plain(text) => out.push_str(text),
                Piece::Char(c) => out.push(c),
                Piece::Byte(byte) => out.push(char::from(byte)),
            }
            Ok(())
        })?;
        Ok(Cow::Owned(out))
    }

    fn unescape(&self, mut take: impl FnMut(Piece<'t>, usize) -> Result<()>) -> Result<()> {
        let mut rest = self.raw;
        let offset = |rest: &str| self.offset + self.raw.len() - rest.len();
        while let Some(backslash) = rest.find('\\').filter(|_| self.quoted) {
            take(Piece::Plain(&rest[..backslash]), offset(rest))?;
            rest = &rest[backslash..];
            let (piece, len) = escape(rest).ok_or_else(|| {
                let message = r#"unknown escape; write \\, \", \n, \r, \t, \0, \xHH or \u{H}"#;
                Error::new(ErrorKind::Syntax, offset(rest), message)
            })?;
            take(piece, offset(rest))?;
            rest = &rest[len..];
        }
        take(Piece::Plain(rest), offset(rest))
    }
}

/// The escape at the start of `text`, and its length.
fn escape(text: &str) -> Option<(Piece<'static>, usize)> {
    let byte = match text.as_bytes()[1..] {
        [b'x', high, low, ..] => return Some((Piece::Byte(hex_byte([high, low])?), 4)),
        [b'u', b'{', ..] => {
            let (digits, _) = text[3..].split_once('}')?;
            let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            return Some((Piece::Char(c), digits.len() + 4));
        }
        [byte @ (b'\\' | b'"'), ..] => byte,
        [b'n', ..] => b'\n',
        [b'r', ..] => b'\r',
        [b't', ..] => b'\t',
        [b'0', ..] => 0,
        [b'a', ..] => 0x07,
        [b'b', ..] => 0x08,
        [b'v', ..] => 0x0B,
        [b'f', ..] => 0x0C,
        _ => return None,
    };
    Some((Piece::Byte(byte), 2))
}

fn hex_byte(digits: [u8; 2]) -> Option<u8> {
    let [high, low] = digits.map(|digit| char::from(digit).to_digit(16));
    Some((high? << 4 | low?) as u8)
}
