//! The rows and cells of a table, and their bytes.

use std::borrow::Cow;

use opproof_base::bytes::{Put, Reader};
use opproof_base::{Options, Result};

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
    pub(crate) cells: Vec<Cell<'a>>,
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
    pub(crate) fn read(reader: &mut Reader<'a>, options: &Options) -> Result<Self> {
        let mut row = Self { uid: Uid(reader.u32("a row's UID")?), cells: Vec::new() };
        row.read_cells(reader, options).map_err(|e| e.within(format_args!("row {}", row.uid)))?;
        Ok(row)
    }

    fn read_cells(&mut self, reader: &mut Reader<'a>, options: &Options) -> Result<()> {
        let count = reader.count(CELL_HEAD, "the number of cells")?;
        self.cells.reserve_exact(count);
        while self.cells.len() < count {
            self.read_integers(reader, count)?;
            if self.cells.len() < count {
                self.read_cell(reader, options)?;
            }
        }
        Ok(())
    }

    /// Reads a run of integer cells at once. Most cells of the largest tables lie in such runs.
    fn read_integers(&mut self, reader: &mut Reader<'a>, count: usize) -> Result<()> {
        let word =
            |cell: &[u8; INTEGER_CELL], index: usize| u32::from_le_bytes(cell.as_chunks().0[index]);
        let cells = reader.rest().as_chunks().0;
        let wanted = cells.iter().take(count - self.cells.len());
        let run = wanted.take_while(|cell| word(cell, 0) == INTEGER && word(cell, 2) == 4).count();
        self.cells.extend(cells[..run].iter().map(|cell| Cell {
            column: word(cell, 1),
            content: Content::Integer(word(cell, 3) as i32),
        }));
        reader.take(run * INTEGER_CELL, "a cell").map(drop)
    }

    /// Reads a cell that is no integer of four bytes.
    fn read_cell(&mut self, reader: &mut Reader<'a>, options: &Options) -> Result<()> {
        let (kind, column) = (reader.u32("a cell's type")?, reader.u32("a cell's column id")?);
        let content = match (kind, reader.sized("a cell's value")?) {
            (REFERENCE, &[a, b, c, d, e, f, g, h]) => {
                let [uid, second_word] = [[a, b, c, d], [e, f, g, h]].map(u32::from_le_bytes);
                Content::Reference { uid: Uid(uid), second_word }
            }
            (BYTE, &[value]) => Content::Byte(value),
            (BUFFER, bytes) => Content::Buffer(bytes.into()),
            (STRING, bytes) => {
                Content::string(bytes, Slot::of_cell(self.table(options), self.cells.len()))
            }
            (_, bytes) => Content::Opaque { kind, bytes: bytes.into() },
        };
        self.cells.push(Cell { column, content });
        Ok(())
    }

    /// The table that it belongs to: that of its file, or else the one that its UID names. Mods
    /// give texts any UID, so a row that starts as a text does is not taken for anything else.
    pub(crate) fn table(&self, options: &Options) -> Option<TableId> {
        match (options.table, self.content(0), self.content(1)) {
            (Some(number), ..) => TableId::from_number(number),
            (None, Some(Content::Text { .. }), Some(Content::Integer(_))) => {
                self.uid.table().filter(|table| matches!(table, TableId::Texts | TableId::Dialog))
            }
            _ => self.uid.table(),
        }
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        out.put_u32s([self.uid.0, self.cells.len() as u32]);
        for cell in &self.cells {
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
