//! Sparse arrays: packed elements, and after them a bitmap of their indices.

use std::collections::BTreeMap;

use super::bitmap;
use super::elements::{Element, Elements};
use crate::limits;
use crate::tables::storage::ElementKind;
use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, ErrorKind, Result};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Array {
    /// A handle from the run that saved the file.
    pub(crate) junk: [u8; 4],
    /// The length of the bitmap, which may be more than the indices need.
    pub(crate) words: usize,
    elements: Elements,
    /// The index of each element, in ascending order, unless they count from 0 with no gap.
    sparse: Option<Box<[u32]>>,
}

impl Array {
    /// The element size, the count and the junk.
    pub(crate) const HEAD_SIZE: usize = 12;

    /// The game starts every array with a bitmap of this length.
    const USUAL_WORDS: usize = 2;

    /// An array with the usual length of bitmap.
    pub(crate) fn new(of: ElementKind, junk: [u8; 4], by_index: &BTreeMap<u32, Element>) -> Self {
        let mut elements = Elements::read(of, &[]);
        by_index.values().for_each(|&element| elements.push(element));
        let has_gap = by_index.keys().last().is_some_and(|&last| last as usize >= by_index.len());
        let sparse = has_gap.then(|| by_index.keys().copied().collect());
        let array = Self { junk, words: 0, elements, sparse };
        Self { words: array.usual_words(), ..array }
    }

    #[inline(always)]
    pub(crate) fn read(of: ElementKind, reader: &mut Reader<'_>) -> Result<Self> {
        let start = reader.offset();
        let size = reader.u32("the element size")?;
        if size as usize != of.size() {
            let message = format!("the element size is {size}, and must be {}", of.size());
            return Err(Error::new(ErrorKind::Value, start, message));
        }
        let count = reader.count(of.size(), "the element count")?;
        let junk = *reader.chunk("the array's handle")?;
        let packed = reader.take(count * of.size(), "the list of elements")?;

        let words_offset = reader.offset();
        let words = reader.count(4, "the bitmap's word count")?;
        check_words(words, words_offset)?;
        let bitmap = reader.take(4 * words, "the bitmap")?;
        let set = bitmap::count(bitmap);
        if set != count {
            let message = format!("the element count is {count}, but the bitmap marks {set}");
            return Err(Error::new(ErrorKind::Mismatch, start + 4, message));
        }
        let sparse = (bitmap::end(bitmap) > count).then(|| bitmap::set_bits(bitmap).collect());
        Ok(Self { junk, words, elements: Elements::read(of, packed), sparse })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_len(self.of().size());
        out.put_len(self.len());
        out.put(&self.junk);
        self.elements.write(out);
        out.put_len(self.words);
        match &self.sparse {
            Some(indices) => bitmap::write(indices, self.words, out),
            None => bitmap::write_first(self.len(), self.words, out),
        }
    }

    pub(crate) fn of(&self) -> ElementKind {
        self.elements.of()
    }

    pub(crate) fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether its indices count from 0 with no gap.
    pub(crate) fn is_dense(&self) -> bool {
        self.sparse.is_none()
    }

    /// The elements with their indices, in ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, Element)> {
        self.elements.iter().enumerate().map(|(place, element)| (self.index_at(place), element))
    }

    pub(crate) fn size(&self) -> usize {
        Self::HEAD_SIZE + self.len() * self.of().size() + 4 + 4 * self.words
    }

    /// The least length of bitmap that holds its indices.
    pub(crate) fn needed_words(&self) -> usize {
        self.len().checked_sub(1).map_or(0, |last| self.index_at(last) as usize / 32 + 1)
    }

    /// The length of bitmap that it has if a listing names none.
    pub(crate) fn usual_words(&self) -> usize {
        self.needed_words().max(Self::USUAL_WORDS)
    }

    fn index_at(&self, place: usize) -> u32 {
        self.sparse.as_ref().map_or(place as u32, |indices| indices[place])
    }
}

pub(crate) fn check_words(words: usize, offset: usize) -> Result<()> {
    if words > limits::ARRAY_WORDS {
        return Err(limits::exceeded(offset, "an array's bitmap words", limits::ARRAY_WORDS));
    }
    Ok(())
}
