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
mod lint;
mod program;
mod rom;
#[cfg(test)]
mod samples;
mod script;
mod shape;
mod spawns;
mod tracked;
mod user_rows;
mod walk;

pub(crate) use early::Early;
pub(crate) use lint::Terranigma;
pub(crate) use rom::Rom;
pub(crate) use script::Script;
pub(crate) use spawns::Spawns;
