//! How the value of a field is stored in a file.

/// How a field's value is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Storage {
    I32,
    F32,
    I64,
    Id,
    Text,
    Array(ElementKind),
}

/// What the elements of an array are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ElementKind {
    I32,
    I64,
    Id,
    Script,
    Spell,
}

impl Storage {
    /// Whether a byte before the value says that there is one.
    pub(crate) fn has_presence(self) -> bool {
        !matches!(self, Self::I32 | Self::F32)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::I32 => "i32",
            Self::F32 => "f32",
            Self::I64 => "i64",
            Self::Id => "id",
            Self::Text => "string",
            Self::Array(ElementKind::I32) => "array_i32",
            Self::Array(ElementKind::I64) => "array_i64",
            Self::Array(ElementKind::Id) => "array_id",
            Self::Array(ElementKind::Script) => "array_script",
            Self::Array(ElementKind::Spell) => "array_spell",
        }
    }
}

impl ElementKind {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::I32 | Self::I64)
    }

    /// The bytes of one element.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::I32 => 4,
            Self::I64 => 8,
            Self::Id => 24,
            Self::Script => 12,
            Self::Spell => 32,
        }
    }
}
