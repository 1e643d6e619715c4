//! Differential fuzzing: gives the tool generated and mutated files, and shrinks what it fails.
//!
//! File number `n` depends only on the seed and the replayed cases, so a run that is bounded by a
//! count finds the same with any number of workers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use opproof_base::mutate::mutate;
use opproof_base::{Codec, Dice, Registry, Setting};
use rayon::prelude::*;

use super::reduce::Finding;
use super::tool::Workers;
use super::trial::{Sample, Trial};
use super::{Fuzzed, Verdict};
use crate::config::FileSettings;
use crate::conformance::{self, Case, CaseResult, Content, Shard};
use crate::{config, disk, hex, panics};

/// The number of files that are tried before their findings are merged.
const BATCH: usize = 512;
/// The most kinds of failure that are kept. A tool whose messages never repeat needs this limit.
const KINDS: usize = 500;
/// Rounds of shrinking. One round can turn up new failures, which the next then shrinks.
const ROUNDS: usize = 3;
/// The size of the largest case that is mutated.
const SEED_BYTES: usize = 8 << 20;
/// The longest name of a finding.
const NAME_CHARS: usize = 60;

/// The settings for fuzzing a tool and shrinking its failures.
#[derive(Debug, Clone)]
pub(crate) struct Fuzzing {
    pub(crate) seed: u64,
    pub(crate) time: Option<Duration>,
    pub(crate) count: Option<usize>,
    pub(crate) shrink_time: Duration,
    /// Where the minimal files go.
    pub(crate) folder: Option<PathBuf>,
}

