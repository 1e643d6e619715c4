//! The checks that span a mod's tables, scripts, scenes and actors, and the list of who uses what.

mod deck;
pub(crate) mod files;
mod lines;
mod links;
pub(crate) mod references;
mod rows;
pub(crate) mod rules;
mod scenes;
mod structure;
#[cfg(test)]
mod tests;
mod walk;
