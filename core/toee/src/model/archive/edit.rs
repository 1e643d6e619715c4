//! Taking a member out of an archive, and putting one in.

use std::collections::{HashMap, HashSet};

use super::{Archive, Content, Entry, path, zlib};
use crate::limits;
use opproof_base::archive::find_path;
use opproof_base::text::CodePage;
use opproof_base::{Error, ErrorKind, Result};

/// One member, unpacked.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MemberFile {
    pub(crate) path: Vec<u8>,
    pub(crate) bytes: Vec<u8>,
}

impl MemberFile {
    /// An archive that holds only this member. It is stored, so its bytes keep their offsets.
    pub(crate) fn alone(&self) -> Archive<'_> {
        Archive::of_entry(Entry::new(self.path.clone(), Content::Stored(self.bytes[..].into())))
    }
}

impl<'a> Archive<'a> {
    /// An archive of one entry and its folders.
    pub(crate) fn of_entry(entry: Entry<'a>) -> Self {
        let mut archive = Self::new(vec![entry]);
        archive.add_missing_folders();
        archive
    }

    /// The file that `name` stands for: its path, or the end of it.
    pub(crate) fn find(&self, name: &str, code_page: CodePage) -> Result<&Entry<'a>> {
        let files: Vec<_> = self.entries.iter().filter(|entry| !entry.is_folder()).collect();
        Ok(files[find_path(files.iter().map(|file| code_page.lossy(&file.path)), name)?])
    }

    /// The index of the file with exactly this path, or else of one that differs only in case.
    pub(crate) fn position(&self, path: &[u8]) -> Option<usize> {
        let files = || self.entries.iter().enumerate().filter(|(_, entry)| !entry.is_folder());
        let exact = files().find(|(_, file)| file.path == path);
        let found = exact.or_else(|| files().find(|(_, f)| f.path.eq_ignore_ascii_case(path)));
        found.map(|(index, _)| index)
    }

    /// Replaces the bytes of a member, or adds it. No other member's stream changes.
    pub(crate) fn put(&mut self, MemberFile { path, bytes }: MemberFile) -> Result<()> {
        path::check(&path, 0)?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(limits::exceeded(0, "the bytes of a file", limits::FILE_BYTES));
        }
        match self.position(&path) {
            Some(index) => self.entries[index].replace(bytes)?,
            None => self.add(Entry::new(path, Content::packed(bytes)))?,
        }
        self.check_size(0)
    }

    /// Gives each entry its folder. One that is there in other letter case lends its spelling, and
    /// a new one goes just before the first entry in it.
    pub(crate) fn add_missing_folders(&mut self) {
        let mut folders = Folders::default();
        self.entries.iter().filter(|e| e.is_folder()).for_each(|e| folders.add(&e.path));
        for mut entry in std::mem::take(&mut self.entries) {
            let (folder, name) = path::split(&entry.path);
            if !folder.is_empty() && !folders.exact.contains(folder) {
                // A folder keeps its own spelling, by which the entries in it have found it.
                let folder = folders.reach(folder, !entry.is_folder(), &mut |new| {
                    let new = Entry::new(new.to_vec(), Content::Folder);
                    self.entries.push(Entry { order: entry.order, ..new });
                });
                entry.path = path::join(&folder, name);
            }
            self.entries.push(entry);
        }
    }

    /// Adds a file at its place in the table, which packers sort by path in lower case.
    fn add(&mut self, mut file: Entry<'a>) -> Result<()> {
        let lower = file.path.to_ascii_lowercase();
        let is_in_the_way =
            |other: &&Entry<'_>| match lower.strip_prefix(&other.path.to_ascii_lowercase()[..]) {
                Some([]) => true,
                Some([b'/', ..]) => !other.is_folder(),
                _ => false,
            };
        if let Some(other) = self.entries.iter().find(is_in_the_way) {
            let (other, kind) = (path::quoted(&other.path), other.is_folder());
            let kind = if kind { "a folder" } else { "a file" };
            return Err(Error::new(
                ErrorKind::Part,
                0,
                format!("{other} is {kind} in the archive"),
            ));
        }
        let is_before = |other: &Entry<'_>| other.path.to_ascii_lowercase() < lower;
        let place = self.entries.iter().rposition(is_before).map_or(0, |before| before + 1);
        file.order = place.checked_sub(1).map_or(0, |before| self.entries[before].order);
        self.entries.insert(place, file);
        self.add_missing_folders();
        // Links count entries, so those that were kept would now lead to others.
        self.entries.iter_mut().for_each(|e| e.odd_words.retain(|(word, _)| !word.is_link()));
        self.wrong_name_bytes = None;
        Ok(())
    }
}

/// The paths of an archive's folders.
#[derive(Default)]
struct Folders {
    exact: HashSet<Vec<u8>>,
    by_lower_case: HashMap<Vec<u8>, Vec<u8>>,
}

impl Folders {
    fn add(&mut self, path: &[u8]) {
        self.exact.insert(path.to_vec());
        self.by_lower_case.entry(path.to_ascii_lowercase()).or_insert_with(|| path.to_vec());
    }

    /// Goes down a path, calls `create` for each folder that is missing, and gives the last one.
    fn reach(&mut self, path: &[u8], any_case: bool, create: &mut dyn FnMut(&[u8])) -> Vec<u8> {
        path.split(|&byte| byte == b'/').fold(Vec::new(), |above, name| {
            let folder = path::join(&above, name);
            if self.exact.contains(&folder) {
                return folder;
            }
            if any_case && let Some(known) = self.by_lower_case.get(&folder.to_ascii_lowercase()) {
                return known.clone();
            }
            create(&folder);
            self.add(&folder);
            folder
        })
    }
}

impl Entry<'_> {
    /// Its own bytes.
    pub(crate) fn unpack(&self) -> Result<Vec<u8>> {
        match &self.content {
            Content::Compressed { stream, size } => zlib::unpack(stream, *size as usize),
            _ => Ok(self.data().to_vec()),
        }
    }

    /// Gives it new bytes. If they are the old ones, it keeps its stream.
    fn replace(&mut self, bytes: Vec<u8>) -> Result<()> {
        if self.unpack()? != bytes {
            self.content = match self.content {
                Content::Compressed { .. } => Content::packed(bytes),
                _ => Content::Stored(bytes.into()),
            };
            self.odd_words.retain(|(word, _)| word.is_link());
        }
        Ok(())
    }
}

impl Content<'_> {
    /// The bytes compressed, or stored if that is no larger.
    pub(crate) fn packed(bytes: Vec<u8>) -> Self {
        match zlib::compress(&bytes) {
            stream if stream.len() < bytes.len() => {
                Self::Compressed { stream: stream.into(), size: bytes.len() as u32 }
            }
            _ => Self::Stored(bytes.into()),
        }
    }
}
