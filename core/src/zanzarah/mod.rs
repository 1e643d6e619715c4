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

pub(crate) use aed::Aed;
pub(crate) use fbs::{Fbs, FbsIndex};
pub(crate) use lint::Zanzarah;
pub(crate) use pak::Pak;
pub(crate) use script::Zzs;
