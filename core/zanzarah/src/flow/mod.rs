//! Where the lines of a script can lead, worked out without running it.

pub(crate) mod graph;
mod paths;

pub(crate) use paths::Paths;
