//! Shares a campaign's time among its targets, and keeps their inputs for the next run.
//!
//! A change is fuzzed in two rounds. All targets get a short one, and the rest of the time goes to
//! those that came closest to the changed lines in it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, anyhow};
use tempfile::TempDir;

use super::compare::{Closeness, Session};
use super::input::{Input, Kind};
use super::libfuzzer::{Ending, Launch, Limit};
use super::report::Row;
use super::seeds::Seeds;
use super::triage::{self, Failing};
use super::{Budget, Campaign, Target};
use crate::disk;
use crate::exit::say;

/// Time limit for finding a file that shows a bug which only a generated value has shown.
const SEARCH_FOR_A_FILE: Limit = Limit::Processor(Duration::from_secs(8));
/// The first round gets a quarter of the time.
const FIRST_ROUND_SHARE: u32 = 4;
/// The most inputs that a target keeps. Each run starts by replaying them, so the smallest stay.
const KEPT_INPUTS: usize = 2_000;

/// What has come of one target.
pub(super) struct Fuzzed {
    pub(super) row: Row,
    pub(super) failing: Option<Failing>,
}

pub(super) struct Rounds<'a> {
    campaign: &'a Campaign<'a>,
    seeds: &'a Seeds,
    /// The comparison with a base, if a change is being fuzzed.
    session: Option<&'a Session<'a>>,
    /// The folders of each target.
    folders: Vec<Folders>,
    has_failed: AtomicBool,
}

struct Folders {
    /// Has `seeds/`, and `features/`, where libFuzzer names each input that adds coverage.
    scratch: TempDir,
    /// Where the fuzzer adds its inputs.
    kept: PathBuf,
    largest_seed: usize,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        campaign: &'a Campaign<'a>,
        seeds: &'a Seeds,
        session: Option<&'a Session<'a>>,
    ) -> Result<Self> {
        let folders =
            campaign.targets.iter().map(|(target, _)| Folders::new(campaign, seeds, target));
        Ok(Self {
            campaign,
            seeds,
            session,
            folders: folders.collect::<Result<_>>()?,
            has_failed: false.into(),
        })
    }

    /// Fuzzes, and gives a result for each target.
    pub(super) fn run(&self) -> Result<Vec<Fuzzed>> {
        let Campaign { targets, budget, .. } = self.campaign;
        let mut all: Vec<_> = targets
            .iter()
            .map(|(target, _)| Fuzzed { row: Row::new(target), failing: None })
            .collect();
        let (everyone, started) = (Vec::from_iter(0..targets.len()), Instant::now());
        match (*budget, self.session) {
            (Budget::Total(time), Some(session)) => {
                self.round(&everyone, Budget::Total(time / FIRST_ROUND_SHARE), false, &mut all)?;
                // Only the inputs of formats are compared with the base, so they go first.
                let rank = |&index: &usize| {
                    let closeness = session.closeness(&all[index].row.progress.reached);
                    (closeness, closeness > Closeness::Far && targets[index].0.codec().is_some())
                };
                let best = everyone.iter().map(rank).max();
                let mut chosen = everyone;
                chosen.retain(|index| Some(rank(index)) == best);
                chosen.retain(|&index| {
                    all[index].failing.is_none() && all[index].row.trouble.is_none()
                });
                // Where there are cores to spare, several fuzzers work on one target.
                let turns = chosen.len().next_multiple_of(self.campaign.job_count());
                let chosen: Vec<_> = chosen.into_iter().cycle().take(turns).collect();
                if let Some(left) = time.checked_sub(started.elapsed()) {
                    self.round(&chosen, Budget::Total(left), true, &mut all)?;
                }
            }
            _ => self.round(&everyone, *budget, false, &mut all)?,
        }
        for (folders, fuzzed) in self.folders.iter().zip(&all) {
            if fuzzed.row.progress.has_read_corpus {
                folders.minimise()?;
            }
        }
        Ok(all)
    }

    /// Fuzzes the targets with these indices. `by_value` also rewards closer comparisons.
    fn round(
        &self,
        chosen: &[usize],
        budget: Budget,
        by_value: bool,
        all: &mut [Fuzzed],
    ) -> Result<()> {
        let jobs = self.campaign.job_count().min(chosen.len());
        let (queue, started) = (Mutex::new(chosen.iter().enumerate()), Instant::now());
        let next = || queue.lock().ok()?.next().filter(|_| !self.is_over());
        let work = |(place, &index): (usize, &usize)| {
            let turns = (chosen.len() - place).div_ceil(jobs) as u32;
            let limit = match budget {
                Budget::Total(time) => Limit::Clock(time.saturating_sub(started.elapsed()) / turns),
                Budget::Each(time) => Limit::Processor(time),
            };
            let fuzzed = self.fuzz(index, limit, by_value, place)?;
            say(fuzzed.row.brief());
            Ok((index, fuzzed))
        };
        let worker = || std::iter::from_fn(next).map(work).collect::<Result<Vec<_>>>();
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(worker)).collect();
            for worker in workers {
                for (index, fuzzed) in
                    worker.join().map_err(|_| anyhow!("a fuzzing thread panicked"))??
                {
                    all[index].row.merge(fuzzed.row);
                    all[index].failing = all[index].failing.take().or(fuzzed.failing);
                }
            }
            Ok(())
        })
    }

    fn is_over(&self) -> bool {
        let has_found = || {
            self.has_failed.load(Ordering::Relaxed) || self.session.is_some_and(Session::has_found)
        };
        self.campaign.stops_at_first && has_found()
    }

    fn fuzz(&self, index: usize, limit: Limit, by_value: bool, place: usize) -> Result<Fuzzed> {
        let ((target, program), folders) = (&self.campaign.targets[index], &self.folders[index]);
        let launch = Launch {
            program,
            target: target.name(),
            kind: self.campaign.kind,
            // Two fuzzers of one target must not make the same inputs.
            seed: self
                .campaign
                .seed
                .map(|seed| seed.wrapping_add(if by_value { 1 + place as u32 } else { 0 })),
            kept: &folders.kept,
            seeds: &folders.scratch.path().join("seeds"),
            features: &folders.scratch.path().join("features"),
            largest_seed: folders.largest_seed,
            brief: self.session.map(|session| &*session.brief_file),
            by_value,
            is_over: &|| self.is_over(),
        };
        let mut row = Row::new(target);
        let mut failing = self.until_found(target, &launch, limit, &mut row)?;
        if failing.as_ref().is_some_and(|failing| failing.input.kind == Kind::Generated) {
            failing = self.find_a_file(target, &launch)?.or(failing);
        }
        row.found = failing.is_some();
        self.has_failed.fetch_or(row.found, Ordering::Relaxed);
        Ok(Fuzzed { row, failing })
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
            if let Some(failing) = triage::confirm(self.campaign.judge, target, input.clone())? {
                return Ok(Some(failing));
            }
            let compared = self.session.zip(target.codec());
            if compared
                .map_or(Ok(false), |(session, codec)| session.skip_if_base_dies(codec, &input))?
            {
                row.base_deaths += 1;
            } else if let Some(log) = log {
                row.trouble = Some(self.keep_unconfirmed(target, &input, &log)?);
                break;
            }
        }
        Ok(None)
    }

    /// Fuzzes only files, from fresh seeds, since the fuzzer's own corpus stops it again at once.
    fn find_a_file(&self, target: &Target, launch: &Launch<'_>) -> Result<Option<Failing>> {
        let folder = tempfile::tempdir_in(self.campaign.work_folder())?;
        let (seeds, kind) = (&folder.path().join("seeds"), Some(Kind::Case));
        self.seeds.write(target, kind, seeds)?;
        let launch = Launch { kept: seeds, seeds, features: folder.path(), kind, ..*launch };
        let failing =
            self.until_found(target, &launch, SEARCH_FOR_A_FILE, &mut Row::new(target))?;
        Ok(failing.filter(|failing| failing.input.kind.is_file()))
    }

    fn keep_unconfirmed(&self, target: &Target, input: &Input, log: &str) -> Result<String> {
        let path = self.campaign.work_folder().join("unconfirmed").join(target.name());
        disk::write_with_folders(&path, &input.pack())?;
        let path = disk::show(&disk::relative(&path, &self.campaign.root));
        Ok(format!("an input stopped the fuzzer, but passes alone; it is kept as {path}:\n{log}"))
    }
}

