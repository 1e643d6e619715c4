//! The repository's chores, behind `cargo xtask`. Each is a thin caller of the library.

mod bench;
mod ci;
mod conformance;
mod corpus;
mod fuzz;
mod install;
mod mutants;
mod planted;
mod reference;
mod review;
mod shell;
mod workbench;

use std::process::ExitCode;

use clap::Parser;
use opproof::Status;

/// The chores of the opproof repository
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Replays the corpus, generated cases and OPPROOF_REAL, with snapshots and the coverage gate
    Conformance(Box<conformance::Conformance>),
    Fuzz(fuzz::Fuzz),
    Planted(planted::Planted),
    Mutants(mutants::Mutants),
    Review(review::Review),
    Codegen(reference::Codegen),
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    InstallTest(install::InstallTest),
    Bench(bench::Bench),
    Ci(ci::Ci),
}

/// Lets the judge of fuzz findings limit its memory.
#[global_allocator]
static ALLOCATOR: opproof_fuzz::memory::Rationed = opproof_fuzz::memory::Rationed;

fn main() -> ExitCode {
    if let Some(status) = fuzz::wrap_compiler() {
        return status;
    }
    Status::exit(match Task::parse() {
        Task::Conformance(task) => task.run(),
        Task::Fuzz(task) => task.run(),
        Task::Planted(task) => task.run(),
        Task::Mutants(task) => task.run(),
        Task::Review(task) => task.run(),
        Task::Codegen(task) => task.run(),
        Task::Corpus(task) => task.run(),
        Task::InstallTest(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Ci(task) => task.run(),
    })
}
