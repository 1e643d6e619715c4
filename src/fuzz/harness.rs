//! The side of a fuzz target that lives inside libFuzzer's process.

use std::collections::HashSet;
use std::env;
use std::fs::File;
use std::io::{self, Seek, Write};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use opproof_core::laws::Outcome;
use opproof_core::{Op, Registry};

use super::Target;
use super::check::Checker;
use super::input::{Input, Kind};
use super::mutator::Mutator;

/// Names the target in place of the program's own, so that one program serves for all.
pub(super) const TARGET_VARIABLE: &str = "OPPROOF_FUZZ_TARGET";
/// Names the only [`Kind`] of input to make.
pub(super) const KIND_VARIABLE: &str = "OPPROOF_FUZZ_KIND";
/// Names a file to which each input is written before it runs.
pub(super) const COPY_VARIABLE: &str = "OPPROOF_FUZZ_COPY";
/// How a line of the log starts that names a row which was decoded, or ran, for the first time.
pub(super) const DECODED: &str = "opproof: decoded ";
pub(super) const TRACED: &str = "opproof: traced ";

/// The body and the mutator of one fuzz target.
pub struct Harness<'r> {
    checker: Checker<'r>,
    mutator: Mutator,
    /// The rows that were logged, if a campaign reads the log.
    logged: Option<HashSet<(bool, *const opproof_core::Row)>>,
    copy: Option<File>,
}

impl<'r> Harness<'r> {
    /// The harness of a target, which makes inputs of one kind or of all.
    pub fn new(registry: &'r Registry, target: Target, kind: Option<Kind>) -> Self {
        let mutator = Mutator::new(registry, &target, kind);
        Self { checker: Checker::new(registry, target), mutator, logged: None, copy: None }
    }

    /// The harness of the target called `name`, or of the one that a campaign asks for.
    pub fn from_environment(registry: &'r Registry, name: &str) -> Result<Self> {
        let asked = env::var(TARGET_VARIABLE).ok();
        let target = Target::find(registry, asked.as_deref().unwrap_or(name))?;
        let kind = env::var(KIND_VARIABLE).ok().map(|kind| Kind::from_str(&kind, true));
        let kind = kind.transpose().map_err(|cause| anyhow!("{KIND_VARIABLE}: {cause}"))?;
        let (logged, copy) = (asked.map(|_| HashSet::new()), env::var_os(COPY_VARIABLE));
        Ok(Self {
            logged,
            copy: copy.map(File::create).transpose()?,
            ..Self::new(registry, target, kind)
        })
    }

    /// Runs one input.
    ///
    /// # Panics
    ///
    /// If the input breaks a law, as that is how libFuzzer learns of it.
    pub fn run(&mut self, data: &[u8]) {
        self.copy.iter().for_each(|file| _ = overwrite(file, data));
        match self.checker.check(&Input::unpack(data)) {
            Ok(outcome) => outcome.iter().for_each(|outcome| self.log_rows(outcome)),
            Err(violation) => panic!("{violation}"),
        }
    }

    /// A changed copy of `data`, of at most `room` bytes. The same seed gives the same change.
    ///
    /// `raw` changes bytes blindly. It takes a buffer and the size in use, and gives the new size.
    pub fn mutate(
        &self,
        data: &[u8],
        room: usize,
        seed: u32,
        raw: &mut dyn FnMut(&mut [u8], usize) -> usize,
    ) -> Vec<u8> {
        self.mutator.mutate(data, room, seed, raw)
    }

    fn log_rows(&mut self, outcome: &Outcome) {
        let Some(logged) = &mut self.logged else { return };
        let mut log = |ran: bool, op: Op| {
            for op in std::iter::once(op).chain(op.table().carrier()) {
                if logged.insert((ran, op.row())) {
                    eprintln!("{}{op:?}", if ran { TRACED } else { DECODED });
                }
            }
        };
        outcome.survey.ops.iter().for_each(|&(op, _)| log(false, op));
        let steps = outcome.traces.iter().flatten().flat_map(|traced| &traced.trace.steps);
        steps.for_each(|step| log(true, step.op));
        outcome.verdicts.iter().flat_map(|all| &all.ran).for_each(|verdict| log(true, verdict.op));
    }
}

/// Emptying the file first would make some file systems flush it each time.
fn overwrite(mut file: &File, data: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(data)?;
    file.set_len(data.len() as u64)
}

impl std::fmt::Debug for Harness<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Harness").field(&self.checker.target.name()).finish()
    }
}
