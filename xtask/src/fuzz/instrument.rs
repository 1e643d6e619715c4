//! Builds fuzz targets with a stable compiler and no cargo-fuzz.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::shell;

/// Is set while cargo calls this program in place of the compiler.
const WRAPPING: &str = "OPPROOF_INSTRUMENT";

/// The package that only starts libFuzzer. Every other one in the workspace gets [`COVERAGE`], so
/// a new crate cannot be forgotten.
const ENTRY_PACKAGE: &str = "opproof-fuzz";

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
    let variable = |name| env::var(name).unwrap_or_default();
    if is_instrumented(&variable("CARGO_PKG_NAME"), &variable("CARGO_CRATE_NAME")) {
        compiler.args(COVERAGE);
    }
    let has_compiled = compiler.status().is_ok_and(|status| status.success());
    Some(if has_compiled { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A build script is not linked with libFuzzer, and cargo's own queries name no package.
fn is_instrumented(package: &str, crate_name: &str) -> bool {
    !package.is_empty() && package != ENTRY_PACKAGE && !crate_name.starts_with("build_script_")
}

#[cfg(test)]
mod tests {
    use super::is_instrumented;

    #[test]
    fn the_crate_of_every_format_is_instrumented() {
        for codec in opproof::core::registry().codecs() {
            let crate_name = codec.type_name().split("::").next().unwrap();
            assert!(is_instrumented(&crate_name.replace('_', "-"), crate_name), "{crate_name}");
        }
        assert!(is_instrumented("opproof-base", "opproof_base"));
    }

    #[test]
    fn build_scripts_and_entry_points_are_not() {
        assert!(!is_instrumented("opproof", "build_script_build"));
        assert!(!is_instrumented("opproof-fuzz", "toee_mob"));
    }
}
