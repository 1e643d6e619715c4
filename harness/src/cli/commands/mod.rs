//! The program's commands. Each is a file: its flags, and a thin layer over the library.

mod adapter;
mod all_paths;
mod apply;
mod completions;
mod decode;
mod diff;
mod diff_patch;
mod encode;
mod export;
mod formats;
mod generate;
mod graph;
mod input;
mod lint;
mod onto;
mod probe;
mod raw;
mod shrink;
mod textconv;
mod trace;
mod xref;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use opproof_base::Registry;

use super::{Conformance, WarningFlags, report, world_flags};
use crate::{Status, disk, fuzz, interrupt};

/// Proves byte-exact round trips and emulator traces for game script formats
#[derive(Debug, Parser)]
#[command(name = "opproof", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    warnings: WarningFlags,
}

const EXIT_STATUS: &str = "\
Exit status:
  0  success
  1  a case failed, the input was rejected, lint found an error, a probed row differs, the files differ,
     or there was a warning and --deny-warnings was given
  2  wrong usage, an I/O error, or a path with no file of a known format";

#[derive(Debug, Subcommand)]
enum Command {
    Conformance(Box<Conformance>),
    Decode(decode::Decode),
    Encode(encode::Encode),
    Apply(apply::Apply),
    Trace(trace::Trace),
    Generate(generate::Generate),
    Lint(lint::Lint),
    Xref(xref::Xref),
    Graph(graph::Graph),
    Probe(probe::Probe),
    Shrink(shrink::Shrink),
    Diff(diff::Diff),
    Textconv(textconv::Textconv),
    Report(report::Report),
    Export(export::Export),
    Adapter(adapter::Adapter),
    Formats(formats::Formats),
    Completions(completions::Completions),
    /// Runs one input for `shrink`, in a process that may hang or die
    #[command(hide = true)]
    Judge {
        target: String,
    },
}

/// Runs the command in the process's arguments, with the formats of `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    let parsed = Cli::from_arg_matches(&command_line(registry).get_matches());
    let cli = parsed.unwrap_or_else(|error| error.exit());
    interrupt::install();
    Status::exit(cli.run(registry))
}

/// Runs a command line, whose first word is the program's name, without ending the process.
pub fn run<W>(registry: &Registry, words: impl IntoIterator<Item = W>) -> Result<Status>
where
    W: Into<std::ffi::OsString> + Clone,
{
    let matches = command_line(registry).try_get_matches_from(words)?;
    Cli::from_arg_matches(&matches)?.run(registry)
}

/// All commands, with the flags of the registry's games.
fn command_line(registry: &Registry) -> clap::Command {
    Cli::command().mut_subcommands(|command| world_flags::add_games(command, registry))
}

impl Cli {
    fn run(self, registry: &Registry) -> Result<Status> {
        disk::forget_inputs();
        self.warnings.apply(|| self.command.run(registry, self.warnings))
    }
}

impl Command {
    fn run(self, registry: &Registry, warnings: WarningFlags) -> Result<Status> {
        match self {
            Self::Conformance(command) => command.run(registry, None),
            Self::Decode(command) => command.run(registry),
            Self::Encode(command) => command.run(registry, warnings),
            Self::Apply(command) => command.run(registry, warnings),
            Self::Trace(command) => command.run(registry),
            Self::Generate(command) => command.run(registry),
            Self::Lint(command) => command.run(registry),
            Self::Xref(command) => command.run(registry),
            Self::Graph(command) => command.run(registry),
            Self::Probe(command) => command.run(registry),
            Self::Shrink(command) => command.run(registry),
            Self::Diff(command) => command.run(registry),
            Self::Textconv(command) => command.run(registry),
            Self::Report(command) => command.run(registry),
            Self::Export(command) => command.run(registry),
            Self::Adapter(command) => command.run(registry),
            Self::Formats(command) => command.run(registry),
            Self::Completions(command) => command.run(registry),
            Self::Judge { target } => fuzz::serve(registry, &target).map(|()| Status::Success),
        }
    }
}
