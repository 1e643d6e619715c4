//! Valid files made from dice, for fuzzers and tests.

mod archive;
mod dialog;
mod object;
mod protos;
mod scenario;
mod sector;
mod values;

pub(crate) use dialog::{generate_conversation, generate_dialog};
pub(crate) use protos::generate_table;
pub(crate) use scenario::generate_scenario;
