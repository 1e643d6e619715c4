//! The footer and the table of an archive, read from its end without touching its data.

use std::collections::HashSet;
use std::ops::{Index, IndexMut, Range};

use super::{path, zlib};
use opproof_base::archive::{Member, ReadAt};
use opproof_base::bytes::Reader;
use opproof_base::{Error, ErrorKind, Options, Result};

/// The signature of a footer with a GUID, and of one without.
pub(crate) const SIGNATURE: &[u8; 4] = b"1TAD";
pub(crate) const OLD_SIGNATURE: &[u8; 4] = b" TAD";
/// The signature, the sum of the names' lengths and the size of the table.
pub(crate) const FOOTER_SIZE: usize = 12;
pub(crate) const GUID_SIZE: usize = 16;
/// The bytes of a record beside its name: the name's length and NUL, the junk and the words.
pub(crate) const RECORD_SIZE: usize = 4 + 1 + 4 + 4 * Word::ALL.len();

pub(crate) const STORED: u32 = 1;
pub(crate) const COMPRESSED: u32 = 2;
pub(crate) const FOLDER: u32 = 0x400;
/// A link to no entry.
pub(crate) const NO_ENTRY: u32 = u32::MAX;

pub(crate) struct Table {
    /// Where its count lies in the file.
    pub(crate) offset: usize,
    pub(crate) records: Vec<Record>,
    pub(crate) guid: Option<[u8; GUID_SIZE]>,
    pub(crate) name_bytes: u32,
}

/// An entry as the table has it.
pub(crate) struct Record {
    /// Where it starts in the file.
    pub(crate) offset: usize,
    /// Its whole path. While the table is being read, this is only its name.
    pub(crate) path: Vec<u8>,
    pub(crate) junk: [u8; 4],
    pub(crate) words: Words,
}

/// The numbers at the end of a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Words(pub(crate) [u32; Word::ALL.len()]);

/// Names one of the [`Words`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Word {
    Flags,
    Size,
    StoredSize,
    Offset,
    Parent,
    FirstChild,
    NextSibling,
}

/// Whether a file ends in an archive's signature. Other files are called `.dat` too.
pub(crate) fn is_archive(file: &dyn ReadAt) -> bool {
    let start = file.size().checked_sub(FOOTER_SIZE);
    let signature = start.and_then(|start| file.read_at(start..start + 4).ok());
    signature.is_some_and(|signature| *signature == *SIGNATURE || *signature == *OLD_SIGNATURE)
}

/// The files in an archive.
pub(crate) fn members(file: &dyn ReadAt, options: &Options) -> Result<Vec<Member>> {
    let member = |record: &Record| {
        let path = options.code_page.unwrap_or_default().lossy(&record.path);
        let mut member = Member::new(path.into_owned(), record.data());
        member.size = record.words[Word::Size] as usize;
        member.unpack = (kind_of(record.words[Word::Flags]) == COMPRESSED).then_some(zlib::unpack);
        member
    };
    let records = Table::read(file)?.records;
    Ok(records.iter().filter(|record| !record.is_folder()).map(member).collect())
}

/// Which of [`FOLDER`], [`COMPRESSED`] and [`STORED`] an entry with these flags is.
pub(crate) fn kind_of(flags: u32) -> u32 {
    [FOLDER, COMPRESSED].into_iter().find(|kind| flags & kind != 0).unwrap_or(STORED)
}

impl Table {
    pub(crate) fn read(file: &dyn ReadAt) -> Result<Self> {
        let footer_offset = file.size().saturating_sub(FOOTER_SIZE);
        if !is_archive(file) {
            let message = "the file does not end in an archive's signature, `1TAD` or ` TAD`";
            return Err(Error::new(ErrorKind::Signature, footer_offset, message));
        }
        let footer = file.read_at(footer_offset..file.size())?;
        let guid_size = if footer.starts_with(SIGNATURE) { GUID_SIZE } else { 0 };
        let [_, name_bytes, size] = Reader::new(&footer).u32s("the footer")?;
        let sizes = 4 + guid_size + FOOTER_SIZE..=file.size();
        if !sizes.contains(&(size as usize)) {
            let (least, most) = sizes.into_inner();
            let message = format!(
                "the table's size is {size}, but a table needs {least} bytes and the file has {most}"
            );
            return Err(Error::new(ErrorKind::Truncated, footer_offset + 8, message));
        }

        let offset = file.size() - size as usize;
        let bytes = file.read_at(offset..footer_offset)?;
        let (records, guid) = bytes.split_at(bytes.len() - guid_size);
        let records = read_records(&mut Reader::starting_at(records, offset))?;
        let mut table = Self { offset, records, guid: guid.try_into().ok(), name_bytes };
        table.complete_paths()?;
        table.check_folders()?;
        table.check_data()?;
        Ok(table)
    }

