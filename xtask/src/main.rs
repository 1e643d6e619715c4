//! `cargo xtask`: the tasks and chores of this repository, with the built-in formats.

use opproof_tasks::Formats;
use opproof_tasks::memory::Rationed;

/// Lets the judge of fuzz findings limit its memory.
#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

fn main() -> std::process::ExitCode {
    let mut formats =
        Formats::new(opproof_core::registry, "opproof_core::registry", "opproof-fuzz");
    // Any of its programs can fuzz every target.
    (formats.fuzzer_feature, formats.fuzzer_program) = ("libfuzzer-sys", "config");
    opproof_chores::main(&formats)
}
