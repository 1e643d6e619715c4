//! Runs a plan against a tool.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use opproof_base::laws::Law;
use opproof_base::{Op, Registry, Table};
use rayon::prelude::*;

use super::results::counted;
use super::tool::{Tool, Workers};
use super::trial::{Problem, Sample, Trial};
use super::{Against, Cause, Fuzzing, Judgement, KnownFailures, OpCounts, Verdict, fuzz};
use crate::conformance::{
    self, Case, CaseResult, Excerpt, Failure, Mark, Plan, Replay, Results, Selection,
};
use crate::exit::warn_of_each;

/// The most causes that the message of a failure names.
const NAMED_CAUSES: usize = 3;

/// What a run needs beside its plan.
pub(crate) struct Campaign<'a> {
    pub(crate) replay: &'a Replay<'a>,
    pub(crate) selection: &'a Selection,
    pub(crate) tool: Tool,
    /// Whether the cases that opproof rejects are left out.
    pub(crate) valid_only: bool,
    pub(crate) known: KnownFailures,
    pub(crate) fuzzing: Option<Fuzzing>,
}

/// Gives the cases of a plan to the tool, and then the fuzzer's.
pub(crate) fn run(plan: &Plan, campaign: &Campaign<'_>) -> Result<Results> {
    let started = Instant::now();
    let workers = Workers::new(&campaign.tool, campaign.replay.jobs)?;
    warn_of_each(workers.hello.iter().flat_map(|h| h.unknown_words(campaign.replay.registry)));
    let progress = conformance::progress_bar(plan.cases.len());
    let (mut tried, times): (Vec<_>, Vec<_>) = workers.pool.install(|| {
        let cases = plan.cases.par_iter().with_max_len(32).inspect(|_| progress.inc(1));
        let timed = |case| {
            let started = Instant::now();
            (replay(case, &workers, campaign), started.elapsed())
        };
        cases.map(timed).unzip()
    });
    progress.finish_and_clear();
    campaign.tool.ensure_found()?;
    discount_blind_rejections(&mut tried);

    let name = workers.hello.as_ref().ok().and_then(|hello| hello.name.clone());
    let mut against =
        Against { tool: name.unwrap_or(campaign.tool.line.clone()), ..Against::default() };
    let mut results =
        Results { cases: plan.unreadable.clone(), shard: plan.shard, ..Results::default() };
    results.totals.skipped = plan.skipped.len();
    plan.cases.iter().zip(times).for_each(|(case, time)| results.time_case(&case.name, time));
    count_rows(&tried, campaign.replay.registry, &mut results, &mut against);
    if let Some(fuzzing) = &campaign.fuzzing {
        let replayed =
            plan.cases.iter().zip(tried.iter().map(|(result, trial)| (result.bytes, trial)));
        let (findings, fuzzed) = fuzz::run(
            &replayed.collect::<Vec<_>>(),
            &workers,
            fuzzing,
            plan.shard,
            campaign.replay.registry,
        )?;
        results.cases.extend(findings);
        against.fuzz = Some(fuzzed);
    }
    for (result, trial) in tried {
        if trial.verdict() == Verdict::Unsupported && result.failure.is_none() {
            results.totals.skipped += 1;
            *against.unsupported.entry(result.format).or_default() += 1;
        } else {
            results.cases.push(result);
        }
    }
    against.known =
        campaign.known.apply(&mut results.cases, |format| campaign.is_whole_for(format));
    results.against = Some(against);
    results.count();
    results.timing.insert("seconds".to_owned(), started.elapsed().as_secs_f64());
    Ok(results)
}

impl Campaign<'_> {
    /// Whether no flag has left out cases of a format, or with `None` of any format.
    fn is_whole_for(&self, format: Option<&str>) -> bool {
        let Selection { filters, overrides, .. } = self.selection;
        let is_picked =
            overrides.codec.as_ref().zip(format).is_none_or(|(only, f)| only.name() == f);
        filters.is_empty() && is_picked
    }
}

