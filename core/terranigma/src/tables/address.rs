//! The console's 24-bit addresses, and where a file's bytes lie among them.

use std::fmt;
use std::ops::Range;

/// The size of a ROM without a copier header.
pub(crate) const ROM_BYTES: usize = 4 << 20;

/// The sizes of a ROM that was grown, and is mapped as ExHiROM.
pub(crate) const EXHIROM_BYTES: [usize; 2] = [6 << 20, 8 << 20];

/// The first address of work RAM. The last two banks of an ExHiROM would lie here, so the console
/// sees only their upper halves, in banks `$3E` and `$3F`.
const WORK_RAM: usize = 0x7E_0000;

/// The highest address.
pub(crate) const LAST: u32 = 0xFF_FFFF;

/// Where a file with no origin is taken to lie.
pub(crate) const DEFAULT_ORIGIN: u32 = 0xC0_0000;

/// The bits that tell the mirrors of one ROM byte apart.
pub(crate) const MIRROR_BITS: u32 = 0xC0_0000;

/// The one of [`MIRROR_BITS`] that is set in the banks which are ROM from end to end.
const WHOLE_BANK_BIT: u32 = 0x40_0000;

/// Shows an address as `$88:8E50`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Long(pub(crate) u32);

/// The addresses that a file's bytes have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Space {
    /// The address of the first byte, if it is known.
    pub(crate) origin: Option<u32>,
    pub(crate) len: usize,
    /// Whether the banks below `$80` show the bytes after the first 4 MiB, and are no mirror.
    pub(crate) is_exhirom: bool,
}

impl Space {
    /// A whole ROM of the game's own size, without its copier header.
    pub(crate) const ROM: Self = Self::rom(ROM_BYTES);

    /// A file that holds a piece of a ROM.
    pub(crate) const fn file(origin: Option<u32>, len: usize) -> Self {
        Self { origin, len, is_exhirom: false }
    }

    /// A whole ROM of `len` bytes, without its copier header.
    pub(crate) const fn rom(len: usize) -> Self {
        Self { origin: Some(DEFAULT_ORIGIN), len, is_exhirom: len > ROM_BYTES }
    }

    /// The address of the byte at `offset`.
    pub(crate) fn address(self, offset: usize) -> u32 {
        match offset {
            WORK_RAM.. if self.is_exhirom => (offset - ROM_BYTES) as u32,
            ROM_BYTES.. if self.is_exhirom => offset as u32,
            _ => self.origin.unwrap_or(DEFAULT_ORIGIN).wrapping_add(offset as u32) & LAST,
        }
    }

    /// The address of a `span` of a ROM as the game would write it, which is in the banks from
    /// `$80` where that can be. There is none unless the addresses of its bytes follow each other.
    pub(crate) fn usual_address(self, span: &Range<usize>) -> Option<u32> {
        let last = span.end.saturating_sub(1).max(span.start);
        let fits = |first: &u32| {
            self.offset(*first) == Some(span.start)
                && self.offset(first.saturating_add((last - span.start) as u32)) == Some(last)
        };
        let plain = self.address(span.start);
        let is_in_one_bank = span.start >> 16 == last >> 16;
        let half = (is_in_one_bank && span.start < ROM_BYTES).then_some(plain & !WHOLE_BANK_BIT);
        half.into_iter().chain([plain]).find(fits)
    }

    /// The offset of the byte that `address`, or a mirror of it, names.
    pub(crate) fn offset(self, address: u32) -> Option<usize> {
        let inside = |offset: &usize| *offset < self.len;
        if self.is_exhirom {
            let start = if address < 0x80_0000 { ROM_BYTES } else { 0 };
            return Some(start + rom_offset(address)?).filter(inside);
        }
        let origin = self.address(0);
        let direct = address.checked_sub(origin).map(|offset| offset as usize);
        let mirrored = || rom_offset(address)?.checked_sub(rom_offset(origin)?);
        direct.filter(inside).or_else(|| mirrored().filter(inside))
    }

