//! Connects the other modules to the harness: a `Format` for each kind of file, and the `Game`.

mod actor;
mod archive;
mod game;
mod index;
mod scene;
mod script;
mod table;

pub(crate) use actor::Aed;
pub(crate) use archive::Pak;
pub(crate) use game::Zanzarah;
pub(crate) use index::FbsIndex;
pub(crate) use scene::Scn;
pub(crate) use script::Zzs;
pub(crate) use table::Fbs;
