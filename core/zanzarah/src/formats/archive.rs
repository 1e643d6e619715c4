//! The format of archives.

use opproof_base::archive::ArchiveFormat;
use opproof_base::listing::{Lister, Parser};
use opproof_base::{Dice, Format, Info, Options, Result, Setting};

use crate::model::{Actor, Archive, ENTRY_MARKER, archive_members};
use crate::tables::{ANIMATIONS, SECTIONS, names};
use crate::{generate, listing};

pub(crate) struct Pak;

impl Format for Pak {
    type Value<'a> = Archive<'a>;

    fn info() -> Info {
        let mut info = Info::new(names::ARCHIVE, "ZanZarah archive, with its actor files", "pak");
        info.patterns = &["*.pak"];
        info.tables = vec![&SECTIONS, &ANIMATIONS];
        info.archive = Some(ArchiveFormat::listed(archive_members));
        info.has_text = true;
        info.options = &[];
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Archive<'a>> {
        Archive::read(bytes)
    }

    fn encode(archive: &Archive<'_>, out: &mut Vec<u8>) {
        archive.encode(out);
    }

    fn show(archive: &Archive<'_>, out: &mut Lister<'_>) {
        listing::archive::show(archive, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Archive<'a>> {
        listing::archive::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Archive<'a> {
        generate::archive::any(dice)
    }

    fn generate_game_like<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Option<Archive<'a>> {
        Some(generate::archive::game_like(dice))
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
        part: &str,
        options: &Options,
    ) -> Result<()> {
        archive.insert(edited, part, options.code_page.unwrap_or_default())
    }

    fn pieces(archive: &Archive<'_>, each: &mut dyn FnMut(Archive<'_>)) -> bool {
        archive.stretches.iter().for_each(|stretch| {
            stretch.pieces(&mut |stretch| each(Archive { stretches: vec![stretch] }))
        });
        true
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let own = [ENTRY_MARKER.to_le_bytes().to_vec(), b".aed".to_vec(), b"..\\".to_vec()];
        Actor::keywords().into_iter().chain(own).collect()
    }
}
