//! Taking entries out of an archive and putting them back.

use std::collections::HashMap;
use std::ops::Range;

use opproof_base::Result;
use opproof_base::text::{CodePage, excerpt, nearest, printable};

use super::archive::{Archive, Entry, EntryData, Stretch};
use super::part::{part_error, taken_error};
use crate::limits;

/// What [`Archive::insert`] asks of the directory, which is too slow to make for each entry.
struct Lookup {
    /// For each path, the stretch of the first entry that has it.
    stretch_of: HashMap<Vec<u8>, usize>,
    next_order: u32,
    has_overlaps: bool,
}

impl<'a> Archive<'a> {
    pub(crate) fn select(&self, part: &str, code_page: CodePage) -> Result<Self> {
        let (entry, span) = self.find(part, code_page)?;
        let content = match &entry.content {
            EntryData::Overlap { .. } => EntryData::Bytes(self.data(span).into()),
            own => own.clone(),
        };
        Ok(Self {
            stretches: vec![Stretch::Entry(Entry { path: entry.path.clone(), order: 0, content })],
        })
    }

    /// The entry at a path, or else the only one whose path ends so, with its span in the data.
    pub(crate) fn find(
        &self,
        part: &str,
        code_page: CodePage,
    ) -> Result<(&Entry<'a>, Range<usize>)> {
        let mut wanted = Vec::new();
        code_page.encode(part, 0, &mut wanted).map_err(|e| part_error(e.message().to_owned()))?;
        let (wanted, directory) = (normalise(&wanted), self.directory());
        let ending = [b"/", &wanted[..]].concat();
        let exact = directory.iter().find(|(_, entry, _)| normalise(&entry.path) == wanted);
        let mut partial =
            directory.iter().filter(|(_, e, _)| normalise(&e.path).ends_with(&ending));
        let (_, entry, span) = match (exact, partial.next(), partial.next()) {
            (Some(found), ..) | (None, Some(found), None) => found,
            (None, Some(_), Some(_)) => {
                return Err(part_error(format!("several paths end in `{}`", excerpt(part))));
            }
            (None, None, _) => {
                let shown = |path: &[u8]| excerpt(&code_page.lossy(&normalise(path)));
                let near =
                    nearest(&shown(&wanted), directory.iter().map(|(_, e, _)| shown(&e.path)));
                let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                return Err(part_error(format!("no entry has the path `{}`{hint}", excerpt(part))));
            }
        };
        Ok((entry, span.clone()))
    }

    /// Replaces the entry that `part` names, and adds the other entries of `edited`.
    pub(crate) fn insert(&mut self, edited: Self, part: &str, code_page: CodePage) -> Result<()> {
        let selected = self.find(part, code_page).ok().map(|(entry, _)| normalise(&entry.path));
        let refusal = || part_error("a part of an archive must hold entries or actors only".into());
        if edited.stretches.is_empty() {
            return Err(refusal());
        }
        let mut lookup = self.lookup();
        for stretch in edited.stretches {
            match stretch {
                Stretch::Entry(entry) if !matches!(entry.content, EntryData::Overlap { .. }) => {
                    if selected != Some(normalise(&entry.path))
                        && self.would_lose_bytes(&entry, &lookup)
                    {
                        let path = code_page.lossy(&normalise(&entry.path)).into_owned();
                        return Err(taken_error("entry", printable(&path), part));
                    }
                    self.put(entry, &mut lookup);
                }
                _ => return Err(refusal()),
            }
        }
        self.check_size(0)
    }

    fn lookup(&self) -> Lookup {
        let directory = self.directory();
        let paths = directory.iter().map(|(index, entry, _)| (normalise(&entry.path), *index));
        let is_overlap = |entry: &Entry<'_>| matches!(entry.content, EntryData::Overlap { .. });
        Lookup {
            stretch_of: paths.rev().collect(),
            next_order: directory.last().map_or(0, |(_, last, _)| last.order.saturating_add(1)),
            has_overlaps: directory.iter().any(|(_, entry, _)| is_overlap(entry)),
        }
    }

