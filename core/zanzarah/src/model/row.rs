//! The rows and cells of a table, and their bytes.

use std::borrow::Cow;

use opproof_base::bytes::{Put, Reader};
use opproof_base::{Error, Options, Result};

use super::cow_slice::CowSlice;
use super::script::Script;
use crate::tables::{BUFFER, BYTE, INTEGER, REFERENCE, STRING, Slot, TableId, Uid, schema};

/// The UID and the number of cells.
pub(crate) const ROW_HEAD: usize = 8;
/// The type, the column id and the size.
pub(crate) const CELL_HEAD: usize = 12;
const INTEGER_CELL: usize = CELL_HEAD + 4;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Row<'a> {
    pub(crate) uid: Uid,
    pub(crate) cells: CowSlice<Cell<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell<'a> {
    pub(crate) column: u32,
    pub(crate) content: Content<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content<'a> {
    Text {
        text: Cow<'a, [u8]>,
        has_nul: bool,
    },
    Script {
        slot: Slot,
        script: Box<Script<'a>>,
        has_nul: bool,
    },
    Integer(i32),
    Reference {
        uid: Uid,
        second_word: u32,
    },
    Byte(u8),
    Buffer(Cow<'a, [u8]>),
    /// An unknown type, or a known one of the wrong size.
    Opaque {
        kind: u32,
        bytes: Cow<'a, [u8]>,
    },
}

impl<'a> Row<'a> {
    pub(crate) fn new(uid: Uid, cells: Vec<Cell<'a>>) -> Self {
        Self { uid, cells: CowSlice::Owned(cells) }
    }

    pub(crate) fn read(reader: &mut Reader<'a>, options: &Options) -> Result<Self> {
        let mut cells = Vec::new();
        read_row(reader, options, &mut cells).map(|uid| Self::new(uid, cells))
    }

    /// The table that it belongs to: that of its file, or else the one that its UID names.
    pub(crate) fn table(&self, options: &Options) -> Option<TableId> {
        table_of(self.uid, &self.cells, options)
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        out.put_u32s([self.uid.0, self.cells.len() as u32]);
        for cell in self.cells.iter() {
            // The common case is tested first, and so stays clear of the jump table for the others.
            match cell.content {
                Content::Integer(value) => out.put_u32s([INTEGER, cell.column, 4, value as u32]),
                _ => cell.encode(out),
            }
        }
    }

    pub(crate) fn content(&self, position: usize) -> Option<&Content<'a>> {
        self.cells.get(position).map(|cell| &cell.content)
    }

    /// The id by which scripts name the item, spell or fairy of this row.
    pub(crate) fn card_id(&self, table: TableId) -> Option<i32> {
        match self.content(schema::card_position(table)?)? {
            Content::Integer(card) => Some(card >> 16),
            _ => None,
        }
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = (Slot, &Script<'a>)> {
        self.cells.iter().filter_map(|cell| match &cell.content {
            Content::Script { slot, script, .. } => Some((*slot, &**script)),
            _ => None,
        })
    }

    pub(crate) fn size(&self) -> usize {
        ROW_HEAD + self.cells.iter().map(|cell| CELL_HEAD + cell.content.size()).sum::<usize>()
    }
}

impl Cell<'_> {
    #[inline(never)]
    fn encode(&self, out: &mut Vec<u8>) {
        let head = || [self.content.kind(), self.column, self.content.size() as u32];
        match &self.content {
            Content::Integer(value) => out.put_u32s([INTEGER, self.column, 4, *value as u32]),
            Content::Reference { uid, second_word } => {
                out.put_u32s([REFERENCE, self.column, 8, uid.0, *second_word]);
            }
            Content::Text { text, has_nul } => {
                out.put_u32s(head());
                out.put(text);
                out.extend(has_nul.then_some(0));
            }
            Content::Script { script, has_nul, .. } => {
                out.put_u32s(head());
                script.encode(out);
                out.extend(has_nul.then_some(0));
            }
            Content::Byte(value) => {
                out.put_u32s(head());
                out.push(*value);
            }
            Content::Buffer(bytes) | Content::Opaque { bytes, .. } => {
                out.put_u32s(head());
                out.put(bytes);
            }
        }
    }
}

