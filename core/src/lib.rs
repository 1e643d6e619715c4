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

pub mod limits;

#[doc(inline)]
pub use opproof_base::{
    Assembled, Behaviour, Builtin, ChangedFile, Codec, DecodeOption, Dice, DirEntry, Document,
    Error, ErrorId, ErrorKind, Evidence, Files, Format, Generated, Info, MemoryFiles, Op, Options,
    Position, Registry, Result, Row, Runs, Setting, Site, Stepper, Suite, Table, Verdict, Verdicts,
    World, archive, bytes, flow, game, laws, listing, mutate, patch, probe, shrink, text, trace,
    tree,
};
#[doc(inline)]
pub use opproof_terranigma as terranigma;
#[doc(inline)]
pub use opproof_toee as toee;
#[doc(hidden)]
pub use opproof_w65816::run_65816;
#[doc(inline)]
pub use opproof_zanzarah as zanzarah;

/// The 65816 processor, to step over a bus of your own.
pub mod w65816 {
    pub use opproof_w65816::api::{Bus, Cpu, Register};
}

/// The built-in formats and games.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    zanzarah::register(&mut registry);
    terranigma::register(&mut registry);
    opproof_w65816::register(&mut registry);
    toee::register(&mut registry);
    registry
}
