//! The lines that several listings share: blocks of plain bytes, and removals.

use opproof_base::listing::{Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{ErrorKind, Result};

/// Lists the bytes after the end of a file as one node.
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

/// The key on a `remove` line. Only the listing of a part can have one.
pub(super) fn removal<'t>(listing: &Parser<'t>, line: &mut Line<'t>) -> Result<Token<'t>> {
    if listing.part().is_none() {
        let message =
            "`remove` is for a part that goes --into a file; here, delete the lines instead";
        return Err(line.error(ErrorKind::Syntax, message));
    }
    line.arg("what to remove")
}
