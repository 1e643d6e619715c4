//! The Temple of Elemental Evil: objects, sectors, prototypes, and the scripts attached to them.

mod attachment;
mod dispatch;
mod event;
mod field;
mod field_rows;
mod game;
mod holder;
mod install;
mod limits;
mod mob;
mod object;
mod protos;
mod python;
mod sector;
mod spelling;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use game::Toee;
use mob::Mob;
use protos::Protos;
use sector::Sec;

#[doc(hidden)]
pub use limits::ALL as LIMITS;

/// Adds the game and its formats to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add::<Mob>();
    registry.add::<Sec>();
    registry.add::<Protos>();
    registry.add_game(Toee);
}
