//! What the decoder finds wrong on its way. The bytes are kept all the same.

use std::fmt;

use crate::tables::address::Long;
use crate::tables::commands::Command;
use crate::tables::layout::Unreadable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fault {
    /// The item that is at fault, or the byte at which a path stopped.
    pub(crate) offset: usize,
    pub(crate) problem: Problem,
    /// The address of that place, in the mirror through which it was reached.
    pub(crate) address: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Problem {
    /// A command cannot be read.
    Command(Command, Unreadable),
    /// An instruction or a table cannot be read.
    Code(Unreadable),
    /// A record or the header of a spawn list cannot be read.
    Record(Unreadable),
    UnknownRecord(u8),
    /// What starts here would take in bytes that were read as something else.
    Overlap,
    /// A target lies inside another item, or is an item of the wrong kind.
    Inside(u32),
    NotRom(u32),
    /// A target lies in a ROM's unused space.
    Blank(u32),
    /// One of the user's entries lies outside the file.
    EntryOutside(u32),
    /// An immediate operand is reached with both widths.
    WidthConflict,
    /// An immediate operand is reached only after the widths were lost.
    WidthUnknown,
    /// A jump of a spawn list closes a loop.
    ListLoop,
    /// A choice table has this many options, and its catalog offers more.
    ShortChoices(usize),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Command(command, reason) => {
                write!(f, "decoding stops at command {:02X}: {reason}", command.code())
            }
            Self::Code(reason) => write!(f, "decoding stops here: {reason}"),
            Self::Record(reason) => write!(f, "this part of a spawn list cannot be read: {reason}"),
            Self::UnknownRecord(tag) => {
                write!(f, "decoding stops here: no known spawn record starts with ${tag:02X}")
            }
            Self::Overlap => {
                f.write_str("decoding stops here: this runs into bytes that were read another way")
            }
            Self::Inside(to) => {
                write!(f, "{} lies inside an instruction, a record or a table", Long(to))
            }
            Self::NotRom(to) => write!(f, "{} is outside the ROM", Long(to)),
            Self::Blank(to) => write!(f, "{} is blank space in the ROM", Long(to)),
            Self::EntryOutside(to) => write!(f, "the entry {} is outside the file", Long(to)),
            Self::WidthConflict => {
                f.write_str("this operand is reached both as 8 bits and as 16 bits")
            }
            Self::WidthUnknown => f.write_str(
                "decoding stops here: after `plp` or `xce` this operand's width is not known",
            ),
            Self::ShortChoices(options) => write!(
                f,
                "this choice table is cut short: its catalog offers 2 options, and it has {options}"
            ),
            Self::ListLoop => f.write_str("this jump makes the spawn list loop"),
        }
    }
}
