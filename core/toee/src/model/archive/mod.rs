//! A `.dat` archive: the bytes of its files, then a table of entries, and then a footer.
//!
//! The value holds each entry by its whole path. Offsets, sizes and the links of the tree are
//! worked out again, and kept only where the file's own were not the usual ones.

pub(crate) mod edit;
mod layout;
pub(crate) mod path;
mod read;
pub(crate) mod table;
pub(crate) mod zlib;

use std::borrow::Cow;

use table::Word;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Archive<'a> {
    /// In the order of the table. The folder of each is among them, spelt in the same way.
    pub(crate) entries: Vec<Entry<'a>>,
    /// Bytes after the last file that belong to none.
    pub(crate) last_gap: Cow<'a, [u8]>,
    /// Whether the table's own offset stands before it.
    pub(crate) has_marker: bool,
    /// The older form of the footer has none.
    pub(crate) guid: Option<[u8; 16]>,
    /// The footer's sum of the lengths of all names, if it is wrong.
    pub(crate) wrong_name_bytes: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry<'a> {
    /// Its folders and its name, joined by `/`.
    pub(crate) path: Vec<u8>,
    /// A pointer from the run that packed the archive.
    pub(crate) junk: [u8; 4],
    pub(crate) content: Content<'a>,
    /// The data is sorted by this, and ties keep the order of the table.
    pub(crate) order: u32,
    /// Bytes before its own that belong to no file.
    pub(crate) gap: Cow<'a, [u8]>,
    /// The words of its record that differ from those that would be worked out.
    pub(crate) odd_words: Vec<(Word, u32)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content<'a> {
    Folder,
    Stored(Cow<'a, [u8]>),
    /// No two versions of zlib need compress alike, so the stream itself is kept.
    Compressed {
        stream: Cow<'a, [u8]>,
        size: u32,
    },
}

impl<'a> Archive<'a> {
    /// An archive of the usual form, with a GUID of zeros.
    pub(crate) fn new(entries: Vec<Entry<'a>>) -> Self {
        let (last_gap, guid) = (Cow::default(), Some([0; 16]));
        Self { entries, last_gap, has_marker: true, guid, wrong_name_bytes: None }
    }
}

impl<'a> Entry<'a> {
    pub(crate) fn new(path: Vec<u8>, content: Content<'a>) -> Self {
        Self { path, junk: [0; 4], content, order: 0, gap: Cow::default(), odd_words: Vec::new() }
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// The bytes that it has in the archive's data.
    pub(crate) fn data(&self) -> &[u8] {
        match &self.content {
            Content::Folder => &[],
            Content::Stored(bytes) | Content::Compressed { stream: bytes, .. } => bytes,
        }
    }
}
