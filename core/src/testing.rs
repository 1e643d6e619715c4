//! What the unit tests of all formats share.

use std::path::PathBuf;

use crate::laws::{self, Case};
use crate::trace::{Scenario, Trace};
use crate::{Options, Site, registry};

/// The path of a real file or folder below `OPPROOF_REAL`. Says so if it is not there.
pub(crate) fn real(relative: &str) -> Option<PathBuf> {
    // A relative folder is meant from the workspace, and tests run in their package.
    let workspace = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = std::env::var_os("OPPROOF_REAL").map(|real| workspace.join(real).join(relative));
    let found = path.filter(|path| path.exists());
    if found.is_none() {
        eprintln!("real data not checked: OPPROOF_REAL has no {relative}");
    }
    found
}

/// The bytes of a listing, which must parse. They are checked against every law but `trace`.
#[track_caller]
pub(crate) fn assemble(format: &str, listing: &str) -> (Vec<u8>, Options) {
    let registry = registry();
    let codec = registry.find(format).unwrap();
    let document = codec.parse(listing, &Options::default()).unwrap_or_else(|e| panic!("{e}"));
    let bytes = document.encode();
    assert_eq!(laws::check(&Case::new(codec, &bytes, document.options())).violation, None);
    (bytes, document.options().clone())
}

/// The trace of a listing under a scenario in TOML.
#[track_caller]
pub(crate) fn trace(format: &str, listing: &str, scenario: &str, site: Site<'_>) -> Trace {
    let (bytes, options) = assemble(format, listing);
    let document = registry().find(format).unwrap().decode(&bytes, &options).unwrap();
    document.trace(&Scenario::parse(scenario).unwrap(), site).unwrap_or_else(|e| panic!("{e}"))
}
