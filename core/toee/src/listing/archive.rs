//! The listing of an archive. It follows the table, and shows compressed members as their streams.

use std::collections::HashSet;

use super::spelling::{parse_bytes, parse_i32};
use crate::limits;
use crate::model::archive::table::{self, Word};
use crate::model::archive::zlib::Inflater;
use crate::model::archive::{Archive, Content, Entry, path};
use opproof_base::listing::{Atom, Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{ErrorKind, Result};

/// The first words of an archive's lines.
const LINES: [&str; 7] = ["file", "folder", "compressed", "gap", "guid", "marker", "name_bytes"];

/// Nobody reads a stream or a large binary file, and long lines are much quicker to write and parse.
const LONG_LINE_BYTES: usize = 1024;

impl Archive<'_> {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
        let table = self.table_offset();
        let footer = table + self.table_size() - table::FOOTER_SIZE;
        self.show_footer(footer, out);
        let (mut record, mut order, mut paths) = (table + 4, 0, HashSet::new());
        for (entry, offset) in self.entries.iter().zip(self.data_offsets()) {
            out.seek(offset - entry.gap.len());
            show_gap(&entry.gap, out);
            entry.show_record(record, out);
            out.named_if(entry.order != order, "order", entry.order).spelling();
            if !paths.insert(entry.path.to_ascii_lowercase()) {
                out.warn(format_args!(
                    "an earlier entry has the path {}",
                    path::quoted(&entry.path)
                ));
            }
            entry.show_content(out);
            (record, order) = (record + entry.record_size(), entry.order);
        }
        let marker_size = if self.has_marker { 4 } else { 0 };
        out.seek(table - marker_size - self.last_gap.len());
        show_gap(&self.last_gap, out);
        out.derived("marker", marker_size);
        out.derived("entry count", 4);
    }

    fn show_footer(&self, footer: usize, out: &mut Lister<'_>) {
        out.seek(footer - self.guid.map_or(0, |guid| guid.len()));
        match &self.guid {
            Some(guid) => out.line("guid").arg("guid", Atom::Bytes(guid)).size(guid.len()),
            None => out.line("guid").arg("guid", "none"),
        };
        out.derived("signature", 4);
        match self.wrong_name_bytes {
            Some(stored) => {
                out.line("name_bytes").arg("sum", stored).size(4).warn(format_args!(
                    "the footer counts {stored} bytes of names, but there are {}",
                    self.name_bytes()
                ));
            }
            None => out.derived("name bytes", 4),
        }
        out.derived("table size", 4);
        if !self.has_marker {
            out.line("marker").mark(Mark::Spelling).arg("marker", "no");
        }
    }
}

impl Entry<'_> {
    /// Starts its line with the fields of its record, which lies at `offset`.
    fn show_record(&self, offset: usize, out: &mut Lister<'_>) {
        let code_page = out.options().code_page.unwrap_or_default();
        match self.content {
            Content::Folder => out.line("folder"),
            Content::Stored(_) => out.line("file").about("member"),
            Content::Compressed { .. } => out.line("compressed").about("member"),
        };
        let junk = offset + 4 + self.name().len() + 1;
        out.key(code_page.lossy(&self.path)).arg("path", Atom::Text(&self.path));
        out.file_span(offset + 4..junk);
        out.derived_field("record", 0..0).file_span(offset..offset + self.record_size());
        out.named_if(self.junk != [0; 4], "junk", Atom::Bytes(&self.junk));
        out.junk(0..0).file_span(junk..junk + 4);
        let span_of = |word| junk + 4 + 4 * word as usize..junk + 8 + 4 * word as usize;
        if let Content::Compressed { stream, size } = &self.content {
            out.named("size", *size).file_span(span_of(Word::Size));
            out.named("check", Atom::Hex(checksum(stream, *size).into(), 8)).spelling();
        }
        for &(word, value) in &self.odd_words {
            match word {
                Word::Flags => out.named("flags", Atom::Hex(value.into(), 1)),
                _ if word.is_link() => out.named(name_of(word), value as i32),
                _ => out.named(name_of(word), value),
            };
            out.file_span(span_of(word));
            // The offset of an entry with no bytes is never used.
            if word != Word::Offset {
                let path = path::quoted(&self.path);
                out.warn(format_args!("{path} has an unusual `{}`", name_of(word)));
            }
        }
    }

    fn show_content(&self, out: &mut Lister<'_>) {
        if self.is_folder() {
            return;
        }
        out.open();
        match &self.content {
            Content::Stored(bytes) => show_file(bytes, out),
            _ => show_long_lines(self.data(), out),
        }
        out.close();
    }
}

/// Lists the bytes of a file: line by line if it is text, and in hex otherwise.
pub(crate) fn show_file(bytes: &[u8], out: &mut Lister<'_>) {
    if memchr::memchr(0, bytes).is_none() {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            out.line("text").mark(Mark::Opaque).arg("text", Atom::Text(line)).size(line.len());
        }
    } else if bytes.len() <= LONG_LINE_BYTES {
        out.blob("bytes", bytes, Mark::Opaque);
    } else {
        show_long_lines(bytes, out);
    }
}

fn show_long_lines(bytes: &[u8], out: &mut Lister<'_>) {
    for line in bytes.chunks(LONG_LINE_BYTES) {
        out.line("bytes").mark(Mark::Opaque).arg("bytes", Atom::Bytes(line)).size(line.len());
    }
}

fn show_gap(bytes: &[u8], out: &mut Lister<'_>) {
    if !bytes.is_empty() {
        out.line("gap").open();
        out.blob("bytes", bytes, Mark::Opaque);
        out.close();
    }
}

