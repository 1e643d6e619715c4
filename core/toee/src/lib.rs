//! The Temple of Elemental Evil: objects, sectors, prototypes, dialogs, scripts and archives.
//!
//! [`Object`], [`Sector`], [`PrototypeTable`] and [`Archive`] each read a file, change it and write
//! it back. An edit changes no other byte, apart from the counts and offsets that follow from it.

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
mod python;
mod tables;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use formats::{Dat, Dlg, Mob, Protos, Py, Sec, Toee};

pub use api::{Archive, Attachment, Event, Object, PrototypeTable, Sector};
#[doc(hidden)]
pub use limits::ALL as LIMITS;

/// Adds the game and its formats to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add::<Mob>();
    registry.add::<Sec>();
    registry.add::<Protos>();
    registry.add::<Dlg>();
    registry.add::<Dat>();
    registry.add::<Py>();
    registry.add_game(Toee);
}
