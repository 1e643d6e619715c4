//! ZanZarah: The Hidden Portal.

mod actors;
mod aed;
mod animation;
mod command;
mod defaults;
mod emulator;
mod fbs;
mod graph;
mod library;
mod limits;
mod lint;
mod opening;
mod pak;
mod paths;
mod program;
mod script;
mod slot;
#[cfg(test)]
mod testing;
mod uid;

use aed::Aed;
use fbs::{Fbs, FbsIndex};
use lint::Zanzarah;
use pak::Pak;
use script::Zzs;

#[doc(hidden)]
pub use limits::ALL as LIMITS;

/// Adds the game and its formats to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add::<Zzs>();
    registry.add::<Aed>();
    registry.add::<Fbs>();
    registry.add::<FbsIndex>();
    registry.add::<Pak>();
    registry.add_game(Zanzarah);
}
