//! The chores of this repository alone. They lie outside `xtask`, which each change to a game rebuilds.

mod bench;
mod ci;
mod corpus;
mod cpython;
mod install;
mod mutants;
mod outside;
mod planted;
mod reference;
mod stubs;
mod workbench;

use std::process::ExitCode;

use clap::Parser;
use opproof_tasks::{Formats, shell};

/// The chores of the opproof repository
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    #[command(flatten)]
    OfAnyRepository(opproof_tasks::Task),
    Planted(planted::Planted),
    Mutants(mutants::Mutants),
    Codegen(reference::Codegen),
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    Cpython(cpython::Cpython),
    InstallTest(install::InstallTest),
    OutsideTest(outside::OutsideTest),
    Bench(bench::Bench),
    Ci(ci::Ci),
}

/// Runs the chore or task that the command line names.
pub fn main(formats: &Formats) -> ExitCode {
    formats.serve_or(|| match Task::parse() {
        Task::OfAnyRepository(task) => task.run(formats),
        Task::Planted(task) => task.run(),
        Task::Mutants(task) => task.run(),
        Task::Codegen(task) => task.run(&(formats.registry)()),
        Task::Corpus(task) => task.run(),
        Task::Cpython(task) => task.run(),
        Task::InstallTest(task) => task.run(&(formats.registry)()),
        Task::OutsideTest(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Ci(task) => task.run(),
    })
}
