//! The fields of a scene's section or of one of its items, read and written by their layout.

use std::borrow::Cow;
use std::fmt;

use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, ErrorKind, Result};

use crate::tables::{Condition, Field, Storage};

/// The fields that are stored, in the order of their bytes.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Record<'a>(pub(crate) Vec<(&'static Field, FieldValue<'a>)>);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FieldValue<'a> {
    Number(u32),
    /// Ids, or the bits of floats: a NaN must keep its own.
    Words(Vec<u32>),
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Record<'a> {
    /// Takes a value from `next` for each of `fields` whose condition holds.
    pub(crate) fn build<E>(
        fields: &'static [Field],
        head: &Record<'_>,
        mut next: impl FnMut(&'static Field) -> Result<FieldValue<'a>, E>,
    ) -> Result<Self, E> {
        let mut record = Self(Vec::with_capacity(fields.len()));
        for field in fields {
            if record.meets(field.condition, head) {
                record.0.push((field, next(field)?));
            }
        }
        Ok(record)
    }

    /// A number that a closed field does not list is an error of the kind `Unsupported`.
    pub(super) fn read(
        reader: &mut Reader<'a>,
        fields: &'static [Field],
        head: &Record<'_>,
    ) -> Result<Self> {
        Self::build(fields, head, |field| match FieldValue::read(reader, field)? {
            FieldValue::Number(number) if !field.allows(number) => {
                let message = format!("the layout for {} {number} is not known", field.name);
                Err(Error::new(ErrorKind::Unsupported, reader.offset(), message))
            }
            value => Ok(value),
        })
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        for (field, value) in &self.0 {
            match (value, field.storage) {
                (FieldValue::Number(number), Storage::U8) => out.push(*number as u8),
                (FieldValue::Number(number), _) => out.put_u32(*number),
                (FieldValue::Words(words), storage) => {
                    if storage == Storage::Ids {
                        out.put_len(words.len());
                    }
                    words.iter().for_each(|&word| out.put_u32(word));
                }
                (FieldValue::Bytes(text), Storage::Text) => out.put_sized(text),
                (FieldValue::Bytes(bytes), _) => out.put(bytes),
            }
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.0.iter().map(|(field, value)| value.size(field.storage)).sum()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&FieldValue<'a>> {
        self.0.iter().find(|(field, _)| field.name == name).map(|(_, value)| value)
    }

    pub(crate) fn number(&self, name: &str) -> Option<u32> {
        match self.get(name)? {
            FieldValue::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Whether a condition holds for its own fields, or else for those of its section's `head`.
    pub(crate) fn meets(&self, condition: Condition, head: &Record<'_>) -> bool {
        let number = |name| self.number(name).or_else(|| head.number(name)).unwrap_or_default();
        match condition {
            Condition::Always => true,
            Condition::OneOf(name, numbers) => numbers.contains(&number(name)),
            Condition::NoneOf(name, numbers) => !numbers.contains(&number(name)),
            Condition::AtLeast(name, least) => number(name) >= least,
        }
    }
}

impl<'a> FieldValue<'a> {
    fn read(reader: &mut Reader<'a>, field: &Field) -> Result<Self> {
        let words = |reader: &mut Reader<'_>, count: usize| {
            let words = reader.take(4 * count, field.name)?.as_chunks().0;
            Ok(Self::Words(words.iter().copied().map(u32::from_le_bytes).collect()))
        };
        match field.storage {
            Storage::U8 => Ok(Self::Number(reader.u8(field.name)?.into())),
            Storage::U32 | Storage::I32 | Storage::RowOf(_) => {
                reader.u32(field.name).map(Self::Number)
            }
            Storage::Floats(count) => words(reader, count),
            Storage::Ids => reader.count(4, field.name).and_then(|count| words(reader, count)),
            Storage::Text => Ok(Self::Bytes(reader.sized(field.name)?.into())),
            Storage::Bytes(count) => Ok(Self::Bytes(reader.take(count, field.name)?.into())),
        }
    }

    /// The value of a field that a listing leaves out.
    pub(crate) fn zero(storage: Storage) -> Self {
        match storage {
            Storage::U8 | Storage::U32 | Storage::I32 | Storage::RowOf(_) => Self::Number(0),
            Storage::Floats(count) => Self::Words(vec![0; count]),
            Storage::Ids => Self::Words(Vec::new()),
            Storage::Text => Self::Bytes(Cow::default()),
            Storage::Bytes(count) => Self::Bytes(vec![0; count].into()),
        }
    }

    /// Its bytes in the file, with any count or length.
    pub(crate) fn size(&self, storage: Storage) -> usize {
        let prefix = if matches!(storage, Storage::Ids | Storage::Text) { 4 } else { 0 };
        match self {
            Self::Number(_) if storage == Storage::U8 => 1,
            Self::Number(_) => 4,
            Self::Words(words) => prefix + 4 * words.len(),
            Self::Bytes(bytes) => prefix + bytes.len(),
        }
    }
}

/// Floats joined by commas, each in the shortest form that reads back to the same bits.
pub(crate) struct FloatList<'w>(pub(crate) &'w [u32]);

impl fmt::Display for FloatList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &bits) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            match f32::from_bits(bits) {
                float if float.is_finite() => write!(f, "{float:?}")?,
                _ => write!(f, "0x{bits:08X}")?,
            }
        }
        Ok(())
    }
}
