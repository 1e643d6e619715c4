//! How listings spell floats, sets of bits and junk.

use std::fmt;

use crate::model::float::Float;
use opproof_base::listing::{Atom, Line, Lister, Token};
use opproof_base::{ErrorKind, Result};

const NAN_PREFIX: &str = "nan:";

impl Float {
    pub(crate) fn parse(token: &Token<'_>) -> Result<Self> {
        let word = token.word();
        if let Some(bits) = word.strip_prefix(NAN_PREFIX) {
            let bits = u32::from_str_radix(bits, 16).ok();
            let nan = bits.filter(|&bits| f32::from_bits(bits).is_nan());
            return nan.map(Self).ok_or_else(|| token.expected("the bits of a NaN in hex"));
        }
        let value: f32 = word.parse().map_err(|_| token.expected("a number such as 1.5"))?;
        if value.is_infinite() && word.contains(|c: char| c.is_ascii_digit()) {
            return Err(token.error(ErrorKind::Range, "this number does not fit this field (f32)"));
        }
        Ok(Self(value.to_bits()))
    }
}

impl fmt::Display for Float {
    /// The shortest decimal that reads back as the same bits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f32::from_bits(self.0) {
            value if value.is_nan() => write!(f, "{NAN_PREFIX}{:08X}", self.0),
            value => write!(f, "{value:?}"),
        }
    }
}

/// Reads 32 bits, written with or without a sign.
pub(crate) fn parse_i32(token: &Token<'_>) -> Result<i32> {
    token.int::<u32>().map(|bits| bits as i32).or_else(|_| token.int())
}

/// Reads a field that the game takes as 32 signed bits.
pub(crate) fn parse_signed_32(token: &Token<'_>, line: &mut Line<'_>) -> Result<i32> {
    parse_i32(token).inspect(|&stored| warn_if_wrapped(token, stored.into(), line))
}

/// Reads a field that the game takes as 64 signed bits.
pub(crate) fn parse_signed_64(token: &Token<'_>, line: &mut Line<'_>) -> Result<i64> {
    let stored = token.int::<u64>().map(|bits| bits as i64).or_else(|_| token.int());
    stored.inspect(|&stored| warn_if_wrapped(token, stored, line))
}

/// Hex digits give the bits, but a decimal number is meant as it stands.
fn warn_if_wrapped(token: &Token<'_>, stored: i64, line: &mut Line<'_>) {
    if stored < 0 && token.word().parse::<u64>().is_ok() {
        let message =
            format!("{} does not fit this signed field, and becomes {stored}", token.word());
        line.warn(token.offset(), message);
    }
}

/// Adds bytes that mean nothing and lie at `at` in the line. Zeros are left out.
pub(crate) fn show_junk(name: &str, junk: &[u8], at: usize, out: &mut Lister<'_>) {
    let is_shown = junk.iter().any(|&byte| byte != 0);
    out.named_if(is_shown, name, Atom::Bytes(junk)).junk(at..at + junk.len());
}

/// Reads the bytes `name=`, which are zeros if they are left out.
pub(crate) fn parse_bytes<const N: usize>(name: &str, line: &mut Line<'_>) -> Result<[u8; N]> {
    line.named_or(name, [0; N], Token::array)
}
