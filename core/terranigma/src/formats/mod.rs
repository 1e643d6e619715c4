//! Each `Format`, and the `Game`. They only wire the other layers together.

mod game;
mod patches;
mod rom;
mod script;
mod script_2016;
mod spawns;

pub(crate) use game::Terranigma;
pub(crate) use patches::{Bps, Ips};
pub(crate) use rom::Rom;
pub(crate) use script::Script;
pub(crate) use script_2016::Script2016;
pub(crate) use spawns::Spawns;
