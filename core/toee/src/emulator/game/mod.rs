//! The game as scripts see it. A few things are modelled and act on the state of the trace. Any
//! other call or attribute is recorded, and its result is asked of the scenario when it matters.

mod asked;
mod calls;
mod dialog;
mod knowledge;
mod objects;
mod progress;

pub(super) use knowledge::Knowledge;
pub(super) use progress::Progress;
