//! The tables and actor files around a script: the folders that the user named, then its own.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::actors::Actors;
use super::fbs::{Content, Row, schema};
use super::uid::{TableId, Uid};
use crate::bytes::Reader;
use crate::text::CodePage;
use crate::{Options, Site, World};

/// What can be looked up from one file. Nothing is read until it is asked for.
pub(crate) struct Library<'w> {
    site: Site<'w>,
    code_page: CodePage,
    /// The tables of the mod at hand, which come before all others.
    own_tables: BTreeMap<TableId, PathBuf>,
    tables: [OnceCell<Option<Arc<Stored>>>; 6],
    actors: OnceCell<Actors>,
}

/// A table's bytes, with the offset of the first row of each UID.
#[derive(Default)]
struct Stored {
    bytes: Vec<u8>,
    rows: HashMap<Uid, usize>,
    /// The elements of its rows by card id, which mean something in the table of fairies.
    elements: HashMap<i32, i32>,
    decodes: bool,
}

impl<'w> Library<'w> {
    pub(super) fn new(site: Site<'w>, options: &Options) -> Self {
        let code_page = options.code_page.unwrap_or_default();
        let (own_tables, tables, actors) = Default::default();
        Self { site, code_page, own_tables, tables, actors }
    }

    /// Puts a mod's own tables before those that are found otherwise.
    pub(super) fn preferring(self, own_tables: BTreeMap<TableId, PathBuf>) -> Self {
        Self { own_tables, ..self }
    }

    pub(super) fn code_page(&self) -> CodePage {
        self.code_page
    }

    pub(super) fn actors(&self) -> &Actors {
        self.actors.get_or_init(|| Actors::around(self.site, &[]))
    }

    pub(super) fn has_table(&self, table: TableId) -> bool {
        self.stored(table).is_some()
    }

    pub(super) fn holds(&self, table: TableId, uid: Uid) -> bool {
        self.stored(table).is_some_and(|stored| stored.rows.contains_key(&uid))
    }

    pub(super) fn row(&self, table: TableId, uid: Uid) -> Option<Row<'_>> {
        let stored = self.stored(table)?;
        let options = Options { table: Some(table.number()), ..Options::default() };
        Row::read(&mut Reader::new(&stored.bytes[*stored.rows.get(&uid)?..]), &options).ok()
    }

    /// The text or the name behind a UID. Its low bits say where to look, and where a mod has
    /// broken that rule, the `expected` tables do.
    pub(super) fn text(&self, uid: Uid, expected: &[TableId]) -> Option<String> {
        self.site.get()?;
        let mut tables = uid.table().into_iter().chain(expected.iter().copied());
        let (table, row) = tables.find_map(|table| Some((table, self.row(table, uid)?)))?;
        let named = match row.content(schema::name_position(table)) {
            Some(Content::Reference { uid, .. }) => self.string(&self.row(TableId::Texts, *uid), 0),
            _ => None,
        };
        let own = if table == TableId::Npcs { schema::NPC_INTERNAL_NAME } else { 0 };
        named.or_else(|| self.string(&Some(row), own)).filter(|text| !text.is_empty())
    }

    /// The card id in a row of items, spells or fairies.
    pub(super) fn card_id(&self, table: TableId, uid: Uid) -> Option<i32> {
        card_id(&self.row(table, uid)?, table)
    }

    pub(super) fn element_of(&self, fairy: i32) -> Option<i32> {
        self.stored(TableId::Fairies)?.elements.get(&fairy).copied()
    }

    fn string(&self, row: &Option<Row<'_>>, position: usize) -> Option<String> {
        match row.as_ref()?.content(position)? {
            Content::Text { text, .. } => Some(self.code_page.lossy(text).into_owned()),
            _ => None,
        }
    }

    fn stored(&self, table: TableId) -> Option<&Stored> {
        let find = || {
            let (world, file) = self.site.get()?;
            let path =
                self.own_tables.get(&table).cloned().or_else(|| locate(world, file, table))?;
            let read = || world.read(&path).and_then(Stored::index).unwrap_or_default();
            Some(world.shared(&path, read)).filter(|stored| stored.decodes)
        };
        self.tables[usize::from(table.number() - 1)].get_or_init(find).as_deref()
    }
}

impl Stored {
    fn index(bytes: Vec<u8>) -> Option<Self> {
        // Read as fairies, no cell is taken for a script.
        let options = Options { table: Some(TableId::Fairies.number()), ..Options::default() };
        let (mut reader, mut stored) = (Reader::new(&bytes), Self::default());
        for _ in 0..reader.u32("the number of rows").ok()? {
            if reader.rest().is_empty() {
                break;
            }
            let offset = reader.offset();
            let row = Row::read(&mut reader, &options).ok()?;
            stored.rows.entry(row.uid).or_insert(offset);
            if let (Some(id), Some(Content::Integer(element))) =
                (card_id(&row, TableId::Fairies), row.content(schema::FAIRY_ELEMENT))
            {
                stored.elements.entry(id).or_insert(*element);
            }
        }
        Some(Self { bytes, decodes: true, ..stored })
    }
}

fn card_id(row: &Row<'_>, table: TableId) -> Option<i32> {
    match row.content(schema::card_position(table)?)? {
        Content::Integer(card) => Some(card >> 16),
        _ => None,
    }
}

/// Finds a table in the named folders or beside `file`, or in a `Data` folder of theirs.
fn locate(world: &World, file: &Path, table: TableId) -> Option<PathBuf> {
    let name = table.file_name();
    let within = |folder: &Path| {
        world
            .child(folder, &name)
            .or_else(|| world.child(&world.child(folder, "Data")?.path, &name))
    };
    world.named("database").chain(file.parent()).find_map(within).map(|entry| entry.path)
}
