//! The listing of a ROM: blocks of items at fixed addresses, and the bytes between them.

use super::{Assembler, Labels, Printer, Term, asar, blocks, changes, choices, spellings, symbols};
use crate::model::item::{Instruction, Item};
use crate::model::rom::image::COPIER_BYTES;
use crate::model::rom::{self, Cartridge, Extent, Identity};
use crate::model::widths::check_widths;
use crate::tables::address::{EXHIROM_BYTES, Long, Space};
use crate::tables::command_set::CommandSet;
use crate::tables::shape::Shape;
use opproof_base::listing::{Line, Lister, Parser};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Options, Result};
use opproof_w65816::Opcode;

const LINES: [&str; 5] = ["release", "exhirom", "copier_header", "bytes", "block"];

const NOP: Instruction = Instruction { opcode: Opcode::of(0xEA), operand: 0, operand_len: 0 };

pub(crate) fn show(cartridge: &Cartridge<'_>, out: &mut Lister<'_>) {
    if let Some(Identity { release, is_original }) = cartridge.identity() {
        out.line("release").arg("name", release.map_or("unknown", |release| release.name));
        match release {
            Some(_) => out.named("modified", !is_original),
            None => out.warn("neither the title nor the checksum is that of a known release"),
        };
    }
    let (program, blocks) = (&cartridge.program, blocks::of(cartridge));
    if program.space.is_exhirom {
        out.line("exhirom").named("size", program.space.len);
    }
    out.blob("copier_header", &cartridge.copier_header, Mark::Junk);
    let labels = Labels::of_rom(program, &cartridge.entries(&out.options().entries), &blocks);
    if let Extent::Stretches(shown) = &cartridge.extent {
        changes::show(cartridge, shown, (&blocks, &labels), out);
        return;
    }
    let (mut printer, mut listed) = (Printer::new(program, &labels), 0);
    for block in &blocks {
        program.items[listed..block.start].iter().for_each(|placed| printer.filler(placed, out));
        listed = block.end;
        blocks::show_block(cartridge, block, &mut printer, out);
    }
    program.items[listed..].iter().for_each(|placed| printer.filler(placed, out));
}

/// The ROM or its part in one of the syntaxes of [`EXPORTS`](super::EXPORTS).
pub(crate) fn export(cartridge: &Cartridge<'_>, syntax: &str, options: &Options) -> Result<String> {
    let (program, blocks) = (&cartridge.program, blocks::of(cartridge));
    // Every block is worth a name in a debugger, also one that only the rest of the ROM leads to.
    let starts = blocks.iter().map(|block| &program.items[block.start]);
    let mut entries = cartridge.entries(&options.entries);
    entries.extend(starts.filter(|placed| placed.item.is_code()).map(|placed| placed.address));
    let labels = Labels::of_rom(program, &entries, &blocks);
    match syntax {
        asar::NAME => Ok(asar::of_rom(program, &labels)),
        _ => symbols::write(program, &labels),
    }
}

