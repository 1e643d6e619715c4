//! What the tests of all formats share. No released crate depends on this one.

pub mod layers;

use std::path::PathBuf;
use std::process::Command;

use opproof_base::Codec;
use opproof_base::laws::{self, Case};
use opproof_base::trace::Scenario;
pub use opproof_base::trace::Trace;
pub use opproof_base::{Options, Registry, Site};

/// The path of a real file or folder below `OPPROOF_REAL`, or `None` if that is not set.
///
/// # Panics
///
/// If `OPPROOF_REAL` is set and lacks the file: the test would pass without checking anything.
#[track_caller]
pub fn real(relative: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("OPPROOF_REAL").filter(|folder| !folder.is_empty()) else {
        eprintln!("real data not checked: OPPROOF_REAL is not set");
        return None;
    };
    // A relative folder is meant from the workspace, and tests run in their package.
    let workspace = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..");
    let path = workspace.join(folder).join(relative);
    assert!(path.exists(), "OPPROOF_REAL is set, but has no {relative}");
    Some(path)
}

/// A command that starts CPython 2.7: `OPPROOF_PYTHON2`, or else `python2.7`. `None` if that does not run.
///
/// # Panics
///
/// If it does not run and `OPPROOF_REQUIRE_TOOLS` is set.
pub fn python2() -> Option<Command> {
    let program = std::env::var_os("OPPROOF_PYTHON2").unwrap_or("python2.7".into());
    if Command::new(&program).args(["-c", "print 1"]).output().is_ok_and(|it| it.status.success()) {
        return Some(Command::new(program));
    }
    assert!(std::env::var_os("OPPROOF_REQUIRE_TOOLS").is_none(), "CPython 2.7 is missing");
    eprintln!("skipped: CPython 2.7 is missing; name it in OPPROOF_PYTHON2");
    None
}

/// A registry that holds only what `register` adds.
pub fn registry_of(register: impl FnOnce(&mut Registry)) -> Registry {
    let mut registry = Registry::default();
    register(&mut registry);
    registry
}

/// The bytes of a listing, which must parse. They are checked against every law but `trace`.
#[track_caller]
pub fn assemble(codec: &Codec, listing: &str) -> (Vec<u8>, Options) {
    let document = codec.parse(listing, &Options::default()).unwrap_or_else(|e| panic!("{e}"));
    let bytes = document.encode();
    assert_eq!(laws::check(&Case::new(codec, &bytes, document.options())).violation, None);
    (bytes, document.options().clone())
}

/// The trace of a listing under a scenario in TOML.
#[track_caller]
pub fn trace(codec: &Codec, listing: &str, scenario: &str, site: Site<'_>) -> Trace {
    let (bytes, options) = assemble(codec, listing);
    let document = codec.decode(&bytes, &options).unwrap();
    document.trace(&Scenario::parse(scenario).unwrap(), site).unwrap_or_else(|e| panic!("{e}"))
}

/// Defines `registry()` over the formats that a function registers, and forms of [`assemble`] and
/// [`trace`] that take the name of one of them.
#[macro_export]
macro_rules! helpers {
    ($register:expr) => {
        pub(crate) fn registry() -> $crate::Registry {
            $crate::registry_of($register)
        }

        #[track_caller]
        pub(crate) fn assemble(format: &str, listing: &str) -> (Vec<u8>, $crate::Options) {
            $crate::assemble(registry().find(format).unwrap(), listing)
        }

        #[track_caller]
        pub(crate) fn trace(
            format: &str,
            listing: &str,
            scenario: &str,
            site: $crate::Site<'_>,
        ) -> $crate::Trace {
            $crate::trace(registry().find(format).unwrap(), listing, scenario, site)
        }
    };
}