    /// Whether two addresses lie in one bank, or in mirrors of it.
    pub(crate) fn is_same_bank(self, one: u32, other: u32) -> bool {
        let mirror_bits = if self.is_exhirom { WHOLE_BANK_BIT } else { MIRROR_BITS };
        (one ^ other) & !mirror_bits <= 0xFFFF
    }
}

/// The offset in a ROM of the byte at `address`, unless something other than ROM lies there.
pub(crate) fn rom_offset(address: u32) -> Option<usize> {
    let is_rom = match address >> 16 {
        0x40..=0x7D | 0xC0..=0xFF => true,
        0x00..=0x3F | 0x80..=0xBF => address & 0x8000 != 0,
        _ => false,
    };
    is_rom.then_some((address & !MIRROR_BITS) as usize)
}

/// The address that the low 16 bits of `word` name in the bank of `beside`.
pub(crate) fn in_bank(beside: u32, word: u32) -> u32 {
    beside & 0xFF_0000 | word & 0xFFFF
}

/// The address `len` bytes on. The program counter wraps within its bank.
pub(crate) fn advance(address: u32, len: usize) -> u32 {
    in_bank(address, address.wrapping_add(len as u32))
}

impl fmt::Display for Long {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${:02X}:{:04X}", self.0 >> 16, self.0 & 0xFFFF)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rom_byte_has_up_to_four_addresses() {
        for address in [0x08_8E50, 0x48_8E50, 0x88_8E50, 0xC8_8E50] {
            assert_eq!(rom_offset(address), Some(0x08_8E50));
        }
        for address in [0x08_7FFF, 0x88_0000, 0x7E_8000, 0x7F_0000] {
            assert_eq!(rom_offset(address), None);
        }
    }

    #[test]
    fn a_file_is_found_through_mirrors() {
        let space = Space::file(Some(0x88_8000), 4);
        let found = [0x88_8003, 0xC8_8001, 0x88_8004, 0xC8_7FFF].map(|at| space.offset(at));
        assert_eq!(found, [Some(3), Some(1), None, None]);
    }

    #[test]
    fn an_exhirom_has_its_new_bytes_in_the_banks_below_80() {
        let addresses =
            [0x88_8E50, 0xC8_0E50, 0x08_8E50, 0x48_0E50, 0x7D_FFFF, 0x3F_8000, 0x7F_8000];
        let (first, second) = ([0x08_8E50, 0x08_0E50], [0x48_8E50, 0x48_0E50]);
        let offsets = |len| addresses.into_iter().filter_map(move |at| Space::rom(len).offset(at));
        assert!(offsets(6 << 20).eq([first, second].concat()));
        assert!(offsets(8 << 20).eq([first, second, [0x7D_FFFF, 0x7F_8000]].concat()));
    }

    #[test]
    fn a_span_has_the_address_that_the_game_would_use() {
        for (span, address) in [
            (0x10_886F..0x10_8879, Some(0x90_886F)),
            (0x3E_0000..0x3E_007F, Some(0xFE_0000)),
            (0x10_FFFF..0x11_0001, Some(0xD0_FFFF)),
            (0x40_8000..0x40_8001, Some(0x40_8000)),
            (0x7F_8000..0x80_0000, Some(0x3F_8000)),
            (0x3F_FFFF..0x40_0001, None),
            (0x7E_0000..0x7E_0001, None),
            (0x80_0000..0x80_0001, None),
        ] {
            assert_eq!(Space::rom(8 << 20).usual_address(&span), address, "{span:X?}");
        }
    }

    #[test]
    fn the_program_counter_wraps_within_its_bank_and_a_file_does_not() {
        assert_eq!([1, 2, 3].map(|len| advance(0x88_FFFE, len)), [0x88_FFFF, 0x88_0000, 0x88_0001]);
        let second = |origin| Space::file(Some(origin), 2).address(1);
        assert_eq!([0x88_FFFF, LAST].map(second), [0x89_0000, 0]);
    }
}
