//! `cargo xtask release`.

use anyhow::Result;
use clap::Args;
use opproof_base::Registry;
use opproof_harness::Status;
use opproof_harness::conformance::{Project, store_release};

use crate::shell;

#[derive(Debug, Args)]
pub struct Release {
    /// The name of the release, such as its version
    name: String,
}

impl Release {
    pub(crate) fn run(self, registry: &Registry) -> Result<Status> {
        let path = store_release(&Project::new(shell::root(), ""), registry, &self.name)?;
        println!("wrote {}; commit it with the release", path.display());
        Ok(Status::Success)
    }
}