fn replay(case: &Case, workers: &Workers<'_>, campaign: &Campaign<'_>) -> (CaseResult, Trial) {
    let mut result = case.result();
    if !workers.takes(&case.codec) {
        return (result, Trial::default());
    }
    let mut excerpt = None;
    let tried = case.load().and_then(|loaded| {
        let sample = Sample::of(case, loaded);
        result.bytes = sample.bytes.len();
        if campaign.valid_only && !sample.is_valid() {
            return Ok(Trial::default());
        }
        let ours = |panic| Box::new(Failure::new(Law::Total, 0, format!("opproof itself {panic}")));
        let mut trial = workers.try_out(&sample).map_err(ours)?;
        let Sample { codec, options, bytes, .. } = &sample;
        excerpt = trial.written.take().map(|new| Excerpt::of_change(codec, options, bytes, &new));
        Ok(trial)
    });
    match &tried {
        Ok(trial) => record(trial, &mut result),
        Err(failure) => result.fail((**failure).clone()),
    }
    if let Some(failure) = &mut result.failure {
        failure.rerun = (campaign.replay.rerun)(&case.name);
        failure.excerpt = excerpt;
    }
    (result, tried.unwrap_or_default())
}

/// Writes a trial into the result of its case.
pub(super) fn record(trial: &Trial, result: &mut CaseResult) {
    let cause = |problem: &Problem| {
        let Problem { verdict, cause, example, count, unit, .. } = problem.clone();
        Cause { verdict, cause, example, count, unit, known: false }
    };
    let (verdict, causes) = (trial.verdict(), trial.problems.iter().map(cause).collect::<Vec<_>>());
    (result.opaque_bytes, result.vectors) = (trial.opaque_bytes, trial.vectors);
    if let Some(first) = trial.problems.iter().find(|problem| problem.verdict == verdict) {
        let describe = |cause: &Cause| match cause.verdict {
            Verdict::Differs => format!("{}, in {}", cause.cause, cause.extent()),
            _ if cause.example.is_empty() => cause.cause.clone(),
            _ => cause.example.clone(),
        };
        let mut named: Vec<_> = causes.iter().take(NAMED_CAUSES).map(describe).collect();
        if causes.len() > NAMED_CAUSES {
            named.push(counted(causes.len() - NAMED_CAUSES, "other cause"));
        }
        let mut failure =
            Failure::new(first.law, first.offset, format!("{verdict}: {}", named.join("; ")));
        failure.place = (verdict == Verdict::Differs).then(|| first.example.clone());
        result.fail(failure);
    }
    result.judgement = Some(Judgement { verdict, causes, minimal: None });
}

/// A tool that rejects every valid file of a format earns nothing by rejecting the invalid ones.
fn discount_blind_rejections(tried: &mut [(CaseResult, Trial)]) {
    let mut rejects_all = BTreeMap::new();
    for (result, trial) in tried.iter().filter(|(_, trial)| trial.is_valid && trial.is_supported) {
        *rejects_all.entry(result.format.clone()).or_insert(true) &=
            trial.verdict() == Verdict::Rejected;
    }
    for (result, trial) in tried {
        if trial.problems.is_empty() && rejects_all.get(&result.format) == Some(&true) {
            trial.is_supported = false;
        }
    }
}

/// Fills in the marks of every row, and the table by opcode.
fn count_rows(
    tried: &[(CaseResult, Trial)],
    registry: &Registry,
    results: &mut Results,
    against: &mut Against,
) {
    let mut rows: BTreeMap<Op, (BTreeSet<Mark>, OpCounts)> = BTreeMap::new();
    for (_, trial) in tried {
        for (ops, mark) in
            [(&trial.round_tripped, Mark::RoundTripped), (&trial.traced, Mark::Traced)]
        {
            ops.iter().for_each(|&op| _ = rows.entry(op).or_default().0.insert(mark));
        }
        for &op in &trial.ops {
            let counts = &mut rows.entry(op).or_default().1;
            *match trial.problems.iter().any(|problem| problem.ops.contains(&op)) {
                true => &mut counts.differs,
                false if trial.has_failed_whole() => &mut counts.refused,
                false => &mut counts.passed,
            } += 1;
        }
    }
    for op in registry.tables().into_iter().flat_map(Table::ops) {
        let (table, row) = (op.table().name(), op.name());
        let (marks, counts) = rows.remove(&op).unwrap_or_default();
        results.rows.entry(table.to_owned()).or_default().insert(row.to_owned(), marks);
        if counts != OpCounts::default() {
            against.ops.entry(table.to_owned()).or_default().insert(row.to_owned(), counts);
        }
    }
}
