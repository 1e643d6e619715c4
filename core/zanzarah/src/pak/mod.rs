//! PAK archives: a directory, then the data. The value follows the data, and offsets are derived.

mod generate;
mod listing;
mod parts;

use std::borrow::Cow;
use std::ops::Range;

use super::aed::{Actor, Aed, SECTIONS};
use super::animation::ANIMATIONS;
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Lister, Parser};
use opproof_base::text::excerpt;
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Setting};

pub(crate) struct Pak;

/// What the data holds, in the order of its bytes.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Archive<'a> {
    items: Vec<Item<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
enum Item<'a> {
    Entry(Entry<'a>),
    /// Bytes at which no entry starts.
    Gap(Cow<'a, [u8]>),
}

#[derive(Debug, Clone, PartialEq)]
struct Entry<'a> {
    path: Cow<'a, [u8]>,
    /// The directory is sorted by this, and ties keep the order of the data.
    order: u32,
    content: Content<'a>,
}

#[derive(Debug, Clone, PartialEq)]
enum Content<'a> {
    /// The marker, the file and the tail. The tail's length is disputed, so they stay together.
    Bytes(Cow<'a, [u8]>),
    /// An actor file. The tail is its trailing bytes.
    Actor { marker: u32, actor: Actor<'a> },
    /// No bytes of its own: it starts `back` bytes before this point of the data.
    Overlap { back: u32, size: u32 },
}

/// An entry as the directory has it.
pub(super) struct Listed<'a> {
    pub(super) path: &'a [u8],
    /// Its bytes in the file.
    pub(super) span: Range<usize>,
}

/// The word with which every entry starts.
const MARKER: u32 = 0x101;
/// The zero word and the number of entries.
const HEAD: usize = 8;
/// The length of the path, the offset and the size.
const RECORD: usize = 12;

impl Format for Pak {
    type Value<'a> = Archive<'a>;

    fn info() -> Info {
        let mut info = Info::new("zanzarah-pak", "ZanZarah archive, with its actor files", "pak");
        info.patterns = &["*.pak"];
        info.tables = vec![&SECTIONS, &ANIMATIONS];
        info.has_text = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Archive<'a>> {
        let (directory, mut cursor) = read_directory(bytes)?;
        let mut listed: Vec<_> = (0..).zip(directory).collect();
        listed.sort_by_key(|(_, entry)| (entry.span.start, !entry.span.is_empty()));
        let mut items = Vec::with_capacity(listed.len());
        for (order, Listed { path, span }) in listed {
            let content = if span.start < cursor {
                Content::Overlap { back: (cursor - span.start) as u32, size: span.len() as u32 }
            } else {
                items.extend(Item::gap(&bytes[cursor..span.start]));
                cursor = span.end;
                Content::read(path, &bytes[span])
            };
            items.push(Item::Entry(Entry { path: path.into(), order, content }));
        }
        items.extend(Item::gap(&bytes[cursor..]));
        Ok(Archive { items })
    }

    fn encode(archive: &Archive<'_>, out: &mut Vec<u8>) {
        let directory = archive.directory();
        out.put_u32(0);
        out.put_len(directory.len());
        for (_, entry, span) in directory {
            out.put_sized(&entry.path);
            out.put_len(span.start);
            out.put_len(span.len());
        }
        archive.items.iter().for_each(|item| item.encode(out));
    }

    fn show(archive: &Archive<'_>, out: &mut Lister<'_>) {
        listing::show(archive, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Archive<'a>> {
        listing::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Archive<'a> {
        generate::archive(dice, setting)
    }

    fn select<'a>(
        archive: &Self::Value<'a>,
        part: &str,
        options: &Options,
    ) -> Result<Self::Value<'a>> {
        archive.select(part, options.code_page.unwrap_or_default())
    }

    fn part_shift(archive: &Archive<'_>, part: &str, options: &Options) -> Result<usize> {
        let (entry, span) = archive.find(part, options.code_page.unwrap_or_default())?;
        Ok(archive.directory_size() - entry.record_size() + span.start)
    }

    fn insert<'a>(
        archive: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        _: &str,
        _: &Options,
    ) -> Result<()> {
        archive.insert(edited)
    }

    fn pieces(archive: &Archive<'_>, each: &mut dyn FnMut(Archive<'_>)) -> bool {
        archive
            .items
            .iter()
            .for_each(|item| item.pieces(&mut |item| each(Archive { items: vec![item] })));
        true
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let own = [MARKER.to_le_bytes().to_vec(), b".aed".to_vec(), b"..\\".to_vec()];
        Aed::dictionary().into_iter().chain(own).collect()
    }
}

