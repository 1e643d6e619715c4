//! Fuzzes some targets within a budget, and settles what they find.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, anyhow};
use opproof_core::Registry;

use super::input::{Input, Kind};
use super::libfuzzer::{Ending, Launch, Limit};
use super::report::{Finding, Row};
use super::seeds::Seeds;
use super::triage::{self, Failing};
use super::{Judge, Report, Target, regressions};
use crate::disk;
use crate::exit::say;

/// A bug that only a generated value shows is sought so long in files, which are easier to read.
const SEARCH_FOR_A_FILE: Limit = Limit::Processor(Duration::from_secs(8));

/// How long a campaign fuzzes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Budget {
    /// So long by the clock for all targets together.
    Total(Duration),
    /// So much processor time for each target.
    Each(Duration),
}

/// What to fuzz, and how.
#[derive(Debug)]
#[non_exhaustive]
pub struct Campaign<'a> {
    /// The formats and games.
    pub registry: &'a Registry,
    /// Runs single inputs.
    pub judge: &'a Judge,
    /// The folder that holds `corpus/`. Work files go to its `target/fuzz/`.
    pub root: PathBuf,
    /// The targets, each with a libFuzzer program that calls [`Harness`](super::Harness).
    pub targets: Vec<(Target, PathBuf)>,
    /// How long to fuzz.
    pub budget: Budget,
    /// How many targets run at once. The default is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The seed of libFuzzer's choices. The default is a random one.
    pub seed: Option<u32>,
    /// The only kind of input to make.
    pub kind: Option<Kind>,
    /// Whether the files of `corpus/` are seeds.
    pub use_corpus: bool,
    /// A folder of real files to use as seeds too. Findings then stay in `target/fuzz/`.
    pub real: Option<PathBuf>,
    /// More seeds, as libFuzzer writes them.
    pub inputs: Vec<PathBuf>,
}

/// A target that has been fuzzed.
struct Fuzzed<'t> {
    target: &'t Target,
    row: Row,
    failing: Option<Failing>,
}

impl<'a> Campaign<'a> {
    /// A campaign with no targets yet, seeded from the corpus.
    pub fn new(registry: &'a Registry, judge: &'a Judge, root: &Path, budget: Budget) -> Self {
        let (targets, jobs, seed, kind, real, inputs) = Default::default();
        let root = disk::absolute(root);
        Self {
            registry,
            judge,
            root,
            targets,
            budget,
            jobs,
            seed,
            kind,
            use_corpus: true,
            real,
            inputs,
        }
    }

    /// Fuzzes, then minimises and saves the findings. A target stops at its first finding.
    pub fn run(&self) -> Result<Report> {
        let mut fuzzed = self.fuzz_all()?;
        let rows = fuzzed.iter().map(|fuzzed| fuzzed.row.clone()).collect();
        let mut report = Report { rows, ..Report::default() };
        // A file comes before its containers, and before text and dice, as it is the best witness.
        fuzzed.sort_by_key(|Fuzzed { target, failing, .. }| {
            let is_container =
                self.targets.iter().any(|(t, _)| target.holds(t) && !t.holds(target));
            let rank = |f: &Failing| (!f.input.kind.is_file(), is_container, f.input.bytes().len());
            failing.as_ref().map(rank)
        });
        for Fuzzed { target, failing, .. } in fuzzed {
            let Some(failing) = failing else { continue };
            match report.findings.iter_mut().find(|known| known.explains(target, &failing.failure))
            {
                Some(known) => known.also.push(target.name()),
                None => report.findings.push(self.settle(target, failing)?),
            }
        }
        Ok(report)
    }

