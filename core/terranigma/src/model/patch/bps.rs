//! BPS: actions that build the result from its first byte to its last, and three checksums.
//!
//! The format calls the file that is patched the source, and the result the target.

use std::borrow::Cow;

use super::code::Write;
use crate::limits;
use crate::model::rom::image::{self, COPIER_BYTES};
use crate::model::rom::release::Release;
use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, ErrorKind, Result};

pub(crate) const SIGNATURE: &[u8] = b"BPS1";

/// The checksums at the end: of the source, of the target, and of the patch before that one.
pub(crate) const CHECKSUM_BYTES: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Bps<'a> {
    pub(crate) source_size: usize,
    pub(crate) source_crc32: u32,
    pub(crate) target_crc32: u32,
    pub(crate) metadata: Cow<'a, [u8]>,
    /// Each has passed [`Action::check`], so none reads outside the source or the target so far.
    pub(crate) actions: Vec<Action<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action<'a> {
    /// Keeps so many bytes that the source has at the same offset.
    SourceRead(usize),
    TargetRead(Cow<'a, [u8]>),
    Copy(Copied),
}

/// Bytes that are copied from another place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Copied {
    pub(crate) side: Side,
    pub(crate) from: usize,
    pub(crate) size: usize,
    /// Whether a distance of 0 from the end of the last copy is written with a minus sign.
    pub(crate) is_minus_zero: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Target,
}

/// Where the last copy from each side ended. A patch says where the next starts by its distance.
#[derive(Default)]
pub(crate) struct Cursors([usize; 2]);

