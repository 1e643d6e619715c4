//! Terranigma: 65816 code with the engine's commands mixed in.
//!
//! Scripts, spawn lists and ROMs share one value ([`program`]), one decoder ([`walk`]) and one
//! listing ([`assembly`]). They differ in where the walk starts.

mod address;
mod assembly;
mod command_set;
mod commands;
mod early;
mod emulator;
mod fault;
mod generate;
mod graph;
mod item;
mod layout;
mod limits;
mod lint;
mod program;
mod rom;
#[cfg(test)]
mod samples;
mod script;
mod shape;
mod spawns;
#[cfg(test)]
mod testing;
mod tracked;
mod user_rows;
mod walk;

use early::Early;
use lint::Terranigma;
use rom::Rom;
use script::Script;
use spawns::Spawns;

#[doc(hidden)]
pub use limits::ALL as LIMITS;

/// Adds the game and its formats to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add::<Script>();
    registry.add::<Spawns>();
    registry.add::<Rom>();
    registry.add::<Early>();
    registry.add_game(Terranigma);
}
