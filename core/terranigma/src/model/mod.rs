//! The decoded values, and how they are read from bytes and written back.

mod cached;
mod claims;
pub(crate) mod fault;
pub(crate) mod files;
pub(crate) mod item;
pub(crate) mod patch;
pub(crate) mod program;
pub(crate) mod reading;
pub(crate) mod rom;
pub(crate) mod script_2016;
pub(crate) mod stretches;
pub(crate) mod tracked;
pub(crate) mod walk;
pub(crate) mod widths;
