//! The elements of an array, which are all of one kind.

use super::id::ObjectId;
use crate::model::attachment::Attachment;
use crate::tables::storage::ElementKind;
use opproof_base::bytes::Put;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Element {
    I32(i32),
    I64(i64),
    Id(ObjectId),
    Script(Attachment),
    Spell([u32; 8]),
}

/// A list for each kind, so that a number takes no more room than in the file.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Elements {
    I32(Vec<i32>),
    I64(Vec<i64>),
    Id(Vec<ObjectId>),
    Script(Vec<Attachment>),
    Spell(Vec<[u32; 8]>),
}

impl Elements {
    /// Reads as many as `packed` holds.
    #[inline(always)]
    pub(crate) fn read(of: ElementKind, packed: &[u8]) -> Self {
        fn each<const N: usize, T>(packed: &[u8], read: impl Fn(&[u8; N]) -> T) -> Vec<T> {
            packed.as_chunks().0.iter().map(read).collect()
        }
        match of {
            ElementKind::I32 => Self::I32(each(packed, |bytes| i32::from_le_bytes(*bytes))),
            ElementKind::I64 => Self::I64(each(packed, |bytes| i64::from_le_bytes(*bytes))),
            ElementKind::Id => Self::Id(each(packed, ObjectId::from_bytes)),
            ElementKind::Script => Self::Script(each(packed, Attachment::from_bytes)),
            ElementKind::Spell => Self::Spell(each(packed, |bytes: &[u8; 32]| {
                std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word]))
            })),
        }
    }

    #[inline]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::I32(all) => out.extend(all.iter().flat_map(|number| number.to_le_bytes())),
            Self::I64(all) => out.extend(all.iter().flat_map(|number| number.to_le_bytes())),
            Self::Id(all) => all.iter().for_each(|id| id.write(out)),
            Self::Script(all) => all.iter().for_each(|attachment| attachment.write(out)),
            Self::Spell(all) => all.iter().for_each(|&words| out.put_u32s(words)),
        }
    }

    pub(crate) fn of(&self) -> ElementKind {
        match self {
            Self::I32(_) => ElementKind::I32,
            Self::I64(_) => ElementKind::I64,
            Self::Id(_) => ElementKind::Id,
            Self::Script(_) => ElementKind::Script,
            Self::Spell(_) => ElementKind::Spell,
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::I32(all) => all.len(),
            Self::I64(all) => all.len(),
            Self::Id(all) => all.len(),
            Self::Script(all) => all.len(),
            Self::Spell(all) => all.len(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Element> {
        (0..self.len()).map(move |place| match self {
            Self::I32(all) => Element::I32(all[place]),
            Self::I64(all) => Element::I64(all[place]),
            Self::Id(all) => Element::Id(all[place]),
            Self::Script(all) => Element::Script(all[place]),
            Self::Spell(all) => Element::Spell(all[place]),
        })
    }

    /// Adds one, which must be of their kind.
    pub(crate) fn push(&mut self, element: Element) {
        match (self, element) {
            (Self::I32(all), Element::I32(number)) => all.push(number),
            (Self::I64(all), Element::I64(number)) => all.push(number),
            (Self::Id(all), Element::Id(id)) => all.push(id),
            (Self::Script(all), Element::Script(attachment)) => all.push(attachment),
            (Self::Spell(all), Element::Spell(words)) => all.push(words),
            (all, _) => debug_assert!(false, "{element:?} is no {:?}", all.of()),
        }
    }
}
