//! Archives of objects, tables and other files, some with the oddities that the format allows.

use super::protos::generate_table;
use crate::limits;
use crate::model::archive::table::Word;
use crate::model::archive::{Archive, Content, Entry, zlib};
use crate::model::object::Object;
use opproof_base::Dice;

const FOLDERS: [&str; 5] = ["", "art/", "art/Meshes/", "maps/gate/", "maps/gate.old/"];

impl Archive<'_> {
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let files = (0..dice.range(0..=5)).map(|number| file(number, dice));
        let mut archive = Self::new(files.collect());
        if dice.one_in(6) {
            archive.entries.push(Entry::new(b"empty".to_vec(), Content::Folder));
        }
        archive.add_missing_folders();
        archive.entries.sort_by_cached_key(|entry| entry.path.to_ascii_lowercase());
        archive.entries.iter_mut().for_each(|entry| entry.junk = dice.array());
        archive.guid = (!dice.one_in(8)).then(|| dice.array());
        if dice.one_in(4) {
            archive.add_oddities(dice);
        }
        archive
    }

    fn add_oddities(&mut self, dice: &mut Dice<'_>) {
        let with_data = self.entries.iter_mut().filter(|entry| !entry.data().is_empty());
        let mut with_data: Vec<_> = with_data.collect();
        if dice.one_in(2) {
            (0..).zip(with_data.iter_mut().rev()).for_each(|(order, entry)| entry.order = order);
        }
        with_data.into_iter().for_each(|entry| entry.gap = dice.bytes(0..=3).into());
        // Three bytes are too few to be taken for the marker.
        (self.last_gap, self.has_marker) = (dice.bytes(0..=3).into(), !dice.one_in(3));
        self.wrong_name_bytes = Some(dice.u32()).filter(|&sum| sum != self.name_bytes());
        let usual_words = self.usual_words();
        for (entry, usual) in self.entries.iter_mut().zip(usual_words) {
            let (word, value) = match dice.below(8) {
                4 => (Word::Flags, usual[Word::Flags] | 0x100),
                5 if entry.data().is_empty() => (Word::Offset, dice.u32()),
                6 if entry.is_folder() => (Word::Size, dice.u32()),
                7 => (*dice.pick(&[Word::FirstChild, Word::NextSibling]), dice.u32()),
                _ => continue,
            };
            entry.odd_words.extend((value != usual[word]).then_some((word, value)));
        }
    }
}

fn file<'a>(number: u8, dice: &mut Dice<'_>) -> Entry<'a> {
    let (folder, mut bytes) = (dice.pick(&FOLDERS), Vec::new());
    let path = match dice.below(8) {
        0 | 1 => {
            bytes = b"{1}{A line of text.}\r\n".repeat(dice.range(0..=60));
            format!("{folder}Text{number}.mes")
        }
        2 | 3 => {
            Object::generate_mobile(dice).write(&mut bytes);
            format!("{folder}G_{number}.mob")
        }
        4 => {
            generate_table(dice).rows.iter().for_each(|row| row.write(&mut bytes));
            format!("rules/protos/{number}.tab")
        }
        5 => {
            let length = if dice.one_in(8) { limits::MEMBER_PATH_BYTES } else { 1 };
            format!("{number:x>length$}")
        }
        _ => {
            bytes = dice.bytes(0..=40);
            format!("{folder}{number}.tga")
        }
    };
    let content = match dice.one_in(2) {
        true => {
            Content::Compressed { size: bytes.len() as u32, stream: zlib::compress(&bytes).into() }
        }
        false => Content::Stored(bytes.into()),
    };
    Entry::new(path.into_bytes(), content)
}
