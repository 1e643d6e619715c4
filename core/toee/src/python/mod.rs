//! Python 2 as the game's scripts use it.

pub(crate) mod ast;
mod bindings;
pub(crate) mod engine;
mod outline;
mod parser;
mod program;
mod scope;
mod source;

pub(crate) use ast::walk;
pub(crate) use bindings::{Bindings, Term};
pub(crate) use outline::{Outline, method_call};
#[cfg(test)]
pub(crate) use parser::parse_module;
pub(crate) use parser::{line_at, parse_effect, parse_test};
pub(crate) use program::Program;
pub(crate) use scope::names_in_target;
pub(crate) use source::{SourceFile, TextLine};
