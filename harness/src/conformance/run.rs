//! Runs a plan.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use opproof_base::laws::{Expected, Outcome};
use opproof_base::{Registry, World};
use rayon::prelude::*;

use super::case::{Case, Content, LoadedCase, Role};
use super::coverage::Coverage;
use super::digests::{Digests, Line};
use super::explain::explain;
use super::{CaseResult, Failure, Plan, Results, Source, Totals, gate};
use crate::exit::{warn, warn_of_each};
use crate::ignored;

/// How many of its warnings a case keeps.
const WARNINGS: usize = 5;

/// The most workers, unless there are more cores. Thousands would only wait for each other.
const WORKERS: usize = 256;

/// What a run needs beside its plan.
pub(crate) struct Replay<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) world: &'a World,
    pub(crate) jobs: Option<NonZeroUsize>,
    /// The command that runs one case alone, given its name.
    pub(crate) rerun: &'a (dyn Fn(&str) -> String + Sync),
}

/// What one worker has gathered.
#[derive(Default)]
struct Tally {
    cases: Vec<(CaseResult, Duration)>,
    coverage: Coverage,
    lines: Vec<Line>,
    warnings: Vec<String>,
}

struct Runner<'a> {
    plan: &'a Plan,
    replay: &'a Replay<'a>,
    digests: Option<Digests<'a>>,
}

/// Replays the cases of a plan. Gives the results, and notes for people.
pub(crate) fn run(plan: &Plan, replay: &Replay<'_>) -> Result<(Results, Vec<String>)> {
    let started = Instant::now();
    let has_real = plan.cases.iter().any(|case| case.role == Role::Digested);
    let formats = replay.registry.codecs().iter().map(|codec| codec.name());
    let digests = plan.snapshots.as_ref().filter(|_| has_real).map(|s| Digests::read(s, formats));
    let runner = Runner { plan, replay, digests };

    let progress = progress_bar(plan.cases.len());
    let tally = pool(replay.jobs)?.install(|| {
        // One large file can take as long as all the others together, so it must not come last.
        let mut cases: Vec<_> = plan.cases.iter().collect();
        cases.par_sort_by_cached_key(|case| Reverse(case.size_on_disk()));
        cases
            .into_iter()
            .par_bridge()
            .inspect(|_| progress.inc(1))
            .try_fold(Tally::default, |tally, case| runner.add(case, tally))
            .try_reduce(Tally::default, |first, second| Ok(first.merge(second)))
    });
    progress.finish_and_clear();
    let Tally { cases, coverage, lines, mut warnings } = tally?;
    warnings.sort();
    warnings.dedup();
    warn_of_each(warnings);

    let mut notes = plan.notes.clone();
    notes.extend(runner.digests.map(|digests| digests.finish(&lines)).transpose()?);
    let mut results = Results { shard: plan.shard, ..Results::default() };
    cases.iter().for_each(|(case, time)| results.time_case(&case.path, *time));
    results.cases = cases.into_iter().map(|(case, _)| case).collect();
    results.cases.extend(plan.unreadable.iter().cloned());
    results.totals.skipped = plan.skipped.len();
    let none_ran = |case: &mut CaseResult| {
        case.failure.is_none() && case.vectors.is_some_and(|it| it.passed + it.failed == 0)
    };
    results.not_run = results.cases.extract_if(.., none_ran).map(|case| case.path).collect();
    results.totals.skipped += results.not_run.len();
    coverage.write_into(&mut results, replay.registry);
    check_mods(plan, replay, &mut results)?;
    if let Some(project) = plan.whole.as_ref().filter(|_| plan.shard.is_none_or(|s| s.index == 1)) {
        results.cases.extend(super::released::check(&project.root, replay.registry)?);
    }
    results.count();
    if plan.has_gate {
        let gaps = plan.shard.is_none().then(|| gate::gaps(&results, replay.registry));
        results.gate = Some(gaps.unwrap_or_default());
    }
    if let Some(snapshots) = &plan.snapshots {
        for orphan in &plan.orphans {
            if plan.shard.is_some() || !snapshots.remove_orphan(orphan)? {
                results.orphans.push(snapshots.name(orphan));
            }
        }
        notes.extend(snapshots.notes());
    }
    results.timing.insert("seconds".to_owned(), started.elapsed().as_secs_f64());
    Ok((results, notes))
}

/// Adds the results of the cases that are small mods, and the lint rules that they fire.
fn check_mods(plan: &Plan, replay: &Replay<'_>, results: &mut Results) -> Result<()> {
    let Some(snapshots) = &plan.snapshots else { return Ok(()) };
    for case in &plan.mods {
        let (mut result, fired) = case.check(replay.registry, snapshots)?;
        result.failure.iter_mut().for_each(|failure| failure.rerun = (replay.rerun)(&case.name));
        results.cases.push(result);
        if let Some(project) = &plan.whole {
            results.cases.extend(case.check_variants(replay.registry, project.seed)?);
        }
        for (game, rule) in fired {
            results.fired.entry(game.to_owned()).or_default().insert(rule.to_owned());
        }
    }
    Ok(())
}

