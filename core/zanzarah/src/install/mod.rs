//! Finds the other files of a game or a mod, and looks things up in them.

mod actors;
mod library;

pub(crate) use actors::{Actors, Animations};
pub(crate) use library::Library;
