//! The table of NPCs.

use opproof_base::Result;

use super::script::Script;
use crate::install::options_of;
use crate::model;
use crate::model::{Content, Row, Table, part_error};
use crate::tables::{Slot, TableId, Uid, schema};

/// The NPC table, `_fb0x05.fbs`. Whatever is not changed is written back as it was read.
///
/// ```
/// use opproof_zanzarah::{NpcTable, Slot};
///
/// # let mut registry = opproof_base::Registry::default();
/// # opproof_zanzarah::register(&mut registry);
/// # let listing = "row 1004 {\nreference 1001\nstring \"\"\nscript init {\nsetModel.guard\n}\n\
/// #     string \"\"\nstring \"\"\nstring \"\"\nstring guard\n}";
/// # let file = &registry.find("zanzarah-fbs")?.parse(listing, &Default::default())?.encode();
/// let mut table = NpcTable::read(file)?;
/// let guard = table.npcs().find(|npc| npc.internal_name() == Some(b"guard")).unwrap();
/// let (uid, mut script) = (guard.uid(), guard.script(Slot::Init).unwrap());
/// assert_eq!(script.commands()[0].name(), "setModel");
///
/// script.set_line(1, "setModel.giant")?;
/// table.set_script(uid, Slot::Init, &script)?;
/// let changed = table.to_bytes().iter().zip(file).filter(|(new, old)| new != old).count();
/// assert_eq!(changed, 3);
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug)]
pub struct NpcTable<'a>(Table<'a>);

/// One row of an [`NpcTable`].
#[derive(Debug, Clone, Copy)]
pub struct Npc<'t>(&'t Row<'t>);

impl<'a> NpcTable<'a> {
    /// Decodes the table.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        Table::read(bytes, &options_of(TableId::Npcs)).map(Self)
    }

    /// Encodes the table.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.encode(&mut bytes);
        bytes
    }

    /// Its NPCs in the order of the file.
    pub fn npcs(&self) -> impl Iterator<Item = Npc<'_>> {
        self.0.rows.iter().map(Npc)
    }

    /// The NPC with this UID. If a mod has given it to several rows, this is the first.
    pub fn npc(&self, uid: Uid) -> Option<Npc<'_>> {
        self.0.row(uid).map(Npc)
    }

    /// Replaces a script of the NPC with this UID. It is refused if that NPC has no such slot.
    pub fn set_script(&mut self, uid: Uid, slot: Slot, new: &Script) -> Result<()> {
        let position =
            self.0.position(uid).ok_or_else(|| part_error(format!("no row has the UID {uid}")))?;
        for cell in self.0.rows[position].cells.to_mut() {
            if let Content::Script { slot: held, script, .. } = &mut cell.content
                && *held == slot
            {
                **script = model::Script::read(new.as_bytes()).into_owned();
                return Ok(());
            }
        }
        Err(part_error(format!("row {uid} has no {slot} script")))
    }
}

impl<'t> Npc<'t> {
    /// The UID by which scenes and scripts name it.
    pub fn uid(self) -> Uid {
        self.0.uid
    }

    /// The row of the text table, `_fb0x02.fbs`, that holds the name which the player sees.
    pub fn name(self) -> Option<Uid> {
        match self.0.content(schema::name_position(TableId::Npcs))? {
            Content::Reference { uid, .. } => Some(*uid),
            _ => None,
        }
    }

    /// The name that its authors gave it, in the table's code page.
    pub fn internal_name(self) -> Option<&'t [u8]> {
        match self.0.content(schema::NPC_INTERNAL_NAME)? {
            Content::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    /// A copy of its script in a slot, which may be empty. `None` if it has no such slot.
    pub fn script(self, slot: Slot) -> Option<Script> {
        self.scripts().find(|(held, _)| *held == slot).map(|(_, script)| script)
    }

    /// A copy of each of its scripts.
    pub fn scripts(self) -> impl Iterator<Item = (Slot, Script)> {
        self.0.scripts().map(|(slot, script)| {
            let mut bytes = Vec::new();
            script.encode(&mut bytes);
            (slot, Script::from_bytes(bytes))
        })
    }
}