impl Folders {
    fn new(campaign: &Campaign<'_>, seeds: &Seeds, target: &Target) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("run-").tempdir_in(campaign.work_folder())?;
        let seed_folder = scratch.path().join("seeds");
        let mut largest_seed = seeds.write(target, campaign.kind, &seed_folder)?;
        for (index, path) in campaign.inputs.iter().enumerate() {
            let input = disk::read_named(path)?;
            largest_seed = largest_seed.max(input.len());
            fs::write(seed_folder.join(format!("input-{index}")), input)?;
        }
        // What comes of real files must not reach a cache, and the other options ask for a clean start.
        let is_usual = campaign.use_corpus && campaign.real.is_none() && campaign.kind.is_none();
        let kept = if is_usual { campaign.work_folder() } else { scratch.path().to_owned() };
        let kept = kept.join("kept").join(target.name());
        fs::create_dir_all(&kept)?;
        fs::create_dir(scratch.path().join("features"))?;
        Ok(Self { scratch, kept, largest_seed })
    }

    /// Deletes the kept inputs that added no coverage when this run replayed them, smallest first.
    fn minimise(&self) -> Result<()> {
        let features = self.scratch.path().join("features");
        let is_useful =
            |path: &Path| path.file_name().is_some_and(|name| features.join(name).exists());
        let mut paths: Vec<_> =
            fs::read_dir(&self.kept)?.flatten().map(|entry| entry.path()).collect();
        paths.sort_by_cached_key(|path| {
            (!is_useful(path), path.metadata().map_or(0, |file| file.len()))
        });
        let useful = paths.partition_point(|path| is_useful(path));
        // Another run may have deleted one already.
        paths[useful.min(KEPT_INPUTS)..].iter().for_each(|path| _ = fs::remove_file(path));
        Ok(())
    }
}
