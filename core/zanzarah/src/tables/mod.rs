//! What is known of the game: commands, cells, sections and the names of numbers.

mod animation;
mod command;
mod commands;
mod defaults;
pub(crate) mod names;
mod parameter;
pub(crate) mod schema;
mod sections;
mod slot;
mod uid;
mod values;

pub(crate) use animation::{ANIMATIONS, Animation};
pub(crate) use command::{COMMANDS, DUEL_RESULTS};
pub(crate) use commands::{Command, Control, SPECS};
pub(crate) use defaults::{SILVER_SPHERE, Stock};
pub(crate) use parameter::{Kind, Parameter};
pub(crate) use schema::{BUFFER, BYTE, INTEGER, REFERENCE, STRING};
pub(crate) use sections::{BODY_ANIMATION, SECTION_KINDS, SECTIONS, Shape, section_name};
pub(crate) use slot::{Context, Slot};
pub(crate) use uid::{TableId, Uid};
