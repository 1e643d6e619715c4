//! A piece of an operand's text, and the numbers and labels that it can spell.

use std::ops::RangeInclusive;

use crate::tables::words::is_identifier;
use opproof_base::listing::Token;
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

/// Trimmed text, with its offset in the listing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term<'t> {
    pub(super) text: &'t str,
    pub(super) offset: usize,
}

/// A label, as in `name`, `name+2` or `name@C8`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mention<'t> {
    pub(super) label: Term<'t>,
    pub(super) delta: i64,
    /// A bank of the mirror to use in place of the label's own.
    pub(super) mirror: Option<u8>,
}

impl<'t> Term<'t> {
    pub(super) fn new(text: &'t str, offset: usize) -> Self {
        let rest = text.trim_start();
        Self { text: rest.trim_end(), offset: offset + text.len() - rest.len() }
    }

    /// The text before and after the byte at `index`, which must be an ASCII character.
    pub(super) fn around(self, index: usize) -> (Self, Self) {
        (Self::new(&self.text[..index], self.offset), self.skip(index + 1))
    }

    /// The pieces between its commas.
    pub(super) fn split_at_commas(self) -> impl Iterator<Item = Self> {
        self.text.split(',').scan(self.offset, |offset, text| {
            let start = std::mem::replace(offset, *offset + text.len() + 1);
            Some(Self::new(text, start))
        })
    }

    pub(super) fn skip(self, len: usize) -> Self {
        Self::new(&self.text[len..], self.offset + len)
    }

    pub(super) fn error(self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, self.offset, message)
    }

    pub(super) fn expected(self, what: &str) -> Error {
        self.error(ErrorKind::Syntax, format!("expected {what}, found `{}`", excerpt(self.text)))
    }

    /// Reads a number in `range`: decimal, hex after `$` or `0x`, binary after `%`, or `$88:8E50`.
    pub(super) fn number(self, range: RangeInclusive<i64>) -> Result<i64> {
        let unsigned = self.text.strip_prefix(['-', '+']).map_or(self.text, str::trim_start);
        let parse = |digits: &str, radix| {
            let is_plain = !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
            is_plain.then(|| u32::from_str_radix(digits, radix).map_or(1 << 32, i64::from))
        };
        let magnitude = match hex_digits(unsigned).map(|hex| (hex, hex.split_once(':'))) {
            Some((_, Some((bank, low)))) if low.len() == 4 => {
                parse(bank, 16).zip(parse(low, 16)).map(|(bank, low)| bank << 16 | low)
            }
            Some((hex, _)) => parse(hex, 16),
            None => unsigned.strip_prefix('%').map_or(parse(unsigned, 10), |bits| parse(bits, 2)),
        };
        let magnitude = magnitude.ok_or_else(|| self.expected("a number"))?;
        let number = if self.text.starts_with('-') { -magnitude } else { magnitude };
        if !range.contains(&number) {
            let (text, low, high) = (excerpt(self.text), range.start(), range.end());
            let message = format!("{text} does not fit here, which takes {low} to {high}");
            return Err(self.error(ErrorKind::Range, message));
        }
        Ok(number)
    }

    /// Reads a number that fits `len` bytes.
    pub(crate) fn unsigned(self, len: usize) -> Result<u32> {
        self.number(0..=(1 << (8 * len)) - 1).map(|number| number as u32)
    }

    /// Reads a number that fits `len` bytes with or without a sign, and gives those bytes.
    pub(super) fn either_sign(self, len: usize) -> Result<u32> {
        let size = 1 << (8 * len);
        self.number(-size / 2..=size - 1).map(|number| number.rem_euclid(size) as u32)
    }

    /// How many bytes the digits of a hex number stand for.
    pub(super) fn written_len(self) -> Option<usize> {
        hex_digits(self.text).map(|hex| hex.bytes().filter(|&b| b != b':').count().div_ceil(2))
    }

    /// Reads a label, unless the text does not start like one.
    pub(super) fn mention(self) -> Result<Option<Mention<'t>>> {
        if !self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Ok(None);
        }
        let (rest, mirror) = match self.text.find('@').map(|index| self.around(index)) {
            Some((rest, bank)) => {
                let mirror = u8::from_str_radix(bank.text.trim_start_matches('$'), 16);
                (rest, Some(mirror.map_err(|_| bank.expected("a bank, such as C8"))?))
            }
            None => (self, None),
        };
        let (label, delta) = match rest.text.find(['+', '-']) {
            Some(index) => (rest.around(index).0, rest.skip(index).number(-0xFFFF..=0xFFFF)?),
            None => (rest, 0),
        };
        if !is_identifier(label.text) {
            return Err(label.expected("a label"));
        }
        Ok(Some(Mention { label, delta, mirror }))
    }
}

impl<'t> From<Token<'t>> for Term<'t> {
    fn from(token: Token<'t>) -> Self {
        Self::new(token.word(), token.offset())
    }
}

fn hex_digits(text: &str) -> Option<&str> {
    ["$", "0x", "0X"].into_iter().find_map(|prefix| text.strip_prefix(prefix))
}
