//! PAK archives: a directory, then the data. The value follows the data, and offsets are derived.

use std::borrow::Cow;
use std::ops::Range;

use opproof_base::bytes::{Put, Reader};
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

use super::actor::Actor;
use crate::limits;

/// What the data holds, in the order of its bytes.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Archive<'a> {
    pub(crate) stretches: Vec<Stretch<'a>>,
}

/// A run of bytes in the data.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Stretch<'a> {
    Entry(Entry<'a>),
    /// Bytes at which no entry starts.
    Gap(Cow<'a, [u8]>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry<'a> {
    pub(crate) path: Cow<'a, [u8]>,
    /// The directory is sorted by this, and ties keep the order of the data.
    pub(crate) order: u32,
    pub(crate) content: EntryData<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum EntryData<'a> {
    /// The marker, the file and the tail. The tail's length is disputed, so they stay together.
    Bytes(Cow<'a, [u8]>),
    /// An actor file. The tail is its trailing bytes.
    Actor { marker: u32, actor: Actor<'a> },
    /// No bytes of its own: it starts `back` bytes before this point of the data.
    Overlap { back: u32, size: u32 },
}

/// An entry as the directory has it.
pub(crate) struct DirectoryRecord<'a> {
    pub(crate) path: &'a [u8],
    /// Its bytes in the file.
    pub(crate) span: Range<usize>,
}

/// The word with which every entry starts.
pub(crate) const ENTRY_MARKER: u32 = 0x101;
/// The end of an entry as zzio writes it.
pub(crate) const ENTRY_TAIL: [u8; 4] = [2, 2, 0, 0];
/// The zero word and the number of entries.
pub(crate) const ARCHIVE_HEAD: usize = 8;
/// The length of the path, the offset and the size.
const RECORD: usize = 12;

/// The entries in the order of the directory, and the offset at which the data starts.
pub(crate) fn read_directory(bytes: &[u8]) -> Result<(Vec<DirectoryRecord<'_>>, usize)> {
    let mut reader = Reader::new(bytes);
    if reader.u32("the header")? != 0 {
        return Err(Error::new(ErrorKind::Signature, 0, "an archive starts with four zero bytes"));
    }
    let count = reader.count(RECORD, "the number of entries")?;
    let mut records = Vec::with_capacity(count);
    for _ in 0..count {
        let path = reader.sized("an entry's path")?;
        let place = reader.offset();
        records.push((
            path,
            place,
            reader.u32("an entry's offset")?,
            reader.u32("an entry's size")?,
        ));
    }
    let (data, len) = (reader.offset(), reader.rest().len());
    let check = |(path, place, offset, size): (_, _, u32, u32)| {
        let end = u64::from(offset) + u64::from(size);
        if end > len as u64 {
            let path = excerpt(&String::from_utf8_lossy(path));
            let message = format!("`{path}` ends at byte {end} of the data, which has {len}");
            return Err(Error::new(ErrorKind::Truncated, place, message));
        }
        Ok(DirectoryRecord { path, span: data + offset as usize..data + end as usize })
    };
    Ok((records.into_iter().map(check).collect::<Result<_>>()?, data))
}

/// The name of the actor file at `path`, without its folders and extension.
pub(crate) fn actor_name(path: &[u8]) -> Option<&[u8]> {
    stem_before(b".aed", path)
}

/// The name of the file at `path` without its folders, if it has this extension in any case.
pub(crate) fn stem_before<'p>(extension: &[u8; 4], path: &'p [u8]) -> Option<&'p [u8]> {
    let name = path.rsplit(|byte| matches!(byte, b'\\' | b'/')).next()?;
    let (stem, ending) = name.split_last_chunk::<4>()?;
    ending.eq_ignore_ascii_case(extension).then_some(stem)
}

/// Decodes the actor file in an entry's bytes, after their marker.
pub(crate) fn read_actor(bytes: &[u8]) -> Result<(u32, Actor<'_>)> {
    let mut reader = Reader::new(bytes);
    Ok((reader.u32("the entry's marker")?, Actor::read(reader.rest())?))
}

impl<'a> Archive<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let (directory, mut cursor) = read_directory(bytes)?;
        let mut listed: Vec<_> = (0..).zip(directory).collect();
        listed.sort_by_key(|(_, entry)| (entry.span.start, !entry.span.is_empty()));
        let mut stretches = Vec::with_capacity(listed.len());
        for (order, DirectoryRecord { path, span }) in listed {
            let content = if span.start < cursor {
                EntryData::Overlap { back: (cursor - span.start) as u32, size: span.len() as u32 }
            } else {
                stretches.extend(Stretch::gap(&bytes[cursor..span.start]));
                cursor = span.end;
                EntryData::read(path, &bytes[span])
            };
            stretches.push(Stretch::Entry(Entry { path: path.into(), order, content }));
        }
        stretches.extend(Stretch::gap(&bytes[cursor..]));
        Ok(Self { stretches })
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        let directory = self.directory();
        out.put_u32(0);
        out.put_len(directory.len());
        for (_, entry, span) in directory {
            out.put_sized(&entry.path);
            out.put_len(span.start);
            out.put_len(span.len());
        }
        self.stretches.iter().for_each(|stretch| stretch.encode(out));
    }

    /// Each entry with its index among the stretches and its span in the data, in the data's order.
    fn layout(&self) -> Vec<(usize, &Entry<'a>, Range<usize>)> {
        let (mut layout, mut cursor) = (Vec::with_capacity(self.stretches.len()), 0);
        for (index, stretch) in self.stretches.iter().enumerate() {
            let own = cursor..cursor + stretch.size();
            cursor = own.end;
            let Stretch::Entry(entry) = stretch else { continue };
            let span = match entry.content {
                EntryData::Overlap { back, size } => {
                    let start = cursor.saturating_sub(back as usize);
                    start..start + size as usize
                }
                _ => own,
            };
            layout.push((index, entry, span));
        }
        layout
    }

    /// The layout in the directory's order.
    pub(crate) fn directory(&self) -> Vec<(usize, &Entry<'a>, Range<usize>)> {
        let mut layout = self.layout();
        layout.sort_by_key(|(_, entry, _)| entry.order);
        layout
    }

    pub(crate) fn directory_size(&self) -> usize {
        self.layout().iter().map(|(_, entry, _)| entry.record_size()).sum()
    }

    pub(crate) fn check_size(&self, offset: usize) -> Result<()> {
        let size = ARCHIVE_HEAD
            + self.directory_size()
            + self.stretches.iter().map(Stretch::size).sum::<usize>();
        match size as u64 {
            ..=limits::FILE_BYTES => Ok(()),
            _ => Err(limits::exceeded(offset, "the bytes of a file", limits::FILE_BYTES)),
        }
    }
}

