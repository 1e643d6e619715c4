//! The emulator: one NPC or item, its scripts, and the part of the game that they can see.
//!
//! `machine` picks the script that runs next, `step` runs one of its lines, and `dispatch` leads
//! from the line's command to its handler.

mod cards;
mod control;
mod dialog;
mod dispatch;
mod facts;
mod hints;
mod item;
pub(crate) mod machine;
mod npc;
mod placement;
mod player;
mod setup;
mod shop;
mod stage;
mod state;
mod step;
#[cfg(test)]
mod tests;

pub(crate) use setup::Setup;
