//! `.dat` archives, which the game mounts as folders.

use super::member;
use crate::listing::ArchiveDraft;
use crate::model::archive::edit::MemberFile;
use crate::model::archive::{Archive, Entry, path, table};
use crate::tables::format_names;
use opproof_base::archive::ArchiveFormat;
use opproof_base::listing::{Lister, Parser};
use opproof_base::{Dice, Error, ErrorKind, Format, Info, Options, Result, Setting};

pub(crate) struct Dat;

/// An archive, or the part that `--select` takes out of one.
#[derive(Debug, PartialEq)]
pub(crate) enum DatValue<'a> {
    Whole(Archive<'a>),
    Member(MemberFile),
}

impl Format for Dat {
    type Value<'a> = DatValue<'a>;

    fn info() -> Info {
        let mut info = Info::new(format_names::ARCHIVE, "Temple of Elemental Evil archive", "dat");
        info.patterns = &["*.dat"];
        info.has_signature = Some(table::is_archive);
        info.archive = Some(ArchiveFormat::folder(table::members));
        info.has_text = true;
        info.options = &[];
        info.is_newer_than_first_release = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<DatValue<'a>> {
        Archive::read(bytes).map(DatValue::Whole)
    }

    fn encode(value: &DatValue<'_>, out: &mut Vec<u8>) {
        match value {
            DatValue::Whole(archive) => archive.write(out),
            DatValue::Member(file) => file.alone().write(out),
        }
    }

    fn show(value: &DatValue<'_>, out: &mut Lister<'_>) {
        match value {
            DatValue::Whole(archive) => archive.show(out),
            DatValue::Member(file) => member::show(file, out),
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<DatValue<'a>> {
        let (mut draft, mut file, mut is_first) = (ArchiveDraft::new(), None, true);
        listing.lines(|listing, line| {
            if std::mem::take(&mut is_first) && line.name() == member::LINE {
                return member::parse(listing, line, options).map(|read| file = Some(read));
            }
            draft.take(listing, line)
        })?;
        match file {
            Some(file) => Ok(DatValue::Member(file)),
            None => draft.finish(listing.end_offset()).map(DatValue::Whole),
        }
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> DatValue<'a> {
        DatValue::Whole(Archive::generate(dice))
    }

    fn select<'a>(
        value: &Self::Value<'a>,
        part: &str,
        options: &Options,
    ) -> Result<Self::Value<'a>> {
        let DatValue::Whole(archive) = value else { return Err(refusal("a member has no parts")) };
        let entry = archive.find(part, options.code_page.unwrap_or_default())?;
        Ok(DatValue::Member(MemberFile { path: entry.path.clone(), bytes: entry.unpack()? }))
    }

    fn insert<'a>(
        container: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        part: &str,
        options: &Options,
    ) -> Result<()> {
        let (DatValue::Whole(archive), DatValue::Member(file)) = (container, edited) else {
            return Err(refusal("the listing of a part must start with its `member` line"));
        };
        let selected = archive.find(part, options.code_page.unwrap_or_default()).ok();
        let is_selected = selected.is_some_and(|old| old.path.eq_ignore_ascii_case(&file.path));
        if !is_selected && archive.position(&file.path).is_some() {
            return Err(refusal(&format!(
                "{} is another member than the one that was selected; to replace it, select it",
                path::quoted(&file.path)
            )));
        }
        archive.put(file)
    }

    fn pieces(value: &DatValue<'_>, each: &mut dyn FnMut(DatValue<'_>)) -> bool {
        let DatValue::Whole(archive) = value else { return false };
        for entry in &archive.entries {
            let mut alone = Entry { order: 0, ..entry.clone() };
            alone.odd_words.retain(|(word, _)| !word.is_link());
            each(DatValue::Whole(Archive::of_entry(alone)));
        }
        let last_gap = archive.last_gap[..].into();
        each(DatValue::Whole(Archive { entries: Vec::new(), last_gap, ..*archive }));
        true
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let numbers = [table::STORED, table::COMPRESSED, table::FOLDER, table::NO_ENTRY];
        let texts: [&[u8]; 4] = [table::SIGNATURE, table::OLD_SIGNATURE, b"\x78\xDA", b"..\0"];
        let numbers = numbers.into_iter().map(|number| number.to_le_bytes().to_vec());
        numbers.chain(texts.map(<[u8]>::to_vec)).collect()
    }
}

fn refusal(message: &str) -> Error {
    Error::new(ErrorKind::Part, 0, message)
}