/// Shows that a stream and its size are still as `decode` checked them, which saves inflating it.
fn checksum(stream: &[u8], size: u32) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(size ^ 0x5441_4431);
    hasher.update(stream);
    hasher.finalize()
}

fn name_of(word: Word) -> &'static str {
    ["flags", "size", "stored_size", "offset", "parent", "first_child", "next_sibling"]
        [word as usize]
}

/// What the lines of an archive's listing have said so far.
pub(crate) struct ArchiveDraft<'a> {
    /// Its last gap goes to the next entry, if one follows.
    archive: Archive<'a>,
    folders: HashSet<Vec<u8>>,
    footer_lines: HashSet<&'static str>,
    /// The bytes of all blocks, which are held to the limit on file size as they grow.
    data_size: u64,
    inflater: Inflater,
}

impl<'a> ArchiveDraft<'a> {
    pub(crate) fn new() -> Self {
        let (folders, footer_lines, inflater) = Default::default();
        Self { archive: Archive::new(Vec::new()), folders, footer_lines, data_size: 0, inflater }
    }

    /// Reads one line, with its block.
    pub(crate) fn take<'t>(&mut self, listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<()> {
        match LINES[line.name_token().choose("line", LINES)?] {
            "gap" => {
                let bytes = self.block(listing, line)?;
                self.archive.last_gap.to_mut().extend(bytes);
            }
            kind @ ("file" | "folder" | "compressed") => {
                let entry = self.entry(kind, listing, line)?;
                self.archive.entries.push(entry);
            }
            kind if !self.footer_lines.insert(kind) => {
                return Err(line.error(ErrorKind::Mismatch, format!("an archive has one `{kind}`")));
            }
            "guid" => {
                let token = line.arg("16 bytes in hex, or `none`")?;
                self.archive.guid = (token.word() != "none").then(|| token.array()).transpose()?;
            }
            "marker" => self.archive.has_marker = line.arg("`yes` or `no`")?.flag()?,
            _ => self.archive.wrong_name_bytes = Some(line.arg("a number")?.int()?),
        }
        Ok(())
    }

    /// The archive, given the offset of the listing's end.
    pub(crate) fn finish(mut self, end: usize) -> Result<Archive<'a>> {
        self.archive.add_missing_folders();
        self.archive.check_size(end)?;
        Ok(self.archive)
    }

    fn entry<'t>(
        &mut self,
        kind: &str,
        listing: &mut Parser<'t>,
        line: &mut Line<'t>,
    ) -> Result<Entry<'a>> {
        let path = parse_path(&line.arg("a path")?)?;
        let content = match kind {
            "folder" if !self.folders.insert(path.clone()) => {
                return Err(line.error(ErrorKind::Mismatch, "this folder is given twice"));
            }
            "folder" => Content::Folder,
            "file" => Content::Stored(self.block(listing, line)?.into()),
            _ => {
                let (size, stream) = (line.required("size")?.int()?, self.block(listing, line)?);
                let check = line.named("check").map(|token| token.int()).transpose()?;
                if check != Some(checksum(&stream, size)) {
                    self.inflater.check(&stream, size as usize).map_err(|e| e.at(line.offset()))?;
                }
                Content::Compressed { stream: stream.into(), size }
            }
        };
        let mut entry = Entry::new(path, content);
        entry.junk = parse_bytes("junk", line)?;
        let order_before = self.archive.entries.last().map_or(0, |before| before.order);
        entry.order = line.named_or("order", order_before, Token::int)?;
        entry.gap = std::mem::take(&mut self.archive.last_gap);
        entry.odd_words = parse_odd_words(&entry, line)?;
        Ok(entry)
    }

    fn block<'t>(&mut self, listing: &mut Parser<'t>, opening: &mut Line<'t>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        listing.block(opening, |_, line| parse_file_line(line, &mut bytes))?;
        self.data_size += bytes.len() as u64;
        if self.data_size > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES;
            return Err(limits::exceeded(opening.offset(), "the bytes of a file", limit));
        }
        Ok(bytes)
    }
}

/// Reads the words of a record that the line gives. Those that place its bytes cannot be given.
fn parse_odd_words(entry: &Entry<'_>, line: &mut Line<'_>) -> Result<Vec<(Word, u32)>> {
    let (kind, mut odd_words) = (entry.own_words()[Word::Flags], Vec::new());
    for word in Word::ALL {
        let Some(token) = line.named(name_of(word)) else { continue };
        let value = parse_i32(&token)? as u32;
        let is_free = match word {
            Word::Flags => table::kind_of(value) == kind,
            Word::Size => kind == table::FOLDER,
            Word::StoredSize => kind != table::COMPRESSED,
            Word::Offset => entry.data().is_empty(),
            Word::Parent => false,
            Word::FirstChild | Word::NextSibling => true,
        };
        if !is_free {
            let message = format!("this `{}` would make the entry unreadable", name_of(word));
            return Err(token.error(ErrorKind::Value, message));
        }
        odd_words.push((word, value));
    }
    Ok(odd_words)
}

pub(crate) fn parse_path(token: &Token<'_>) -> Result<Vec<u8>> {
    let path = token.text()?;
    path::check(&path, token.offset())?;
    Ok(path)
}

/// Appends the bytes of a line that [`show_file`] wrote.
pub(crate) fn parse_file_line(line: &mut Line<'_>, bytes: &mut Vec<u8>) -> Result<()> {
    match line.name() {
        "bytes" => line.blob(bytes),
        "text" => line.arg("a text")?.borrowed_text().map(|text| bytes.extend_from_slice(&text)),
        _ => Err(line.unknown("line", ["bytes", "text"])),
    }
}
