//! The types through which other programs read and change scripts, NPCs and actors.

mod actor;
mod npcs;
mod script;

pub use actor::{Actor, ActorPart, Bone};
pub use npcs::{Npc, NpcTable};
pub use script::{Argument, Command, Script};