    fn fuzz_all(&self) -> Result<Vec<Fuzzed<'_>>> {
        let corpus = self.use_corpus.then(|| self.root.join("corpus"));
        let real = self.real.as_deref().map(disk::absolute);
        let seeds = Seeds::find(self.registry, corpus.into_iter().chain(real).collect())?;
        let jobs = self.jobs.or_else(|| thread::available_parallelism().ok());
        let jobs = jobs.map_or(1, NonZeroUsize::get).min(self.targets.len());
        let (queue, started) = (Mutex::new(self.targets.iter().enumerate()), Instant::now());
        let next = || queue.lock().ok()?.next();
        let work = |(index, (target, program)): (usize, &'_ (Target, PathBuf))| {
            let turns = (self.targets.len() - index).div_ceil(jobs) as u32;
            let limit = match self.budget {
                Budget::Total(time) => Limit::Clock(time.saturating_sub(started.elapsed()) / turns),
                Budget::Each(time) => Limit::Processor(time),
            };
            let (row, failing) = self.fuzz(target, program, &seeds, limit)?;
            say(row.brief());
            Ok((index, row, failing))
        };
        let worker = || std::iter::from_fn(next).map(work).collect::<Result<Vec<_>>>();
        let mut done = Vec::new();
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(worker)).collect();
            for worker in workers {
                done.extend(worker.join().map_err(|_| anyhow!("a fuzzing thread panicked"))??);
            }
            anyhow::Ok(())
        })?;
        done.sort_by_key(|(index, ..)| *index);
        let targets = self.targets.iter().map(|(target, _)| target);
        Ok(targets
            .zip(done)
            .map(|(target, (_, row, failing))| Fuzzed { target, row, failing })
            .collect())
    }

    fn fuzz(
        &self,
        target: &Target,
        program: &Path,
        seeds: &Seeds,
        limit: Limit,
    ) -> Result<(Row, Option<Failing>)> {
        fs::create_dir_all(self.work_folder())?;
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(self.work_folder())?;
        let corpus = &folder.path().join("corpus");
        let mut largest_seed = seeds.write(target, self.kind, corpus)?;
        for (index, path) in self.inputs.iter().enumerate() {
            let input = disk::read_named(path)?;
            largest_seed = largest_seed.max(input.len());
            fs::write(corpus.join(format!("input-{index}")), input)?;
        }
        let (kind, seed) = (self.kind, self.seed);
        let launch = Launch { program, target: target.name(), kind, seed, corpus, largest_seed };
        let mut row = Row::new(target);
        let mut failing = self.until_found(target, &launch, limit, &mut row)?;
        if failing.as_ref().is_some_and(|failing| failing.input.kind == Kind::Generated) {
            failing = self.find_a_file(target, launch, seeds)?.or(failing);
        }
        row.found = failing.is_some();
        Ok((row, failing))
    }

    fn until_found(
        &self,
        target: &Target,
        launch: &Launch<'_>,
        limit: Limit,
        row: &mut Row,
    ) -> Result<Option<Failing>> {
        let started = Instant::now();
        while let Some(left) = limit.less(started.elapsed(), row.progress.used).or_else(|| {
            // Even with no time left, a target runs its seeds.
            row.progress.used.is_zero().then_some(Limit::Clock(Duration::ZERO))
        }) {
            let (input, log) = match launch.run(left, &mut row.progress)? {
                Ending::OutOfTime => break,
                Ending::Slow(input) => (input, None),
                Ending::Crashed(input, log) => (input, Some(log)),
                Ending::Broken(log) | Ending::Stalled(log) => {
                    row.trouble = Some(format!("the fuzzer ended and left no input:\n{log}"));
                    break;
                }
            };
            if let Some(failing) = triage::confirm(self.judge, target, input.clone())? {
                return Ok(Some(failing));
            }
            if let Some(log) = log {
                row.trouble = Some(self.keep_unconfirmed(target, &input, &log)?);
                break;
            }
        }
        Ok(None)
    }

    /// Fuzzes only files, from fresh seeds, since the fuzzer's own corpus stops it again at once.
    fn find_a_file(
        &self,
        target: &Target,
        launch: Launch<'_>,
        seeds: &Seeds,
    ) -> Result<Option<Failing>> {
        let (corpus, kind) = (&launch.corpus.with_file_name("files"), Some(Kind::Case));
        seeds.write(target, kind, corpus)?;
        let launch = Launch { corpus, kind, ..launch };
        let failing =
            self.until_found(target, &launch, SEARCH_FOR_A_FILE, &mut Row::new(target))?;
        Ok(failing.filter(|failing| failing.input.kind.is_file()))
    }

    fn keep_unconfirmed(&self, target: &Target, input: &Input, log: &str) -> Result<String> {
        let path = self.work_folder().join("unconfirmed").join(target.name());
        disk::write_with_folders(&path, &input.pack())?;
        let path = disk::show(&disk::relative(&path, &self.root));
        Ok(format!("an input stopped the fuzzer, but passes alone; it is kept as {path}:\n{log}"))
    }

    /// Gives the regression file that already shows the bug, or else saves a new one.
    fn settle(&self, target: &Target, failing: Failing) -> Result<Finding> {
        for (path, input) in regressions::load(self.registry, &self.root, target)? {
            let known = regressions::check(self.judge, target, input)?;
            if let Some(known) = known.filter(|k| k.failure.resembles(&failing.failure)) {
                return Ok(Finding::new(target, known, &path, &self.root));
            }
        }
        let size = failing.input.bytes().len();
        say(format_args!("{}: minimising {size} bytes", target.name()));
        let failing = triage::minimise(self.judge, target, failing)?;
        // Whatever comes of real files may hold a part of them, so git must never see it.
        let root = if self.real.is_some() { self.work_folder() } else { self.root.clone() };
        let path = regressions::save(&root, target, &failing)?;
        Ok(Finding { shrunk_from: Some(size), ..Finding::new(target, failing, &path, &self.root) })
    }

    fn work_folder(&self) -> PathBuf {
        self.root.join("target").join("fuzz")
    }
}
