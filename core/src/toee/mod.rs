//! The Temple of Elemental Evil: objects, sectors, prototypes, and the scripts attached to them.

mod attachment;
mod dispatch;
mod event;
mod field;
mod field_rows;
mod game;
mod holder;
mod install;
mod mob;
mod object;
mod protos;
mod python;
mod sector;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use game::Toee;
pub(crate) use mob::Mob;
pub(crate) use protos::Protos;
pub(crate) use sector::Sec;
