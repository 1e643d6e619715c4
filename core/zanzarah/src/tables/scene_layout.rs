//! How the layout of a scene's sections is written down. `scene_sections` holds the layouts.

use std::fmt;

use super::uid::TableId;
use super::values::Values;

/// A section: some fields, and then some lists.
pub(crate) struct SectionLayout {
    /// Its name, which a file stores in square brackets.
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) head: &'static [Field],
    pub(crate) lists: &'static [ListLayout],
    /// A fixed word after the last list.
    pub(crate) end_marker: Option<u32>,
}

pub(crate) struct ListLayout {
    /// What the listing calls one item.
    pub(crate) item: &'static str,
    pub(crate) fields: &'static [Field],
    pub(crate) condition: Condition,
    /// Whether a count precedes the items. If not, there are as many as in the first list.
    pub(crate) has_count: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) storage: Storage,
    pub(crate) role: Role,
    pub(crate) condition: Condition,
    /// The numbers that are known to occur. The listing shows a name that is not empty.
    pub(crate) values: Values,
    /// Whether any other number leaves it unknown which bytes follow.
    pub(crate) is_closed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    U8,
    U32,
    I32,
    /// The UID of a row in this table.
    RowOf(TableId),
    Floats(usize),
    /// A count, and that many `u32`s.
    Ids,
    /// A length, and that many bytes.
    Text,
    Bytes(usize),
}

/// What a field is to the listing. The last three are left out of it if they are zero or empty.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It identifies its item, and is written first and with no name.
    Key,
    Required,
    Optional,
    /// Its meaning is not known, so it counts as opaque.
    Unknown,
    /// No reader uses it.
    Padding,
}

/// When a field or a list is stored. It names an earlier field of the item or of the section's head.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Condition {
    Always,
    OneOf(&'static str, &'static [u32]),
    NoneOf(&'static str, &'static [u32]),
    AtLeast(&'static str, u32),
}

impl Field {
    pub(super) const fn new(name: &'static str, storage: Storage, role: Role) -> Self {
        Self { name, storage, role, condition: Condition::Always, values: &[], is_closed: false }
    }

    pub(super) const fn when(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    pub(super) const fn usually(self, values: Values) -> Self {
        Self { values, ..self }
    }

    pub(super) const fn only(self, values: Values) -> Self {
        Self { values, is_closed: true, ..self }
    }

    /// The name of a number, if it has one.
    pub(crate) fn name_of(&self, number: u32) -> Option<&'static str> {
        let listed = self.values.iter().find(|&&(listed, _)| listed as u32 == number);
        listed.map(|&(_, name)| name).filter(|name| !name.is_empty())
    }

    pub(crate) fn allows(&self, number: u32) -> bool {
        !self.is_closed || self.values.iter().any(|&(listed, _)| listed as u32 == number)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::U8 => f.write_str("u8"),
            Self::U32 => f.write_str("u32"),
            Self::I32 => f.write_str("i32"),
            Self::RowOf(table) => write!(f, "uid({})", table.noun()),
            Self::Floats(1) => f.write_str("f32"),
            Self::Floats(count) => write!(f, "f32[{count}]"),
            Self::Ids => f.write_str("list of u32"),
            Self::Text => f.write_str("string"),
            Self::Bytes(count) => write!(f, "u8[{count}]"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join("/");
        match self {
            Self::Always => Ok(()),
            Self::OneOf(field, numbers) => write!(f, " if {field} is {}", list(numbers)),
            Self::NoneOf(field, numbers) => write!(f, " unless {field} is {}", list(numbers)),
            Self::AtLeast(field, least) => write!(f, " from {field} {least} on"),
        }
    }
}
