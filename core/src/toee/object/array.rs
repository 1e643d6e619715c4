//! Sparse arrays: packed elements, and after them a bitmap of their indices.

use super::bitmap;
use super::id::ObjectId;
use crate::bytes::{Put, Reader};
use crate::toee::attachment::Attachment;
use crate::toee::field::Of;
use crate::{Error, ErrorKind, Result, limits};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Array {
    pub(super) of: Of,
    /// A handle from the run that saved the file.
    pub(super) junk: [u8; 4],
    /// The length of the bitmap, which may be more than the indices need.
    pub(super) words: usize,
    /// The elements with their indices, in ascending order.
    pub(super) elements: Vec<(u32, Element)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Element {
    I32(i32),
    I64(i64),
    Id(ObjectId),
    Script(Attachment),
    Spell([u32; 8]),
}

impl Array {
    /// The element size, the count and the junk.
    pub(super) const HEAD_SIZE: usize = 12;

    /// The game starts every array with a bitmap of this length.
    const USUAL_WORDS: usize = 2;

    pub(super) fn new(of: Of) -> Self {
        Self { of, junk: [0; 4], words: Self::USUAL_WORDS, elements: Vec::new() }
    }

    pub(super) fn read(of: Of, reader: &mut Reader<'_>) -> Result<Self> {
        let start = reader.offset();
        let size = reader.u32("the element size")?;
        if size as usize != of.size() {
            let message = format!("the element size is {size}, and must be {}", of.size());
            return Err(Error::new(ErrorKind::Value, start, message));
        }
        let count = reader.count(of.size(), "the element count")?;
        let junk = reader.array("the array's handle")?;
        let mut packed = Reader::new(reader.take(count * of.size(), "the list of elements")?);

        let words_offset = reader.offset();
        let words = reader.count(4, "the bitmap's word count")?;
        check_words(words, words_offset)?;
        let bitmap = reader.take(4 * words, "the bitmap")?;
        let set = bitmap::count(bitmap);
        if set != count {
            let message = format!("the element count is {count}, but the bitmap marks {set}");
            return Err(Error::new(ErrorKind::Mismatch, start + 4, message));
        }
        let mut elements = vec![(0, Element::I32(0)); count];
        for ((index, element), bit) in elements.iter_mut().zip(bitmap::set_bits(bitmap)) {
            *index = bit;
            element.read(of, &mut packed)?;
        }
        Ok(Self { of, junk, words, elements })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.put_len(self.of.size());
        out.put_len(self.elements.len());
        out.put(&self.junk);
        self.elements.iter().for_each(|(_, element)| element.write(out));
        out.put_len(self.words);
        bitmap::write(self.words, self.elements.iter().map(|&(index, _)| index), out);
    }

    pub(super) fn size(&self) -> usize {
        Self::HEAD_SIZE + self.elements.len() * self.of.size() + 4 + 4 * self.words
    }

    /// The least length of bitmap that holds its indices.
    pub(super) fn needed_words(&self) -> usize {
        self.elements.last().map_or(0, |&(index, _)| index as usize / 32 + 1)
    }

    /// The length of bitmap that it has if a listing names none.
    pub(super) fn usual_words(&self) -> usize {
        self.needed_words().max(Self::USUAL_WORDS)
    }
}

pub(super) fn check_words(words: usize, offset: usize) -> Result<()> {
    if words > limits::TOEE_ARRAY_WORDS {
        return Err(limits::exceeded(offset, "an array's bitmap words", limits::TOEE_ARRAY_WORDS));
    }
    Ok(())
}

impl Element {
    #[inline]
    fn read(&mut self, of: Of, reader: &mut Reader<'_>) -> Result<()> {
        let what = "an element";
        match of {
            Of::I32 => *self = Self::I32(reader.i32(what)?),
            Of::I64 => *self = Self::I64(reader.u64(what)? as i64),
            Of::Id => *self = Self::Id(ObjectId::read(reader, what)?),
            Of::Script => *self = Self::Script(Attachment::read(reader, what)?),
            Of::Spell => *self = Self::Spell(reader.u32s(what)?),
        }
        Ok(())
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::I32(value) => out.put_i32(*value),
            Self::I64(value) => out.put(&value.to_le_bytes()),
            Self::Id(id) => id.write(out),
            Self::Script(attachment) => attachment.write(out),
            Self::Spell(words) => words.iter().for_each(|&word| out.put_u32(word)),
        }
    }
}
