//! Control flow, for graphs and for the list of what no path reaches.

mod dialog;

pub(crate) use dialog::dialog_flow;
