//! Makes valid files for tests and fuzzers.

pub(crate) mod actor;
pub(crate) mod archive;
pub(crate) mod index;
mod scenario;
pub(crate) mod scene;
pub(crate) mod script;
pub(crate) mod table;
mod values;

pub(crate) use values::Style;
