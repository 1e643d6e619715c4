//! Valid files made from dice, for fuzzers and tests.

mod object;
mod protos;
mod scenario;
mod sector;
mod values;

pub(crate) use protos::generate_table;
pub(crate) use scenario::generate_scenario;
