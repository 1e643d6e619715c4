//! What the listings of IPS and BPS share: the place of a record, and the lines of a block.

use std::ops::Range;

use crate::listing::{Assembler, Labels, Printer, Term};
use crate::model::item::Item;
use crate::model::patch::code::{self, PatchCode, Placement, Write};
use crate::model::widths::immediates_mismatch;
use crate::tables::address::{Long, Space};
use crate::tables::command_set::CommandSet;
use opproof_base::listing::{Atom, Line, Lister, Parser};
use opproof_base::tree::Mark;
use opproof_base::{ErrorKind, Options, Result};

/// Lists where the writes of a patch go, and the bytes or the code of each.
pub(super) struct BlockPrinter<'p> {
    writes: &'p [Write<'p>],
    code: &'p PatchCode<'p>,
    printer: Printer<'p>,
}

/// Reads the blocks of a patch. Their bytes are known only once all labels are.
pub(super) struct BlockParser<'t> {
    placement: Placement,
    assembler: Assembler<'t>,
    /// For each block, its offset in the patched file and its bytes among those of all blocks.
    blocks: Vec<(usize, Range<usize>)>,
}

/// Where a record goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Its offset in the patched file.
    pub(super) offset: usize,
    /// The address that the listing gives, whose mirror its labels share.
    pub(super) address: Option<u32>,
}

impl<'p> BlockPrinter<'p> {
    /// Starts with the lines that say how addresses are meant, and what the entries missed.
    pub(super) fn new(
        writes: &'p [Write<'p>],
        code: &'p PatchCode<'p>,
        labels: &'p Labels<'p>,
        out: &mut Lister<'_>,
    ) -> Self {
        if code.placement.space.is_exhirom {
            out.line("exhirom");
        }
        for &entry in &code.missed_entries {
            out.warn(format_args!(
                "the entry {} lies in no block of this patch, or in one that a later record \
                 writes over",
                Long(entry)
            ));
        }
        Self { writes, code, printer: Printer::new(&code.program, labels) }
    }

    /// Adds the address and the offset of the write number `index` to the line at hand.
    pub(super) fn place(&self, index: usize, out: &mut Lister<'_>) {
        let span = &self.writes[index].span;
        match self.code.placement.address(span).map(Long) {
            Some(address) => out.key(address).arg("address", format_args!("{address}")),
            None => out.key(format_args!("{:#X}", span.start)),
        };
        out.named("offset", Atom::Hex(span.start as u64, 6));
    }

    /// Makes the line at hand a block, with the bytes of the write number `index`.
    pub(super) fn content(&mut self, index: usize, out: &mut Lister<'_>) {
        out.open();
        match &self.code.program.items[self.code.blocks[index].clone()] {
            [] => out.blob("bytes", self.writes[index].bytes.unwrap_or_default(), Mark::Opaque),
            items => {
                self.printer.go_to(items[0].offset);
                match items {
                    [only] if only.item.is_opaque() => self.printer.filler(only, out),
                    _ => items.iter().for_each(|placed| self.printer.item(placed, out)),
                }
            }
        }
        out.close();
    }
}

impl<'t> BlockParser<'t> {
    pub(super) fn new(options: &Options) -> Result<Self> {
        let assembler = Assembler::new(CommandSet::new(options)?, 0);
        Ok(Self { placement: Placement::new(options)?, assembler, blocks: Vec::new() })
    }

    /// Reads the line `exhirom`, which changes what the addresses after it mean.
    pub(super) fn exhirom(&mut self, line: &Line<'_>, is_first: bool) -> Result<()> {
        if !is_first {
            return Err(line.error(ErrorKind::Syntax, "`exhirom` must come before all records"));
        }
        self.placement = self.placement.in_exhirom();
        Ok(())
    }

    /// The place that a line gives as an address, with `offset=`, or in both ways.
    pub(super) fn place(&self, line: &mut Line<'_>) -> Result<Option<Place>> {
        let given = line.named("offset").map(|token| token.int::<u32>()).transpose()?;
        let Some(token) = line.optional_arg() else {
            return Ok(given.map(|offset| Place { offset: offset as usize, address: None }));
        };
        let address = Term::from(token).unsigned(3)?;
        let message = match (self.placement.offset(address), given) {
            (None, _) => format!("{} is outside the ROM", Long(address)),
            (Some(offset), Some(given)) if offset != given as usize => format!(
                "{} is at offset {offset:#08X}, not at {given:#08X}; one of the two is enough",
                Long(address)
            ),
            (Some(offset), _) => return Ok(Some(Place { offset, address: Some(address) })),
        };
        Err(token.error(ErrorKind::Range, message))
    }

    /// Reads the block that `line` opens, and gives its size.
    pub(super) fn block(
        &mut self,
        listing: &mut Parser<'t>,
        line: &mut Line<'t>,
        Place { offset, address }: Place,
    ) -> Result<usize> {
        // Blocks may overlap in the patched file, so the assembler gets them one after another.
        let (assembler, start) = (&mut self.assembler, self.blocks.last().map_or(0, |it| it.1.end));
        let address = address.or(self.placement.address(&(offset..offset + 1)));
        assembler.seek(start, address.unwrap_or_default());
        match address {
            Some(_) => listing.raw_block(line, |_, raw| assembler.line(raw))?,
            None => listing.block(line, |_, line| match line.name() {
                "bytes" => assembler.push(Item::opaque(line.blob_bytes()?), line.offset()),
                _ => Err(line.error(ErrorKind::Syntax, "only `bytes` can stand outside the ROM")),
            })?,
        }
        if assembler.offset() == start {
            return Err(line.error(ErrorKind::Range, "a block must hold at least one byte"));
        }
        self.blocks.push((offset, start..assembler.offset()));
        Ok(assembler.offset() - start)
    }

    /// The bytes of each block, in order.
    pub(super) fn finish(
        self,
        listing: &mut Parser<'_>,
        options: &Options,
    ) -> Result<Vec<Vec<u8>>> {
        let space = Space { len: self.assembler.offset(), ..self.placement.space };
        let assembled = self.assembler.finish(space, listing)?;
        let all = assembled.program.image();
        let write = |(offset, bytes): &(usize, Range<usize>)| Write {
            span: *offset..offset + bytes.len(),
            bytes: Some(&all[bytes.clone()]),
        };
        let writes: Vec<_> = self.blocks.iter().map(write).collect();
        let (read, _) = code::walk(&writes, self.placement, options);
        immediates_mismatch(&assembled.program, &read).map_err(|error| assembled.locate(error))?;
        Ok(self.blocks.into_iter().map(|(_, bytes)| all[bytes].to_vec()).collect())
    }
}
