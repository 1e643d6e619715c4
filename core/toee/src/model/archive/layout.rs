//! Working out the offsets, sizes and links of an archive, and writing it.

use std::collections::HashMap;

use super::table::{self, NO_ENTRY, Word, Words};
use super::{Archive, Content, Entry, path};
use crate::limits;
use opproof_base::Result;
use opproof_base::bytes::Put;

impl Archive<'_> {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        for entry in self.data_order().into_iter().map(|index| &self.entries[index]) {
            out.put(&entry.gap);
            out.put(entry.data());
        }
        out.put(&self.last_gap);
        if self.has_marker {
            out.put_len(self.table_offset());
        }
        out.put_len(self.entries.len());
        for (entry, mut words) in self.entries.iter().zip(self.usual_words()) {
            entry.odd_words.iter().for_each(|&(word, value)| words[word] = value);
            out.put_len(entry.name().len() + 1);
            out.put(entry.name());
            out.push(0);
            out.put(&entry.junk);
            out.put_u32s(words.0);
        }
        self.guid.iter().for_each(|guid| out.put(guid));
        out.put(if self.guid.is_some() { table::SIGNATURE } else { table::OLD_SIGNATURE });
        out.put_u32(self.wrong_name_bytes.unwrap_or_else(|| self.name_bytes()));
        out.put_len(self.table_size());
    }

    /// The words that a packer would give each entry.
    pub(crate) fn usual_words(&self) -> Vec<Words> {
        let mut words: Vec<_> = self.entries.iter().map(Entry::own_words).collect();
        for (index, offset) in self.data_offsets().into_iter().enumerate() {
            if !self.entries[index].is_folder() {
                words[index][Word::Offset] = offset as u32;
            }
        }
        let folders = (0..).zip(&self.entries).filter(|(_, entry)| entry.is_folder());
        let folders: HashMap<_, u32> = folders.map(|(index, f)| (&f.path[..], index)).collect();
        // Going backwards, each entry becomes the first of its folder.
        let mut first_at_top = NO_ENTRY;
        for (index, entry) in self.entries.iter().enumerate().rev() {
            let parent = folders.get(path::split(&entry.path).0).copied();
            let first = match parent {
                Some(parent) => &mut words[parent as usize][Word::FirstChild],
                None => &mut first_at_top,
            };
            let next = std::mem::replace(first, index as u32);
            words[index][Word::NextSibling] = next;
            words[index][Word::Parent] = parent.unwrap_or(NO_ENTRY);
        }
        words
    }

    /// Where the bytes of each entry start, after its gap.
    pub(crate) fn data_offsets(&self) -> Vec<usize> {
        let (mut offsets, mut end) = (vec![0; self.entries.len()], 0);
        for index in self.data_order() {
            offsets[index] = end + self.entries[index].gap.len();
            end = offsets[index] + self.entries[index].data().len();
        }
        offsets
    }

    /// Where the count of entries lies.
    pub(crate) fn table_offset(&self) -> usize {
        let data: usize = self.entries.iter().map(|e| e.gap.len() + e.data().len()).sum();
        data + self.last_gap.len() + if self.has_marker { 4 } else { 0 }
    }

    /// The bytes from the count of entries to the end of the file.
    pub(crate) fn table_size(&self) -> usize {
        let records: usize = self.entries.iter().map(Entry::record_size).sum();
        4 + records + self.guid.map_or(0, |guid| guid.len()) + table::FOOTER_SIZE
    }

    /// The sum of the lengths of all names, with their NULs.
    pub(crate) fn name_bytes(&self) -> u32 {
        self.entries.iter().map(|entry| entry.name().len() + 1).sum::<usize>() as u32
    }

    /// Refuses an archive whose offsets would not fit 32 bits.
    pub(crate) fn check_size(&self, offset: usize) -> Result<()> {
        if (self.table_offset() + self.table_size()) as u64 > limits::FILE_BYTES {
            return Err(limits::exceeded(offset, "the bytes of a file", limits::FILE_BYTES));
        }
        Ok(())
    }

    fn data_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.entries.len()).collect();
        order.sort_by_key(|&index| self.entries[index].order);
        order
    }
}

impl Entry<'_> {
    pub(crate) fn name(&self) -> &[u8] {
        path::split(&self.path).1
    }

    pub(crate) fn record_size(&self) -> usize {
        table::RECORD_SIZE + self.name().len()
    }

    /// Its usual words, as far as they do not depend on other entries.
    pub(crate) fn own_words(&self) -> Words {
        let stored_size = self.data().len() as u32;
        let (flags, size) = match self.content {
            Content::Folder => (table::FOLDER, 0),
            Content::Stored(_) => (table::STORED, stored_size),
            Content::Compressed { size, .. } => (table::COMPRESSED, size),
        };
        Words([flags, size, stored_size, 0, NO_ENTRY, NO_ENTRY, NO_ENTRY])
    }
}
