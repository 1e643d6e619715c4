//! The command line, with the built-in cases and the flags of the built-in games.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches, Id};
use opproof_core::Registry;
#[doc(inline)]
pub use opproof_harness::cli::WarningFlags;
use opproof_harness::conformance::Project;
use opproof_harness::{BuiltIn, Status, cli};

/// `corpus/` as `build.rs` packs it.
static PACKED_CORPUS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/suite.tar.gz"));

/// Runs the command in the process's arguments, with the formats of `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    install_built_in();
    cli::main(registry)
}

/// Runs a command line, whose first word is the program's name, without ending the process.
pub fn run<W>(registry: &Registry, words: impl IntoIterator<Item = W>) -> Result<Status>
where
    W: Into<OsString> + Clone,
{
    install_built_in();
    cli::run(registry, words)
}

/// The command `conformance`, for a program that makes it part of its own command line.
#[derive(Debug)]
pub struct Conformance(cli::Conformance);

impl Conformance {
    /// Runs the command. With a project and no paths, it replays that project whole.
    pub fn run(&self, registry: &Registry, project: Option<&Project>) -> Result<Status> {
        self.0.run(registry, project)
    }
}

impl Args for Conformance {
    fn group_id() -> Option<Id> {
        cli::Conformance::group_id()
    }

    fn augment_args(command: Command) -> Command {
        install_built_in();
        cli::Conformance::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        install_built_in();
        cli::Conformance::augment_args_for_update(command)
    }
}

impl FromArgMatches for Conformance {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        cli::Conformance::from_arg_matches(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.update_from_arg_matches(matches)
    }
}

fn install_built_in() {
    BuiltIn::install(opproof_core::registry, Some(PACKED_CORPUS));
}
