//! The six tables of the database, and the UIDs that name their rows.

use std::fmt;

use opproof_base::Result;
use opproof_base::listing::Token;

/// The identity of a row of the database. Its low four bits should be its table's number minus one.
///
/// It is shown as eight hex digits, and converts to and from a `u32`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Uid(pub(crate) u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TableId {
    Fairies = 1,
    Texts,
    Spells,
    Items,
    Npcs,
    Dialog,
}

impl Uid {
    /// Reads hex digits with no prefix, in either case.
    pub(crate) fn from_hex(digits: &[u8]) -> Option<Self> {
        let push = |value: u32, &digit: &u8| {
            Some(value.checked_mul(16)? | char::from(digit).to_digit(16)?)
        };
        digits.iter().try_fold(0, push).filter(|_| !digits.is_empty()).map(Self)
    }

    /// Reads a UID as a person types it, with or without `0x`.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        Self::from_hex(text.strip_prefix("0x").unwrap_or(text).as_bytes())
    }

    pub(crate) fn parse(token: Token<'_>) -> Result<Self> {
        Self::from_text(token.word()).ok_or_else(|| token.expected("a UID of up to 8 hex digits"))
    }

    /// A UID of `table` that has the upper 28 of these bits.
    pub(crate) fn in_table(bits: u32, table: TableId) -> Self {
        Self(bits & !0xF | u32::from(table.number() - 1))
    }

    /// Its usual spelling.
    pub(crate) fn digits(self) -> [u8; 8] {
        std::array::from_fn(|index| b"0123456789ABCDEF"[(self.0 >> (28 - 4 * index)) as usize & 15])
    }

    /// The table that its low bits name.
    pub(crate) fn table(self) -> Option<TableId> {
        TableId::from_number((self.0 & 0xF) as u8 + 1)
    }
}

impl From<u32> for Uid {
    fn from(bits: u32) -> Self {
        Self(bits)
    }
}

impl From<Uid> for u32 {
    fn from(uid: Uid) -> Self {
        uid.0
    }
}

impl TryFrom<String> for Uid {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::from_text(&text).ok_or_else(|| format!("`{text}` is no UID of up to 8 hex digits"))
    }
}

impl fmt::Display for Uid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(&self.digits()).unwrap_or_default())
    }
}

impl TableId {
    pub(crate) const ALL: [Self; 6] =
        [Self::Fairies, Self::Texts, Self::Spells, Self::Items, Self::Npcs, Self::Dialog];

    pub(crate) fn from_number(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.number() == number)
    }

    pub(crate) fn number(self) -> u8 {
        self as u8
    }

    pub(crate) fn file_name(self) -> &'static str {
        const NAMES: [&str; 6] = [
            "_fb0x01.fbs",
            "_fb0x02.fbs",
            "_fb0x03.fbs",
            "_fb0x04.fbs",
            "_fb0x05.fbs",
            "_fb0x06.fbs",
        ];
        NAMES[usize::from(self.number() - 1)]
    }

    /// What one of its rows is called.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Fairies => "fairy",
            Self::Texts => "text",
            Self::Spells => "spell",
            Self::Items => "item",
            Self::Npcs => "NPC",
            Self::Dialog => "dialog",
        }
    }
}
