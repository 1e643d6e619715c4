//! Builds fuzz targets with a stable compiler and no cargo-fuzz.
//!
//! Only the crates that are being fuzzed get counters. The others are shared with xtask's own
//! build, and cost libFuzzer nothing when it reads every counter after every run.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use opproof_base::Registry;
use opproof_harness::fuzz::Target;

use crate::workspace::Workspace;
use crate::{Formats, shell};

/// Lists the packages that get [`COVERAGE`], while cargo calls this program as its compiler.
const INSTRUMENTED: &str = "OPPROOF_INSTRUMENT";

/// Says whether the fuzzer is built for [`Purpose::Change`].
const FOR_A_CHANGE: &str = "OPPROOF_INSTRUMENT_LINES";

/// The packages that hold no code to be fuzzed.
const PLAIN_PACKAGES: [&str; 3] = ["opproof-chores", "opproof-fuzz", "opproof-tasks"];
/// The package of the mutator, and of the reader of `opproof.toml`.
const HARNESS_PACKAGE: &str = "opproof-harness";

/// The package of the laws and the listing's syntax. Its loops over text make most of all
/// comparisons, and reporting them would double the time of a run for no hint about any format.
const SHARED_PACKAGE: &str = "opproof-base";

/// With a counter in every block and a table of lines, the fuzzer can tell which lines have run.
const LINES: [&str; 2] =
    ["-Cdebuginfo=line-tables-only", "-Cllvm-args=-sanitizer-coverage-prune-blocks=0"];

/// What makes code report its edges to libFuzzer.
const COVERAGE: [&str; 4] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
];
/// What makes code report the operands of its comparisons, which libFuzzer then tries in inputs.
const COMPARISONS: &str = "-Cllvm-args=-sanitizer-coverage-trace-compares";

/// What lets the fuzzer turn those reports off for a run. It has been tried only on Linux.
const SWITCH: &str = "-Cllvm-args=-sanitizer-coverage-gated-trace-callbacks";

/// What a fuzzer is built for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The laws alone, as fast as it can.
    Laws,
    /// Reaching the lines of a change.
    Change,
}

impl Purpose {
    /// Cargo does not see the flags that we add, but keeps builds apart whose settings differ.
    fn setting(self) -> &'static str {
        match self {
            Self::Laws => "codegen-units=254",
            Self::Change => "codegen-units=255",
        }
    }
}

/// Builds these programs of the fuzzer's package for `targets`, and gives their paths.
pub(super) fn build(
    formats: &Formats,
    registry: &Registry,
    targets: &[Target],
    programs: &[&str],
    purpose: Purpose,
) -> Result<Vec<PathBuf>> {
    let workspace = Workspace::at(&shell::root())?;
    let instrumented = packages_to_instrument(&workspace, registry, targets);
    let mut cargo = shell::cargo("build --profile xtask");
    // With the package of tasks selected too, dependencies get the features they were built with.
    let packages = workspace.package_in(&shell::tasks_folder()).into_iter();
    cargo.args(packages.chain([formats.fuzzer_package]).flat_map(|name| ["--package", name]));
    cargo.arg(format!("--features={}/{}", formats.fuzzer_package, formats.fuzzer_feature));
    cargo.args(programs.iter().flat_map(|program| ["--bin", program]));
    for package in &instrumented {
        cargo.arg(format!("--config=profile.xtask.package.{package}.{}", purpose.setting()));
    }
    cargo.env("RUSTC_WRAPPER", env::current_exe()?).env(INSTRUMENTED, instrumented.join(","));
    cargo.env(FOR_A_CHANGE, (purpose == Purpose::Change).to_string());
    shell::run(&mut cargo).context("cannot build the fuzzer, which needs a C++ compiler")?;
    let folder = workspace.target_directory.join("xtask");
    Ok(programs.iter().map(|name| folder.join(format!("{name}{EXE_SUFFIX}"))).collect())
}

