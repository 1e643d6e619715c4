//! The kinds of arguments that commands take.

use std::fmt;

use opproof_base::Op;

use super::animation::Animation;
use super::uid::TableId;
use super::values;

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
}

/// What an argument holds. Its position decides this, never its look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    /// A number that the game's own scripts leave out.
    Optional,
    /// An index from 0 to this.
    UpTo(i32),
    Label,
    Enum(values::Values),
    /// Yes or no, with the names of 0 and 1.
    Flag(values::Values),
    /// An enumeration whose unlisted values are faults.
    Strict(values::Values),
    Camera,
    Animation,
    /// A row of one of these tables.
    Uid(&'static [TableId]),
    Word,
    /// Exactly `0` for this NPC or `1` for the player, or else the UID of an NPC.
    Who,
    Unknown,
}

impl Parameter {
    /// Whether it names a row of dialog, so that a listing can give the text in its place.
    pub(crate) fn takes_text(&self) -> bool {
        self.kind.tables().contains(&TableId::Dialog)
    }

    /// Says that `value` is not among those listed for it.
    pub(crate) fn misfit(&self, value: i32) -> Option<String> {
        let allowed = match self.kind {
            _ if self.kind.name_of(value).is_some() => return None,
            Kind::UpTo(last) if !(0..=last).contains(&value) => format!("from 0 to {last}"),
            Kind::Enum(values) | Kind::Flag(values) | Kind::Strict(values) => {
                let numbers: Vec<_> = values.iter().map(|(number, _)| number.to_string()).collect();
                format!("one of {}", numbers.join(", "))
            }
            Kind::Camera | Kind::Animation => format!("a known {}", self.kind),
            _ => return None,
        };
        Some(format!("{} is {value}, which is not {allowed}", self.name))
    }
}

impl Kind {
    /// The name of a listed value.
    pub(crate) fn name_of(self, value: i32) -> Option<&'static str> {
        match self {
            Self::Enum(values) | Self::Flag(values) | Self::Strict(values) => {
                values.iter().find(|(listed, _)| *listed == value).map(|(_, name)| *name)
            }
            Self::Camera => values::camera(value),
            Self::Animation => Animation(value).op().map(Op::name),
            _ => None,
        }
    }

    /// The tables that a UID in this place can name a row of.
    pub(crate) fn tables(self) -> &'static [TableId] {
        match self {
            Self::Uid(tables) => tables,
            Self::Who => &[TableId::Npcs],
            _ => &[],
        }
    }

    /// What an argument of this kind must look like, for messages.
    pub(crate) fn looks_like(self) -> &'static str {
        match self {
            Self::Uid(_) => "a UID of up to 8 hex digits",
            Self::Who => "0, 1 or the UID of an NPC",
            Self::Word | Self::Unknown => "a word",
            _ => "a whole number of 32 bits",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Optional => f.write_str("optional int"),
            Self::UpTo(last) => write!(f, "int(0..{last})"),
            Self::Label => f.write_str("label"),
            Self::Enum(values) | Self::Flag(values) | Self::Strict(values) => {
                let values: Vec<_> = values.iter().map(|(n, name)| format!("{n}={name}")).collect();
                write!(f, "enum({})", values.join("; "))
            }
            Self::Camera => f.write_str("camera mode"),
            Self::Animation => f.write_str("animation type"),
            Self::Uid(tables) => {
                let nouns: Vec<_> = tables.iter().map(|table| table.noun()).collect();
                write!(f, "uid({})", nouns.join(" or "))
            }
            Self::Word => f.write_str("word"),
            Self::Who => f.write_str("0, 1 or uid(NPC)"),
            Self::Unknown => f.write_str("unknown"),
        }
    }
}
