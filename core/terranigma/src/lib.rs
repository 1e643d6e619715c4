//! Terranigma: 65816 code with the engine's commands mixed in.
//!
//! A [`Program`] holds the [`Instruction`]s of a script, a spawn list or a ROM. All three share one
//! decoder and one listing, and differ only in where the decoder starts.

mod api;
mod emulator;
mod flow;
mod formats;
mod generate;
mod limits;
mod lint;
mod listing;
mod model;
#[cfg(test)]
mod samples;
mod tables;
#[cfg(test)]
mod testing;

pub use api::{Instruction, Program};
#[doc(hidden)]
pub use limits::ALL as LIMITS;

/// Adds the game and its formats to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add::<formats::Script>();
    registry.add::<formats::Spawns>();
    registry.add::<formats::Rom>();
    registry.add::<formats::Ips>();
    registry.add::<formats::Bps>();
    registry.add::<formats::Script2016>();
    registry.add_game(formats::Terranigma);
}