/// The packages of the targets' formats. A target that belongs to no format needs all, and that
/// is so whenever shared code has changed.
fn packages_to_instrument<'w>(
    workspace: &'w Workspace,
    registry: &Registry,
    targets: &[Target],
) -> Vec<&'w str> {
    let is_wanted = |package: &&str| {
        targets.iter().any(|target| match workspace.is_part_of(package, target, registry) {
            Some(is_part) => is_part && *package != SHARED_PACKAGE,
            None => true,
        })
    };
    workspace
        .names()
        .filter(|package| !PLAIN_PACKAGES.contains(package))
        .filter(is_wanted)
        .collect()
}

/// Runs the compiler, if that is what this program was started for.
pub(crate) fn wrap_compiler(formats: &Formats) -> Option<ExitCode> {
    let instrumented = env::var(INSTRUMENTED).ok()?;
    let mut arguments = env::args_os().skip(1);
    let mut compiler = Command::new(arguments.next()?);
    compiler.args(arguments);
    let variable = |name| env::var(name).unwrap_or_default();
    let package = variable("CARGO_PKG_NAME");
    // A build script is not linked with libFuzzer, and cargo's own queries name no crate.
    let crate_name = variable("CARGO_CRATE_NAME");
    if !crate_name.is_empty() && !crate_name.starts_with("build_script_") {
        if package == formats.fuzzer_package {
            compiler.args(["--cfg=fuzzing", "-Cstrip=none"]);
        }
        let is_library = env::var_os("CARGO_BIN_NAME").is_none();
        if is_library && instrumented.split(',').any(|listed| listed == package) {
            let is_for_change = variable(FOR_A_CHANGE) == "true";
            let purpose = if is_for_change { Purpose::Change } else { Purpose::Laws };
            compiler.args(flags(&package, purpose));
        }
    }
    let has_compiled = compiler.status().is_ok_and(|status| status.success());
    Some(if has_compiled { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The flags that are added for a package. They come last, and so win over those of the profile.
fn flags(package: &str, purpose: Purpose) -> Vec<&'static str> {
    let mut flags = [&["--cfg=fuzzing", "-Coverflow-checks=on"][..], &COVERAGE].concat();
    if package == HARNESS_PACKAGE {
        return flags;
    }
    flags.push("-Copt-level=2");
    if purpose == Purpose::Change {
        flags.extend(LINES);
    }
    if package != SHARED_PACKAGE {
        flags.push(COMPARISONS);
        // The switch moves code out of its block, whose lines could then not be told.
        flags.extend((purpose == Purpose::Laws && cfg!(target_os = "linux")).then_some(SWITCH));
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instrumented_for(name: &str) -> Vec<String> {
        let (workspace, registry) =
            (Workspace::at(&shell::root()).unwrap(), opproof::core::registry());
        let target = Target::find(&registry, name).unwrap();
        let mut packages = packages_to_instrument(&workspace, &registry, &[target]);
        packages.sort();
        packages.into_iter().map(str::to_owned).collect()
    }

    #[test]
    fn the_crate_of_every_format_is_instrumented() {
        for codec in opproof::core::registry().codecs() {
            let package = codec.type_name().split("::").next().unwrap().replace('_', "-");
            assert!(instrumented_for(codec.name()).contains(&package), "{package}");
            for flags in [Purpose::Laws, Purpose::Change].map(|purpose| flags(&package, purpose)) {
                assert!(flags.contains(&COVERAGE[0]) && flags.contains(&COMPARISONS), "{package}");
            }
        }
    }

    #[test]
    fn a_format_brings_the_crates_that_it_uses_but_no_other_game() {
        assert_eq!(instrumented_for("terranigma-rom"), ["opproof-terranigma", "opproof-w65816"]);
        assert_eq!(instrumented_for("toee-traps"), ["opproof-toee"]);
    }

    #[test]
    fn a_target_of_no_format_brings_the_shared_crates_but_not_the_entry_points() {
        let packages = instrumented_for("config");
        let has = |name: &str| packages.iter().any(|package| package == name);
        assert!(has(HARNESS_PACKAGE) && has(SHARED_PACKAGE) && has("opproof-toee"));
        assert!(!PLAIN_PACKAGES.into_iter().any(has));
    }
}
