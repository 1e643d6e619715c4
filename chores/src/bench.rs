//! `cargo xtask bench`.

use anyhow::Result;
use clap::Args;
use opproof_harness::Status;

use crate::shell::{self, cargo};

/// Measures speed and memory against their baselines, on the real files in OPPROOF_REAL
#[derive(Debug, Args)]
pub(crate) struct Bench {
    /// Measures only these groups, which docs/performance.md lists
    #[arg(value_name = "GROUP")]
    only: Vec<String>,
}

impl Bench {
    pub(crate) fn run(self) -> Result<Status> {
        shell::run(&mut cargo("build --quiet --release -p opproof -p opproof-bench"))?;
        let mut bench = cargo("run --quiet --release -p opproof-bench --");
        Ok(Status::of(bench.args(&self.only).status()?.success()))
    }
}
