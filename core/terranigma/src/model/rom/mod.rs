//! A whole ROM, walked from its tables of maps.

pub(crate) mod map;
mod part;
pub(crate) mod release;

use std::borrow::Cow;

pub(crate) use map::Map;
pub(crate) use part::Part;
pub(crate) use release::Identity;

use super::program::Program;
use super::walk::{Walker, is_blank};
use crate::tables::address::{MIRROR_BITS, ROM_BYTES};
use crate::tables::command_set::CommandSet;
use opproof_base::{Error, ErrorKind, Options, Result};

/// The size of the header that a copier puts before a ROM.
pub(crate) const COPIER_BYTES: usize = 512;

/// A ROM, or a part of one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cartridge<'a> {
    /// It is empty if there is none.
    pub(crate) copier_header: Cow<'a, [u8]>,
    /// Which release a whole ROM is.
    pub(crate) identity: Option<Identity>,
    pub(crate) program: Program<'a>,
    /// The sorted offsets of a part that the rest of the ROM refers to. A block starts at each.
    pub(crate) pinned: Vec<usize>,
}

impl<'a> Cartridge<'a> {
    pub(crate) fn read(bytes: &'a [u8], options: &Options) -> Result<Self> {
        let (copier_header, rom) = bytes.split_at(copier_len(bytes.len())?);
        let identity = Identity::of(rom);
        let program = walk(rom, identity, CommandSet::new(options)?, &options.entries);
        let (copier_header, identity) = (copier_header.into(), Some(identity));
        Ok(Cartridge { copier_header, identity, program, pinned: Vec::new() })
    }

    /// Where code starts that no map leads to: the release's own entries, and the user's.
    pub(crate) fn entries(&self, own: &[u32]) -> Vec<u32> {
        let release = self.identity.and_then(|identity| identity.release);
        [release.map_or(&[][..], |release| release.entries), own].concat()
    }
}

/// Decodes all that the maps, the release's entries and the user's `own` entries lead to.
pub(crate) fn walk<'a>(
    rom: &'a [u8],
    identity: Identity,
    commands: CommandSet,
    own: &[u32],
) -> Program<'a> {
    let mut walker = Walker::of_rom(rom, commands);
    walker.walk_maps((0..Map::COUNT).filter_map(|map| Some(Map(map).pointer(rom)?.0)));
    for &entry in identity.release.map_or(&[][..], |release| release.entries) {
        if !is_blank(&rom[(entry & !MIRROR_BITS) as usize..]) {
            walker.walk_entries(&[entry]);
        }
    }
    walker.walk_entries(own);
    walker.finish()
}

/// How many bytes of a file of `len` bytes are a copier's header.
fn copier_len(len: usize) -> Result<usize> {
    if let Some(extra @ (0 | COPIER_BYTES)) = len.checked_sub(ROM_BYTES) {
        return Ok(extra);
    }
    let headed = ROM_BYTES + COPIER_BYTES;
    let mut message = format!(
        "the size is wrong: a ROM has {ROM_BYTES} bytes, or {headed} with a copier header, but \
         this file has {len}"
    );
    if len > headed && len % (1 << 20) <= COPIER_BYTES {
        message += "; a ROM that was expanded to ExHiROM is mapped in another way";
    }
    let kind = if len < ROM_BYTES { ErrorKind::Truncated } else { ErrorKind::Trailing };
    Err(Error::new(kind, len.min(ROM_BYTES), message))
}
