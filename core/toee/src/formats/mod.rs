//! Each `impl Format` and the `impl Game`, which only wire the other layers together.

mod dat;
mod dlg;
mod game;
mod member;
mod mob;
mod protos;
mod py;
mod sec;

pub(crate) use dat::Dat;
pub(crate) use dlg::Dlg;
pub(crate) use game::Toee;
pub(crate) use mob::Mob;
pub(crate) use protos::Protos;
pub(crate) use py::Py;
pub(crate) use sec::Sec;
