//! The tasks of a repository of formats: `conformance`, `fuzz`, `review` and `release`.
//!
//! The repository has `corpus/` and `snapshots/`, a Cargo profile called `xtask`, and a package in
//! one of its top folders whose whole program can be this:
//!
//! ```no_run
//! opproof_tasks::main!(opproof::core::registry);
//! ```
//!
//! `examples/outside` in opproof's repository is a complete one.

mod base;
mod conformance;
mod fuzz;
mod release;
mod review;
pub mod shell;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use opproof_base::Registry;
pub use opproof_fuzz::{fuzzer, memory};
use opproof_harness::Status;

/// The formats of a repository, and how its programs are built.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Formats {
    /// Gives the formats.
    pub registry: fn() -> Registry,
    /// The path of that function, as the tasks' package names it here and at the merge base.
    pub registry_path: &'static str,
    /// The package that has the fuzzer's program.
    pub fuzzer_package: &'static str,
    /// The feature of that package that turns on this crate's feature `fuzzer`.
    pub fuzzer_feature: &'static str,
    /// The program, which calls [`fuzzer!`].
    pub fuzzer_program: &'static str,
}

/// Checks the formats of this repository
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
#[non_exhaustive]
pub enum Task {
    /// Replays the corpus, generated cases and OPPROOF_REAL, with snapshots and the coverage gate
    Conformance(Box<conformance::Conformance>),
    /// Fuzzes formats, also against the merge base, and saves what it finds as minimal cases
    Fuzz(Box<fuzz::Fuzz>),
    /// Writes Markdown for a pull request: results and snapshots, against those at the merge base
    Review(review::Review),
    /// Stores today's listings as those of a release, which conformance then holds for ever
    Release(release::Release),
}

impl Formats {
    /// Formats whose fuzzer is the program `fuzzer` of `package`, behind its feature `fuzzer`.
    pub fn new(
        registry: fn() -> Registry,
        registry_path: &'static str,
        package: &'static str,
    ) -> Self {
        Self {
            registry,
            registry_path,
            fuzzer_package: package,
            fuzzer_feature: "fuzzer",
            fuzzer_program: "fuzzer",
        }
    }

    /// Runs `tasks`, unless a task has started this program as its compiler or as its worker.
    pub fn serve_or(&self, tasks: impl FnOnce() -> Result<Status>) -> ExitCode {
        if let Some(status) = fuzz::wrap_compiler(self) {
            return status;
        }
        opproof_harness::BuiltIn::install(self.registry, None);
        let has_served =
            opproof_harness::fuzz::serve_job(&(self.registry)(), &opproof_fuzz::ThisProgram);
        Status::exit(
            has_served
                .and_then(|has_served| if has_served { Ok(Status::Success) } else { tasks() }),
        )
    }

    /// Runs the task that the command line names.
    pub fn main(&self) -> ExitCode {
        self.serve_or(|| Task::parse().run(self))
    }
}

impl Task {
    /// Runs it.
    pub fn run(self, formats: &Formats) -> Result<Status> {
        let registry = (formats.registry)();
        match self {
            Self::Conformance(task) => task.run(&registry),
            Self::Fuzz(task) => task.run(formats, &registry),
            Self::Review(task) => task.run(formats, &registry),
            Self::Release(task) => task.run(&registry),
        }
    }
}

/// Makes the program run the tasks for the formats that the function `$registry` gives.
#[macro_export]
macro_rules! main {
    ($registry:path) => {
        /// Lets the judge of fuzz findings limit its memory.
        #[global_allocator]
        static ALLOCATOR: $crate::memory::Rationed = $crate::memory::Rationed;

        fn main() -> std::process::ExitCode {
            $crate::Formats::new($registry, stringify!($registry), env!("CARGO_PKG_NAME")).main()
        }
    };
}
