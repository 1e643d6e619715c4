//! The listing of a BPS patch: its source and target, and a line or a block for each action.

use super::blocks::{BlockParser, BlockPrinter, Place};
use crate::limits;
use crate::listing::{Labels, spellings};
use crate::model::patch::bps::{self, Action, Bps, Copied, Cursors, Side, number_len};
use crate::model::patch::code::PatchCode;
use crate::model::rom::release::Release;
use crate::tables::patches::BPS;
use opproof_base::listing::{Atom, Line, Lister, Parser};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Options, Result};

const LINES: [&str; 8] = [
    "source",
    "metadata",
    "exhirom",
    "source_read",
    "block",
    "source_copy",
    "target_copy",
    "target",
];

pub(crate) fn show(patch: &Bps<'_>, out: &mut Lister<'_>) {
    let (writes, options) = (patch.writes(), out.options());
    let code = PatchCode::read(&writes, options);
    let labels = Labels::of_patch(&code, &options.entries);
    let mut cursors = Cursors::default();
    let lens: Vec<_> = patch.actions.iter().map(|action| len_of(action, &mut cursors)).collect();
    let sizes = [patch.source_size, patch.target_size(), patch.metadata.len()];
    let size_lens = sizes.map(|size| number_len(size as u64));
    let literal_len = writes.iter().filter_map(|write| write.bytes).map(<[u8]>::len).sum::<usize>();
    let head_len = bps::SIGNATURE.len() + size_lens.iter().sum::<usize>() + patch.metadata.len();
    let checksums = head_len + lens.iter().sum::<usize>() + literal_len;

    out.derived("signature", bps::SIGNATURE.len());
    out.line("source").named("size", patch.source_size).span(0..size_lens[0]).size(size_lens[0]);
    out.named("crc32", Atom::Hex(patch.source_crc32.into(), 8)).file_span(checksums..checksums + 4);
    if let Some(release) = Release::with_crc32(patch.source_crc32) {
        out.comment(format_args!("the release {}", release.name));
    }
    out.derived("target size", size_lens[1]);
    out.derived("metadata size", size_lens[2]);
    out.blob("metadata", &patch.metadata, Mark::Junk);
    let mut blocks = BlockPrinter::new(&writes, &code, &labels, out);
    for (index, (action, len)) in patch.actions.iter().zip(lens).enumerate() {
        let op = BPS.op(action.kind());
        out.line(op.name()).op(op).size(len);
        match action {
            Action::SourceRead(size) => _ = out.named("size", *size).span(0..len),
            Action::TargetRead(_) => {
                blocks.place(index, out);
                blocks.content(index, out);
            }
            Action::Copy(copied) => {
                let first = number_len(action.first_number());
                out.named("size", copied.size).span(0..first);
                out.named("from", Atom::Hex(copied.from as u64, 6)).span(first..len);
                out.named_if(copied.is_minus_zero, "minus_zero", copied.is_minus_zero).spelling();
            }
        }
    }
    out.seek(checksums + 4);
    out.line("target").named("crc32", Atom::Hex(patch.target_crc32.into(), 8)).span(0..4).size(4);
    out.comment(format_args!("{} bytes", sizes[1]));
    out.derived("patch checksum", 4);
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Bps<'a>> {
    let (mut patch, mut blocks) = (Bps::default(), BlockParser::new(options)?);
    let (mut source, mut target_crc32, mut written) = (None, None, 0);
    listing.lines(|listing, line| {
        let name = line.name();
        let action = match name {
            "source" if source.is_none() => {
                source = Some((size(line, "size")?, line.required("crc32")?.int()?));
                return Ok(());
            }
            "target" if target_crc32.is_none() => {
                target_crc32 = Some(line.required("crc32")?.int()?);
                return Ok(());
            }
            "source" | "target" => {
                return Err(line.error(ErrorKind::Syntax, format!("a patch has only one `{name}`")));
            }
            "metadata" => return line.blob(patch.metadata.to_mut()),
            "exhirom" => return blocks.exhirom(line, patch.actions.is_empty()),
            "block" => {
                let place = block_place(&blocks, line, written)?;
                Action::TargetRead(vec![0; blocks.block(listing, line, place)?].into())
            }
            "source_read" => Action::SourceRead(size(line, "size")?),
            "source_copy" => copy(Side::Source, line)?,
            "target_copy" => copy(Side::Target, line)?,
            _ => return Err(spellings::unknown_line(line, &LINES)),
        };
        let (source_size, _) = source.ok_or_else(|| lacks("source", line.offset()))?;
        if action.size() == 0 {
            return Err(line.error(ErrorKind::Range, "an action writes at least one byte"));
        }
        if written as u64 + action.size() as u64 > limits::FILE_BYTES {
            return Err(limits::exceeded(line.offset(), "the bytes of a file", limits::FILE_BYTES));
        }
        action.check(source_size, written).map_err(|error| error.at(line.offset()))?;
        written += action.size();
        patch.actions.push(action);
        Ok(())
    })?;
    let end = listing.end_offset();
    (patch.source_size, patch.source_crc32) = source.ok_or_else(|| lacks("source", end))?;
    patch.target_crc32 = target_crc32.ok_or_else(|| lacks("target", end))?;
    let literal = patch.actions.iter_mut().filter(|action| matches!(action, Action::TargetRead(_)));
    for (action, bytes) in literal.zip(blocks.finish(listing, options)?) {
        *action = Action::TargetRead(bytes.into());
    }
    Ok(patch)
}

/// The bytes of an action's numbers.
fn len_of(action: &Action<'_>, cursors: &mut Cursors) -> usize {
    let distance = match action {
        Action::Copy(copied) => number_len(cursors.distance_to(copied)),
        _ => 0,
    };
    number_len(action.first_number()) + distance
}

/// A block goes where the actions before it end, so its line need not say where that is.
fn block_place(blocks: &BlockParser<'_>, line: &mut Line<'_>, written: usize) -> Result<Place> {
    match blocks.place(line)? {
        Some(Place { offset, .. }) if offset != written => {
            let message = format!(
                "this block is at offset {offset:#08X}, but the actions before it end at \
                 {written:#08X}"
            );
            Err(line.error(ErrorKind::Mismatch, message))
        }
        place => Ok(place.unwrap_or(Place { offset: written, address: None })),
    }
}

fn copy(side: Side, line: &mut Line<'_>) -> Result<Action<'static>> {
    let (from, size) = (size(line, "from")?, size(line, "size")?);
    let is_minus_zero = line.named_or("minus_zero", false, |token| token.flag())?;
    Ok(Action::Copy(Copied { side, from, size, is_minus_zero }))
}

fn size(line: &mut Line<'_>, name: &str) -> Result<usize> {
    Ok(line.required(name)?.int::<u32>()? as usize)
}

fn lacks(name: &str, offset: usize) -> Error {
    let place = if name == "source" { "before" } else { "after" };
    Error::new(
        ErrorKind::Syntax,
        offset,
        format!("a patch needs a `{name}` line {place} its actions"),
    )
}
