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
    pub(crate) fn read(text: Cow<'a, [u8]>, kind: Kind) -> Self {
        match Value::read(&text, kind) {
            Some(Value::Int(value)) if itoa::Buffer::new().format(value).as_bytes() == &*text => {
                Self::Int(value)
            }
            Some(Value::Uid(uid)) if uid.digits() == *text => Self::Uid(uid),
            _ => Self::Spelt(text),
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
        format!("{name} must be {wanted}, but is `{}`", excerpt(&self.to_string()))
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Int(value) => out.put(itoa::Buffer::new().format(*value).as_bytes()),
            Self::Uid(uid) => out.put(&uid.digits()),
            Self::Spelt(text) => out.put(text),
        }
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Int(value) => itoa::Buffer::new().format(*value).len(),
            Self::Uid(_) => 8,
            Self::Spelt(text) => text.len(),
        }
    }
}

impl std::fmt::Display for Argument<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Int(value) => value.fmt(f),
            Self::Uid(uid) => uid.fmt(f),
            Self::Spelt(text) => text.escape_ascii().fmt(f),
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
        let read = |text: &'static str, kind| Argument::read(text.as_bytes().into(), kind);
        assert_eq!(read("-7", Kind::Int), Argument::Int(-7));
        assert_eq!(read("1", Kind::Who), Argument::Int(1));
        assert_eq!(read("0000A004", Kind::Who), Argument::Uid(Uid(0xA004)));
        for (text, kind) in [("+7", Kind::Int), ("0000a004", Kind::Who), ("7", Kind::Word)] {
            assert_eq!(read(text, kind), Argument::Spelt(text.as_bytes().into()));
        }
    }
}
