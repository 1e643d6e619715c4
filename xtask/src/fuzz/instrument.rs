//! Builds fuzz targets with a stable compiler and no cargo-fuzz.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::shell;

/// Is set while cargo calls this program in place of the compiler.
const WRAPPING: &str = "OPPROOF_INSTRUMENT";

/// The crates that get [`COVERAGE`].
const INSTRUMENTED: [&str; 2] = ["opproof", "opproof_core"];

/// What makes code report its edges and comparisons to libFuzzer.
const COVERAGE: [&str; 5] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];

/// Builds the programs of these targets, and gives their paths.
pub(super) fn build(targets: &[&str]) -> Result<Vec<PathBuf>> {
    let this = env::current_exe()?;
    let mut cargo = shell::cargo("build --profile xtask -p opproof-fuzz --features libfuzzer-sys");
    cargo.args(targets.iter().flat_map(|target| ["--bin", target]));
    // Cargo keeps what a wrapper built apart, and shares the dependencies with xtask's own build.
    // Leaving those plain also speeds up libFuzzer, which reads every counter after every run.
    cargo.env("RUSTC_WORKSPACE_WRAPPER", &this).env(WRAPPING, "1");
    shell::run(&mut cargo).context("cannot build the fuzzer, which needs a C++ compiler")?;
    let folder = this.parent().unwrap_or(&this).with_file_name("xtask");
    Ok(targets.iter().map(|name| folder.join(format!("{name}{EXE_SUFFIX}"))).collect())
}

/// Runs the compiler with [`COVERAGE`], if that is what this program was started for.
pub(crate) fn wrap_compiler() -> Option<ExitCode> {
    env::var_os(WRAPPING)?;
    let mut arguments = env::args_os().skip(1);
    let mut compiler = Command::new(arguments.next()?);
    compiler.args(arguments).arg("--cfg=fuzzing");
    if env::var("CARGO_CRATE_NAME").is_ok_and(|name| INSTRUMENTED.contains(&name.as_str())) {
        compiler.args(COVERAGE);
    }
    let has_compiled = compiler.status().is_ok_and(|status| status.success());
    Some(if has_compiled { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