impl<'a> Bps<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(Error::new(ErrorKind::Signature, 0, "a BPS patch starts with `BPS1`"));
        }
        let body_end = bytes.len().saturating_sub(CHECKSUM_BYTES).max(SIGNATURE.len());
        let mut checksums = Reader::starting_at(&bytes[body_end..], body_end);
        let [source_crc32, target_crc32, stored] =
            checksums.u32s("the end, with its checksums,")?;
        let own_end = bytes.len() - 4;
        let actual = crc32fast::hash(&bytes[..own_end]);
        let body = Reader::starting_at(&bytes[SIGNATURE.len()..body_end], SIGNATURE.len());
        let damage = "the patch is damaged or cut short";
        match Self::read_body(body) {
            Ok(patch) if stored == actual => Ok(Self { source_crc32, target_crc32, ..patch }),
            Ok(_) => {
                let message = format!("{damage}: its CRC-32 is {actual:08X}, not {stored:08X}");
                Err(Error::new(ErrorKind::Mismatch, own_end, message))
            }
            Err(error) if stored == actual => Err(error),
            Err(error) => Err(error.within(format_args!("{damage}, as its CRC-32 is wrong"))),
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let (start, mut cursors) = (out.len(), Cursors::default());
        out.put(SIGNATURE);
        for size in [self.source_size, self.target_size(), self.metadata.len()] {
            put_number(size as u64, out);
        }
        out.put(&self.metadata);
        for action in &self.actions {
            put_number(action.first_number(), out);
            match action {
                Action::SourceRead(_) => {}
                Action::TargetRead(bytes) => out.put(bytes),
                Action::Copy(copied) => put_number(cursors.distance_to(copied), out),
            }
        }
        out.put_u32s([self.source_crc32, self.target_crc32]);
        out.put_u32(crc32fast::hash(&out[start..]));
    }

    pub(crate) fn target_size(&self) -> usize {
        self.actions.iter().map(Action::size).sum()
    }

    /// What each action writes.
    pub(crate) fn writes<'p>(&'p self) -> Vec<Write<'p>> {
        let write = |written: &mut usize, action: &'p Action<'_>| {
            let start = std::mem::replace(written, *written + action.size());
            let bytes = if let Action::TargetRead(bytes) = action { Some(&**bytes) } else { None };
            Some(Write { span: start..*written, bytes })
        };
        self.actions.iter().scan(0, write).collect()
    }

    /// Applies it, and keeps a copier header as `base` has it. The checksum of the source tells
    /// whether the patch counts one. Errors lie at the checksums, which start at `checksums`.
    pub(crate) fn apply(&self, base: &[u8], checksums: usize) -> Result<Vec<u8>> {
        let (header, rom) = image::split_any_header(base);
        if self.is_for(base) {
            return self.build(base, checksums);
        }
        if self.is_for(rom) {
            return Ok([header, &self.build(rom, checksums)?].concat());
        }
        if self.source_size == COPIER_BYTES + rom.len() {
            let headered = [&[0; COPIER_BYTES], rom].concat();
            if self.is_for(&headered) {
                let target = self.build(&headered, checksums)?;
                return Ok([header, target.get(COPIER_BYTES..).unwrap_or_default()].concat());
            }
        }
        Err(Error::new(ErrorKind::Mismatch, checksums, self.why_not_for(base)))
    }

    fn read_body(mut reader: Reader<'a>) -> Result<Self> {
        let source_size = size(&mut reader, "the source's size")?;
        let target_size = size(&mut reader, "the target's size")?;
        let metadata_size = size(&mut reader, "the metadata's size")?;
        let metadata = reader.take(metadata_size, "the metadata")?.into();
        let (mut actions, mut cursors, mut written) = (Vec::new(), Cursors::default(), 0);
        while !reader.rest().is_empty() {
            let place = reader.offset();
            let action = Action::read(&mut reader, &mut cursors)?;
            if action.size() > target_size - written {
                let message = format!("this action writes past the target's {target_size} bytes");
                return Err(Error::new(ErrorKind::Mismatch, place, message));
            }
            action.check(source_size, written).map_err(|error| error.at(place))?;
            written += action.size();
            actions.push(action);
        }
        if written < target_size {
            let message =
                format!("the actions write {written} of the target's {target_size} bytes");
            return Err(Error::new(ErrorKind::Truncated, reader.offset(), message));
        }
        Ok(Self { source_size, metadata, actions, ..Self::default() })
    }

    fn is_for(&self, source: &[u8]) -> bool {
        source.len() == self.source_size && crc32fast::hash(source) == self.source_crc32
    }

    fn build(&self, source: &[u8], checksums: usize) -> Result<Vec<u8>> {
        // A few bytes of patch can ask for gigabytes.
        if self.target_size().saturating_sub(source.len() + checksums) > limits::PATCH_GROWTH {
            let name = "the bytes that a patch adds beyond its own size";
            return Err(limits::exceeded(SIGNATURE.len(), name, limits::PATCH_GROWTH));
        }
        let target = self.target_from(source);
        let (actual, stored) = (crc32fast::hash(&target), self.target_crc32);
        if actual != stored {
            let message = format!(
                "the result has the CRC-32 {actual:08X}, but the patch promises {stored:08X}"
            );
            return Err(Error::new(ErrorKind::Mismatch, checksums + 4, message));
        }
        Ok(target)
    }

    /// What the actions make of a source of the right size.
    fn target_from(&self, source: &[u8]) -> Vec<u8> {
        let mut target = Vec::with_capacity(self.target_size());
        for action in &self.actions {
            let end = target.len() + action.size();
            match *action {
                Action::SourceRead(_) => target.put(&source[target.len()..end]),
                Action::TargetRead(ref bytes) => target.put(bytes),
                Action::Copy(Copied { side: Side::Source, from, size, .. }) => {
                    target.put(&source[from..from + size]);
                }
                // A copy that overlaps its own output repeats, so each round can take twice as much.
                Action::Copy(Copied { from, .. }) => {
                    while target.len() < end {
                        target
                            .extend_from_within(from..target.len().min(end - target.len() + from));
                    }
                }
            }
        }
        target
    }

    fn why_not_for(&self, base: &[u8]) -> String {
        let describe = |size: usize, crc32: u32| {
            let kind = match Release::with_crc32(crc32) {
                Some(release) => format!("the release `{}` ({})", release.name, release.region),
                None => "a file".to_owned(),
            };
            format!("{kind} with {size} bytes and the CRC-32 {crc32:08X}")
        };
        let (whole, rom) = (crc32fast::hash(base), image::split_any_header(base).1);
        let unheadered = crc32fast::hash(rom);
        let given = match Release::with_crc32(unheadered) {
            Some(_) => describe(rom.len(), unheadered),
            None => describe(base.len(), whole),
        };
        let hint = if [whole, unheadered].contains(&self.target_crc32) {
            "; it has this patch already"
        } else if self.source_size == COPIER_BYTES + rom.len() && rom.len() == base.len() {
            "; the patch was made for a ROM with a copier header"
        } else {
            ""
        };
        let wanted = describe(self.source_size, self.source_crc32);
        format!("this patch is for {wanted}, but the base is {given}{hint}")
    }
}

