//! The listing of a ROM: blocks of items at fixed addresses, and the bytes between them.

use std::ops::Range;

use super::{Assembler, Labels, Printer, Term};
use crate::model::item::{Instruction, Item, Placed};
use crate::model::rom::{self, COPIER_BYTES, Cartridge, Identity};
use crate::model::widths::check_widths;
use crate::tables::address::{Long, ROM_BYTES, Space, rom_offset};
use crate::tables::command_set::CommandSet;
use crate::tables::shape::Shape;
use opproof_base::listing::{Line, Lister, Parser};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Options, Result};
use opproof_w65816::Opcode;

const NOP: Instruction = Instruction { opcode: Opcode::of(0xEA), operand: 0, operand_len: 0 };

/// The runs of items that are listed, and may be edited, as one block each.
pub(crate) fn of(cartridge: &Cartridge<'_>) -> Vec<Range<usize>> {
    let joins = |before: &Placed<'_>, placed: &Placed<'_>| {
        use Shape::{ActorHeader, List, ShortHeader};
        !before.item.is_opaque()
            && before.address + before.len as u32 == placed.address
            && before.address >> 16 == placed.address >> 16
            && !matches!(placed.item.shape(), Some(List | ActorHeader | ShortHeader))
            && cartridge.pinned.binary_search(&placed.offset).is_err()
    };
    let (items, mut blocks) = (&cartridge.program.items, Vec::<Range<usize>>::new());
    for (index, placed) in items.iter().enumerate().filter(|(_, it)| !it.item.is_opaque()) {
        match blocks.last_mut() {
            Some(block) if joins(&items[index - 1], placed) => block.end += 1,
            _ => blocks.push(index..index + 1),
        }
    }
    blocks
}

pub(crate) fn show(cartridge: &Cartridge<'_>, out: &mut Lister<'_>) {
    if let Some(Identity { release, is_original }) = cartridge.identity {
        out.line("release").arg("name", release.map_or("unknown", |release| release.name));
        match release {
            Some(_) => out.named("modified", !is_original),
            None => out.warn("neither the title nor the checksum is that of a known release"),
        };
    }
    out.blob("copier_header", &cartridge.copier_header, Mark::Junk);
    let (program, blocks) = (&cartridge.program, of(cartridge));
    let labels = Labels::of_rom(program, &cartridge.entries(&out.options().entries), &blocks);
    let (mut printer, mut listed) = (Printer::new(program, &labels), 0);
    for block in blocks {
        program.items[listed..block.start].iter().for_each(|placed| printer.filler(placed, out));
        listed = block.end;
        let items = &program.items[block];
        let (address, size) =
            (Long(items[0].address), items.iter().map(|it| it.len).sum::<usize>());
        out.seek(cartridge.copier_header.len() + items[0].offset);
        out.line("block").key(address).arg("address", format_args!("{address}"));
        out.named("size", size).open();
        items.iter().for_each(|placed| printer.item(placed, out));
        out.close();
    }
    program.items[listed..].iter().for_each(|placed| printer.filler(placed, out));
}

/// Reads blocks. With `bytes` between them they must make up a whole ROM; without, they are a part.
pub(crate) fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Cartridge<'a>> {
    let mut assembler = Assembler::new(CommandSet::new(options)?, Space::ROM.address(0));
    let (mut copier_header, mut is_whole, mut misplaced) = (Vec::new(), false, None);
    let mut copier_line = 0;
    listing.lines(|listing, line| match line.name() {
        "release" => {
            // The bytes decide which release it is, so this line only informs.
            line.named("modified");
            line.arg("a name").map(drop)
        }
        "copier_header" => {
            copier_line = line.offset();
            line.blob(&mut copier_header)
        }
        "bytes" => {
            let mut bytes = Vec::new();
            line.blob(&mut bytes)?;
            is_whole = true;
            assembler.push(Item::Opaque(bytes.into()), line.offset())?;
            check_end(assembler.offset(), line)
        }
        "block" => {
            let expected = assembler.offset();
            let offset = parse_block(&mut assembler, listing, line)?;
            if offset != expected && misplaced.is_none() {
                let message =
                    format!("this block is at offset {offset}, but {expected} bytes precede it");
                misplaced = Some(line.error(ErrorKind::Mismatch, message));
            }
            Ok(())
        }
        _ => Err(line.unknown("line", ["release", "copier_header", "bytes", "block"])),
    })?;
    if !matches!(copier_header.len(), 0 | COPIER_BYTES) {
        let message =
            format!("a copier header has {COPIER_BYTES} bytes, not {}", copier_header.len());
        return Err(Error::new(ErrorKind::Mismatch, copier_line, message));
    }
    if is_whole && (misplaced.is_some() || assembler.offset() != ROM_BYTES) {
        let message = format!("a ROM has {ROM_BYTES} bytes, but these are {}", assembler.offset());
        return Err(misplaced.unwrap_or(Error::new(
            ErrorKind::Truncated,
            listing.end_offset(),
            message,
        )));
    }
    let assembled = assembler.finish(Space::ROM)?;
    let (program, mut identity) = (&assembled.program, None);
    if is_whole {
        let identity = *identity.insert(Identity::of(program.image()));
        let read_with = |commands| rom::walk(program.image(), identity, commands, &options.entries);
        check_widths(program, &read_with(program.commands.clone()), read_with)
            .map_err(|error| assembled.locate(error))?;
    }
    let (copier_header, program) = (copier_header.into(), assembled.program);
    Ok(Cartridge { copier_header, identity, program, pinned: Vec::new() })
}

/// Reads a block, fills it up to its size, and gives its offset.
fn parse_block<'t>(
    assembler: &mut Assembler<'t>,
    listing: &mut Parser<'t>,
    line: &mut Line<'t>,
) -> Result<usize> {
    let token = line.arg("an address")?;
    let address = Term::from(token).unsigned(3)?;
    let outside = || token.error(ErrorKind::Range, format!("{} is outside the ROM", Long(address)));
    let start = rom_offset(address).ok_or_else(outside)?;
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

fn check_end(offset: usize, line: &Line<'_>) -> Result<()> {
    if offset > ROM_BYTES {
        return Err(line.error(ErrorKind::Trailing, "these bytes run past the end of the ROM"));
    }
    Ok(())
}
