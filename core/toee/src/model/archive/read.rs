//! Reading a whole archive.

use super::table::{self, Record, Table, Word};
use super::zlib::Inflater;
use super::{Archive, Content, Entry, path};
use opproof_base::Result;

impl<'a> Archive<'a> {
    /// Reads the table, and checks every compressed member without keeping what it inflates to.
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut table = Table::read(&bytes)?;
        let inflater = &mut Inflater::default();
        let entries = table.records.iter_mut().map(|record| Entry::read(record, bytes, inflater));
        let mut archive = Self::new(entries.collect::<Result<_>>()?);
        archive.guid = table.guid;
        archive.keep_placement(&table, bytes);

        let usual_words = archive.usual_words();
        let records = table.records.iter().zip(usual_words);
        for (entry, (record, usual)) in archive.entries.iter_mut().zip(records) {
            let odd = Word::ALL.into_iter().filter(|&word| record.words[word] != usual[word]);
            entry.odd_words = odd.map(|word| (word, record.words[word])).collect();
        }
        if table.name_bytes != archive.name_bytes() {
            archive.wrong_name_bytes = Some(table.name_bytes);
        }
        Ok(archive)
    }

    /// Keeps the order of the data and the gaps in it.
    fn keep_placement(&mut self, table: &Table, bytes: &'a [u8]) {
        let (order, mut end) = (table.data_order(), 0);
        for &index in &order {
            let data = table.records[index].data();
            self.entries[index].gap = bytes[end..data.start].into();
            end = data.end;
        }
        let rest = &bytes[end..table.offset];
        let before_marker = rest.strip_suffix(&(table.offset as u32).to_le_bytes());
        self.has_marker = before_marker.is_some();
        self.last_gap = before_marker.unwrap_or(rest).into();

        if !order.is_sorted() {
            (0..).zip(order).for_each(|(place, index)| self.entries[index].order = place);
        }
    }
}

impl<'a> Entry<'a> {
    /// Takes the path out of the `record`.
    fn read(record: &mut Record, bytes: &'a [u8], inflater: &mut Inflater) -> Result<Self> {
        let (data, size) = (&bytes[record.data()], record.words[Word::Size]);
        let content = match table::kind_of(record.words[Word::Flags]) {
            table::FOLDER => Content::Folder,
            table::STORED => Content::Stored(data.into()),
            _ => {
                let checked = inflater.check(data, size as usize);
                checked
                    .map_err(|e| e.at(record.data().start).within(path::quoted(&record.path)))?;
                Content::Compressed { stream: data.into(), size }
            }
        };
        Ok(Self { junk: record.junk, ..Self::new(std::mem::take(&mut record.path), content) })
    }
}
