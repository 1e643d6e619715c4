//! What every format of opproof uses: the [`Format`] trait, listings, trees, traces and the laws.
//!
//! This crate knows no game, does no I/O and starts no threads. Programs reach it through
//! `opproof-core`, which adds the built-in formats.

mod assembled;
mod codec;
mod dice;
mod document;
mod edit;
mod error;
mod format;
mod mount;
mod options;
mod registry;
mod suite;
mod table;
mod world;

pub mod archive;
pub mod bytes;
pub mod flow;
pub mod game;
pub mod laws;
pub mod limits;
pub mod listing;
pub mod mutate;
pub mod patch;
pub mod probe;
pub mod shrink;
pub mod text;
pub mod trace;
pub mod tree;

pub use assembled::{Assembled, ChangedFile};
pub use codec::{Codec, Generated};
pub use dice::Dice;
pub use document::Document;
pub use error::{Error, ErrorId, ErrorKind, Position, Result};
pub use format::{Builtin, Format, Info, Runs, Setting};
pub use options::{DecodeOption, Options};
pub use registry::Registry;
pub use suite::{Stepper, Suite, Verdict, Verdicts};
pub use table::{Behaviour, Evidence, Op, Row, Table};
pub use world::{DirEntry, Files, MemoryFiles, Site, World};
