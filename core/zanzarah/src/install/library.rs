//! The tables and actor files around a script: the folders that the user named, then its own.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opproof_base::bytes::Reader;
use opproof_base::text::CodePage;
use opproof_base::{Options, Site, World};

use super::actors::Actors;
use crate::limits;
use crate::model::{Content, Row, read_rows};
use crate::tables::{TableId, Uid, schema};

/// What can be looked up from one file. Nothing is read until it is asked for.
pub(crate) struct Library<'w> {
    site: Site<'w>,
    code_page: CodePage,
    /// The tables of the mod at hand, which come before all others.
    own_tables: BTreeMap<TableId, PathBuf>,
    /// A table that is not found, or that does not decode, is `None`.
    tables: [OnceCell<Arc<Option<IndexedTable>>>; 6],
    actors: OnceCell<Actors>,
}

/// A table's bytes, with what is looked up in the first row of each UID.
#[derive(Default)]
struct IndexedTable {
    bytes: Vec<u8>,
    rows: HashMap<Uid, Summary>,
    /// The first row of each card id.
    cards: HashMap<i32, Uid>,
    /// The elements of fairies by card id.
    elements: HashMap<i32, i32>,
}

/// What a lookup needs of a row, so that only running one decodes it again.
struct Summary {
    offset: usize,
    /// The row of texts that holds its name.
    name: Option<Uid>,
    /// The start of its own text.
    text: Vec<u8>,
    card_id: Option<i32>,
}

impl<'w> Library<'w> {
    pub(crate) fn new(site: Site<'w>, options: &Options) -> Self {
        let code_page = options.code_page.unwrap_or_default();
        let (own_tables, tables, actors) = Default::default();
        Self { site, code_page, own_tables, tables, actors }
    }

    /// Puts a mod's own tables before those that are found otherwise.
    pub(crate) fn preferring(self, own_tables: BTreeMap<TableId, PathBuf>) -> Self {
        Self { own_tables, ..self }
    }

    pub(crate) fn code_page(&self) -> CodePage {
        self.code_page
    }

    pub(crate) fn site(&self) -> Site<'w> {
        self.site
    }

    pub(crate) fn actors(&self) -> &Actors {
        self.actors.get_or_init(|| Actors::around(self.site, &Actors::default()))
    }

    pub(crate) fn has_table(&self, table: TableId) -> bool {
        self.stored(table).is_some()
    }

    pub(crate) fn holds(&self, table: TableId, uid: Uid) -> bool {
        self.summary(table, uid).is_some()
    }

    pub(crate) fn row(&self, table: TableId, uid: Uid) -> Option<Row<'_>> {
        let bytes = &self.stored(table)?.bytes[self.summary(table, uid)?.offset..];
        Row::read(&mut Reader::new(bytes), &options_of(table)).ok()
    }

    /// The text or the name behind a UID. Its low bits say where to look, and where a mod has
    /// broken that rule, the `expected` tables do.
    pub(crate) fn text(&self, uid: Uid, expected: &[TableId]) -> Option<String> {
        self.site.get()?;
        let mut tables = uid.table().into_iter().chain(expected.iter().copied());
        let row = tables.find_map(|table| self.summary(table, uid))?;
        let text =
            &row.name.and_then(|name| self.summary(TableId::Texts, name)).unwrap_or(row).text;
        let cut = if text.len() == limits::QUOTED_TEXT_BYTES { "..." } else { "" };
        (!text.is_empty()).then(|| self.code_page.lossy(text).into_owned() + cut)
    }

    /// What a row can be selected by: its name in the game, and an NPC's internal name.
    pub(crate) fn names_of(&self, row: &Row<'_>, table: TableId) -> Vec<String> {
        let name = match row.content(schema::name_position(table)) {
            Some(Content::Reference { uid, .. }) => self.text(*uid, &[TableId::Texts]),
            _ => None,
        };
        let internal = match (table, row.content(schema::NPC_INTERNAL_NAME)) {
            (TableId::Npcs, Some(Content::Text { text, .. })) => {
                Some(self.code_page.lossy(text).into_owned())
            }
            _ => None,
        };
        name.into_iter().chain(internal).filter(|name| !name.is_empty()).collect()
    }

    /// The row of the item, spell or fairy that has this card id.
    pub(crate) fn card(&self, table: TableId, id: i32) -> Option<Uid> {
        self.site.get()?;
        self.stored(table)?.cards.get(&id).copied()
    }

    pub(crate) fn card_name(&self, table: TableId, id: i32) -> Option<String> {
        self.text(self.card(table, id)?, &[table])
    }

    /// The card id in a row of items, spells or fairies.
    pub(crate) fn card_id(&self, table: TableId, uid: Uid) -> Option<i32> {
        self.summary(table, uid)?.card_id
    }

    pub(crate) fn element_of(&self, fairy: i32) -> Option<i32> {
        self.stored(TableId::Fairies)?.elements.get(&fairy).copied()
    }

    fn summary(&self, table: TableId, uid: Uid) -> Option<&Summary> {
        self.stored(table)?.rows.get(&uid)
    }

    fn stored(&self, table: TableId) -> Option<&IndexedTable> {
        let find = || {
            let (world, file) = self.site.get()?;
            let path =
                self.own_tables.get(&table).cloned().or_else(|| locate(world, file, table))?;
            Some(world.shared(&path, || IndexedTable::index(world.read(&path)?, table)))
        };
        let slot = &self.tables[usize::from(table.number() - 1)];
        Option::as_ref(slot.get_or_init(|| find().unwrap_or_default()))
    }
}

