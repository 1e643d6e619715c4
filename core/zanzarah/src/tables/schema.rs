//! What the cells of each table hold. Cells are found by position, as column ids vary in mods.

use std::ops::RangeInclusive;

use super::uid::TableId;

pub(crate) const STRING: u32 = 0;
pub(crate) const INTEGER: u32 = 1;
pub(crate) const REFERENCE: u32 = 3;
pub(crate) const BYTE: u32 = 4;
pub(crate) const BUFFER: u32 = 5;

/// A cell as the game's tables have it.
#[derive(Clone, Copy)]
pub(crate) struct UsualCell {
    /// What it is for, with zzio's name where that differs. It is empty if that is not known.
    pub(crate) label: &'static str,
    pub(crate) kind: u32,
    pub(crate) column: u32,
}

pub(crate) const FAIRY_ACTOR: usize = 0;
pub(crate) const FAIRY_ELEMENT: usize = 2;
/// Each of these says from which level on a spell slot takes which elements.
pub(crate) const FAIRY_LEVELS: RangeInclusive<usize> = 5..=14;
/// The card id of the fairy that this one evolves into.
pub(crate) const FAIRY_EVOLUTION: usize = 17;
pub(crate) const DIALOG_SPEAKER: usize = 1;
pub(crate) const NPC_INTERNAL_NAME: usize = 6;

/// The column id of cells whose name is not known.
pub(crate) const UNKNOWN_COLUMN: u32 = 19;

/// The second word of every reference in one real table.
pub(crate) const USUAL_SECOND_WORD: u32 = 0x0012_BA08;

/// The names of the columns by id, as feezfuzz has them.
pub(crate) const COLUMN_NAMES: &str = "Text Group Define Name CardId Info Mesh Class1 Class2 \
    Level0 Level1 Level2 Level3 Level4 Level5 Level6 Level7 Level8 Level9 unknown SpellDesc \
    PriceA PriceB PriceC Script1 Script2 Script3 Script4 Script5 Npc Voice Special Script MHP \
    EvolCId EvolVar MovSpeed Class0 Mana Loadup Trajectory MissileEffect ImpactEffect Damage Type \
    Behaviour JumpPower CriticalHit Glow Sphere LevelUp";

/// A fairy's integers from cell 16 on.
const FAIRY_STATS: [&str; 11] = [
    "max HP (MHP)",
    "evolves into (EvolCId)",
    "evolution level (EvolVar)",
    "movement speed (MovSpeed)",
    "jump power",
    "critical hit",
    "sphere",
    "glow",
    "",
    "level up",
    "wing sound",
];

/// A spell's integers from cell 7 on.
const SPELL_STATS: [&str; 7] =
    ["mana", "loadup", "", "missile effect", "impact effect", "damage", "behaviour"];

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

/// The usual cell at a position. Every row of the game has all of them.
pub(crate) fn usual(table: TableId, position: usize) -> Option<UsualCell> {
    use TableId::*;
    let (label, kind, column) = match (table, position) {
        (Fairies, FAIRY_ACTOR) => ("actor", STRING, 6),
        (Fairies, 1) | (Spells | Items | Npcs, 0) => ("name", REFERENCE, 3),
        (Fairies, FAIRY_ELEMENT) => ("element", INTEGER, 7),
        _ if card_position(table) == Some(position) => ("card id", INTEGER, 4),
        (Fairies, 4) => ("", INTEGER, UNKNOWN_COLUMN),
        (Fairies, _) if FAIRY_LEVELS.contains(&position) => {
            ("level data", INTEGER, position as u32 + 4)
        }
        (Fairies, 15) | (Items, 2) => ("description", REFERENCE, 5),
        (Fairies, 16..=26) => (FAIRY_STATS[position - 16], INTEGER, UNKNOWN_COLUMN),
        (Spells, 1) => ("type", INTEGER, UNKNOWN_COLUMN),
        (Spells, 3..=5) => ("price", BYTE, UNKNOWN_COLUMN),
        (Spells, 6) => ("description", REFERENCE, UNKNOWN_COLUMN),
        (Spells, 7..=13) => (SPELL_STATS[position - 7], INTEGER, UNKNOWN_COLUMN),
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
    Some(UsualCell { label, kind, column })
}

/// The usual cells of a row, in order.
pub(crate) fn usual_cells(table: TableId) -> impl Iterator<Item = UsualCell> {
    (0..).map_while(move |position| usual(table, position))
}

/// The column id of a cell for which none is given.
pub(crate) fn usual_column(table: Option<TableId>, position: usize) -> u32 {
    table.and_then(|table| usual(table, position)).map_or(UNKNOWN_COLUMN, |usual| usual.column)
}

/// What a listing calls a cell of this type.
pub(crate) fn type_name(kind: u32) -> &'static str {
    match kind {
        STRING => "string",
        INTEGER => "integer",
        REFERENCE => "reference",
        BYTE => "byte",
        BUFFER => "buffer",
        _ => "cell of an unknown type",
    }
}