    /// The indices of the records that have data, in the order of that data.
    pub(crate) fn data_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.records.len()).collect();
        order.retain(|&index| !self.records[index].data().is_empty());
        order.sort_by_key(|&index| self.records[index].data().start);
        order
    }

    /// Puts the path of each record's folder before its name.
    fn complete_paths(&mut self) -> Result<()> {
        let mut is_complete = vec![false; self.records.len()];
        // A record and the folders above it that have only their names so far, each with its parent.
        let mut chain = Vec::new();
        for start in 0..self.records.len() {
            let mut next = Some(start);
            while let Some(index) = next.filter(|&index| !is_complete[index]) {
                if chain.len() == self.records.len() {
                    let fault = "its parents form a loop, and never reach the top level";
                    return Err(self.records[start].error(ErrorKind::Value, fault));
                }
                next = self.parent_of(index)?;
                chain.push((index, next));
            }
            while let Some((index, parent)) = chain.pop() {
                let record = &self.records[index];
                let folder = parent.map_or(&[][..], |parent| &self.records[parent].path);
                let whole = path::join(folder, &record.path);
                path::check_length(whole.len(), record.offset)?;
                (self.records[index].path, is_complete[index]) = (whole, true);
            }
        }
        Ok(())
    }

    fn parent_of(&self, index: usize) -> Result<Option<usize>> {
        let record = &self.records[index];
        let parent = record.words[Word::Parent];
        let fault = match self.records.get(parent as usize) {
            _ if parent == NO_ENTRY => return Ok(None),
            _ if parent as usize == index => "it is its own parent, which is a loop".to_owned(),
            Some(folder) if folder.is_folder() => return Ok(Some(parent as usize)),
            Some(_) => format!("its parent, entry {parent}, is no folder"),
            None => format!("its parent, entry {}, is not in the table", parent as i32),
        };
        Err(record.error(ErrorKind::Value, &fault))
    }

    /// A path must say which folder an entry lies in.
    fn check_folders(&self) -> Result<()> {
        let mut seen = HashSet::new();
        let mut folders = self.records.iter().filter(|record| record.is_folder());
        match folders.find(|folder| !seen.insert(&folder.path)) {
            Some(twin) => Err(twin.error(ErrorKind::Mismatch, "the table has this folder twice")),
            None => Ok(()),
        }
    }

    /// Members that share bytes could unpack to far more than deflate alone allows.
    fn check_data(&self) -> Result<()> {
        let mut end = 0;
        for record in self.data_order().into_iter().map(|index| &self.records[index]) {
            let data = record.data();
            if data.end > self.offset {
                let (end, table) = (data.end, self.offset);
                let fault = format!("it ends at offset {end}, but the data ends at {table}");
                return Err(record.error(ErrorKind::Truncated, &fault));
            }
            if data.start < end {
                return Err(record.error(ErrorKind::Mismatch, "it overlaps another member"));
            }
            end = data.end;
        }
        Ok(())
    }
}

fn read_records(reader: &mut Reader<'_>) -> Result<Vec<Record>> {
    let count = reader.count(RECORD_SIZE, "the number of entries")?;
    let read = |index| Record::read(reader).map_err(|e| e.within(format_args!("entry {index}")));
    let records = (0..count).map(read).collect::<Result<_>>()?;
    if let extra @ 1.. = reader.rest().len() {
        let message = format!("the table goes on for {extra} bytes after its {count} entries");
        return Err(Error::new(ErrorKind::Trailing, reader.offset(), message));
    }
    Ok(records)
}

impl Record {
    pub(crate) fn is_folder(&self) -> bool {
        kind_of(self.words[Word::Flags]) == FOLDER
    }

    /// Where its bytes lie in the file. The offset of an entry with no bytes means nothing.
    pub(crate) fn data(&self) -> Range<usize> {
        let size = match kind_of(self.words[Word::Flags]) {
            COMPRESSED => self.words[Word::StoredSize],
            STORED => self.words[Word::Size],
            _ => 0,
        };
        let start = if size == 0 { 0 } else { self.words[Word::Offset] as usize };
        start..start.saturating_add(size as usize)
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let offset = reader.offset();
        let name = reader.sized("the name")?.strip_suffix(&[0]);
        let no_nul = || Error::new(ErrorKind::Value, offset, "the name does not end in NUL");
        let name = name.ok_or_else(no_nul)?;
        path::check_name(name, offset + 4)?;
        let (junk, words) = (reader.array("the pointer")?, Words(reader.u32s("the record")?));
        Ok(Self { offset, path: name.to_vec(), junk, words })
    }

    fn error(&self, kind: ErrorKind, fault: &str) -> Error {
        Error::new(kind, self.offset, fault).within(path::quoted(&self.path))
    }
}

impl Word {
    /// In the order of the record.
    pub(crate) const ALL: [Self; 7] = [
        Self::Flags,
        Self::Size,
        Self::StoredSize,
        Self::Offset,
        Self::Parent,
        Self::FirstChild,
        Self::NextSibling,
    ];

    pub(crate) fn is_link(self) -> bool {
        matches!(self, Self::FirstChild | Self::NextSibling)
    }
}

impl Index<Word> for Words {
    type Output = u32;

    fn index(&self, word: Word) -> &u32 {
        &self.0[word as usize]
    }
}

impl IndexMut<Word> for Words {
    fn index_mut(&mut self, word: Word) -> &mut u32 {
        &mut self.0[word as usize]
    }
}
