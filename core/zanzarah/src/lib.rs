//! ZanZarah: The Hidden Portal.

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

use formats::{Aed, Fbs, FbsIndex, Pak, Zanzarah, Zzs};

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
