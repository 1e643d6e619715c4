//! The ways in which an editor or a spreadsheet can save a table so that the game misreads it.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SavingMistake {
    Utf16,
    ByteOrderMark,
    /// Cells are split by something other than tabs, which is named.
    Separator(&'static str),
}

impl SavingMistake {
    /// Looks at the first line of a table that is not blank.
    pub(crate) fn of(table: &[u8]) -> Option<Self> {
        let line = table.split(|byte| matches!(byte, b'\n' | b'\r')).find(|l| !l.is_empty())?;
        let is_split_by = |separator| !line.contains(&b'\t') && line.contains(&separator);
        match line {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, _, 0, ..] | [_, 0, _, 0, ..] => {
                Some(Self::Utf16)
            }
            _ if is_split_by(b';') => Some(Self::Separator("semicolons")),
            _ if is_split_by(b',') => Some(Self::Separator("commas")),
            [0xEF, 0xBB, 0xBF, ..] => Some(Self::ByteOrderMark),
            _ => None,
        }
    }

    /// Whether no row at all can be read from a table.
    pub(crate) fn loses_all_of(table: &[u8]) -> bool {
        Self::of(table).is_some_and(|mistake| mistake != Self::ByteOrderMark)
    }
}

impl fmt::Display for SavingMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Utf16 => f.write_str("this table is saved as UTF-16, so no row can be read"),
            Self::ByteOrderMark => {
                f.write_str("this table starts with a byte order mark, which spoils its first row")
            }
            Self::Separator(name) => {
                write!(f, "this table has {name} in place of tabs, so no row can be read")
            }
        }
    }
}