/// Reads blocks. With `bytes` between them they must make up a whole ROM; without, they are a part.
pub(crate) fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Cartridge<'a>> {
    let mut assembler = Assembler::new(CommandSet::new(options)?, Space::ROM.address(0));
    let (mut copier_header, mut is_whole, mut misplaced) = (Vec::new(), false, None);
    let (mut copier_line, mut space) = (0, Space::ROM);
    listing.lines(|listing, line| match line.name() {
        "release" => {
            // The bytes decide which release it is, so this line only informs.
            line.named("modified");
            line.arg("a name").map(drop)
        }
        "exhirom" if assembler.last().is_some() => {
            Err(line.error(ErrorKind::Syntax, "`exhirom` must come before all blocks and bytes"))
        }
        "exhirom" => exhirom_size(line).map(|len| space = Space::rom(len)),
        "copier_header" => {
            copier_line = line.offset();
            line.blob(&mut copier_header)
        }
        "bytes" => {
            is_whole = true;
            assembler.push(Item::opaque(line.blob_bytes()?), line.offset())?;
            check_end(assembler.offset(), space, line)
        }
        "block" => {
            let expected = assembler.offset();
            let offset = parse_block(&mut assembler, space, listing, line)?;
            if offset != expected && misplaced.is_none() {
                let message =
                    format!("this block is at offset {offset}, but {expected} bytes precede it");
                misplaced = Some(line.error(ErrorKind::Mismatch, message));
            }
            Ok(())
        }
        _ => Err(spellings::unknown_line(line, &LINES)),
    })?;
    if !matches!(copier_header.len(), 0 | COPIER_BYTES) {
        let message =
            format!("a copier header has {COPIER_BYTES} bytes, not {}", copier_header.len());
        return Err(Error::new(ErrorKind::Mismatch, copier_line, message));
    }
    if is_whole && (misplaced.is_some() || assembler.offset() != space.len) {
        let message =
            format!("a ROM has {} bytes, but these are {}", space.len, assembler.offset());
        return Err(misplaced.unwrap_or(Error::new(
            ErrorKind::Truncated,
            listing.end_offset(),
            message,
        )));
    }
    let assembled = assembler.finish(space, listing)?;
    if !is_whole {
        choices::warn(&assembled, None, listing);
        let mut part = Cartridge::part(assembled.program, Vec::new());
        part.copier_header = copier_header.into();
        return Ok(part);
    }
    let written = &assembled.program;
    let read_with = |commands| rom::walker(written.image(), commands, &options.entries);
    let read = read_with(written.commands.clone());
    check_widths(written, &read, read_with).map_err(|error| assembled.locate(error))?;
    choices::warn(&assembled, Some(&read), listing);
    Ok(Cartridge::whole(copier_header, assembled.program))
}

/// Reads a block, fills it up to its size, and gives its offset.
fn parse_block<'t>(
    assembler: &mut Assembler<'t>,
    space: Space,
    listing: &mut Parser<'t>,
    line: &mut Line<'t>,
) -> Result<usize> {
    let token = line.arg("an address")?;
    let address = Term::from(token).unsigned(3)?;
    let outside = || token.error(ErrorKind::Range, format!("{} is outside the ROM", Long(address)));
    let start = space.offset(address).ok_or_else(outside)?;
    let size = line.named("size").map(|size| size.int::<u32>()).transpose()?;
    assembler.seek(start, address);
    listing.raw_block(line, |_, raw| assembler.line(raw))?;
    let len = assembler.offset() - start;
    let size = size.map_or(len, |size| size as usize);
    if len > size {
        let message =
            format!("this block does not fit: it needs {len} bytes, but its place has {size}");
        return Err(line.error(ErrorKind::Range, message));
    }
    if (address as usize & 0xFFFF).saturating_add(size) > 0x1_0000 {
        return Err(line.error(ErrorKind::Range, "this block runs past the end of its bank"));
    }
    // What follows a spawn list or a table of maps is found by its place, and `nop` is no record.
    let last = assembler.last().filter(|_| len > 0).map(|placed| &placed.item);
    if len < size && last.is_some_and(|it| it.is_record() || it.shape() == Some(Shape::Map)) {
        let message = format!(
            "this block has {len} bytes, but its place has {size}; write size={len} to leave the \
             rest as it is"
        );
        return Err(line.error(ErrorKind::Mismatch, message));
    }
    (len..size).try_for_each(|_| assembler.push(Item::Instruction(NOP), line.offset()))?;
    Ok(start)
}

fn exhirom_size(line: &mut Line<'_>) -> Result<usize> {
    let (token, [small, large]) = (line.required("size")?, EXHIROM_BYTES);
    let size = Some(token.int()?).filter(|size| EXHIROM_BYTES.contains(size));
    size.ok_or_else(|| token.expected(&format!("{small} or {large}")))
}

fn check_end(offset: usize, space: Space, line: &Line<'_>) -> Result<()> {
    if offset > space.len {
        return Err(line.error(ErrorKind::Trailing, "these bytes run past the end of the ROM"));
    }
    Ok(())
}