    /// The entry that has the path of `entry`, and the index of its stretch.
    fn namesake(&self, entry: &Entry<'_>, lookup: &Lookup) -> Option<(usize, &Entry<'a>)> {
        let index = *lookup.stretch_of.get(&normalise(&entry.path))?;
        if let Stretch::Entry(old) = &self.stretches[index] { Some((index, old)) } else { None }
    }

    /// Whether the path of `entry` is taken by one with other contents.
    fn would_lose_bytes(&self, entry: &Entry<'_>, lookup: &Lookup) -> bool {
        self.namesake(entry, lookup).is_some_and(|(_, old)| old.content != entry.content)
    }

    fn put(&mut self, entry: Entry<'a>, lookup: &mut Lookup) {
        let Some((index, old)) = self.namesake(&entry, lookup) else {
            let order = lookup.next_order;
            lookup.next_order = order.saturating_add(1);
            lookup.stretch_of.insert(normalise(&entry.path), self.stretches.len());
            return self.stretches.push(Stretch::Entry(Entry { order, ..entry }));
        };
        let stretch = Stretch::Entry(Entry { order: old.order, ..entry });
        if lookup.has_overlaps {
            self.replace_among_overlaps(index, stretch);
            *lookup = self.lookup();
        } else {
            self.stretches[index] = stretch;
        }
    }

    /// Replaces the entry at `index`, whose bytes other entries may share.
    fn replace_among_overlaps(&mut self, index: usize, stretch: Stretch<'a>) {
        let directory = self.directory();
        let Some((_, _, span)) = directory.iter().find(|(own, ..)| *own == index) else { return };
        let is_shared = directory.iter().any(|(_, other, shared)| {
            matches!(other.content, EntryData::Overlap { .. })
                && shared.start <= span.end
                && span.start <= shared.end
        });
        let span = span.clone();
        if !is_shared {
            self.stretches[index] = stretch;
            return;
        }
        let mut bytes = Vec::new();
        stretch.encode(&mut bytes);
        if bytes != self.data(span) {
            // Other entries still need the old bytes, so those stay and the new ones go last.
            let mut kept = Vec::new();
            self.stretches[index].encode(&mut kept);
            self.stretches[index] = Stretch::Gap(kept.into());
            self.stretches.push(stretch);
        }
    }

    /// The bytes at a span of the data.
    fn data(&self, span: Range<usize>) -> Vec<u8> {
        let (mut bytes, mut cursor, mut first) = (Vec::new(), 0, None);
        for stretch in &self.stretches {
            let end = cursor + stretch.size();
            if cursor < span.end && span.start < end {
                first.get_or_insert(cursor);
                stretch.encode(&mut bytes);
            }
            cursor = end;
        }
        bytes.drain(..span.start - first.unwrap_or(span.start));
        bytes.truncate(span.len());
        bytes
    }
}

impl Stretch<'_> {
    /// Hands the stretch over as small ones, each of which is an archive's whole data.
    pub(crate) fn pieces(&self, each: &mut dyn FnMut(Stretch<'_>)) {
        let rest = match self {
            Self::Gap(bytes) => bytes,
            Self::Entry(entry) => {
                let (content, rest) = match &entry.content {
                    EntryData::Bytes(bytes) => {
                        let (first, rest) = bytes.split_at(bytes.len().min(limits::PIECE_BYTES));
                        (EntryData::Bytes(first.into()), rest)
                    }
                    // The bytes that it shares are in the pieces of their owners.
                    EntryData::Overlap { .. } => (EntryData::Overlap { back: 0, size: 0 }, &[][..]),
                    actor => (actor.clone(), &[][..]),
                };
                each(Stretch::Entry(Entry {
                    path: entry.path.clone(),
                    order: entry.order,
                    content,
                }));
                rest
            }
        };
        rest.chunks(limits::PIECE_BYTES).for_each(|bytes| each(Stretch::Gap(bytes.into())));
    }
}

/// A path as the game compares it: in lower case, with one kind of slash and no leading `..`.
fn normalise(path: &[u8]) -> Vec<u8> {
    let plain = |&byte: &u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    let path: Vec<_> = path.iter().map(plain).collect();
    path.strip_prefix(b"../").unwrap_or(&path).to_vec()
}
