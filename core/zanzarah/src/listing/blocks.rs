//! Blocks of plain bytes, which tables, the index and archives share.

use opproof_base::Result;
use opproof_base::listing::{Line, Lister, Parser};
use opproof_base::tree::Mark;

/// Lists the bytes after the end of a table or an index as one node.
pub(super) fn show_trailing(about: &str, bytes: &[u8], out: &mut Lister<'_>) {
    if !bytes.is_empty() {
        out.line("trailing").about(about).warn(format_args!("{} {about}", bytes.len())).open();
        out.blob("bytes", bytes, Mark::Opaque);
        out.close();
    }
}

/// Reads a block of `bytes` lines.
pub(super) fn bytes_block<'t>(listing: &mut Parser<'t>, opening: &mut Line<'t>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    listing.block(opening, |_, line| match line.name() {
        "bytes" => line.blob(&mut bytes),
        _ => Err(line.unknown("line", ["bytes"])),
    })?;
    Ok(bytes)
}
