//! IPS: `PATCH`, records that each write bytes at an offset, and `EOF`. Numbers are big-endian.

use std::borrow::Cow;
use std::ops::Range;

use super::code::Write;
use crate::model::rom::image::{self, COPIER_BYTES};
use crate::model::stretches;
use opproof_base::bytes::{Put, Reader, run_length};
use opproof_base::patch::{MadeFor, Patched};
use opproof_base::{Error, ErrorKind, Result};

pub(crate) const SIGNATURE: &[u8] = b"PATCH";

/// The offset whose three bytes spell `EOF`. No record can start there.
pub(crate) const EOF: usize = 0x45_4F46;

/// The largest offset, and the largest size to cut a file to.
pub(crate) const LAST_OFFSET: usize = 0xFF_FFFF;

/// The most bytes that one record writes.
pub(crate) const RECORD_BYTES: usize = 0xFFFF;

/// The bytes of a record before its data: the offset and the size.
pub(crate) const HEAD_BYTES: usize = 5;

/// The bytes of a whole record of a run.
pub(crate) const RUN_BYTES: usize = 8;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Ips<'a> {
    /// They may be in any order and overlap. The later one wins.
    pub(crate) records: Vec<Record<'a>>,
    /// The size that the result is cut to, if it is longer.
    pub(crate) truncation: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record<'a> {
    pub(crate) offset: usize,
    pub(crate) content: Content<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content<'a> {
    Bytes(Cow<'a, [u8]>),
    Run { count: usize, byte: u8 },
}

