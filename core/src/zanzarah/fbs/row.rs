//! The rows and cells of a table, and their bytes.

use std::borrow::Cow;

use super::schema::{BUFFER, BYTE, INTEGER, REFERENCE, STRING};
use crate::bytes::{Put, Reader};
use crate::zanzarah::script::Script;
use crate::zanzarah::slot::Slot;
use crate::zanzarah::uid::{TableId, Uid};
use crate::{Options, Result};

/// The UID and the number of cells.
pub(crate) const ROW_HEAD: usize = 8;
/// The type, the column id and the size.
pub(crate) const CELL_HEAD: usize = 12;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Row<'a> {
    pub(crate) uid: Uid,
    pub(crate) cells: Vec<Cell<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell<'a> {
    pub(super) column: u32,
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
        for position in 0..count {
            self.cells.push(Cell::read(reader, self.table(options), position)?);
        }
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

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.put_u32(self.uid.0);
        out.put_len(self.cells.len());
        self.cells.iter().for_each(|cell| cell.encode(out));
    }

    pub(crate) fn content(&self, position: usize) -> Option<&Content<'a>> {
        self.cells.get(position).map(|cell| &cell.content)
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

impl<'a> Cell<'a> {
    fn read(reader: &mut Reader<'a>, table: Option<TableId>, position: usize) -> Result<Self> {
        let kind = reader.u32("a cell's type")?;
        let column = reader.u32("a cell's column id")?;
        let bytes = reader.sized("a cell's value")?;
        let content = match (kind, bytes) {
            (STRING, _) => {
                let (text, has_nul) =
                    bytes.strip_suffix(&[0]).map_or((bytes, false), |t| (t, true));
                match Slot::of_cell(table, position) {
                    Some(slot) => {
                        Content::Script { slot, script: Script::read(text).into(), has_nul }
                    }
                    None => Content::Text { text: text.into(), has_nul },
                }
            }
            (INTEGER, &[a, b, c, d]) => Content::Integer(i32::from_le_bytes([a, b, c, d])),
            (REFERENCE, &[a, b, c, d, e, f, g, h]) => Content::Reference {
                uid: Uid(u32::from_le_bytes([a, b, c, d])),
                second_word: u32::from_le_bytes([e, f, g, h]),
            },
            (BYTE, &[value]) => Content::Byte(value),
            (BUFFER, _) => Content::Buffer(bytes.into()),
            _ => Content::Opaque { kind, bytes: bytes.into() },
        };
        Ok(Self { column, content })
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.put_u32(self.content.kind());
        out.put_u32(self.column);
        out.put_len(self.content.size());
        match &self.content {
            Content::Text { text, has_nul } => {
                out.put(text);
                out.extend(has_nul.then_some(0));
            }
            Content::Script { script, has_nul, .. } => {
                script.encode(out);
                out.extend(has_nul.then_some(0));
            }
            Content::Integer(value) => out.put_i32(*value),
            Content::Reference { uid, second_word } => {
                out.put_u32(uid.0);
                out.put_u32(*second_word);
            }
            Content::Byte(value) => out.push(*value),
            Content::Buffer(bytes) | Content::Opaque { bytes, .. } => out.put(bytes),
        }
    }
}

impl Content<'_> {
    /// The type that the file stores.
    pub(super) fn kind(&self) -> u32 {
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
