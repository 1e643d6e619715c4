//! The checks that span a mod's tables, scripts and actors, and the list of who uses what.

pub(crate) mod files;
mod lines;
mod links;
pub(crate) mod references;
pub(crate) mod rules;
mod structure;
#[cfg(test)]
mod tests;
mod walk;
