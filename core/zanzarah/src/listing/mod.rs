//! Shows each kind of file as a listing, and parses that.

pub(crate) mod actor;
pub(crate) mod archive;
pub(crate) mod assembler;
mod blocks;
pub(crate) mod index;
mod record;
pub(crate) mod scene;
pub(crate) mod script;
pub(crate) mod table;
pub(crate) mod table_parser;
