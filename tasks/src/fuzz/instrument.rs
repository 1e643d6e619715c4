//! Builds fuzz targets with a stable compiler and no cargo-fuzz.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::workspace::Workspace;
use crate::{Formats, shell};

/// Is set while cargo calls this program in place of the compiler.
const WRAPPING: &str = "OPPROOF_INSTRUMENT";

/// The packages that only start libFuzzer. Every other library of the workspace gets [`COVERAGE`],
/// so a new crate cannot be forgotten.
const PLAIN_PACKAGES: [&str; 2] = ["opproof-fuzz", "opproof-tasks"];
/// The package of the mutator. It is large, and little of the time is spent in it.
const HARNESS_PACKAGE: &str = "opproof";

/// The package of the laws and the listing's syntax. Its loops over text make most of all
/// comparisons, and reporting them would double the time of a run for no hint about any format.
const SHARED_PACKAGE: &str = "opproof-base";

/// What the code of formats gets beside [`COVERAGE`]. With a counter in every block and a table of
/// lines, the fuzzer can tell which changed lines have run.
const FOR_FORMATS: [&str; 3] = [
    "-Copt-level=2",
    "-Cdebuginfo=line-tables-only",
    "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
];

/// What makes code report its edges to libFuzzer.
const COVERAGE: [&str; 4] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
];
/// What makes code report the operands of its comparisons, which libFuzzer then tries in inputs.
const COMPARISONS: &str = "-Cllvm-args=-sanitizer-coverage-trace-compares";

/// Builds these programs of the fuzzer's package, and gives their paths.
pub(super) fn build(formats: &Formats, programs: &[&str]) -> Result<Vec<PathBuf>> {
    let this = env::current_exe()?;
    let mut cargo = shell::cargo("build --profile xtask");
    cargo.args(["--package", formats.fuzzer_package, "--features", formats.fuzzer_feature]);
    cargo.args(programs.iter().flat_map(|program| ["--bin", program]));
    // Cargo keeps what a wrapper built apart, and shares the dependencies with xtask's own build.
    // Leaving those plain also speeds up libFuzzer, which reads every counter after every run.
    cargo.env("RUSTC_WORKSPACE_WRAPPER", &this).env(WRAPPING, "1");
    // A compiler cache such as sccache would take this program for a compiler that it does not know.
    cargo.env("RUSTC_WRAPPER", "");
    shell::run(&mut cargo).context("cannot build the fuzzer, which needs a C++ compiler")?;
    let folder = Workspace::at(&shell::root())?.target_directory.join("xtask");
    Ok(programs.iter().map(|name| folder.join(format!("{name}{EXE_SUFFIX}"))).collect())
}

/// Runs the compiler with [`COVERAGE`], if that is what this program was started for.
pub(crate) fn wrap_compiler() -> Option<ExitCode> {
    env::var_os(WRAPPING)?;
    let mut arguments = env::args_os().skip(1);
    let mut compiler = Command::new(arguments.next()?);
    compiler.args(arguments).arg("--cfg=fuzzing");
    let variable = |name| env::var(name).unwrap_or_default();
    let (package, is_program) =
        (variable("CARGO_PKG_NAME"), env::var_os("CARGO_BIN_NAME").is_some());
    compiler.args(flags(&package, &variable("CARGO_CRATE_NAME"), is_program));
    let has_compiled = compiler.status().is_ok_and(|status| status.success());
    Some(if has_compiled { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The flags that are added for one crate. They come last, and so win over those of the profile.
fn flags(package: &str, crate_name: &str, is_program: bool) -> Vec<&'static str> {
    // A build script is not linked with libFuzzer, and cargo's own queries name no package.
    if package.is_empty() || crate_name.starts_with("build_script_") {
        return Vec::new();
    }
    let plain = ["-Copt-level=1", "-Coverflow-checks=on", "-Cstrip=none"];
    match package {
        _ if is_program || PLAIN_PACKAGES.contains(&package) => plain.to_vec(),
        HARNESS_PACKAGE => [&plain[..], &COVERAGE].concat(),
        SHARED_PACKAGE => [&plain[..], &COVERAGE, &FOR_FORMATS].concat(),
        _ => [&plain[..], &COVERAGE, &FOR_FORMATS, &[COMPARISONS]].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::{COMPARISONS, COVERAGE, flags};

    fn is_instrumented(package: &str, crate_name: &str, is_program: bool) -> bool {
        flags(package, crate_name, is_program).contains(&COVERAGE[0])
    }

    #[test]
    fn the_crate_of_every_format_is_instrumented() {
        for codec in opproof::core::registry().codecs() {
            let name = codec.type_name().split("::").next().unwrap();
            let flags = flags(&name.replace('_', "-"), name, false);
            assert!(flags.contains(&COVERAGE[0]) && flags.contains(&COMPARISONS), "{name}");
        }
        assert!(is_instrumented("opproof-base", "opproof_base", false));
    }

    #[test]
    fn build_scripts_and_entry_points_are_not() {
        assert!(!is_instrumented("opproof", "build_script_build", false));
        assert!(!is_instrumented("opproof-fuzz", "opproof_fuzz", false));
        assert!(!is_instrumented("my-xtask", "fuzzer", true));
    }
}
