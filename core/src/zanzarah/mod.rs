//! ZanZarah: The Hidden Portal.

mod aed;
mod animation;

pub(crate) use aed::Aed;
