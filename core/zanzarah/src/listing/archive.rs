//! The listing of an archive. It follows the data, and says where the directory's order differs.

use opproof_base::listing::{Atom, Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Result};

use super::actor;
use super::blocks::bytes_block;
use crate::model::{
    ARCHIVE_HEAD, Actor, Archive, ENTRY_MARKER, Entry, EntryData, Stretch, actor_name, read_actor,
};

pub(crate) fn show(archive: &Archive<'_>, out: &mut Lister<'_>) {
    let (mut records, mut end) = (vec![0; archive.stretches.len()], ARCHIVE_HEAD);
    for (index, entry, _) in archive.directory() {
        records[index] = end;
        end += entry.record_size();
    }
    out.derived("header", 4);
    out.derived("entry count", 4);
    out.derived("directory", end - ARCHIVE_HEAD);
    let mut next_order = 0;
    for (stretch, record) in archive.stretches.iter().zip(records) {
        match stretch {
            Stretch::Gap(bytes) => {
                out.line("gap");
                if end == ARCHIVE_HEAD {
                    out.warn(format_args!("no entry is listed, but {} bytes follow", bytes.len()));
                }
                out.open();
                out.blob("bytes", bytes, Mark::Opaque);
                out.close();
            }
            Stretch::Entry(entry) => {
                show_record(entry, record, out);
                out.named_if(entry.order != next_order, "order", entry.order).spelling().means("");
                show_content(entry, out);
                next_order = entry.order.saturating_add(1);
            }
        }
    }
}

/// Starts an entry's line with the fields of its record, which lies at `offset`.
fn show_record(entry: &Entry<'_>, offset: usize, out: &mut Lister<'_>) {
    let name = match entry.content {
        EntryData::Bytes(_) => "entry",
        EntryData::Actor { .. } => "actor",
        EntryData::Overlap { .. } => "overlap",
    };
    let path = offset + 4..offset + 4 + entry.path.len();
    let key = out.options().code_page.unwrap_or_default().lossy(&entry.path);
    out.line(name).about("entry").key(key).arg("path", Atom::Text(&entry.path));
    out.file_span(path.clone());
    for (field, start) in [("path length", offset), ("offset", path.end), ("size", path.end + 4)] {
        out.derived_field(field, 0..0).file_span(start..start + 4);
    }
}

fn show_content(entry: &Entry<'_>, out: &mut Lister<'_>) {
    match &entry.content {
        EntryData::Bytes(bytes) => {
            if let Some(Err(error)) = actor_name(&entry.path).map(|_| read_actor(bytes)) {
                out.warn(format_args!("this actor file does not decode: {}", error.message()));
            }
            out.open();
            out.blob("bytes", bytes, Mark::Opaque);
            out.close();
        }
        EntryData::Actor { marker, actor } => {
            out.named_if(*marker != ENTRY_MARKER, "marker", Atom::Hex((*marker).into(), 8));
            out.span(0..4).size(4).open();
            actor::show(actor, out);
            out.close();
        }
        EntryData::Overlap { back, size } => {
            out.named("back", *back).named("length", *size);
            out.warn("this entry shares the bytes of another");
        }
    }
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>) -> Result<Archive<'a>> {
    let (mut archive, mut cursor, mut next_order) = (Archive::default(), 0, 0);
    // The furthest byte that an overlap needs, and the offset of its line.
    let mut reach = (0, 0);
    listing.lines(|listing, line| {
        let stretch = match line.name() {
            "gap" => Stretch::Gap(bytes_block(listing, line)?.into()),
            "entry" | "actor" | "overlap" => {
                let path = line.arg("a path")?.text()?.into();
                let order: u32 = line.named_or("order", next_order, Token::int)?;
                next_order = order.saturating_add(1);
                Stretch::Entry(Entry { path, order, content: parse_content(listing, line)? })
            }
            _ => return Err(line.unknown("line", ["entry", "actor", "overlap", "gap"])),
        };
        if let Stretch::Entry(Entry { content: EntryData::Overlap { back, size }, .. }) = stretch {
            let early = || line.error(ErrorKind::Range, "this entry starts before the data");
            let start = usize::checked_sub(cursor, back as usize).ok_or_else(early)?;
            reach = reach.max((start.saturating_add(size as usize), line.offset()));
        }
        cursor += stretch.size();
        archive.stretches.push(stretch);
        Ok(())
    })?;
    if reach.0 > cursor {
        return Err(Error::new(ErrorKind::Range, reach.1, "this entry ends after the data"));
    }
    archive.check_size(listing.end_offset())?;
    Ok(archive)
}

fn parse_content<'a, 't>(listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<EntryData<'a>> {
    Ok(match line.name() {
        "actor" => {
            let (marker, mut actor) =
                (line.named_or("marker", ENTRY_MARKER, Token::int)?, Actor::default());
            listing.block(line, |_, line| actor::parse_line(&mut actor, line))?;
            EntryData::Actor { marker, actor }
        }
        "overlap" => EntryData::Overlap {
            back: line.required("back")?.int()?,
            size: line.required("length")?.int()?,
        },
        _ => EntryData::Bytes(bytes_block(listing, line)?.into()),
    })
}
