//! Fuzzes some targets within a budget, and saves what they find.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use anyhow::Result;
use opproof_base::Registry;

use super::compare::{Change, Session};
use super::input::Kind;
use super::report::Finding;
use super::rounds::{Fuzzed, Rounds};
use super::seeds::Seeds;
use super::triage::{self, Failing};
use super::{Judge, Report, Target, regressions};
use crate::disk;
use crate::exit::say;

/// How long a campaign fuzzes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Budget {
    /// Time by the clock for all targets together.
    Total(Duration),
    /// Processor time for each target.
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
    /// Whether the files of `corpus/`, and the inputs that earlier runs have kept, are seeds.
    pub use_corpus: bool,
    /// A folder of real files to use as seeds too. Findings then stay in `target/fuzz/`.
    pub real: Option<PathBuf>,
    /// More seeds, as libFuzzer writes them.
    pub inputs: Vec<PathBuf>,
    /// The change to fuzz. Each program must then be a [`Worker`](super::Worker) too.
    pub change: Option<Change>,
    /// Whether all targets stop once one has found something.
    pub stops_at_first: bool,
}

impl<'a> Campaign<'a> {
    /// A campaign with no targets yet, seeded from the corpus.
    pub fn new(registry: &'a Registry, judge: &'a Judge, root: &Path, budget: Budget) -> Self {
        Self {
            registry,
            judge,
            root: disk::absolute(root),
            targets: Vec::new(),
            budget,
            jobs: None,
            seed: None,
            kind: None,
            use_corpus: true,
            real: None,
            inputs: Vec::new(),
            change: None,
            stops_at_first: false,
        }
    }

    /// Fuzzes, then minimises and saves the findings. A target stops at its first broken law.
    pub fn run(&self) -> Result<Report> {
        fs::create_dir_all(self.work_folder())?;
        let corpus = self.use_corpus.then(|| self.root.join("corpus"));
        let real = self.real.as_deref().map(disk::absolute);
        let seeds = Seeds::find(self.registry, corpus.into_iter().chain(real).collect())?;
        let start = |(change, (_, program)): (&Change, &(Target, PathBuf))| {
            Session::start(self.registry, &self.root, change, program)
        };
        let session = self.change.as_ref().zip(self.targets.first()).map(start).transpose()?;
        let fuzzed = Rounds::new(self, &seeds, session.as_ref())?.run()?;

        let rows = fuzzed.iter().map(|fuzzed| fuzzed.row.clone()).collect();
        let mut report = Report { rows, change: self.change.clone(), ..Report::default() };
        self.save_all(fuzzed, &mut report)?;
        if let Some(session) = session {
            let reached =
                report.rows.iter().flat_map(|row| &row.progress.reached).copied().collect();
            session.finish(&self.saving_root(), reached, &mut report)?;
        }
        Ok(report)
    }

    pub(super) fn job_count(&self) -> usize {
        self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub(super) fn work_folder(&self) -> PathBuf {
        self.root.join("target").join("fuzz")
    }

    /// Whatever comes of real files may hold a part of them, so git must never see it.
    fn saving_root(&self) -> PathBuf {
        if self.real.is_some() { self.work_folder() } else { self.root.clone() }
    }

    fn save_all(&self, fuzzed: Vec<Fuzzed>, report: &mut Report) -> Result<()> {
        let targets = || self.targets.iter().map(|(target, _)| target);
        let mut found: Vec<_> =
            targets().zip(fuzzed).filter_map(|(t, f)| Some((t, f.failing?))).collect();
        // A file comes before its containers, and before text and dice, as it is the best witness.
        found.sort_by_key(|(target, Failing { input, .. })| {
            let is_container = targets().any(|other| target.holds(other) && !other.holds(target));
            (!input.kind.is_file(), is_container, input.bytes().len())
        });
        for (target, failing) in found {
            match report.findings.iter_mut().find(|known| known.explains(target, &failing.failure))
            {
                Some(known) => known.also.push(target.name()),
                None => report.findings.push(self.save(target, failing)?),
            }
        }
        Ok(())
    }

    /// Gives the regression file that already shows the bug, or else saves a new one.
    fn save(&self, target: &Target, failing: Failing) -> Result<Finding> {
        for (path, input) in regressions::load(self.registry, &self.root, target)? {
            let known = regressions::check(self.judge, target, input)?;
            if let Some(known) = known.filter(|k| k.failure.resembles(&failing.failure)) {
                return Ok(Finding::new(target, known, &path, &self.root));
            }
        }
        let size = failing.input.bytes().len();
        say(format_args!("{}: minimising {size} bytes", target.name()));
        let failing = triage::minimise(self.registry, self.judge, target, failing)?;
        let path = regressions::save(self.registry, &self.saving_root(), target, &failing)?;
        Ok(Finding { shrunk_from: Some(size), ..Finding::new(target, failing, &path, &self.root) })
    }
}