/// The entries in the order of the directory, and the offset at which the data starts.
pub(super) fn read_directory(bytes: &[u8]) -> Result<(Vec<Listed<'_>>, usize)> {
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
        Ok(Listed { path, span: data + offset as usize..data + end as usize })
    };
    Ok((records.into_iter().map(check).collect::<Result<_>>()?, data))
}

/// The name of the actor file at `path`, without its folders and extension.
pub(super) fn actor_name(path: &[u8]) -> Option<&[u8]> {
    let name = path.rsplit(|byte| matches!(byte, b'\\' | b'/')).next()?;
    let (stem, extension) = name.split_last_chunk::<4>()?;
    extension.eq_ignore_ascii_case(b".aed").then_some(stem)
}

/// Decodes the actor file in an entry's bytes, after their marker.
pub(super) fn read_actor(bytes: &[u8]) -> Result<(u32, Actor<'_>)> {
    let mut reader = Reader::new(bytes);
    Ok((reader.u32("the entry's marker")?, Aed::decode(reader.rest(), &Options::default())?))
}

impl<'a> Archive<'a> {
    /// Each entry with its index among the items and its span in the data, in the data's order.
    fn layout(&self) -> Vec<(usize, &Entry<'a>, Range<usize>)> {
        let (mut layout, mut cursor) = (Vec::with_capacity(self.items.len()), 0);
        for (index, item) in self.items.iter().enumerate() {
            let own = cursor..cursor + item.size();
            cursor = own.end;
            let Item::Entry(entry) = item else { continue };
            let span = match entry.content {
                Content::Overlap { back, size } => {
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
    fn directory(&self) -> Vec<(usize, &Entry<'a>, Range<usize>)> {
        let mut layout = self.layout();
        layout.sort_by_key(|(_, entry, _)| entry.order);
        layout
    }

    fn directory_size(&self) -> usize {
        self.layout().iter().map(|(_, entry, _)| entry.record_size()).sum()
    }

    fn check_size(&self, offset: usize) -> Result<()> {
        let size = HEAD + self.directory_size() + self.items.iter().map(Item::size).sum::<usize>();
        match size as u64 {
            ..=crate::limits::FILE_BYTES => Ok(()),
            _ => Err(crate::limits::exceeded(
                offset,
                "the bytes of a file",
                crate::limits::FILE_BYTES,
            )),
        }
    }
}

impl Entry<'_> {
    /// Its bytes in the directory.
    fn record_size(&self) -> usize {
        RECORD + self.path.len()
    }
}

impl<'a> Item<'a> {
    fn gap(bytes: &'a [u8]) -> Option<Self> {
        (!bytes.is_empty()).then(|| Self::Gap(bytes.into()))
    }

    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Gap(bytes) | Self::Entry(Entry { content: Content::Bytes(bytes), .. }) => {
                out.put(bytes);
            }
            Self::Entry(Entry { content: Content::Actor { marker, actor }, .. }) => {
                out.put_u32(*marker);
                Aed::encode(actor, out);
            }
            Self::Entry(Entry { content: Content::Overlap { .. }, .. }) => {}
        }
    }

    /// How many bytes of the data are its own.
    fn size(&self) -> usize {
        match self {
            Self::Gap(bytes) | Self::Entry(Entry { content: Content::Bytes(bytes), .. }) => {
                bytes.len()
            }
            Self::Entry(Entry { content: Content::Actor { actor, .. }, .. }) => 4 + actor.size(),
            Self::Entry(Entry { content: Content::Overlap { .. }, .. }) => 0,
        }
    }
}

impl<'a> Content<'a> {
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
            let mut items = vec![Item::Gap(mebibyte[..].into()); 4095];
            let content = Content::Bytes(mebibyte[..last].into());
            items.push(Item::Entry(Entry { path: b"abc"[..].into(), order: 0, content }));
            Archive { items }.check_size(0).map_err(|error| error.kind())
        };
        // The head and the one record take 23 bytes.
        assert_eq!(check((1 << 20) - 24), Ok(()));
        assert_eq!(check((1 << 20) - 23), Err(ErrorKind::Limit));
    }
}