/// A pool of `jobs` workers, or of one for each core.
pub(crate) fn pool(jobs: Option<NonZeroUsize>) -> Result<rayon::ThreadPool> {
    let most = std::thread::available_parallelism().map_or(0, NonZeroUsize::get).max(WORKERS);
    let jobs = jobs.map_or(0, NonZeroUsize::get);
    if jobs > most {
        warn(format_args!("--jobs {jobs} is over the limit, so {most} cases run at once"));
    }
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.min(most)).build()?)
}

/// A bar on standard error, which shows only on a terminal.
pub(crate) fn progress_bar(cases: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} cases");
    ProgressBar::new(cases as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl Runner<'_> {
    fn add(&self, case: &Case, mut tally: Tally) -> Result<Tally> {
        let (mut result, started) = (case.result(), Instant::now());
        let failure = match case.load() {
            Err(failure) => Some(*failure),
            Ok(loaded) => {
                let outcome = case.check(&loaded, case.site(self.replay.world));
                describe(&mut result, &loaded, &outcome);
                match &outcome.violation {
                    Some(broken) => {
                        Some(explain(broken, &case.codec, &loaded.bytes, &loaded.options))
                    }
                    None => self.record(case, &loaded, &outcome, &mut tally)?,
                }
            }
        };
        if let Some(failure) = failure {
            result.fail(Failure { rerun: (self.replay.rerun)(&case.name), ..failure });
        }
        tally.cases.push((result, started.elapsed()));
        Ok(tally)
    }

    /// Counts a case that obeys the laws, and holds it against its snapshots.
    fn record(
        &self,
        case: &Case,
        loaded: &LoadedCase,
        outcome: &Outcome,
        tally: &mut Tally,
    ) -> Result<Option<Failure>> {
        tally.warnings.extend(unused_scenarios(case, outcome));
        // Generators and fuzzers write every key into their scenarios.
        for scenario in loaded.scenarios.iter().filter(|_| case.source != Source::Generated) {
            let keys = ignored::keys(scenario, &case.codec);
            tally.warnings.extend(keys.map(|warning| format!("{}: {warning}", case.name)));
        }
        if case.source == Source::Real {
            tally.coverage.add_real(outcome);
        }
        match (case.role, &self.plan.snapshots, &self.digests) {
            (Role::Proof, snapshots, _) => {
                tally.coverage.add_proven(outcome);
                let Some(snapshots) = snapshots else { return Ok(None) };
                snapshots.check(case, &loaded.bytes, outcome, &mut tally.warnings)
            }
            (Role::Digested, _, Some(digests)) => {
                let line = Line::of(case, loaded, outcome);
                let failure = digests.check(&line);
                tally.lines.push(line);
                Ok(failure)
            }
            _ => Ok(None),
        }
    }
}

/// A warning for each scenario file of a case that gave no trace.
fn unused_scenarios(case: &Case, outcome: &Outcome) -> Vec<String> {
    let Content::File { scenarios, .. } = &case.content else { return Vec::new() };
    // A fuzzer's finding or an invalid case is not expected to run.
    if case.expected != Expected::Valid {
        return Vec::new();
    }
    let has_run = |index: usize| outcome.traces.get(index + 1).is_some_and(|t| !t.is_empty());
    let unused = scenarios.iter().enumerate().filter(|(index, _)| !has_run(*index));
    let warning = |(_, (_, path)): (_, &(_, std::path::PathBuf))| {
        let scenario = path.file_name().unwrap_or_default().to_string_lossy();
        format!("{}: {scenario} is not used on it: it holds nothing to run", case.name)
    };
    unused.map(warning).collect()
}

fn describe(result: &mut CaseResult, loaded: &LoadedCase, outcome: &Outcome) {
    result.bytes = loaded.bytes.len();
    result.opaque_bytes = outcome.survey.opaque_bytes;
    let warnings = outcome.survey.warnings.iter().take(WARNINGS);
    result.warnings = warnings.map(|w| format!("offset {}: {}", w.offset, w.message)).collect();
    result.vectors = outcome.verdicts.as_ref().map(|verdicts| {
        let failed = verdicts.failures().count();
        Totals { passed: verdicts.ran.len() - failed, failed, skipped: verdicts.skipped }
    });
}

impl Tally {
    fn merge(mut self, mut other: Self) -> Self {
        self.cases.append(&mut other.cases);
        self.lines.append(&mut other.lines);
        self.warnings.append(&mut other.warnings);
        self.coverage = self.coverage.merge(other.coverage);
        self
    }
}
