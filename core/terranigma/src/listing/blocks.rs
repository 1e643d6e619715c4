//! The blocks of a ROM: runs of items that keep their address when a listing is edited.

use std::ops::Range;

use super::Printer;
use crate::model::item::Placed;
use crate::model::program::Program;
use crate::model::rom::Cartridge;
use crate::tables::address::Long;
use crate::tables::shape::Shape;
use opproof_base::listing::Lister;

/// The indices of the items of each block.
pub(crate) fn of(cartridge: &Cartridge<'_>) -> Vec<Range<usize>> {
    let joins = |before: &Placed<'_>, placed: &Placed<'_>| {
        use Shape::{ActorHeader, List, ShortHeader};
        !before.item.is_opaque()
            && before.address + before.len() as u32 == placed.address
            && before.address >> 16 == placed.address >> 16
            && !matches!(placed.item.shape(), Some(List | ActorHeader | ShortHeader))
            && !cartridge.is_pinned(placed.offset)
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

/// The offsets of a block's bytes.
pub(super) fn span(program: &Program<'_>, block: &Range<usize>) -> Range<usize> {
    program.items[block.start].offset..program.items[block.end - 1].end()
}

pub(super) fn show_block(
    cartridge: &Cartridge<'_>,
    block: &Range<usize>,
    printer: &mut Printer<'_>,
    out: &mut Lister<'_>,
) {
    let (items, span) = (&cartridge.program.items[block.clone()], span(&cartridge.program, block));
    let address = Long(items[0].address);
    out.seek(cartridge.copier_header.len() + span.start);
    out.line("block").key(address).arg("address", format_args!("{address}"));
    out.named("size", span.len()).open();
    items.iter().for_each(|placed| printer.item(placed, out));
    out.close();
}
