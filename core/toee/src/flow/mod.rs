//! Control flow, for graphs and for the list of what no path reaches.

mod dialog;
mod handlers;
mod python;

pub(crate) use dialog::dialog_flow;
pub(crate) use handlers::{object_flow, script_flow};
