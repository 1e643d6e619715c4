//! `cargo xtask outside-test`: a crate outside this repository gets the same tools.

use std::fs;

use anyhow::{Result, ensure};
use clap::Args;
use opproof_harness::Status;

use crate::shell;
use crate::workbench::Workbench;

/// Takes examples/outside from an edit to its review, in a repository of its own
#[derive(Debug, Args)]
pub(crate) struct OutsideTest {}

impl OutsideTest {
    pub(crate) fn run(self) -> Result<Status> {
        // The copy lies as deep as the example does, so its paths to this repository still hold.
        let bench = Workbench::copy("examples/outside/", "outside")?;
        // With our versions and our target folder, it shares the dependencies that are built.
        fs::copy(shell::root().join("Cargo.lock"), bench.path("Cargo.lock"))?;
        let expect = |task: &str, status: i32, wanted: &[&str]| {
            let mut cargo = bench.cargo("run --quiet --profile xtask --package steps-xtask --");
            cargo.env("CARGO_TARGET_DIR", shell::root().join("target")).env_remove("OPPROOF_REAL");
            let output = cargo.env_remove("GITHUB_ACTIONS").args(task.split(' ')).output()?;
            let [out, log] =
                [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
            let holds = output.status.code() == Some(status)
                && wanted.iter().all(|text| out.contains(text));
            ensure!(holds, "`{task}` should exit with {status} and print {wanted:?}:\n{log}{out}");
            println!("cargo xtask {task}: as expected");
            Ok(())
        };
        expect("conformance", 0, &["the gate holds"])?;
        expect("conformance --filter generated", 0, &["ok: 300 passed"])?;

        let (case, aside) = (bench.path("corpus/steps/valid/turn.steps"), bench.path("turn"));
        fs::rename(&case, &aside)?;
        expect("conformance", 1, &["`turn` lacks a round trip"])?;
        fs::rename(&aside, &case)?;

        bench.edit("src/lib.rs", |code| Ok(code.replace("angle > 180", "angle >= 180")))?;
        expect("conformance", 0, &["the gate holds"])?;
        expect(
            "fuzz --changed HEAD --time 60 --first",
            1,
            &["FOUND corpus/steps/changes/listing-turn-", "(2 bytes"],
        )?;
        expect("conformance --bless", 0, &["the gate holds"])?;
        expect(
            "fuzz --changed HEAD --time 2",
            0,
            &["intended, as the snapshots show: listing of `turn`"],
        )?;
        expect("review HEAD", 0, &["The base gives another result", "+turn 180  // warning"])?;
        Ok(Status::Success)
    }
}
