//! The repository's chores, behind `cargo xtask`. Each is a thin caller of the library.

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
use opproof_tasks::memory::Rationed;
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

/// Lets the judge of fuzz findings limit its memory.
#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

fn main() -> ExitCode {
    let mut formats =
        Formats::new(opproof::core::registry, "opproof::core::registry", "opproof-fuzz");
    // Any of its programs can fuzz every target.
    (formats.fuzzer_feature, formats.fuzzer_program) = ("libfuzzer-sys", "config");
    formats.serve_or(|| match Task::parse() {
        Task::OfAnyRepository(task) => task.run(&formats),
        Task::Planted(task) => task.run(),
        Task::Mutants(task) => task.run(),
        Task::Codegen(task) => task.run(),
        Task::Corpus(task) => task.run(),
        Task::Cpython(task) => task.run(),
        Task::InstallTest(task) => task.run(),
        Task::OutsideTest(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Ci(task) => task.run(),
    })
}
