//! The rows as the first release had them, where they have changed since.
//!
//! Listings and command tables that were written for those rows must keep giving the same bytes.

use super::commands::{Command, Passage};
use super::layout::{Layout, Unreadable};
use super::spec::Spec;

/// The commands whose length was not known.
const UNKNOWN_LENGTH: [u8; 36] = [
    0x27, 0x34, 0x35, 0x41, 0x4C, 0x4F, 0x50, 0x51, 0x52, 0x53, 0x57, 0x5B, 0x5C, 0x5D, 0x5E, 0x67,
    0x69, 0x70, 0x72, 0x73, 0x74, 0x75, 0x77, 0x78, 0x8B, 0x8C, 0x8D, 0x90, 0x94, 0xA8, 0xAE, 0xE0,
    0xE1, 0xE2, 0xE3, 0xEF,
];

/// The commands that had a length, but neither a layout nor a flow.
const RAW_LENGTH: [(Command, usize); 10] = [
    (Command::PadTest, 6),
    (Command::RingWindow, 5),
    (Command::Cmd8a, 1),
    (Command::Cmd93, 0),
    (Command::Cmd9d, 9),
    (Command::Cmd9e, 7),
    (Command::Cmd9f, 9),
    (Command::CmdA3, 7),
    (Command::CmdA5, 7),
    (Command::CmdA6, 9),
];

/// The commands that had another name.
pub(crate) const NAMES: [(Command, &str); 2] =
    [(Command::RingWindow, "effect_64"), (Command::EndEffect, "cmd_ae")];

/// The former row of `command`, if it has changed.
pub(crate) fn spec(command: Command) -> Option<Spec> {
    let layout = match RAW_LENGTH.iter().find(|row| row.0 == command) {
        Some(&(_, len)) => Ok(Layout::raw(len)),
        None if UNKNOWN_LENGTH.contains(&command.code()) => Err(Unreadable::UnknownLength),
        None => return None,
    };
    let renamed = NAMES.iter().find(|row| row.0 == command);
    let name = renamed.map_or(command.definition().name, |row| row.1).to_owned();
    Some(Spec { name, passage: Passage::Unknown, layout })
}
