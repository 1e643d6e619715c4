//! The console's 24-bit addresses, and where a file's bytes lie among them.

use std::fmt;

/// The size of a ROM without a copier header.
pub(crate) const ROM_BYTES: usize = 4 << 20;

/// The highest address.
pub(crate) const LAST: u32 = 0xFF_FFFF;

/// Where a file with no origin is taken to lie.
pub(crate) const DEFAULT_ORIGIN: u32 = 0xC0_0000;

/// The bits that tell the mirrors of one ROM byte apart.
pub(crate) const MIRROR_BITS: u32 = 0xC0_0000;

/// Shows an address as `$88:8E50`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Long(pub(crate) u32);

/// The addresses that a file's bytes have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Space {
    /// The address of the first byte, if it is known.
    pub(crate) origin: Option<u32>,
    pub(crate) len: usize,
}

impl Space {
    /// A whole ROM, without its copier header.
    pub(crate) const ROM: Self = Self { origin: Some(DEFAULT_ORIGIN), len: ROM_BYTES };

    /// The address of the byte at `offset`.
    pub(crate) fn address(self, offset: usize) -> u32 {
        self.origin.unwrap_or(DEFAULT_ORIGIN).wrapping_add(offset as u32) & LAST
    }

    /// The offset of the byte that `address`, or a mirror of it, names.
    pub(crate) fn offset(self, address: u32) -> Option<usize> {
        let origin = self.address(0);
        let direct = address.checked_sub(origin).map(|offset| offset as usize);
        let mirrored = || rom_offset(address)?.checked_sub(rom_offset(origin)?);
        let inside = |offset: &usize| *offset < self.len;
        direct.filter(inside).or_else(|| mirrored().filter(inside))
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
        let space = Space { origin: Some(0x88_8000), len: 4 };
        let found = [0x88_8003, 0xC8_8001, 0x88_8004, 0xC8_7FFF].map(|at| space.offset(at));
        assert_eq!(found, [Some(3), Some(1), None, None]);
    }

    #[test]
    fn the_program_counter_wraps_within_its_bank_and_a_file_does_not() {
        assert_eq!([1, 2, 3].map(|len| advance(0x88_FFFE, len)), [0x88_FFFF, 0x88_0000, 0x88_0001]);
        let second = |origin| Space { origin: Some(origin), len: 2 }.address(1);
        assert_eq!([0x88_FFFF, LAST].map(second), [0x89_0000, 0]);
    }
}
