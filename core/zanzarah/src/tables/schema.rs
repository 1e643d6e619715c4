//! What the cells of each table hold. Cells are found by position, as column ids vary in mods.

use super::uid::TableId;

pub(crate) const STRING: u32 = 0;
pub(crate) const INTEGER: u32 = 1;
pub(crate) const REFERENCE: u32 = 3;
pub(crate) const BYTE: u32 = 4;
pub(crate) const BUFFER: u32 = 5;

/// A cell as the game's tables have it.
#[derive(Clone, Copy)]
pub(crate) struct Usual {
    /// What it is for. It is empty where that is not known.
    pub(crate) role: &'static str,
    pub(crate) kind: u32,
    pub(crate) column: u32,
}

pub(crate) const FAIRY_ACTOR: usize = 0;
pub(crate) const FAIRY_ELEMENT: usize = 2;
pub(crate) const DIALOG_SPEAKER: usize = 1;
pub(crate) const NPC_INTERNAL_NAME: usize = 6;

/// The column id of cells whose name is not known.
pub(crate) const UNKNOWN_COLUMN: u32 = 19;

/// The cell that holds a row's text, or a reference to its name.
pub(crate) fn name_position(table: TableId) -> usize {
    (table == TableId::Fairies).into()
}

/// The cell that holds a row's card id, in its upper 16 bits.
pub(crate) fn card_position(table: TableId) -> Option<usize> {
    match table {
        TableId::Fairies => Some(3),
        TableId::Spells => Some(2),
        TableId::Items => Some(1),
        _ => None,
    }
}

/// The usual cell at a position, where it is known.
pub(crate) fn usual(table: TableId, position: usize) -> Option<Usual> {
    use TableId::*;
    let (role, kind, column) = match (table, position) {
        (Fairies, FAIRY_ACTOR) => ("actor", STRING, 6),
        (Fairies, 1) | (Spells | Items | Npcs, 0) => ("name", REFERENCE, 3),
        (Fairies, FAIRY_ELEMENT) => ("element", INTEGER, 7),
        _ if card_position(table) == Some(position) => ("card id", INTEGER, 4),
        (Fairies, 5..=14) => ("level data", INTEGER, position as u32 + 4),
        (Fairies, 15) | (Items, 2) => ("description", REFERENCE, 5),
        (Fairies, 4 | 16..=26) | (Spells, 1) => ("", INTEGER, UNKNOWN_COLUMN),
        (Texts | Dialog, 0) => ("text", STRING, 0),
        (Texts, 1) => ("group", INTEGER, 1),
        (Texts, 2) => ("symbol", STRING, 2),
        (Items, 3) => ("", BYTE, UNKNOWN_COLUMN),
        (Items, 4) => ("script", STRING, 32),
        (Npcs, 1..=5) => ("script", STRING, position as u32 + 23),
        (Npcs, NPC_INTERNAL_NAME) => ("internal name", STRING, UNKNOWN_COLUMN),
        (Dialog, DIALOG_SPEAKER) => ("NPC", INTEGER, 29),
        (Dialog, 2) => ("voice", STRING, 30),
        _ => return None,
    };
    Some(Usual { role, kind, column })
}