/// A case that was replayed, with its size and its trial.
type Replayed<'a> = (&'a Case, (usize, &'a Trial));

/// The smallest and plainest finding of each kind.
#[derive(Default)]
struct Findings(BTreeMap<(&'static str, Verdict, String), Finding>);

/// Fuzzes the formats of the replayed cases. Gives a case for each kind of failure, in those too.
pub(super) fn run(
    replayed: &[Replayed<'_>],
    workers: &Workers<'_>,
    fuzzing: &Fuzzing,
    shard: Option<Shard>,
    registry: &Registry,
) -> Result<(Vec<CaseResult>, Fuzzed)> {
    let mut findings = Findings::default();
    // A tool that never said hello has nothing more to show.
    let replayed = if workers.hello.is_ok() { replayed } else { &[] };
    for (case, (_, trial)) in replayed.iter().filter(|(_, (_, trial))| !trial.problems.is_empty()) {
        let Ok(loaded) = case.load() else { continue };
        findings.extend(Finding::all(&Sample::of(case, loaded), trial));
    }
    let runs = search(&seeds(replayed, workers), workers, fuzzing, shard, &mut findings);
    findings.reduce(workers, fuzzing.shrink_time);
    let prefix = shard.map_or("fuzz".to_owned(), |shard| format!("fuzz-{}", shard.index));
    Ok((findings.save(&prefix, fuzzing, registry)?, Fuzzed { seed: fuzzing.seed, runs }))
}

/// Each format that the tool takes, with the valid files that mutation starts from.
fn seeds<'a>(replayed: &[Replayed<'a>], workers: &Workers<'_>) -> Vec<(&'a Codec, Vec<&'a Case>)> {
    let mut formats = BTreeMap::new();
    for &(case, (size, trial)) in replayed.iter().filter(|(case, _)| workers.takes(&case.codec)) {
        let (_, seeds) = formats.entry(case.codec.name()).or_insert((&case.codec, Vec::new()));
        if trial.is_valid && size <= SEED_BYTES && !matches!(case.content, Content::Seeded { .. }) {
            seeds.push(case);
        }
    }
    formats.into_values().collect()
}

/// Tries files until the time or the count is used up. Returns how many.
fn search(
    formats: &[(&Codec, Vec<&Case>)],
    workers: &Workers<'_>,
    fuzzing: &Fuzzing,
    shard: Option<Shard>,
    findings: &mut Findings,
) -> usize {
    let started = Instant::now();
    let has_time = || fuzzing.time.is_none_or(|time| started.elapsed() < time);
    let (first, step) = shard.map_or((0, 1), |shard| (shard.index - 1, shard.count));
    let mut numbers = (first..fuzzing.count.unwrap_or(usize::MAX)).step_by(step);
    let (progress, runs) = (conformance::progress_bar(0), AtomicUsize::new(0));
    let attempt = |number: usize| {
        let (codec, seeds) = formats.get(number % formats.len().max(1)).filter(|_| has_time())?;
        let entropy = Dice::entropy(fuzzing.seed, number as u64);
        let sample = panics::catch(|| make(codec, seeds, &mut Dice::new(&entropy))).ok()??;
        progress.inc(1);
        runs.fetch_add(1, Relaxed);
        Some(Finding::all(&sample, &workers.try_out(&sample).ok()?))
    };
    loop {
        let (batch, before) =
            (numbers.by_ref().take(BATCH).collect::<Vec<_>>(), runs.load(Relaxed));
        progress.inc_length(batch.len() as u64);
        // Each finding holds its file, so all but the best of a kind go at once.
        let found =
            batch.into_par_iter().filter_map(attempt).fold(Findings::default, Findings::with);
        let found: Vec<_> = workers.pool.install(|| found.collect());
        findings.extend(found.into_iter().flat_map(|found| found.0.into_values()));
        if runs.load(Relaxed) == before {
            progress.finish_and_clear();
            return before;
        }
    }
}

fn make(codec: &Codec, seeds: &[&Case], dice: &mut Dice<'_>) -> Option<Sample> {
    let generated = Case::seeded(codec, dice.u32().into(), dice.u32().into());
    // A mutated CPU vector would expect a wrong state, so vectors are only generated.
    let (case, changes) = match seeds {
        _ if codec.is_suite() => (&generated, 0),
        [_, ..] if dice.one_in(2) => (*dice.pick(seeds), dice.range(1..=3)),
        _ => (&generated, dice.range(0..=2)),
    };
    let mut sample = Sample { may_be_kept: true, ..Sample::of(case, case.load().ok()?) };
    for _ in 0..changes {
        sample.bytes = mutate(codec, &sample.bytes, &sample.options, dice);
    }
    if case.name == generated.name {
        sample.name = format!("case.{}", codec.info().extension);
    }
    Some(sample)
}

impl Findings {
    fn add(&mut self, finding: Finding) {
        let is_full = self.0.len() >= KINDS;
        match self.0.get_mut(&finding.kind()) {
            Some(old) if old.is_minimal || old.rank() <= finding.rank() => {}
            Some(old) => *old = finding,
            None if is_full => {}
            None => _ = self.0.insert(finding.kind(), finding),
        }
    }

    fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }

    fn with(mut self, findings: Vec<Finding>) -> Self {
        self.extend(findings);
        self
    }

    fn reduce(&mut self, workers: &Workers<'_>, time: Duration) {
        let started = Instant::now();
        let reduce = |finding: &mut Finding| {
            let mut others = Self::default();
            finding.reduce(workers, &|| started.elapsed() < time, &mut |other| others.add(other));
            others
        };
        for round in 1..=ROUNDS {
            let open: Vec<_> = self.0.values_mut().filter(|finding| !finding.is_minimal).collect();
            let progress = conformance::progress_bar(open.len());
            let open = open.into_par_iter().with_max_len(1).inspect(|_| progress.inc(1));
            let others: Vec<_> = workers.pool.install(|| open.map(reduce).collect());
            progress.finish_and_clear();
            if round < ROUNDS {
                self.extend(others.into_iter().flat_map(|found| found.0.into_values()));
            }
        }
    }

    /// The findings as cases. With a folder they are written there, with an `opproof.toml`.
    fn save(self, prefix: &str, fuzzing: &Fuzzing, registry: &Registry) -> Result<Vec<CaseResult>> {
        let (mut results, mut files) = (Vec::<CaseResult>::new(), Vec::new());
        let folder = &fuzzing.folder;
        for finding in self.0.values() {
            let Sample { codec, bytes, options, scenarios, .. } = &finding.sample;
            let name =
                format!("{}/{}.{}", codec.name(), file_stem(finding), codec.info().extension);
            let Some(folder) = &folder else {
                results.push(finding.result(format!("{prefix}/{name}")));
                continue;
            };
            disk::write_with_folders(&folder.join(&name), bytes)?;
            let mut setting = Setting::default();
            (setting.options, setting.scenario) = (options.clone(), scenarios[0].clone());
            results.push(finding.result(disk::show(&folder.join(&name))));
            files.push((name, FileSettings::generated(codec, setting)));
        }
        folder
            .iter()
            .try_for_each(|folder| config::describe(folder, &files, registry).map(drop))?;
        Ok(results)
    }
}

/// The words of the cause, and a digest that tells it from others with the same words.
fn file_stem(finding: &Finding) -> String {
    use sha2::Digest;
    let kind = format!("{} {}", finding.problem.verdict, finding.problem.cause);
    let words = kind.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-").to_lowercase();
    stem.truncate(NAME_CHARS);
    format!("{}-{}", stem.trim_end_matches('-'), hex::encode(&sha2::Sha256::digest(&kind)[..3]))
}
