//! `opproof adapter`.

use anyhow::Result;
use clap::Args;
use opproof_base::Registry;

use crate::{Status, against};

/// Answers as an adapter, so that another opproof can be compared with this one
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof conformance --adapter 'old/opproof adapter'")]
pub(super) struct Adapter {}

impl Adapter {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        against::serve(registry).map(|()| Status::Success)
    }
}
