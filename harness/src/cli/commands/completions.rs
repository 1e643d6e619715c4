//! `opproof completions`.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;
use opproof_base::Registry;

use crate::{Status, disk};

/// Prints the script that lets a shell complete opproof's commands and flags
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof completions bash >> ~/.bash_completion")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::command_line(registry),
            "opproof",
            &mut script,
        );
        disk::write(Path::new("-"), &script).map(|()| Status::Success)
    }
}