impl<'a> Action<'a> {
    /// How many bytes it adds to the target.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::SourceRead(size) | Self::Copy(Copied { size, .. }) => *size,
            Self::TargetRead(bytes) => bytes.len(),
        }
    }

    /// Its row in [`BPS`](crate::tables::patches::BPS).
    pub(crate) fn kind(&self) -> usize {
        match self {
            Self::SourceRead(_) => 0,
            Self::TargetRead(_) => 1,
            Self::Copy(copied) => 2 + copied.side as usize,
        }
    }

    /// The number that holds its kind and its size.
    pub(crate) fn first_number(&self) -> u64 {
        (self.size() as u64 - 1) << 2 | self.kind() as u64
    }

    /// Refuses one that reads bytes which are not there after so many have been `written`.
    pub(crate) fn check(&self, source_size: usize, written: usize) -> Result<()> {
        let from = match *self {
            Self::TargetRead(_) => return Ok(()),
            Self::SourceRead(_) => written,
            Self::Copy(Copied { side: Side::Source, from, .. }) => from,
            Self::Copy(Copied { from, .. }) if from < written => return Ok(()),
            Self::Copy(Copied { from, .. }) => {
                let message = format!(
                    "this copies from offset {from} of the target, which has {written} bytes so far"
                );
                return Err(Error::new(ErrorKind::Range, 0, message));
            }
        };
        if from.saturating_add(self.size()) > source_size {
            let size = self.size();
            let message =
                format!("this reads {size} bytes at offset {from} of a source of {source_size}");
            return Err(Error::new(ErrorKind::Range, 0, message));
        }
        Ok(())
    }

    fn read(reader: &mut Reader<'a>, cursors: &mut Cursors) -> Result<Self> {
        let place = reader.offset();
        let first = number(reader, "an action")?;
        let size = within_a_file((first >> 2) + 1, place)?;
        let side = match first & 3 {
            0 => return Ok(Self::SourceRead(size)),
            1 => return Ok(Self::TargetRead(reader.take(size, "an action's data")?.into())),
            2 => Side::Source,
            _ => Side::Target,
        };
        let signed = number(reader, "the distance of a copy")?;
        let (distance, cursor) = (within_a_file(signed >> 1, place)?, cursors.0[side as usize]);
        let from = match signed & 1 {
            0 => cursor.checked_add(distance),
            _ => cursor.checked_sub(distance),
        };
        let outside = || Error::new(ErrorKind::Range, place, "this copy starts outside the file");
        let from = from.ok_or_else(outside)?;
        cursors.0[side as usize] = from.saturating_add(size);
        Ok(Self::Copy(Copied { side, from, size, is_minus_zero: signed == 1 }))
    }
}

impl Cursors {
    /// The number that leads to the start of a copy, with its sign in bit 0. Moves past the copy.
    pub(crate) fn distance_to(&mut self, copied: &Copied) -> u64 {
        let cursor =
            std::mem::replace(&mut self.0[copied.side as usize], copied.from + copied.size);
        let is_minus = copied.from < cursor || (copied.from == cursor && copied.is_minus_zero);
        (copied.from.abs_diff(cursor) as u64) << 1 | u64::from(is_minus)
    }
}

/// How many bytes a number takes.
pub(crate) fn number_len(number: u64) -> usize {
    std::iter::successors(Some(number), |rest| (rest >> 7).checked_sub(1)).count()
}

/// Seven bits a byte, low first. Bit 7 marks the last byte, and each further one counts one more.
fn put_number(mut number: u64, out: &mut Vec<u8>) {
    while number > 0x7F {
        out.push(number as u8 & 0x7F);
        number = (number >> 7) - 1;
    }
    out.push(number as u8 | 0x80);
}

fn number(reader: &mut Reader<'_>, what: &str) -> Result<u64> {
    let (place, mut number) = (reader.offset(), 0);
    // Eight bytes hold far more than any file needs, and cannot overflow.
    for index in 0..8 {
        let byte = reader.u8(what)?;
        number += (u64::from(byte & 0x7F) + u64::from(index > 0)) << (7 * index);
        if byte & 0x80 != 0 {
            return Ok(number);
        }
    }
    Err(too_large(place))
}

fn size(reader: &mut Reader<'_>, what: &str) -> Result<usize> {
    let place = reader.offset();
    within_a_file(number(reader, what)?, place)
}

fn within_a_file(size: u64, place: usize) -> Result<usize> {
    if size > limits::FILE_BYTES { Err(too_large(place)) } else { Ok(size as usize) }
}

fn too_large(place: usize) -> Error {
    limits::exceeded(place, "the bytes of a file", limits::FILE_BYTES)
}
