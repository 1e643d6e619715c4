//! The object record, which is a whole `.mob` file and the end of a sector.

pub(crate) mod array;
mod bitmap;
mod edit;
pub(crate) mod elements;
pub(crate) mod id;

use std::iter::once_with;

use array::Array;
use elements::Element;
use id::{Guid, ObjectId, Target};

use super::attachment::Attachment;
use super::float::Float;
use crate::tables::field::{self, Field, ObjectType};
use crate::tables::storage::Storage;
use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, ErrorKind, Result};

pub(crate) const VERSION: u32 = 0x77;

/// Where the parts of the header lie.
pub(crate) const PROTOTYPE_OFFSET: usize = 4;
pub(crate) const ID_OFFSET: usize = 28;
pub(crate) const TYPE_OFFSET: usize = 52;
pub(crate) const BITMAP_OFFSET: usize = 58;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Object {
    pub(crate) object_type: ObjectType,
    /// Always of the prototype kind.
    pub(crate) prototype: ObjectId,
    /// Always null or permanent.
    pub(crate) id: ObjectId,
    /// The stored count of fields, if it is not that of the set bits.
    pub(crate) wrong_count: Option<u16>,
    /// The set bits that its type does not own, which have no value, in ascending order.
    pub(crate) stray_bits: Vec<u32>,
    /// In ascending order of their bits.
    pub(crate) entries: Vec<Entry>,
}

/// A field that an object sets, and so does not inherit.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub(crate) field: Field,
    /// The presence byte. It is 1 where the storage has none, and 0 only with [`Value::Absent`].
    pub(crate) presence: u8,
    pub(crate) value: Value,
}

#[derive(Debug, Clone, PartialEq)]
#[repr(u32)]
pub(crate) enum Value {
    Absent,
    I32(i32),
    F32(Float),
    I64(i64),
    Id(ObjectId),
    /// A string, and the byte after it that should be NUL.
    Text(Vec<u8>, u8),
    Array(Array),
}

/// An object's own script array. Offsets count from the start of the object.
#[derive(Debug)]
pub(crate) struct OwnScripts {
    pub(crate) offset: usize,
    /// Each element's index, content and offset.
    pub(crate) elements: Vec<(u32, Attachment, usize)>,
}

impl Object {
    /// Reads a `.mob` file, which holds one object and nothing after it.
    #[inline(always)]
    pub(crate) fn read_file(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let object = Self::read(&mut reader)?;
        if !reader.rest().is_empty() {
            let message = format!(
                "the file goes on after the object's last field, to offset {}",
                bytes.len()
            );
            return Err(Error::new(ErrorKind::Trailing, reader.offset(), message));
        }
        Ok(object)
    }

    #[inline(always)]
    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let start = reader.offset();
        let refuse = |kind, offset, message: String| Error::new(kind, start + offset, message);
        let version = reader.u32("the object's version")?;
        if version != VERSION {
            let message = format!("the object's version is {version:#x}, and must be {VERSION:#x}");
            return Err(refuse(ErrorKind::Version, 0, message));
        }
        let prototype = ObjectId::read(reader, "the prototype id")?;
        if !matches!(prototype.target(), Target::Prototype { .. }) {
            let message =
                format!("the prototype id has kind {}, and must have 1", prototype.kind());
            return Err(refuse(ErrorKind::Value, PROTOTYPE_OFFSET, message));
        }
        let id = ObjectId::read(reader, "the object's id")?;
        if !matches!(id.target(), Target::Null { .. } | Target::Permanent(_)) {
            let message = format!("the object's id has kind {}, and must have 0 or 2", id.kind());
            return Err(refuse(ErrorKind::Value, ID_OFFSET, message));
        }
        let number = reader.u32("the object type")?;
        let object_type = ObjectType::from_number(number).ok_or_else(|| {
            let message = format!("the object type is {number}, and must be from 0 to 16");
            refuse(ErrorKind::Value, TYPE_OFFSET, message)
        })?;
        let count = reader.u16("the field count")?;

