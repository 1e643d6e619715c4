//! The evaluator of Python 2. It walks the syntax tree, and touches nothing outside the trace.
//!
//! Whatever it does not model exactly ends the handler as [`Abort::Unmodelled`]. The names and
//! objects of the game are in [`super::game`].

mod attributes;
mod builtins;
mod calls;
mod classes;
mod collections;
mod compare;
mod conversions;
mod decimal;
mod dict;
mod expressions;
mod format;
mod heap;
mod imports;
mod interpreter;
mod iteration;
mod library;
mod names;
mod numbers;
mod operators;
mod statements;
mod strings;
mod subscripts;
mod text;
mod value;

pub(super) use dict::string_hash;
pub(super) use heap::Heap;
pub(super) use interpreter::{Abort, Eval, Interpreter, Logging};
pub(super) use value::{
    Arguments, ByAddress, Environment, Id, Level, LevelKind, Namespace, Object, Open, OpenKind,
    Thing, Value,
};
