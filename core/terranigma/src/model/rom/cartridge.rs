//! The value of a ROM, and where the decoder starts in one.

use std::borrow::Cow;
use std::ops::Range;

use super::image;
use super::map::Map;
use super::release::{Identity, Release};
use crate::model::cached::Cached;
use crate::model::program::Program;
use crate::model::walk::{Walker, is_blank};
use crate::tables::address::MIRROR_BITS;
use crate::tables::command_set::CommandSet;
use opproof_base::{Options, Result};

/// A ROM, or a part of one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cartridge<'a> {
    /// It is empty if there is none.
    pub(crate) copier_header: Cow<'a, [u8]>,
    pub(crate) program: Program<'a>,
    pub(crate) extent: Extent,
    identity: Cached<Identity>,
}

/// How much of a ROM is listed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Extent {
    Whole,
    /// A part, with the sorted offsets in it that the rest refers to. A block starts at each.
    Part {
        pinned: Vec<usize>,
    },
    /// Only these offsets of a whole ROM, for a diff.
    Stretches(Vec<Range<usize>>),
}

impl<'a> Cartridge<'a> {
    pub(crate) fn read(bytes: &'a [u8], options: &Options) -> Result<Self> {
        let (copier_header, rom) = image::split(bytes)?;
        let walker = walker(rom, CommandSet::new(options)?, &options.entries);
        Ok(Self::whole(copier_header, walker.finish()))
    }

    pub(crate) fn whole(copier_header: impl Into<Cow<'a, [u8]>>, program: Program<'a>) -> Self {
        let copier_header = copier_header.into();
        Self { copier_header, program, extent: Extent::Whole, identity: Cached::default() }
    }

    pub(crate) fn part(program: Program<'a>, pinned: Vec<usize>) -> Self {
        Self { extent: Extent::Part { pinned }, ..Self::whole(Vec::new(), program) }
    }

    /// Which release it is, unless it is a part.
    pub(crate) fn identity(&self) -> Option<Identity> {
        self.rom().map(|rom| *self.identity.get_or_init(|| Identity::of(rom)))
    }

    /// Where code starts that no map leads to: the release's own entries, and the user's.
    pub(crate) fn entries(&self, own: &[u32]) -> Vec<u32> {
        [self.rom().map_or(&[][..], Release::entries_of), own].concat()
    }

    /// Whether the rest of the ROM refers to `offset` of a part.
    pub(crate) fn is_pinned(&self, offset: usize) -> bool {
        matches!(&self.extent, Extent::Part { pinned } if pinned.binary_search(&offset).is_ok())
    }

    fn rom(&self) -> Option<&[u8]> {
        (!matches!(self.extent, Extent::Part { .. })).then(|| self.program.image())
    }
}

/// Decodes all that the maps, the release's entries and the user's `own` entries lead to.
pub(crate) fn walker<'a>(rom: &'a [u8], commands: CommandSet, own: &[u32]) -> Walker<'a> {
    let mut walker = Walker::of_rom(rom, commands);
    walker.walk_maps(Map::pointers(rom).map(|(word, _)| word));
    for &entry in Release::entries_of(rom) {
        if !is_blank(&rom[(entry & !MIRROR_BITS) as usize..]) {
            walker.walk_entries(&[entry]);
        }
    }
    walker.walk_entries(own);
    walker
}
