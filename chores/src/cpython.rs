//! `cargo xtask cpython`.

use anyhow::Result;
use clap::Args;
use opproof_harness::Status;

use crate::ci::REQUIRE_TOOLS;
use crate::shell::{self, cargo};

/// Runs generated ToEE scripts here and in CPython 2.7, and compares what they do
///
/// OPPROOF_PYTHON2 names CPython, unless it is `python2.7` on the PATH.
#[derive(Debug, Args)]
pub(crate) struct Cpython {
    /// How many scripts to compare
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    scripts: u64,
    /// Picks the scripts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Cpython {
    /// The comparison is a test of the ToEE crate, since it needs that crate's generator.
    pub(crate) fn run(self) -> Result<Status> {
        let mut test = cargo("test --locked --package opproof-toee --lib");
        test.args(["tests::cpython::generated_scripts", "--", "--nocapture"])
            .env("OPPROOF_CPYTHON_SCRIPTS", self.scripts.to_string())
            .env("OPPROOF_CPYTHON_SEED", self.seed.to_string())
            .env(REQUIRE_TOOLS, "1");
        Ok(Status::of(shell::run(&mut test).is_ok()))
    }
}
