//! Each `impl Format` and the `impl Game`, which only wire the other layers together.

mod dlg;
mod game;
mod mob;
mod protos;
mod sec;

pub(crate) use dlg::Dlg;
pub(crate) use game::Toee;
pub(crate) use mob::Mob;
pub(crate) use protos::Protos;
pub(crate) use sec::Sec;
