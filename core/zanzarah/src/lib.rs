//! ZanZarah: The Hidden Portal.
//!
//! [`NpcTable`] walks the NPCs of the database and changes their [`Script`]s, and [`Actor`] reads
//! and changes an actor file. Each writes back every byte that it was not asked to change.

mod api;
mod emulator;
mod flow;
mod formats;
mod generate;
mod install;
mod limits;
mod lint;
mod listing;
mod model;
mod tables;
#[cfg(test)]
mod testing;

use formats::{Aed, Fbs, FbsIndex, Pak, Scn, Zanzarah, Zzs};

pub use api::{Actor, ActorPart, Argument, Bone, Command, Npc, NpcTable, Script};
pub use tables::{slot::Slot, uid::Uid};

#[doc(hidden)]
pub use limits::ALL as LIMITS;

/// Adds the game and its formats to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add::<Zzs>();
    registry.add::<Aed>();
    registry.add::<Fbs>();
    registry.add::<FbsIndex>();
    registry.add::<Pak>();
    registry.add::<Scn>();
    registry.add_game(Zanzarah);
}
