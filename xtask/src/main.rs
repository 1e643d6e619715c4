//! The repository's chores, behind `cargo xtask`. Each is a thin caller of the library.

mod bench;
mod ci;
mod conformance;
mod corpus;
mod install;
mod reference;
mod review;
mod shell;

use std::process::ExitCode;

use clap::Parser;
use opproof::Status;

/// The chores of the opproof repository
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Replays the corpus, generated cases and OPPROOF_REAL, with snapshots and the coverage gate
    Conformance(Box<conformance::Conformance>),
    Review(review::Review),
    Codegen(reference::Codegen),
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    InstallTest(install::InstallTest),
    Bench(bench::Bench),
    Ci(ci::Ci),
}

fn main() -> ExitCode {
    Status::exit(match Task::parse() {
        Task::Conformance(task) => task.run(),
        Task::Review(task) => task.run(),
        Task::Codegen(task) => task.run(),
        Task::Corpus(task) => task.run(),
        Task::InstallTest(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Ci(task) => task.run(),
    })
}