impl IndexedTable {
    fn index(bytes: Vec<u8>, table: TableId) -> Option<Self> {
        let (mut indexed, mut offset) = (Self::default(), 4);
        let index_row = |row: Row<'_>| {
            let summary =
                indexed.rows.entry(row.uid).or_insert_with(|| Summary::of(&row, table, offset));
            offset += row.size();
            let Some(id) = summary.card_id else { return };
            indexed.cards.entry(id).or_insert(row.uid);
            if let (TableId::Fairies, Some(Content::Integer(element))) =
                (table, row.content(schema::FAIRY_ELEMENT))
            {
                indexed.elements.entry(id).or_insert(*element);
            }
        };
        read_rows(&bytes, &options_of(table), index_row).ok()?;
        Some(Self { bytes, ..indexed })
    }
}

impl Summary {
    fn of(row: &Row<'_>, table: TableId, offset: usize) -> Self {
        let name = match row.content(schema::name_position(table)) {
            Some(Content::Reference { uid, .. }) => Some(*uid),
            _ => None,
        };
        let own = if table == TableId::Npcs { schema::NPC_INTERNAL_NAME } else { 0 };
        let text = match row.content(own) {
            Some(Content::Text { text, .. }) => &text[..text.len().min(limits::QUOTED_TEXT_BYTES)],
            _ => &[],
        };
        Self { offset, name, text: text.to_vec(), card_id: row.card_id(table) }
    }
}

pub(crate) fn options_of(table: TableId) -> Options {
    let mut options = Options::default();
    options.table = Some(table.number());
    options
}

/// Finds a table in the named folders or beside `file`, or in a `Data` folder of theirs. For a scene
/// in `Resources/Worlds`, it also looks in the game that these folders belong to.
pub(super) fn locate(world: &World, file: &Path, table: TableId) -> Option<PathBuf> {
    let name = table.file_name();
    let within = |folder: &Path| {
        world.child(folder, name).or_else(|| world.child(&world.child(folder, "Data")?.path, name))
    };
    let is_worlds =
        |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("Worlds"));
    let game = file.parent().filter(is_worlds).and_then(|worlds| worlds.ancestors().nth(2));
    world
        .named("database")
        .chain(file.parent())
        .chain(game)
        .find_map(within)
        .map(|entry| entry.path)
}
