//! What is known before any file is read: addresses, commands, and the layouts of records.

pub(crate) mod address;
pub(crate) mod command_set;
pub(crate) mod commands;
pub(crate) mod former;
pub(crate) mod layout;
pub(crate) mod patches;
pub(crate) mod script_2016;
pub(crate) mod shape;
pub(crate) mod spec;
pub(crate) mod user_rows;
pub(crate) mod words;