        let owned = object_type.full_bitmap();
        let bitmap = reader.take(4 * owned.len(), "the field bitmap")?.as_chunks().0;
        let entries = Vec::with_capacity((32 * owned.len()).min(count.into()));
        let mut object =
            Self { object_type, prototype, id, wrong_count: None, stray_bits: Vec::new(), entries };
        let Self { entries, stray_bits, .. } = &mut object;
        let words = bitmap.iter().map(|&word| u32::from_le_bytes(word)).enumerate();
        for (index, word) in words.filter(|&(_, word)| word != 0) {
            let (index, owned) = (index as u32, owned[index]);
            if word & !owned != 0 {
                stray_bits.extend(bitmap::bits_of(word & !owned, index));
            }
            for field in bitmap::bits_of(word & owned, index).map(Field::of_owned_bit) {
                let blank = || Entry { field, presence: 1, value: Value::Absent };
                entries.extend(once_with(blank));
                let last = entries.len() - 1;
                entries[last].read(reader).map_err(|error| error.within(field.name()))?;
            }
        }
        object.keep_count(count);
        Ok(object)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_u32(VERSION);
        self.prototype.write(out);
        self.id.write(out);
        out.put_u32(self.object_type.number());
        out.put_u16(self.wrong_count.unwrap_or(self.set_bits()));
        let mut words = [0; field::WORDS];
        let mut set = |bit: u32| words[bit as usize / 32] |= 1 << (bit % 32);
        self.entries.iter().for_each(|entry| set(entry.field.bit()));
        self.stray_bits.iter().for_each(|&bit| set(bit));
        let words = &words[..self.object_type.full_bitmap().len()];
        out.extend(words.iter().flat_map(|word: &u32| word.to_le_bytes()));
        self.entries.iter().for_each(|entry| entry.write(out));
    }

    pub(crate) fn size(&self) -> usize {
        self.header_size() + self.entries.iter().map(Entry::size).sum::<usize>()
    }

    pub(crate) fn prototype(&self) -> u32 {
        match self.prototype.target() {
            Target::Prototype { number, .. } => number,
            _ => 0,
        }
    }

    pub(crate) fn guid(&self) -> Option<Guid> {
        match self.id.target() {
            Target::Permanent(guid) => Some(guid),
            _ => None,
        }
    }

    /// Whether `part` names it, as the object at `index` of its file: by number or by GUID.
    pub(crate) fn is_called(&self, part: &str, index: usize) -> bool {
        match Guid::from_text(part) {
            Some(guid) => self.guid() == Some(guid),
            None => {
                let number = part.strip_prefix(self.object_type.name()).unwrap_or(part);
                number.trim_start_matches('#').parse() == Ok(index)
            }
        }
    }

    /// Its own script array, or `None` if it inherits its prototype's.
    pub(crate) fn own_scripts(&self) -> Option<OwnScripts> {
        let place = self.entries.iter().position(|entry| entry.field == Field::SCRIPTS)?;
        let offset =
            self.header_size() + self.entries[..place].iter().map(Entry::size).sum::<usize>();
        let array = match &self.entries[place].value {
            Value::Array(array) => Some(array),
            _ => None,
        };
        let offsets = (offset + 1 + Array::HEAD_SIZE..).step_by(Attachment::SIZE);
        let elements = array.into_iter().flat_map(Array::iter).zip(offsets);
        let elements = elements.filter_map(|(element, offset)| match element {
            (index, Element::Script(attachment)) => Some((index, attachment, offset)),
            _ => None,
        });
        Some(OwnScripts { offset, elements: elements.collect() })
    }

    pub(crate) fn header_size(&self) -> usize {
        BITMAP_OFFSET + 4 * self.object_type.words()
    }

    pub(crate) fn set_bits(&self) -> u16 {
        (self.entries.len() + self.stray_bits.len()) as u16
    }

    /// Remembers a stored count of fields if the encoder would work out another.
    pub(crate) fn keep_count(&mut self, count: u16) {
        if count != self.set_bits() {
            self.wrong_count = Some(count);
        }
    }
}

impl Entry {
    /// Reads it in place. One that was returned would be copied at the size of the largest.
    #[inline(always)]
    fn read(&mut self, reader: &mut Reader<'_>) -> Result<()> {
        let what = "the value";
        let mut is_present = |reader: &mut Reader<'_>| {
            self.presence = reader.u8("the presence byte")?;
            Ok::<_, Error>(self.presence != 0)
        };
        let mut set = |value| self.value = value;
        match self.field.storage() {
            Storage::I32 => set(Value::I32(reader.i32(what)?)),
            Storage::F32 => set(Value::F32(Float(reader.u32(what)?))),
            Storage::I64 if is_present(reader)? => set(Value::I64(reader.u64(what)? as i64)),
            Storage::Id if is_present(reader)? => {
                let offset = reader.offset();
                set(Value::id(ObjectId::read(reader, what)?, offset)?);
            }
            Storage::Text if is_present(reader)? => {
                let text = reader.sized("the string")?.to_vec();
                set(Value::Text(text, reader.u8("the string's end")?));
            }
            Storage::Array(of) if is_present(reader)? => {
                set(Value::Array(Array::read(of, reader)?))
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        match &self.value {
            Value::I32(value) => out.put_i32(*value),
            Value::F32(value) => out.put_u32(value.0),
            Value::Absent => out.push(self.presence),
            Value::I64(value) => {
                out.push(self.presence);
                out.put(&value.to_le_bytes());
            }
            Value::Id(id) => {
                out.push(self.presence);
                id.write(out);
            }
            Value::Text(text, end) => {
                out.push(self.presence);
                out.put_sized(text);
                out.push(*end);
            }
            Value::Array(array) => {
                out.push(self.presence);
                array.write(out);
            }
        }
    }

    pub(crate) fn size(&self) -> usize {
        let value = match &self.value {
            Value::Absent => 0,
            Value::I32(_) | Value::F32(_) => 4,
            Value::I64(_) => 8,
            Value::Id(_) => ObjectId::SIZE,
            Value::Text(text, _) => 4 + text.len() + 1,
            Value::Array(array) => array.size(),
        };
        usize::from(self.field.storage().has_presence()) + value
    }
}

impl Value {
    /// The value of an id field, which the game refuses to load if it is transient.
    #[inline(always)]
    pub(crate) fn id(id: ObjectId, offset: usize) -> Result<Self> {
        if id.is_transient() {
            let message = format!("an id of kind {:#x} exists only in a running game", id.kind());
            return Err(Error::new(ErrorKind::Value, offset, message));
        }
        Ok(Self::Id(id))
    }
}
