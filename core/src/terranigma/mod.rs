//! Terranigma: 65816 code with the engine's commands mixed in.
#![allow(dead_code)]

mod address;
mod command_set;
mod commands;
mod layout;
mod user_rows;
