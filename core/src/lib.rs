//! Decoders, encoders, emulators and the laws that hold them together: bytes in, values out.
//!
//! This crate does no I/O and starts no threads. A format implements [`Format`]; a [`Registry`]
//! erases it to a [`Codec`], which decodes bytes to a [`Document`]; [`laws`] checks any codec.
//!
//! ```
//! use opproof_core::{Options, Site, registry};
//!
//! let registry = registry();
//! let codec = registry.find("zanzarah-aed")?;
//! let bytes = codec.parse("HeadBoneID 7", &Options::default())?.encode();
//! let listing = codec.decode(&bytes, &Options::default())?.listing(Site::alone());
//! assert!(listing.ends_with("HeadBoneID 7\n"));
//! # Ok::<(), opproof_core::Error>(())
//! ```

mod codec;
mod dice;
mod document;
mod edit;
mod error;
mod format;
mod options;
mod registry;
mod suite;
mod table;
#[cfg(test)]
mod testing;
mod world;

pub mod bytes;
pub mod flow;
pub mod game;
pub mod laws;
pub mod limits;
pub mod listing;
pub mod mutate;
pub mod shrink;
pub mod text;
pub mod trace;
pub mod tree;

mod terranigma;
mod toee;
mod w65816;
mod zanzarah;

pub use codec::{Codec, Generated};
pub use dice::Dice;
pub use document::Document;
pub use error::{Error, ErrorKind, Position, Result};
pub use format::{Builtin, Format, Info, Runs, Setting};
pub use options::Options;
pub use registry::{Registry, registry};
pub use suite::{Stepper, Suite, Verdict, Verdicts};
pub use table::{Behaviour, Op, Row, Table};
pub use w65816::run_65816;
pub use world::{DirEntry, Files, MemoryFiles, Site, World};
