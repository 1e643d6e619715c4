//! What the decoder has made of each byte so far.

use std::ops::Range;

use crate::tables::shape::Shape;

/// Claims are kept in pages, so that the undecoded part of a ROM costs next to nothing.
const PAGE: usize = 256;

/// The first byte of an item. With the bytes, this is enough to read the item again, and it takes
/// a fraction of the item's memory.
#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed(2))]
pub(super) struct Start {
    /// What the item is, if it is no code.
    pub(super) shape: Option<Shape>,
    /// The bank through which it was reached.
    pub(super) bank: u8,
    /// The set of states that it has been reached with.
    pub(super) states: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Claim {
    Free,
    Start(Start),
    /// A later byte of an item.
    Inside,
}

pub(super) struct Claims {
    /// For each page of the file, 0 or its place from 1 in `pages`.
    directory: Vec<u32>,
    pages: Vec<[Claim; PAGE]>,
    /// The offset in the file of each of `pages`.
    page_offsets: Vec<usize>,
}

impl Claims {
    /// No claims on a file of `len` bytes.
    pub(super) fn new(len: usize) -> Self {
        Self { directory: vec![0; len.div_ceil(PAGE)], pages: Vec::new(), page_offsets: Vec::new() }
    }

    pub(super) fn at(&self, offset: usize) -> Claim {
        match self.directory.get(offset / PAGE) {
            None | Some(0) => Claim::Free,
            Some(&page) => self.pages[page as usize - 1][offset % PAGE],
        }
    }

    pub(super) fn is_free(&self, offset: usize) -> bool {
        matches!(self.at(offset), Claim::Free)
    }

    /// The length of the item that starts at `offset`.
    pub(super) fn len_at(&self, offset: usize) -> usize {
        1 + (offset + 1..).take_while(|&later| matches!(self.at(later), Claim::Inside)).count()
    }

    /// Gives the bytes of `span` to a new item.
    pub(super) fn claim(&mut self, span: Range<usize>, shape: Option<Shape>, bank: u8) {
        *self.at_mut(span.start) = Claim::Start(Start { shape, bank, states: 0 });
        span.skip(1).for_each(|offset| *self.at_mut(offset) = Claim::Inside);
    }

    /// Notes that the item at `offset` has been reached with a state.
    pub(super) fn add_state(&mut self, offset: usize, bit: u32) {
        if let Claim::Start(start) = self.at_mut(offset) {
            start.states |= bit;
        }
    }

    /// The offsets of all items, in file order.
    pub(super) fn starts(&self) -> Vec<u32> {
        let mut pages: Vec<_> = self.page_offsets.iter().zip(&self.pages).collect();
        pages.sort_unstable_by_key(|&(offset, _)| offset);
        let claims = pages.into_iter().flat_map(|(&offset, page)| (offset..).zip(page));
        claims
            .filter(|(_, claim)| matches!(claim, Claim::Start(_)))
            .map(|(at, _)| at as u32)
            .collect()
    }

    fn at_mut(&mut self, offset: usize) -> &mut Claim {
        let page = &mut self.directory[offset / PAGE];
        if *page == 0 {
            self.pages.push([Claim::Free; PAGE]);
            self.page_offsets.push(offset - offset % PAGE);
            *page = self.pages.len() as u32;
        }
        &mut self.pages[*page as usize - 1][offset % PAGE]
    }
}
