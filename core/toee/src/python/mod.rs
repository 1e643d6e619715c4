//! Python 2 as the game's scripts use it.

pub(crate) mod ast;
mod bindings;
pub(crate) mod engine;
mod outline;
mod parser;
mod scope;

pub(crate) use ast::walk;
pub(crate) use bindings::{Bindings, Term};
pub(crate) use outline::{Outline, method_call};
pub(crate) use parser::{line_at, parse_effect, parse_module, parse_test};
pub(crate) use scope::names_in_target;