impl Entry<'_> {
    /// Its bytes in the directory.
    pub(crate) fn record_size(&self) -> usize {
        RECORD + self.path.len()
    }
}

impl<'a> Stretch<'a> {
    fn gap(bytes: &'a [u8]) -> Option<Self> {
        (!bytes.is_empty()).then(|| Self::Gap(bytes.into()))
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Gap(bytes) | Self::Entry(Entry { content: EntryData::Bytes(bytes), .. }) => {
                out.put(bytes);
            }
            Self::Entry(Entry { content: EntryData::Actor { marker, actor }, .. }) => {
                out.put_u32(*marker);
                actor.encode(out);
            }
            Self::Entry(Entry { content: EntryData::Overlap { .. }, .. }) => {}
        }
    }

    /// How many bytes of the data are its own.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Gap(bytes) | Self::Entry(Entry { content: EntryData::Bytes(bytes), .. }) => {
                bytes.len()
            }
            Self::Entry(Entry { content: EntryData::Actor { actor, .. }, .. }) => 4 + actor.size(),
            Self::Entry(Entry { content: EntryData::Overlap { .. }, .. }) => 0,
        }
    }
}

impl<'a> EntryData<'a> {
    /// An actor file that does not decode stays bytes, so that it costs no other entry.
    fn read(path: &[u8], bytes: &'a [u8]) -> Self {
        match actor_name(path).map(|_| read_actor(bytes)) {
            Some(Ok((marker, actor))) => Self::Actor { marker, actor },
            _ => Self::Bytes(bytes.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_with_its_directory_must_fit_32_bits() {
        let mebibyte = vec![0; 1 << 20];
        let check = |last: usize| {
            let mut stretches = vec![Stretch::Gap(mebibyte[..].into()); 4095];
            let content = EntryData::Bytes(mebibyte[..last].into());
            stretches.push(Stretch::Entry(Entry { path: b"abc"[..].into(), order: 0, content }));
            Archive { stretches }.check_size(0).map_err(|error| error.kind())
        };
        // The head and the one record take 23 bytes.
        assert_eq!(check((1 << 20) - 24), Ok(()));
        assert_eq!(check((1 << 20) - 23), Err(ErrorKind::Limit));
    }
}
