//! One argument of a command: its value, or its text where that is not the usual spelling.

use std::borrow::Cow;

use opproof_base::bytes::Put;
use opproof_base::text::excerpt;

use crate::tables::{Kind, Parameter, Uid};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Argument<'a> {
    /// Decimal, with no `+` and no leading zero.
    Int(i32),
    /// Eight hex digits in upper case.
    Uid(Uid),
    /// A word, a number in another spelling, or text that does not parse.
    Spelt(Cow<'a, [u8]>),
}

/// What an argument means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value<'s> {
    Int(i32),
    Uid(Uid),
    Word(&'s [u8]),
}

impl<'a> Argument<'a> {
    /// `keep` borrows or copies the text, if that is not the usual spelling of a value.
    pub(crate) fn read<'t>(
        text: &'t [u8],
        kind: Kind,
        keep: fn(&'t [u8]) -> Cow<'a, [u8]>,
    ) -> Self {
        let is_padded = matches!(text, [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
        match Value::read(text, kind) {
            Some(Value::Int(value)) if !is_padded => Self::Int(value),
            Some(Value::Uid(uid)) if uid.digits() == text => Self::Uid(uid),
            _ => Self::Spelt(keep(text)),
        }
    }

    pub(crate) fn into_owned(self) -> Argument<'static> {
        match self {
            Self::Int(value) => Argument::Int(value),
            Self::Uid(uid) => Argument::Uid(uid),
            Self::Spelt(text) => Argument::Spelt(text.into_owned().into()),
        }
    }

    /// Its meaning in a place of this `kind`, unless it does not parse.
    pub(crate) fn value(&self, kind: Kind) -> Option<Value<'_>> {
        match self {
            Self::Int(value) => Some(Value::Int(*value)),
            Self::Uid(uid) => Some(Value::Uid(*uid)),
            Self::Spelt(text) => Value::read(text, kind),
        }
    }

    /// Says that it does not parse.
    pub(crate) fn complaint(&self, parameter: &Parameter) -> String {
        let (name, wanted) = (parameter.name, parameter.kind.looks_like());
        let mut spelling = String::new();
        self.spell(&mut spelling);
        format!("{name} must be {wanted}, but is `{}`", excerpt(&spelling))
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Int(value) => out.put(itoa::Buffer::new().format(*value).as_bytes()),
            Self::Uid(uid) => out.put(&uid.digits()),
            Self::Spelt(text) => out.put(text),
        }
    }

    /// Appends it as a listing spells it, with bytes that are not plain ASCII escaped.
    pub(crate) fn spell(&self, out: &mut String) {
        match self {
            Self::Int(value) => out.push_str(itoa::Buffer::new().format(*value)),
            Self::Uid(uid) => out.extend(uid.digits().map(char::from)),
            Self::Spelt(text) => out.extend(text.escape_ascii().map(char::from)),
        }
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Int(value) => {
                usize::from(*value < 0)
                    + value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize
                    + 1
            }
            Self::Uid(_) => 8,
            Self::Spelt(text) => text.len(),
        }
    }
}

impl<'s> Value<'s> {
    fn read(text: &'s [u8], kind: Kind) -> Option<Self> {
        let int = || str::from_utf8(text).ok()?.parse().ok().map(Self::Int);
        let word = (!text.is_empty()).then_some(Self::Word(text));
        match kind {
            Kind::Who if matches!(text, b"0" | b"1") => int(),
            Kind::Uid(_) | Kind::Who => Uid::from_hex(text).map(Self::Uid),
            Kind::Word => word,
            Kind::Unknown => int().or(word),
            _ => int(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unusual_spelling_is_kept_as_text() {
        let read = |text: &'static str, kind| Argument::read(text.as_bytes(), kind, Cow::Borrowed);
        assert_eq!(read("-7", Kind::Int), Argument::Int(-7));
        assert_eq!(read("1", Kind::Who), Argument::Int(1));
        assert_eq!(read("0000A004", Kind::Who), Argument::Uid(Uid(0xA004)));
        assert_eq!(read("0", Kind::Int), Argument::Int(0));
        for (text, kind) in [
            ("+7", Kind::Int),
            ("07", Kind::Int),
            ("-0", Kind::Int),
            ("0000a004", Kind::Who),
            ("7", Kind::Word),
        ] {
            assert_eq!(read(text, kind), Argument::Spelt(text.as_bytes().into()));
        }
    }
}
