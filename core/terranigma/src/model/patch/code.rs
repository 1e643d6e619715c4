//! Where the bytes of a patch land in a ROM, and the code among them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::fault::Problem;
use crate::model::program::Program;
use crate::model::rom::image::COPIER_BYTES;
use crate::model::walk::{self, Piece, Walker};
use crate::tables::address::{
    DEFAULT_ORIGIN, EXHIROM_BYTES, LAST, Long, ROM_BYTES, Space, rom_offset,
};
use crate::tables::command_set::CommandSet;
use opproof_base::{Error, ErrorKind, Options, Result};

/// The origin of a file with a copier header, which lies before the first byte of the ROM.
pub(crate) const HEADERED_ORIGIN: u32 = DEFAULT_ORIGIN - COPIER_BYTES as u32;

/// Offsets of the patched file that a patch writes, with the bytes if the patch holds them.
pub(crate) struct Write<'p> {
    pub(crate) span: Range<usize>,
    pub(crate) bytes: Option<&'p [u8]>,
}

/// How the offsets of the patched file turn into addresses.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) space: Space,
    /// The offset in the ROM of the file's first byte.
    start: isize,
}

impl Placement {
    const HIROM: Self = Self { space: Space::ROM, start: 0 };

    /// The file is a HiROM image, unless the origin says that it is a piece of one or has a header.
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let start = match walk::origin(options)?.unwrap_or(DEFAULT_ORIGIN) {
            HEADERED_ORIGIN => -(COPIER_BYTES as isize),
            origin => rom_offset(origin).ok_or_else(|| {
                let message = format!("a patch's origin must lie in ROM, unlike {}", Long(origin));
                Error::new(ErrorKind::Unsupported, 0, message)
            })? as isize,
        };
        Ok(Self { start, ..Self::HIROM })
    }

    pub(crate) fn in_exhirom(self) -> Self {
        Self { space: Space::rom(EXHIROM_BYTES[1]), ..self }
    }

    /// The placement for a patch that writes up to the offset `end`.
    fn reaching(self, end: usize) -> Self {
        let is_beyond = end.saturating_add_signed(self.start) > ROM_BYTES + COPIER_BYTES;
        if is_beyond { self.in_exhirom() } else { self }
    }

    /// The offset in the ROM of an offset of the file, unless that lies in the header.
    pub(crate) fn in_rom(self, offset: usize) -> Option<usize> {
        offset.checked_add_signed(self.start)
    }

    /// The address of a span of the file, if all its bytes have addresses that follow each other.
    pub(crate) fn address(self, span: &Range<usize>) -> Option<u32> {
        self.space.usual_address(&(self.in_rom(span.start)?..self.in_rom(span.end)?))
    }

    /// The offset in the file of an address.
    pub(crate) fn offset(self, address: u32) -> Option<usize> {
        self.space.offset(address)?.checked_add_signed(-self.start)
    }
}

/// The code that the user's entries lead to among the bytes of a patch.
pub(crate) struct PatchCode<'p> {
    pub(crate) placement: Placement,
    pub(crate) program: Program<'p>,
    /// The entries at which the patch holds no bytes.
    pub(crate) missed_entries: Vec<u32>,
    /// For each write, the indices of its items. There are none if it holds no code or cannot.
    pub(crate) blocks: Vec<Range<usize>>,
    pieces: Vec<Piece<'p>>,
}

impl<'p> PatchCode<'p> {
    /// `options` must have passed [`check_options`].
    pub(crate) fn read(writes: &[Write<'p>], options: &Options) -> Self {
        let end = writes.iter().map(|write| write.span.end).max().unwrap_or(0);
        let placement = Placement::new(options).unwrap_or(Placement::HIROM).reaching(end);
        let (walker, pieces) = walk(writes, placement, options);
        let (mut program, mut blocks) = (walker.finish(), vec![0..0; writes.len()]);
        for &(index, Piece { offset, bytes }) in &pieces {
            let first_from =
                |offset| program.items.partition_point(|placed| placed.offset < offset);
            blocks[index] = first_from(offset)..first_from(offset + bytes.len());
            // A block is listed at one address, whichever mirrors led into it.
            let address = placement.address(&writes[index].span).unwrap_or_default();
            for placed in &mut program.items[blocks[index].clone()] {
                placed.address = address + (placed.offset - offset) as u32;
            }
        }
        program.faults.retain(|fault| !matches!(fault.problem, Problem::EntryOutside(_)));
        let is_missed = |entry: &u32| {
            *entry > LAST
                || program.space.offset(*entry).and_then(|at| program.holding(at)).is_none()
        };
        let missed_entries = options.entries.iter().copied().filter(is_missed).collect();
        let pieces = pieces.into_iter().map(|(_, piece)| piece).collect();
        Self { placement, program, missed_entries, blocks, pieces }
    }

    /// Where the byte at `offset` of the ROM lies in the `patch` that the writes borrow from.
    pub(crate) fn offset_in(&self, patch: &[u8], offset: usize) -> usize {
        let before = &self.pieces[..self.pieces.partition_point(|piece| piece.offset <= offset)];
        before.last().map_or(0, |piece| {
            piece.bytes.as_ptr().addr() - patch.as_ptr().addr() + offset - piece.offset
        })
    }
}

/// Refuses the options with which a patch could not be listed.
pub(crate) fn check_options(options: &Options) -> Result<()> {
    Placement::new(options).and(CommandSet::new(options)).map(drop)
}

/// Walks from the entries through the writes that can hold code, and gives those by their index.
pub(crate) fn walk<'p>(
    writes: &[Write<'p>],
    placement: Placement,
    options: &Options,
) -> (Walker<'p>, Vec<(usize, Piece<'p>)>) {
    let piece = |index: usize| {
        let Write { span, bytes } = &writes[index];
        let offset = placement.address(span).and(placement.in_rom(span.start))?;
        Some((index, Piece { offset, bytes: (*bytes)? }))
    };
    let searched = if options.entries.is_empty() { &[] } else { writes };
    let pieces: Vec<_> = untouched(searched).into_iter().filter_map(piece).collect();
    let commands = CommandSet::new(options).unwrap_or_default();
    let bytes = pieces.iter().map(|&(_, piece)| piece).collect();
    let mut walker = Walker::of_pieces(bytes, placement.space, commands);
    walker.walk_entries(&options.entries);
    (walker, pieces)
}

/// The indices of the writes of which no later one replaces a byte, by rising offset.
fn untouched(writes: &[Write<'_>]) -> Vec<usize> {
    // The start and the end of each stretch that later writes cover.
    let (mut covered, mut found) = (BTreeMap::<usize, usize>::new(), Vec::new());
    for (index, write) in writes.iter().enumerate().rev() {
        let (mut span, mut is_touched) = (write.span.clone(), false);
        while let Some((&start, &end)) =
            covered.range(..span.end).next_back().filter(|&(_, &end)| end > span.start)
        {
            covered.remove(&start);
            span = span.start.min(start)..span.end.max(end);
            is_touched = true;
        }
        covered.insert(span.start, span.end);
        found.extend((!is_touched).then_some(index));
    }
    found.sort_unstable_by_key(|&index| writes[index].span.start);
    found
}
