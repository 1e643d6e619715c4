//! The parts of core that all games share.

mod broken;
mod dice;
mod explore;
mod formats;
mod lister;
mod listing;
mod machine;
mod mutate;
mod parser;
mod puppet;
mod registry;
mod scenario;
mod text;
mod world;
