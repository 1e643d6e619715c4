//! Decoded bytes: the value of a script, of a spawn list and of a ROM alike.

use std::fmt;

use super::cached::Cached;
use super::fault::Fault;
use super::item::{Item, Link, Placed, Route};
use crate::tables::address::{Long, Space, advance};
use crate::tables::command_set::CommandSet;
use crate::tables::layout::{Pointee, Unreadable, Values};
use crate::tables::shape::Shape;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Program<'a> {
    pub(crate) space: Space,
    pub(crate) commands: CommandSet,
    /// In file order. Only a part of a ROM has gaps between them.
    pub(crate) items: Vec<Placed<'a>>,
    /// In file order.
    pub(crate) faults: Vec<Fault>,
    image: Image<'a>,
}

/// A choice table as one command uses it.
pub(crate) struct ChoiceTable {
    pub(crate) address: u32,
    pub(crate) catalog: u32,
    /// Its targets, without the one for cancelling.
    pub(crate) options: usize,
}

/// All the bytes, for those who read them by address. The encoder never does.
#[derive(Clone, Default)]
struct Image<'a> {
    /// The bytes that the program was decoded from.
    input: Option<&'a [u8]>,
    /// Its encoding, if it came from elsewhere.
    encoded: Cached<Vec<u8>>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(space: Space, commands: CommandSet, items: Vec<Placed<'a>>) -> Self {
        Self { space, commands, items, faults: Vec::new(), image: Image::default() }
    }

    /// Lets [`Program::image`] give the `input` that it was decoded from, which saves a copy.
    pub(crate) fn decoded_from(mut self, input: Option<&'a [u8]>) -> Self {
        self.image.input = input;
        self
    }

    /// Appends its bytes. Gaps are filled with zeros.
    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.reserve(self.space.len);
        for placed in &self.items {
            fill_to(start + placed.offset, out);
            placed.item.encode(&self.commands, out);
        }
        fill_to(start + self.space.len, out);
    }

    /// All its bytes. They are encoded at most once.
    pub(crate) fn image(&self) -> &[u8] {
        let encode = || {
            let mut image = Vec::new();
            self.encode(&mut image);
            image
        };
        self.image.input.unwrap_or_else(|| self.image.encoded.get_or_init(encode))
    }

    /// The byte at `address`, or at a mirror of it, if that is among the bytes at hand.
    pub(crate) fn byte(&self, address: u32) -> Option<u8> {
        self.image().get(self.space.offset(address)?).copied()
    }

    /// Reads the fields of a `shape` at `address`, and gives the address after them too.
    pub(crate) fn read(&self, shape: Shape, address: u32) -> Result<(Values, u32), Unreadable> {
        let start = advance(address, shape.tag().is_some().into());
        let values = shape.layout().read(None, |index| self.byte(advance(start, index)))?;
        let next = advance(start, shape.layout().len(&values));
        Ok((values, next))
    }

    /// The 16-bit targets of the choice table at `address`, cancel first, if one was decoded there.
    pub(crate) fn choices(&self, address: u32) -> Option<&[u32]> {
        match &self.items[self.starting_at(address)?].item {
            Item::Data(Shape::Choices, targets) => Some(targets),
            _ => None,
        }
    }

    /// The table of each command that names one.
    pub(crate) fn choice_tables(&self) -> impl Iterator<Item = ChoiceTable> {
        let has_table = |placed: &&Placed<'_>| {
            let layout = placed.item.operands(&self.commands).map(|(layout, _)| &layout.0[..]);
            layout
                .is_some_and(|all| all.iter().any(|it| it.kind.pointee() == Some(Pointee::Choices)))
        };
        self.items.iter().filter(has_table).flat_map(move |placed| {
            placed.links(&self.commands).into_iter().filter_map(move |link| {
                let catalog = self.offset_of(&link).and(placed.catalog(&link, &self.commands))?;
                let options = self.choices(link.to)?.len() - 1;
                Some(ChoiceTable { address: link.to, catalog, options })
            })
        })
    }

    /// The index of the item that holds the byte at `offset`.
    pub(crate) fn holding(&self, offset: usize) -> Option<usize> {
        let index = self.items.partition_point(|placed| placed.end() <= offset);
        self.items.get(index).filter(|placed| placed.offset <= offset).map(|_| index)
    }

    /// The index of the decoded item that starts at `address`.
    pub(crate) fn starting_at(&self, address: u32) -> Option<usize> {
        let offset = self.space.offset(address)?;
        let index = self.holding(offset)?;
        let placed = &self.items[index];
        (placed.offset == offset && !placed.item.is_opaque()).then_some(index)
    }

    /// The offset that a link names, if it is known to lie in the file.
    pub(crate) fn offset_of(&self, link: &Link<'_>) -> Option<usize> {
        self.space.offset(link.to).filter(|_| link.is_relative || self.space.origin.is_some())
    }

    /// The links of an item that can be followed, each with the decoded item that it leads to.
    pub(crate) fn successors(
        &self,
        index: usize,
    ) -> impl Iterator<Item = (Link<'_>, Option<usize>)> {
        let links = self.items[index].links(&self.commands).into_iter();
        links
            .filter(|link| link.route != Route::Mention)
            .map(|link| (link, self.offset_of(&link).and_then(|_| self.starting_at(link.to))))
    }

    /// The indices of the items that `roots` lead to, with the roots, in file order.
    pub(crate) fn reached_from(&self, roots: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut is_reached = vec![false; self.items.len()];
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                pending.extend(self.successors(index).filter_map(|(_, next)| next));
            }
        }
        (0..self.items.len()).filter(|&index| is_reached[index]).collect()
    }

    /// The items whose jump closes a loop, of all that `among` accepts. Calls are stepped over.
    pub(crate) fn loop_ends(&self, among: impl Fn(usize) -> bool) -> Vec<usize> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let mut pending: Vec<_> =
            (0..self.items.len()).rev().filter(|&index| among(index)).collect();
        let onward = |index| {
            let routes = self.successors(index);
            let local = routes.filter(|(link, _)| matches!(link.route, Route::Next | Route::Jump));
            local.filter_map(|(_, next)| next).filter(|&next| among(next))
        };
        let (mut visits, mut ends) = (vec![Visit::New; self.items.len()], Vec::new());
        // Each open item, with how many were pending when it was opened.
        let mut open = Vec::new();
        while let Some(index) = pending.pop() {
            while let Some((done, _)) = open.pop_if(|(_, height)| *height > pending.len()) {
                visits[done] = Visit::Done;
            }
            if visits[index] == Visit::New {
                visits[index] = Visit::Open;
                open.push((index, pending.len()));
                ends.extend(onward(index).find(|&next| visits[next] == Visit::Open).map(|_| index));
                pending.extend(onward(index));
            }
        }
        ends.sort_unstable();
        ends
    }

    pub(crate) fn into_owned(self) -> Program<'static> {
        let Self { space, commands, items, faults, .. } = self;
        let items = items.into_iter().map(Placed::into_owned).collect();
        Program { space, commands, items, faults, image: Image::default() }
    }
}

