//! The parts of core that all games share.

mod broken;
mod dice;
mod explore;
mod formats;
mod lister;
mod listing;
mod machine;
mod mutants;
mod mutate;
mod parser;
mod parts;
mod puppet;
mod registry;
mod scenario;
mod shrink;
mod text;
mod world;

opproof_testing::helpers!(|registry| *registry = opproof_core::registry());
