//! Measures opproof side by side with its baselines, and prints the ratios. Run `cargo xtask bench`.

mod binrw_layouts;
mod builds;
mod checkout;
mod codecs;
mod cpu;
mod fuzzing;
mod measure;
mod replay;
mod terranigma;
mod toee;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use opproof::Status;

use measure::Figure;

/// A group of measurements, and the name that picks it.
type Group = (&'static str, fn() -> Result<Vec<Figure>>);

const GROUPS: &[Group] = &[
    ("binrw", codecs::against_binrw),
    ("feezfuzz", codecs::against_feezfuzz),
    ("replay", replay::real_data),
    ("cpu", cpu::against_wdc65816),
    ("scaling", replay::scaling),
    ("memory", replay::memory),
    ("terranigma", terranigma::scaling),
    ("toee", toee::dialogs_and_archives),
];

/// These build the work tree and the first release, so they run only when they are named. The last
/// one reuses what the one before it has built.
const BUILD_GROUPS: &[Group] = &[
    ("builds", builds::conformance),
    ("pull-request", builds::pull_request),
    ("fuzzing", fuzzing::against_release),
];

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).collect();
    Status::exit(match words.split_first() {
        Some((first, rest)) if first == replay::PEAK_MEMORY_OF => replay::report_peak_memory(rest),
        _ => measure(&words),
    })
}

fn measure(only: &[String]) -> Result<Status> {
    let groups = if only.is_empty() { GROUPS.to_vec() } else { [GROUPS, BUILD_GROUPS].concat() };
    let names: Vec<_> = groups.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = only.iter().find(|name| !names.contains(&name.as_str())) {
        anyhow::bail!("there is no group `{unknown}`; there are: {}", names.join(", "));
    }
    let mut all_met = true;
    println!("{}", Figure::HEAD);
    for (name, group) in groups {
        if only.is_empty() || only.iter().any(|wanted| wanted == name) {
            let figures =
                group().inspect_err(|cause| println!("| {name} | not measured: {cause:#} |"));
            figures.iter().flatten().for_each(|figure| println!("{figure}"));
            all_met &= figures.is_ok_and(|figures| figures.iter().all(Figure::is_met));
        }
    }
    Ok(Status::of(all_met))
}

/// A file or folder of real data.
fn real(relative: &str) -> Result<PathBuf> {
    let folder = std::env::var_os("OPPROOF_REAL").context("OPPROOF_REAL is not set")?;
    let path = PathBuf::from(folder).join(relative);
    path.canonicalize().with_context(|| format!("OPPROOF_REAL has no {relative}"))
}

/// The files below a folder.
fn files_in(folder: &std::path::Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}