impl<'a> Content<'a> {
    /// A string cell, which is a script if it lies in a slot.
    fn string(bytes: &'a [u8], slot: Option<Slot>) -> Self {
        let (text, has_nul) = bytes.strip_suffix(&[0]).map_or((bytes, false), |text| (text, true));
        match slot {
            Some(slot) => Self::Script { slot, script: Script::read(text).into(), has_nul },
            None => Self::Text { text: text.into(), has_nul },
        }
    }

    /// The type that the file stores.
    pub(crate) fn kind(&self) -> u32 {
        match self {
            Self::Text { .. } | Self::Script { .. } => STRING,
            Self::Integer(_) => INTEGER,
            Self::Reference { .. } => REFERENCE,
            Self::Byte(_) => BYTE,
            Self::Buffer(_) => BUFFER,
            Self::Opaque { kind, .. } => *kind,
        }
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text { text, has_nul } => text.len() + usize::from(*has_nul),
            Self::Script { script, has_nul, .. } => script.size() + usize::from(*has_nul),
            Self::Integer(_) => 4,
            Self::Reference { .. } => 8,
            Self::Byte(_) => 1,
            Self::Buffer(bytes) | Self::Opaque { bytes, .. } => bytes.len(),
        }
    }
}

/// Reads a row, adds its cells to `cells` and returns its UID.
pub(super) fn read_row<'a>(
    reader: &mut Reader<'a>,
    options: &Options,
    cells: &mut Vec<Cell<'a>>,
) -> Result<Uid> {
    let (uid, first) = (Uid(reader.u32("a row's UID")?), cells.len());
    let mut read_cells = || {
        let end = first + reader.count(CELL_HEAD, "the number of cells")?;
        cells.reserve(end - first);
        while cells.len() < end {
            read_integers(reader, end - cells.len(), cells)?;
            if cells.len() < end {
                let earlier = &cells[first..];
                let slot = || Slot::of_cell(table_of(uid, earlier, options), earlier.len());
                cells.push(read_cell(reader, slot)?);
            }
        }
        Ok(uid)
    };
    read_cells().map_err(|error: Error| error.within(format_args!("row {uid}")))
}

/// Reads a run of up to `most` integer cells at once. Most cells of the largest tables lie in such runs.
fn read_integers(reader: &mut Reader<'_>, most: usize, cells: &mut Vec<Cell<'_>>) -> Result<()> {
    let word =
        |cell: &[u8; INTEGER_CELL], index: usize| u32::from_le_bytes(cell.as_chunks().0[index]);
    let stored = reader.rest().as_chunks().0;
    let is_integer = |cell: &&_| word(cell, 0) == INTEGER && word(cell, 2) == 4;
    let run = stored.iter().take(most).take_while(is_integer).count();
    cells.extend(stored[..run].iter().map(|cell| Cell {
        column: word(cell, 1),
        content: Content::Integer(word(cell, 3) as i32),
    }));
    reader.take(run * INTEGER_CELL, "a cell").map(drop)
}

/// Reads a cell that is no integer of four bytes. `slot` says which script a string here would be.
fn read_cell<'a>(reader: &mut Reader<'a>, slot: impl FnOnce() -> Option<Slot>) -> Result<Cell<'a>> {
    let (kind, column) = (reader.u32("a cell's type")?, reader.u32("a cell's column id")?);
    let content = match (kind, reader.sized("a cell's value")?) {
        (REFERENCE, &[a, b, c, d, e, f, g, h]) => {
            let [uid, second_word] = [[a, b, c, d], [e, f, g, h]].map(u32::from_le_bytes);
            Content::Reference { uid: Uid(uid), second_word }
        }
        (BYTE, &[value]) => Content::Byte(value),
        (BUFFER, bytes) => Content::Buffer(bytes.into()),
        (STRING, bytes) => Content::string(bytes, slot()),
        (_, bytes) => Content::Opaque { kind, bytes: bytes.into() },
    };
    Ok(Cell { column, content })
}

/// Mods give texts any UID, so a row that starts as a text does is not taken for anything else.
fn table_of(uid: Uid, cells: &[Cell<'_>], options: &Options) -> Option<TableId> {
    let content = |position| cells.get(position).map(|cell: &Cell<'_>| &cell.content);
    match (options.table, content(0), content(1)) {
        (Some(number), ..) => TableId::from_number(number),
        (None, Some(Content::Text { .. }), Some(Content::Integer(_))) => {
            uid.table().filter(|table| matches!(table, TableId::Texts | TableId::Dialog))
        }
        _ => uid.table(),
    }
}
