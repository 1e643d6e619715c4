//! The places in which a script can stand, which decide its context.

use std::fmt;
use std::path::Path;

use super::uid::TableId;

/// When a script runs, which decides the commands that it can use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Slot {
    /// When the player addresses the NPC.
    Trigger,
    /// When the NPC spawns, up to its first pause.
    Init,
    /// After Init, for as long as the NPC is in the scene.
    Update,
    /// When the player has won a duel against the NPC.
    Win,
    /// When the player has lost a duel against the NPC.
    Lose,
    /// When an item is used on a fairy.
    Use,
    /// In the unused rhythm game. No cell of the database holds such a script.
    Dance,
}

/// The game has one interpreter for each context, and each knows only some commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Context {
    Npc,
    Item,
    Dialog,
    Dance,
}

impl Slot {
    pub(crate) const ALL: [Self; 7] =
        [Self::Trigger, Self::Init, Self::Update, Self::Win, Self::Lose, Self::Use, Self::Dance];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Trigger => "trigger",
            Self::Init => "init",
            Self::Update => "update",
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Use => "use",
            Self::Dance => "dance",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|slot| slot.name().eq_ignore_ascii_case(name))
    }

    /// The slot in a file name such as `chest.init.zzs`.
    pub(crate) fn from_path(path: &Path) -> Option<Self> {
        path.file_name()?.to_string_lossy().split('.').skip(1).find_map(Self::from_name)
    }

    pub(crate) fn context(self) -> Context {
        match self {
            Self::Trigger | Self::Win | Self::Lose => Context::Dialog,
            Self::Init | Self::Update => Context::Npc,
            Self::Use => Context::Item,
            Self::Dance => Context::Dance,
        }
    }

    /// The table and the position of the cell that holds it.
    pub(crate) fn cell(self) -> Option<(TableId, usize)> {
        match self {
            Self::Trigger => Some((TableId::Npcs, 1)),
            Self::Init => Some((TableId::Npcs, 2)),
            Self::Update => Some((TableId::Npcs, 3)),
            Self::Win => Some((TableId::Npcs, 4)),
            Self::Lose => Some((TableId::Npcs, 5)),
            Self::Use => Some((TableId::Items, 4)),
            Self::Dance => None,
        }
    }

    /// The slot that a cell of a table holds, if it holds a script.
    pub(crate) fn of_cell(table: Option<TableId>, position: usize) -> Option<Self> {
        let cell = Some((
            table.filter(|table| matches!(table, TableId::Npcs | TableId::Items))?,
            position,
        ));
        Self::ALL.into_iter().find(|slot| slot.cell() == cell)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Npc => "npc",
            Self::Item => "item",
            Self::Dialog => "dialog",
            Self::Dance => "dance",
        })
    }
}
