//! Compares the formats of this checkout with those of the merge base, input by input.
//!
//! The base is a shared library that holds `observe.rs` too, so both versions describe an input in
//! the same records. A [`Recorder`] runs inside libFuzzer and notes each new [`Group`] of
//! differences. Afterwards a [`Worker`] shrinks each to a witness, which is saved as a case.

mod change;
mod cost;
mod group;
pub(super) mod observe;
pub(super) mod observe_newer;
mod reach;
mod recorder;
mod review;
mod session;
mod versions;
pub(super) mod wire;
mod witness;
mod wording;
mod worker;

use opproof_base as api;

pub use change::Change;
pub(super) use group::Group;
pub(super) use reach::Reach;
pub(super) use recorder::{Brief, Recorder};
pub(crate) use review::RowShape;
pub(super) use session::{Closeness, Session, Witness};
pub use versions::Base;
pub(crate) use witness::{CHANGES_FOLDER, witness_snapshot};
pub use worker::{Host, Worker, serve_job};

/// The name and text of each source file of the base's library. The first is its root, in which
/// `$REGISTRY` stands for the path of the function that gives the formats, and `$CORE` for that of
/// the crate `opproof_core`.
pub const BASE_LIBRARY_SOURCES: [(&str, &str); 4] = [
    ("lib.rs", include_str!("base_library.rs.in")),
    ("observe.rs", include_str!("observe.rs")),
    ("observe_newer.rs", include_str!("observe_newer.rs")),
    ("wire.rs", include_str!("wire.rs")),
];

/// The file that replaces its namesake in [`BASE_LIBRARY_SOURCES`] if they do not compile.
pub const OLD_BASE_SOURCE: (&str, &str) = ("observe_newer.rs", include_str!("observe_none.rs.in"));

/// What a [`Base`] with these formats answers to a request, as its library would.
pub fn answer_as_base(registry: &api::Registry, request: &[u8]) -> Vec<u8> {
    let answer = || Some(observe::observe(registry, &wire::Request::unpack(request).ok()?));
    crate::panics::catch(answer).ok().flatten().unwrap_or_default()
}

/// The base's library has a function of its own for this.
fn has_format(game: &dyn api::game::Game, format: &str) -> bool {
    game.has_format(format)
}
