//! Shrinks a file on which a tool fails, once for each kind of failure.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use opproof_base::{Codec, Options, Site};
use rayon::prelude::*;

use super::tool::{Tool, Workers};
use super::trial::{Problem, Sample, Trial};
use super::{Minimal, Verdict, run};
use crate::conformance::{Case, CaseResult, LoadedCase, Source};
use crate::{hex, panics};

/// A file that shows one kind of failure.
#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub(super) sample: Sample,
    pub(super) problem: Problem,
    is_odd: bool,
    /// Whether the shrinker has done all that it can.
    pub(super) is_minimal: bool,
}

/// For each kind of failure in a case, the result of a minimal file.
pub(crate) fn shrink(
    case: &Case,
    loaded: LoadedCase,
    tool: &Tool,
    time: Duration,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<CaseResult>> {
    let (workers, sample) = (Workers::new(tool, None)?, Sample::of(case, loaded));
    let trial = workers.try_out(&sample).map_err(|panic| anyhow!("opproof itself {panic}"))?;
    tool.ensure_found()?;
    anyhow::ensure!(trial.is_supported, "the tool does not support this file");
    let findings: Vec<_> =
        Finding::all(&sample, &trial).into_iter().filter(|f| is_wanted(&f.problem.cause)).collect();
    let started = Instant::now();
    let reduce = |mut finding: Finding| {
        finding.reduce(&workers, &|| started.elapsed() < time, &mut drop);
        finding.result(case.name.clone())
    };
    Ok(workers.pool.install(|| findings.into_par_iter().with_max_len(1).map(reduce).collect()))
}

impl Finding {
    /// One for each problem of a trial.
    pub(super) fn all(sample: &Sample, trial: &Trial) -> Vec<Self> {
        let is_odd = trial.is_odd;
        let finding = |problem| Self { sample: sample.clone(), problem, is_odd, is_minimal: false };
        trial.problems.iter().cloned().map(finding).collect()
    }

    /// Orders the findings of one kind: files with no warning come first, and then smaller ones.
    pub(super) fn rank(&self) -> (bool, usize) {
        (self.is_odd, self.sample.bytes.len())
    }

    /// The format, verdict and cause by which findings are grouped.
    pub(super) fn kind(&self) -> (&'static str, Verdict, String) {
        (self.sample.codec.name(), self.problem.verdict, self.problem.cause.clone())
    }

    /// Shrinks it while there is time. Other failures that turn up on the way go to `others`.
    pub(super) fn reduce(
        &mut self,
        workers: &Workers<'_>,
        has_time: &dyn Fn() -> bool,
        others: &mut dyn FnMut(Self),
    ) {
        if !has_time() {
            return;
        }
        let (start, problem) = (self.sample.clone(), self.problem.clone());
        let (mut candidate, is_valid) = (start.clone(), start.is_valid());
        // A tool that keeps a broken candidate as it is has not done anything new.
        candidate.may_be_kept |= is_valid;
        let mut judge = |bytes: &[u8]| {
            bytes.clone_into(&mut candidate.bytes);
            if !has_time() || candidate.is_valid() != is_valid {
                return false;
            }
            let mut is_same = false;
            for finding in Self::all(&candidate, &workers.try_out(&candidate).unwrap_or_default()) {
                if finding.problem.is_same_fault(&problem) {
                    (*self, is_same) = (finding, true);
                } else {
                    others(finding);
                }
            }
            is_same
        };
        _ = panics::catch(|| {
            let small = opproof_base::shrink::shrink(
                &start.codec,
                &start.bytes,
                &start.options,
                &mut judge,
            );
            // The shrinker may end on a file that it had accepted before the last.
            judge(&small)
        });
        self.is_minimal = has_time();
    }

    /// Its result as a case of its own.
    pub(super) fn result(&self, path: String) -> CaseResult {
        let Sample { codec, bytes, options, .. } = &self.sample;
        let mut result = Case::seeded(codec, 0, 0).result();
        (result.path, result.source, result.bytes) = (path, Source::Generated, bytes.len());
        let trial = Trial { problems: vec![self.problem.clone()], ..Trial::default() };
        run::record(&trial, &mut result);
        if let Some(judgement) = &mut result.judgement {
            let finished = self.is_minimal;
            judgement.minimal = Some(Minimal { finished, ..Minimal::of(codec, bytes, options) });
        }
        result
    }
}

impl Minimal {
    pub(crate) fn of(codec: &Codec, bytes: &[u8], options: &Options) -> Self {
        let listing =
            panics::catch(|| Some(codec.decode(bytes, options).ok()?.listing(Site::alone())));
        Self { hex: hex::encode(bytes), listing: listing.ok().flatten(), finished: true }
    }
}