impl<'a> Ips<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.take(SIGNATURE.len(), "the signature").ok() != Some(SIGNATURE) {
            return Err(Error::new(ErrorKind::Signature, 0, "an IPS patch starts with `PATCH`"));
        }
        let mut records = Vec::new();
        loop {
            match number(&mut reader, 3, "a record's offset, or `EOF`,")? {
                EOF => break,
                offset => records.push(Record { offset, content: Content::read(&mut reader)? }),
            }
        }
        let truncation = match reader.rest().len() {
            0 => None,
            3 => Some(number(&mut reader, 3, "the size to cut to")?),
            len => {
                let message = format!(
                    "{len} bytes follow `EOF`, where only a size of 3 bytes may; if they are \
                     records, the first must start one byte earlier, as its offset spells `EOF`"
                );
                return Err(Error::new(ErrorKind::Trailing, reader.offset(), message));
            }
        };
        Ok(Self { records, truncation })
    }

    /// A patch that turns `old` into `new`.
    pub(crate) fn between(old: &[u8], new: &'a [u8]) -> Result<Self> {
        let mut changed = stretches::differing(old, new, HEAD_BYTES + 1);
        if new.len() > old.len() {
            stretches::push(&mut changed, old.len()..new.len(), HEAD_BYTES + 1);
        }
        let truncation = (new.len() < old.len()).then_some(new.len());
        let last_offset = changed.last().map(|stretch| stretch.end - 1).max(truncation);
        if last_offset > Some(LAST_OFFSET) {
            let message = "IPS reaches only the first 16 MiB of a file; write a BPS patch";
            return Err(Error::new(ErrorKind::Unsupported, 0, message));
        }
        let mut patch = Self { records: Vec::new(), truncation };
        changed.into_iter().for_each(|stretch| patch.cover(new, stretch));
        Ok(patch)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put(SIGNATURE);
        for Record { offset, content } in &self.records {
            put_number(*offset, 3, out);
            match content {
                Content::Bytes(bytes) => {
                    put_number(bytes.len(), 2, out);
                    out.put(bytes);
                }
                Content::Run { count, byte } => {
                    put_number(0, 2, out);
                    put_number(*count, 2, out);
                    out.push(*byte);
                }
            }
        }
        put_number(EOF, 3, out);
        self.truncation.into_iter().for_each(|size| put_number(size, 3, out));
    }

    /// What each record writes.
    pub(crate) fn writes<'p>(&'p self) -> Vec<Write<'p>> {
        let write = |record: &'p Record<'_>| match &record.content {
            Content::Bytes(bytes) => Write { span: record.span(), bytes: Some(bytes) },
            Content::Run { .. } => Write { span: record.span(), bytes: None },
        };
        self.records.iter().map(write).collect()
    }

    /// Applies it. The result has a copier header if `base` has one.
    pub(crate) fn apply(&self, base: &[u8], made_for: MadeFor) -> Patched {
        let (header, rom) = image::split_any_header(base);
        let mut patched = Patched::new(match (made_for, header.is_empty()) {
            (MadeFor::Unheadered, false) => [header, &self.applied_to(rom.to_vec())].concat(),
            (MadeFor::Headered, true) => {
                let headered = self.applied_to([&[0; COPIER_BYTES], rom].concat());
                headered.get(COPIER_BYTES..).unwrap_or_default().to_vec()
            }
            _ => self.applied_to(base.to_vec()),
        });
        if made_for == MadeFor::Unknown && !header.is_empty() && image::is_rom_size(rom.len()) {
            patched.warnings.push(
                "the ROM has a copier header, and the patch's offsets were taken to count it; \
                 say --headered if they do, and --unheadered if they do not"
                    .to_owned(),
            );
        }
        patched
    }

    fn applied_to(&self, mut file: Vec<u8>) -> Vec<u8> {
        let end = self.records.iter().map(|record| record.span().end).max().unwrap_or(0);
        file.resize(file.len().max(end), 0);
        for record in &self.records {
            match &record.content {
                Content::Bytes(bytes) => file[record.span()].copy_from_slice(bytes),
                Content::Run { byte, .. } => file[record.span()].fill(*byte),
            }
        }
        file.truncate(self.truncation.unwrap_or(usize::MAX));
        file
    }

    /// Adds records that write a `stretch` of `new`.
    fn cover(&mut self, new: &'a [u8], mut stretch: Range<usize>) {
        // A run must pay for its own record, and for that of the bytes after it.
        let is_worth_a_run = |bytes: &[u8]| run_length(bytes) > RUN_BYTES + HEAD_BYTES;
        while !stretch.is_empty() {
            let offset = if stretch.start == EOF { EOF - 1 } else { stretch.start };
            let rest = &new[offset..stretch.end.min(offset + RECORD_BYTES)];
            let content = if is_worth_a_run(rest) {
                Content::Run { count: run_length(rest), byte: rest[0] }
            } else {
                // A record that had to start early must get past the place that it avoids.
                let shortest = stretch.start - offset + 1;
                let run = (shortest..rest.len()).find(|&at| is_worth_a_run(&rest[at..]));
                Content::Bytes(rest[..run.unwrap_or(rest.len())].into())
            };
            let record = Record { offset, content };
            stretch.start = record.span().end;
            self.records.push(record);
        }
    }
}

impl Record<'_> {
    /// The offsets that it writes.
    pub(crate) fn span(&self) -> Range<usize> {
        match &self.content {
            Content::Bytes(bytes) => self.offset..self.offset + bytes.len(),
            Content::Run { count, .. } => self.offset..self.offset + count,
        }
    }
}

impl<'a> Content<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let size = number(reader, 2, "a record's size")?;
        if size > 0 {
            return Ok(Self::Bytes(reader.take(size, "a record's data")?.into()));
        }
        let place = reader.offset();
        match number(reader, 2, "a run's count")? {
            0 => Err(Error::new(ErrorKind::Value, place, "this run has a count of 0")),
            count => Ok(Self::Run { count, byte: reader.u8("a run's byte")? }),
        }
    }
}

fn number(reader: &mut Reader<'_>, len: usize, what: &str) -> Result<usize> {
    Ok(reader.take(len, what)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn put_number(number: usize, len: usize, out: &mut Vec<u8>) {
    out.put(&(number as u32).to_be_bytes()[4 - len..]);
}
