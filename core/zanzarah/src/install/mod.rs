//! Finds the other files of a game or a mod, and looks things up in them.

mod actors;
mod dialog;
mod library;
mod naming;
mod places;
mod scenes;

pub(crate) use actors::{Actors, Animations};
pub(crate) use dialog::DialogTable;
pub(crate) use library::{Library, options_of};
pub(crate) use naming::{resolve_row, resolve_trigger, selected_row};
pub(crate) use scenes::{Marker, SceneOutline, Scenes, Spawn, scene_number};
