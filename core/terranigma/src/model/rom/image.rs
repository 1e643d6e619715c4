//! The file of a ROM: its sizes, a copier's header before it, and the checksum in its own header.

use std::ops::Range;

use crate::tables::address::{EXHIROM_BYTES, ROM_BYTES};
use opproof_base::{Error, ErrorKind, Result};

/// The size of the header that a copier puts before a ROM.
pub(crate) const COPIER_BYTES: usize = 512;

/// Every ROM of the console is a multiple of this size.
const HALF_BANK: usize = 0x8000;

/// Where a header holds the complement of the checksum, and then the checksum.
const CHECKSUM: usize = 0xFFDC;

/// What the four bytes at [`CHECKSUM`] count as while the sum is taken.
const BLANK_CHECKSUM: [u8; 4] = [0xFF, 0xFF, 0x00, 0x00];

/// A checksum that does not fit its ROM.
pub(crate) struct WrongChecksum {
    pub(crate) stored: u16,
    pub(crate) complement: u16,
    pub(crate) right: u16,
}

pub(crate) fn is_rom_size(len: usize) -> bool {
    len == ROM_BYTES || EXHIROM_BYTES.contains(&len)
}

/// The copier header of a file, which may be empty, and the ROM after it.
pub(crate) fn split(file: &[u8]) -> Result<(&[u8], &[u8])> {
    let (header, rom) = split_any_header(file);
    if is_rom_size(rom.len()) {
        return Ok((header, rom));
    }
    let (len, headed) = (file.len(), ROM_BYTES + COPIER_BYTES);
    let mut message = format!(
        "the size is wrong: a ROM has {ROM_BYTES} bytes, or {headed} with a copier header, but \
         this file has {len}"
    );
    if len > headed {
        message += "; one that was grown to ExHiROM has 6 or 8 MiB";
    }
    let kind = if len < ROM_BYTES { ErrorKind::Truncated } else { ErrorKind::Trailing };
    Err(Error::new(kind, len.min(ROM_BYTES), message))
}

/// As [`split`], for a file of any size.
pub(crate) fn split_any_header(file: &[u8]) -> (&[u8], &[u8]) {
    let has_header = file.len() > HALF_BANK && file.len() % HALF_BANK == COPIER_BYTES;
    file.split_at(if has_header { COPIER_BYTES } else { 0 })
}

/// Where the headers of a ROM of `len` bytes hold the checksum. The console reads the last.
pub(crate) fn checksum_fields(len: usize) -> impl Iterator<Item = Range<usize>> {
    (CHECKSUM..len).step_by(ROM_BYTES).map(|start| start..start + BLANK_CHECKSUM.len())
}

/// The complement and the checksum that lie at `field`.
pub(crate) fn stored_checksum(rom: &[u8], field: &Range<usize>) -> [u16; 2] {
    [field.start, field.start + 2].map(|at| u16::from_le_bytes([rom[at], rom[at + 1]]))
}

/// Writes the right checksum into each header of a file.
pub(crate) fn fix_checksum(file: &mut [u8]) -> Result<()> {
    let header = split(file)?.0.len();
    let rom = &mut file[header..];
    checksum_fields(rom.len()).for_each(|field| rom[field].copy_from_slice(&BLANK_CHECKSUM));
    let right = sum(rom).wrapping_add(sum(mirrored_part(rom)));
    let bytes = [!right, right].map(u16::to_le_bytes);
    checksum_fields(rom.len()).for_each(|field| rom[field].copy_from_slice(bytes.as_flattened()));
    Ok(())
}

/// Checks the checksum that the console reads from a ROM without its copier header.
pub(crate) fn wrong_checksum(rom: &[u8]) -> Option<WrongChecksum> {
    let field = checksum_fields(rom.len()).last()?;
    let [complement, stored] = stored_checksum(rom, &field);
    let blanking = sum(&BLANK_CHECKSUM).wrapping_sub(sum(&rom[field]));
    let plain = sum(rom).wrapping_add(blanking);
    let right = match mirrored_part(rom) {
        [] => plain,
        part => plain.wrapping_add(sum(part)).wrapping_add(blanking),
    };
    // Some tools add up each byte of a 6 MiB ROM only once.
    let is_right = complement == !stored && [right, plain].contains(&stored);
    (!is_right).then_some(WrongChecksum { stored, complement, right })
}

/// The last 2 MiB of a 6 MiB ROM, which the console sees twice and the checksum counts twice.
fn mirrored_part(rom: &[u8]) -> &[u8] {
    if rom.len().is_power_of_two() { &[] } else { &rom[ROM_BYTES..] }
}

fn sum(bytes: &[u8]) -> u16 {
    let page_sum = |page: &[u8]| match page[1..] == page[..page.len() - 1] {
        true => u16::from(page[0]).wrapping_mul(page.len() as u16),
        false => page.iter().fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into())),
    };
    // Blank pages are common, and comparing is quicker than adding.
    bytes.chunks(0x1000).map(page_sum).fold(0, u16::wrapping_add)
}
