//! Adds rows to the dialog table, for the texts that a script's listing gives in place.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use opproof_base::listing::Parser;
use opproof_base::{Assembled, Result, Site};

use super::library::{locate, options_of};
use crate::model::{Cell, Content, Row, Table, read_rows};
use crate::tables::{TableId, Uid, schema};

pub(crate) struct DialogTable {
    /// Where its new version is to be written.
    path: PathBuf,
    /// Its bytes as they were found.
    bytes: Vec<u8>,
    taken: HashSet<Uid>,
    /// The row that holds each pair of a speaker and a text.
    known: HashMap<(Uid, Vec<u8>), Uid>,
    added: Vec<Row<'static>>,
}

impl DialogTable {
    /// Reads the table that goes with a file that is to be written at `site`. A table from another
    /// folder is left as it is: its new version goes beside that file.
    pub(crate) fn open(site: Site<'_>) -> Result<Self, String> {
        let name = TableId::Dialog.file_name();
        let Some((world, target)) = site.get() else {
            return Err(format!(
                "a text in place is added to the {name} beside the result, so give -o FILE or --into FILE"
            ));
        };
        let beside = |file: &Path| Some(world.child(file.parent()?, name)?.path);
        let own = beside(target);
        let found = own.clone().or_else(|| locate(world, target, TableId::Dialog));
        let Some(found) = found.or_else(|| world.named(Assembled::CONTAINER).find_map(beside))
        else {
            return Err(format!(
                "a text in place needs the dialog table: put {name} beside the result, or give its folder with --database"
            ));
        };
        let shown = world.show(&found);
        let bytes = world.read(&found).ok_or_else(|| format!("cannot read {shown}"))?;
        let (mut taken, mut known) = (HashSet::new(), HashMap::new());
        let note_row = |row: Row<'_>| {
            if let (true, Some(Content::Text { text, .. }), Some(Content::Integer(speaker))) =
                (taken.insert(row.uid), row.content(0), row.content(schema::DIALOG_SPEAKER))
            {
                known.entry((Uid(*speaker as u32), text.to_vec())).or_insert(row.uid);
            }
        };
        read_rows(&bytes, &options_of(TableId::Dialog), note_row)
            .map_err(|error| format!("{shown} does not decode: {error}"))?;
        let path = own.unwrap_or_else(|| target.with_file_name(name));
        Ok(Self { path, bytes, taken, known, added: Vec::new() })
    }

    /// The UID of the row in which `speaker` says `text`. It is added unless it is there, so that
    /// encoding a listing again adds only the texts that have changed.
    pub(crate) fn uid_of(&mut self, speaker: Uid, text: Vec<u8>) -> Uid {
        let key = (speaker, text);
        if let Some(&uid) = self.known.get(&key) {
            return uid;
        }
        // A checksum and not a counter, so that two mods of one game rarely pick the same UID.
        let checksum = crc32fast::hash(&[&speaker.0.to_le_bytes(), &key.1[..]].concat());
        let mut uid = Uid::in_table(checksum, TableId::Dialog);
        while !self.taken.insert(uid) {
            uid = Uid(uid.0.wrapping_add(0x10));
        }
        let string = |text: Vec<u8>| Content::Text { text: text.into(), has_nul: true };
        let contents =
            [string(key.1.clone()), Content::Integer(speaker.0 as i32), string(Vec::new())];
        let cell = |(position, content)| Cell {
            column: schema::usual_column(Some(TableId::Dialog), position),
            content,
        };
        self.added.push(Row::new(uid, contents.into_iter().enumerate().map(cell).collect()));
        self.known.insert(key, uid);
        uid
    }

    /// Hands the table's new version to the parser, to be written with its result.
    pub(crate) fn finish(self, listing: &mut Parser<'_>) -> Result<()> {
        let summary = match self.added.len() {
            0 => return Ok(()),
            1 => "added 1 text".to_owned(),
            count => format!("added {count} texts"),
        };
        let mut table = Table::read(&self.bytes, &options_of(TableId::Dialog))?;
        table.rows.extend(self.added);
        table.check_row_count(0)?;
        let mut bytes = Vec::new();
        table.encode(&mut bytes);
        listing.change_file(self.path, bytes, summary);
        Ok(())
    }
}