fn fill_to(len: usize, out: &mut Vec<u8>) {
    if len > out.len() {
        // Copying zeros is far quicker than `resize` in a build that is not optimised.
        out.extend_from_slice(&vec![0; len - out.len()]);
    }
}

impl fmt::Display for ChoiceTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.options == 1 { "" } else { "s" };
        write!(f, "the choice table at {} has {} option{plural}", Long(self.address), self.options)
    }
}

impl PartialEq for Image<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Image")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Script;
    use opproof_base::{Format, Options};

    /// A `choice` with its table, and then bytes that could be a `spawn_fe`.
    const BYTES: [u8; 16] = [2, 0x1A, 0, 5, 0x80, 0, 0x90, 1, 0x90, 2, 0x90, 0xFE, 7, 1, 2, 3];

    fn program() -> Program<'static> {
        let mut options = Options::default();
        options.origin = Some(0x88_8000);
        Script::decode(&BYTES, &options).unwrap()
    }

    #[test]
    fn bytes_and_records_are_read_whether_they_were_decoded_or_not() {
        let program = program();
        let bytes = [0x88_8001, 0xC8_800F, 0x88_8010].map(|address| program.byte(address));
        assert_eq!(bytes, [Some(0x1A), Some(3), None]);
        let record = (Values::from_slice(&[7, 0x03_0201]), 0x88_8010);
        assert_eq!(program.read(Shape::SpawnFe, 0x88_800B), Ok(record));
        assert_eq!(program.read(Shape::SpawnFe, 0x88_800C), Err(Unreadable::CutOff));
    }

    #[test]
    fn a_choice_table_is_found_only_at_its_start() {
        let program = program();
        let found = [0x88_8005, 0x88_8000, 0x88_8007, 0x88_800B].map(|at| program.choices(at));
        assert_eq!(found, [Some(&[0x9000, 0x9001, 0x9002][..]), None, None, None]);
    }
}
