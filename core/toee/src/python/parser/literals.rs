//! The values of number and string tokens.

use super::tokenizer::{count, line_end_len, quotes_of};
use crate::python::ast::ExprKind;

/// The value of a well-formed number token, after a minus sign if `is_negative`.
pub(super) fn number(token: &[u8], is_negative: bool) -> ExprKind {
    // Nearly every number is a short decimal one.
    if token.len() < 10 && token.iter().all(u8::is_ascii_digit) && !matches!(token, [b'0', _, ..]) {
        let value = token.iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'));
        return ExprKind::Int(if is_negative { -value } else { value });
    }
    let token = String::from_utf8_lossy(token).to_ascii_lowercase();
    let sign = if is_negative { "-" } else { "" };
    let whole = token.trim_end_matches('l');
    let (digits, radix) = match whole.as_bytes() {
        [b'0', b'x', ..] => (&whole[2..], 16),
        [b'0', b'o', ..] => (&whole[2..], 8),
        [b'0', b'b', ..] => (&whole[2..], 2),
        [.., b'j'] => return ExprKind::Imaginary,
        _ if whole.contains(['.', 'e']) => {
            return ExprKind::Float(format!("{sign}{whole}").parse().unwrap_or_default());
        }
        [b'0', ..] => (whole, 8),
        _ => (whole, 10),
    };
    let digits = format!("{sign}{digits}");
    match i64::from_str_radix(&digits, radix) {
        Ok(value) if whole.len() == token.len() => ExprKind::Int(value),
        _ => ExprKind::Long { digits: digits.into(), radix },
    }
}

/// A string token, taken apart.
pub(super) struct StringLiteral<'s> {
    pub(super) is_unicode: bool,
    is_raw: bool,
    content: &'s [u8],
}

impl<'s> StringLiteral<'s> {
    /// `unicode_by_default` is the effect of `from __future__ import unicode_literals`.
    pub(super) fn new(token: &'s [u8], unicode_by_default: bool) -> Self {
        let (prefix, quoted) = token.split_at(count(token, u8::is_ascii_alphabetic));
        let has = |letter: u8| prefix.iter().any(|own| own.eq_ignore_ascii_case(&letter));
        let quotes = quotes_of(quoted).len();
        Self {
            is_unicode: has(b'u') || (unicode_by_default && !has(b'b')),
            is_raw: has(b'r'),
            content: &quoted[quotes..quoted.len() - quotes],
        }
    }

    /// Appends its bytes. The escapes that only Unicode has are checked and left as they are.
    pub(super) fn append_to(&self, out: &mut Vec<u8>) -> Result<(), &'static str> {
        let mut rest = self.content;
        while let [first, after @ ..] = rest {
            rest = match first {
                b'\\' => &after[self.escape(after, out)?..],
                b'\r' | b'\n' => {
                    out.push(b'\n');
                    &rest[line_end_len(rest)..]
                }
                _ => {
                    out.push(*first);
                    after
                }
            };
        }
        Ok(())
    }

    /// Appends what a backslash before `after` stands for, and says how much of `after` it took.
    fn escape(&self, after: &[u8], out: &mut Vec<u8>) -> Result<usize, &'static str> {
        let digits = |range, radix| {
            let digit = |value: u32, &byte: &u8| {
                Some(value.wrapping_mul(radix) + char::from(byte).to_digit(radix)?)
            };
            after.get(range).and_then(|digits: &[u8]| digits.iter().try_fold(0, digit))
        };
        let is_character =
            |len: usize| digits(1..1 + len, 16).is_some_and(|code| code <= 0x10_FFFF);
        let (byte, len) = match after {
            [b'u', ..] if self.is_unicode && !is_character(4) => {
                return Err("`\\u` needs four hex digits");
            }
            [b'U', ..] if self.is_unicode && !is_character(8) => {
                return Err("`\\U` needs eight hex digits");
            }
            [b'\\', ..] if self.is_raw => {
                out.push(b'\\');
                (b'\\', 1)
            }
            _ if self.is_raw => (b'\\', 0),
            [b'N', name @ ..] if self.is_unicode && !name.starts_with(b"{") => {
                return Err("`\\N` needs a name in braces");
            }
            [b'\n' | b'\r', ..] => return Ok(line_end_len(after)),
            [same @ (b'\\' | b'\'' | b'"'), ..] => (*same, 1),
            [b'a', ..] => (7, 1),
            [b'b', ..] => (8, 1),
            [b't', ..] => (9, 1),
            [b'n', ..] => (10, 1),
            [b'v', ..] => (11, 1),
            [b'f', ..] => (12, 1),
            [b'r', ..] => (13, 1),
            [b'x', ..] => (digits(1..3, 16).ok_or("`\\x` needs two hex digits")? as u8, 3),
            [b'0'..=b'7', ..] => {
                let len = count(&after[..after.len().min(3)], |byte| matches!(byte, b'0'..=b'7'));
                (digits(0..len, 8).unwrap_or_default() as u8, len)
            }
            _ => (b'\\', 0),
        };
        out.push(byte);
        Ok(len)
    }
}
