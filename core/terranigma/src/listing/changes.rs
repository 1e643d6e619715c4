//! Two versions of a ROM as `diff` compares them: only the blocks and bytes that have changed.
//!
//! In a whole listing the bytes between blocks have no address, and a change in one place shifts
//! the lines of all that follows.

use std::ops::Range;

use super::{Labels, Printer, blocks};
use crate::model::rom::changes::Changes;
use crate::model::rom::{Cartridge, Extent, image};
use crate::model::stretches::{self, touches};
use crate::model::walk::BLANK_BYTES;
use crate::tables::address::Long;
use opproof_base::bytes::run_length;
use opproof_base::listing::Lister;
use opproof_base::tree::Mark;

/// The old and the new version, each set to list only what differs.
pub(crate) fn narrowed(changes: Changes<'_>) -> [Cartridge<'_>; 2] {
    let Changes { mut versions, changed, .. } = changes;
    // A block is shown whole, and so is every block of the other version that shares its bytes.
    let all = versions.iter().flat_map(|version| {
        blocks::of(version).into_iter().map(|block| blocks::span(&version.program, &block))
    });
    let mut shown = stretches::joined(all.chain(changed.iter().cloned()).collect(), 0);
    shown.retain(|stretch| touches(&changed, stretch));
    let extents = [0, 1].map(|side| {
        let (own, other) = (&versions[side], &versions[1 - side]);
        let kept = shown.iter().filter(|stretch| !was_room_for(other, own, stretch));
        Extent::Stretches(kept.cloned().collect())
    });
    versions.iter_mut().zip(extents).for_each(|(version, extent)| version.extent = extent);
    versions
}

/// Lists the checksum, and the blocks and bytes in the `shown` stretches.
pub(super) fn show(
    cartridge: &Cartridge<'_>,
    shown: &[Range<usize>],
    (blocks, labels): (&[Range<usize>], &Labels<'_>),
    out: &mut Lister<'_>,
) {
    let (program, skipped) = (&cartridge.program, cartridge.copier_header.len());
    for field in image::checksum_fields(program.space.len) {
        let [complement, sum] = image::stored_checksum(program.image(), &field);
        out.seek(skipped + field.start);
        out.line("checksum").key(field.start).mark(Mark::Derived).size(field.len());
        out.arg("sum", format_args!("${sum:04X}"));
        out.named("complement", format_args!("${complement:04X}"));
    }
    let mut printer = Printer::new(program, labels);
    for stretch in shown {
        let mut offset = stretch.start;
        while let Some(index) = program.holding(offset).filter(|_| offset < stretch.end) {
            printer.go_to(offset);
            if let Ok(found) = blocks.binary_search_by_key(&index, |block| block.start) {
                blocks::show_block(cartridge, &blocks[found], &mut printer, out);
                offset = blocks::span(program, &blocks[found]).end;
                continue;
            }
            let span = offset..program.items[index].end().min(stretch.end);
            let address = program.space.usual_address(&span);
            let address = Long(address.unwrap_or(program.space.address(offset)));
            out.seek(skipped + offset);
            out.line("data").key(address).arg("address", format_args!("{address}"));
            out.mark(Mark::Opaque).open();
            printer.bytes(&program.image()[span.clone()], offset, out);
            out.close();
            offset = span.end;
        }
    }
}

/// Whether a stretch of `own` is only the blank space that `other` has put something into.
fn was_room_for(other: &Cartridge<'_>, own: &Cartridge<'_>, stretch: &Range<usize>) -> bool {
    let is_blank = |version: &Cartridge<'_>| {
        let bytes = version.program.image().get(stretch.clone()).unwrap_or_default();
        matches!(bytes.first(), Some(0x00 | 0xFF)) && run_length(bytes) == bytes.len()
    };
    let has_block = |version: &Cartridge<'_>| {
        let items = &version.program.items;
        let rest = &items[items.partition_point(|placed| placed.end() <= stretch.start)..];
        rest.iter().take_while(|it| it.offset < stretch.end).any(|it| !it.item.is_opaque())
    };
    is_blank(own)
        && !has_block(own)
        && (has_block(other) || (stretch.len() >= BLANK_BYTES && !is_blank(other)))
}
