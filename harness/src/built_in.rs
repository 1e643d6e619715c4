//! What a program carries, for the places that no argument can reach.

use std::sync::OnceLock;

use opproof_base::Registry;

static INSTALLED: OnceLock<BuiltIn> = OnceLock::new();

/// The formats and cases that are built into a program.
#[derive(Debug)]
pub struct BuiltIn {
    pub(crate) registry: Registry,
    pub(crate) packed_corpus: Option<&'static [u8]>,
}

impl BuiltIn {
    /// Tells the harness what this program carries. Only the first call counts.
    ///
    /// The commands get the flags of the games in `registry`. `packed_corpus` is a `.tar.gz` of a
    /// folder `corpus/`, with which other tools are tested.
    pub fn install(registry: fn() -> Registry, packed_corpus: Option<&'static [u8]>) {
        INSTALLED.get_or_init(|| Self { registry: registry(), packed_corpus });
    }

    pub(crate) fn get() -> Option<&'static Self> {
        INSTALLED.get()
    }
}
