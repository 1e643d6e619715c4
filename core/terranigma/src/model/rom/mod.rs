//! A whole ROM, walked from its tables of maps.

mod cartridge;
pub(crate) mod changes;
mod hooks;
pub(crate) mod image;
pub(crate) mod map;
mod part;
pub(crate) mod release;

pub(crate) use cartridge::{Cartridge, Extent, walker};
pub(crate) use map::Map;
pub(crate) use part::Part;
pub(crate) use release::Identity;
