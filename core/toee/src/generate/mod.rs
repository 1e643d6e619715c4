//! Valid files made from dice, for fuzzers and tests.

mod archive;
mod dialog;
mod object;
mod protos;
mod scenario;
mod script;
mod script_templates;
mod sector;
mod values;

pub(crate) use dialog::{generate_conversation, generate_dialog};
pub(crate) use protos::generate_table;
pub(crate) use scenario::generate_scenario;
pub(crate) use script::{generate_game_state, generate_odd_script, generate_script};
