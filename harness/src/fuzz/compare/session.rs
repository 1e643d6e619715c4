//! What a campaign does before and after fuzzing, when it compares with a base.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use opproof_base::{Codec, Registry};

use super::change::Change;
use super::group::Group;
use super::reach::{BlocksByLine, Reach};
use super::recorder::{Candidate, GROUPS_PER_ASPECT, SKIPPED};
use super::wire::Aspect;
use super::witness::{self, CHANGES_FOLDER};
use super::worker::{Confirmed, Job, Sample, Worker};
use crate::conformance::cases_with_true_snapshots;
use crate::disk;
use crate::exit::say;
use crate::fuzz::input::{Input, Kind};
use crate::fuzz::seeds::Seeds;
use crate::fuzz::{Report, Target, saved};

/// The processor time that a worker gets for one input, for a search, and for debug information.
const INPUT_PATIENCE: Duration = Duration::from_secs(3);
const JOB_PATIENCE: Duration = Duration::from_secs(60);

/// One comparison with a base.
pub(crate) struct Session<'a> {
    registry: &'a Registry,
    root: &'a Path,
    worker: Worker,
    /// The file that tells the fuzzers what `worker.brief` says.
    pub(crate) brief_file: PathBuf,
    intended: Vec<Group>,
    reach: Option<Reach>,
    _folder: tempfile::TempDir,
}

/// How close a fuzzer has come to the changed lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closeness {
    Far,
    Near,
    Reached,
}

/// A difference that no snapshot shows, and the case that now does.
#[derive(Debug)]
pub(crate) struct Witness {
    pub(crate) group: Group,
    /// Its path from the root of the project.
    pub(crate) path: String,
    pub(crate) size: usize,
    /// Its size as the fuzzer found it, unless it was saved before.
    pub(crate) shrunk_from: Option<usize>,
    pub(crate) description: String,
}

impl<'a> Session<'a> {
    /// Finds the groups that the snapshots show, and the blocks of the changed lines.
    pub(crate) fn start(
        registry: &'a Registry,
        root: &'a Path,
        change: &Change,
        fuzzer: &Path,
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut worker = Worker::new(fuzzer, change.base_library.clone());
        (worker.brief.wording, worker.brief.inbox) = (change.wording(), folder.path().to_owned());

        let sources: Vec<_> = change.sources.iter().map(|source| root.join(&source.path)).collect();
        let located: Option<Vec<BlocksByLine>> = match sources.is_empty() {
            true => Some(Vec::new()),
            false => worker.run(&Job::Locate(sources), JOB_PATIENCE)?,
        };
        let reach = located.map(|located| Reach::new(&change.sources, &located));
        let brief_file = folder.path().join("brief.json");
        let mut this = Self {
            registry,
            root,
            worker,
            brief_file,
            intended: Vec::new(),
            reach,
            _folder: folder,
        };
        if change.base_library.is_some() && !change.snapshots.is_empty() {
            this.intended = this.shown_by(&change.snapshots)?;
        }
        let brief = &mut this.worker.brief;
        brief.known.clone_from(&this.intended);
        brief.watched = this.reach.as_ref().map(Reach::blocks).unwrap_or_default();
        brief.nearby = this.reach.iter().flat_map(|reach| &reach.nearby).copied().collect();
        fs::write(&this.brief_file, serde_json::to_vec(brief)?)?;
        Ok(this)
    }

    /// How close a fuzzer that ran these blocks has come to the change.
    pub(crate) fn closeness(&self, reached: &BTreeSet<u32>) -> Closeness {
        match self.worker.brief.watched.iter().any(|block| reached.contains(block)) {
            true => Closeness::Reached,
            false if reached.is_empty() => Closeness::Far,
            false => Closeness::Near,
        }
    }

    pub(crate) fn has_found(&self) -> bool {
        self.worker.brief.has_candidates()
    }

    /// Whether it is the base that hangs or aborts on an input. If so, fuzzers now skip it there.
    pub(crate) fn skip_if_base_dies(&self, codec: &Codec, input: &Input) -> Result<bool> {
        let file = if input.kind == Kind::Generated { input.to_case(codec) } else { None };
        let sample = Sample::new(codec, file.as_ref().unwrap_or(input), input.kind.aspects());
        let brief = &self.worker.brief;
        let dies = brief.base_library.is_some()
            && self.worker.run::<Vec<u8>>(&Job::AskBase(sample), INPUT_PATIENCE).is_err();
        if dies {
            fs::write(brief.inbox.join(input.digest()).with_extension(SKIPPED), "")?;
        }
        Ok(dies)
    }

    /// Shrinks and saves what the fuzzers found, below `saving_root`, and completes the report.
    pub(crate) fn finish(
        mut self,
        saving_root: &Path,
        reached: BTreeSet<u32>,
        report: &mut Report,
    ) -> Result<()> {
        let mut candidates = self.worker.brief.candidates();
        // A file is a better witness than a container of it, and a cause than its effects.
        candidates.sort_by_cached_key(|Candidate { group, packed, .. }| {
            let is_effect =
                !matches!(group.aspect, Aspect::Stored | Aspect::Decode | Aspect::Listing);
            (
                group.aspect == Aspect::Generate,
                is_effect,
                self.is_container(&group.format),
                group.aspect,
                packed.len(),
            )
        });
        let formats: BTreeSet<_> =
            candidates.iter().map(|found| found.group.format.clone()).collect();
        for format in formats {
            self.report_saved(self.registry.find(&format)?, saving_root, report)?;
        }
        for candidate in candidates {
            let aspect = candidate.group.aspect;
            let of_aspect =
                report.witnesses.iter().filter(|witness| witness.group.aspect == aspect).count();
            let is_explained = aspect == Aspect::Generate && !self.worker.brief.known.is_empty();
            let is_known_cost =
                |group: &Group| group.aspect == aspect && group.row == candidate.group.row;
            if of_aspect >= GROUPS_PER_ASPECT {
                report
                    .notes
                    .insert(format!("there may be more differences in `{aspect}` than are shown"));
            } else if !is_explained
                && (aspect != Aspect::Cost || !self.worker.brief.known.iter().any(is_known_cost))
            {
                self.settle(candidate, saving_root, report)?;
            }
        }
        report.intended = self.intended;
        report.reach = self.reach;
        report.reach.iter_mut().for_each(|reach| reach.reached.clone_from(&reached));
        Ok(())
    }

    /// The groups that the cases with new or changed snapshots show, if those snapshots are true.
    fn shown_by(&self, snapshots: &[PathBuf]) -> Result<Vec<Group>> {
        let seeds = Seeds::find(self.registry, vec![self.root.join("corpus")])?;
        let (mut samples, mut groups) = (Vec::new(), Vec::new());
        for (format, path) in cases_with_true_snapshots(self.registry, self.root, snapshots)? {
            let Ok(codec) = self.registry.find(&format) else { continue };
            let is_witness = path.parent().is_some_and(|folder| folder.ends_with(CHANGES_FOLDER));
            if let Some((Aspect::Cost, stage)) = witness::named_for(&path).filter(|_| is_witness) {
                groups.push(Group { aspect: Aspect::Cost, row: stage.to_owned(), format });
                continue;
            }
            let (aspects, inputs) = witness::inputs_of(self.registry, codec, &seeds, &path)?;
            samples.extend(inputs.iter().map(|input| Sample::new(codec, input, &aspects)));
        }
        groups.extend(self.survey(&samples));
        groups.sort();
        groups.dedup_by(|a, b| (a.aspect, &a.row) == (b.aspect, &b.row) && !a.row.is_empty());
        Ok(groups)
    }

    /// A sample that either version dies on shows nothing, but must not hide the others.
    fn survey(&self, samples: &[Sample]) -> Vec<Group> {
        if samples.is_empty() {
            return Vec::new();
        }
        let patience = INPUT_PATIENCE + Duration::from_millis(20) * samples.len() as u32;
        match self.worker.run(&Job::Survey(samples.to_vec()), patience) {
            Ok(groups) => groups,
            Err(_) if samples.len() == 1 => Vec::new(),
            Err(_) => samples
                .chunks(samples.len().div_ceil(2))
                .flat_map(|half| self.survey(half))
                .collect(),
        }
    }

    /// Reports the witnesses of earlier runs that still differ and are not blessed.
    fn report_saved(
        &mut self,
        codec: &Codec,
        saving_root: &Path,
        report: &mut Report,
    ) -> Result<()> {
        for path in saved::entries(&folder_of(saving_root, codec)) {
            let Some((aspect, row)) = witness::named_for(&path) else { continue };
            let group = Group { aspect, row: row.to_owned(), format: codec.name().to_owned() };
            for input in witness::load(self.registry, codec, &path)?.1 {
                let candidate =
                    Candidate { group: group.clone(), packed: input.pack(), stretch: None };
                let job = Job::Confirm { candidate, shrinks: false };
                if let Ok(Some(confirmed)) = self.worker.run(&job, INPUT_PATIENCE) {
                    self.add(confirmed, &path, None, report);
                }
            }
        }
        Ok(())
    }

    fn settle(
        &mut self,
        candidate: Candidate,
        saving_root: &Path,
        report: &mut Report,
    ) -> Result<()> {
        let codec = self.registry.find(&candidate.group.format)?;
        let size = Input::unpack(&candidate.packed).size();
        let run = |shrinks| {
            self.worker.run(&Job::Confirm { candidate: candidate.clone(), shrinks }, JOB_PATIENCE)
        };
        // A smaller input can kill either version. The candidate itself has been through both.
        let confirmed: Option<Confirmed> = run(true).or_else(|_| run(false))?;
        let Some(confirmed) = confirmed else { return Ok(()) };
        say(format_args!("{}: saving a witness", confirmed.group));
        let (input, folder) = (Input::unpack(&confirmed.packed), folder_of(saving_root, codec));
        let prefix = witness::name_prefix(&confirmed.group);
        // Times vary, so a slow stage would get a new witness from each run.
        let is_earlier = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
        };
        match saved::entries(&folder)
            .into_iter()
            .find(is_earlier)
            .filter(|_| candidate.stretch.is_some())
        {
            Some(path) => self.add(confirmed, &path, None, report),
            None => {
                let path = saved::save(self.registry, &folder, &prefix, Some(codec), &input)?;
                self.add(confirmed, &path, Some(size), report);
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        confirmed: Confirmed,
        path: &Path,
        shrunk_from: Option<usize>,
        report: &mut Report,
    ) {
        let Confirmed { group, packed, description } = confirmed;
        let (path, size) =
            (disk::show(&disk::relative(path, self.root)), Input::unpack(&packed).size());
        self.worker.brief.known.push(group.clone());
        report.witnesses.push(Witness { group, path, size, shrunk_from, description });
    }

    fn is_container(&self, format: &str) -> bool {
        let all = Target::all(self.registry);
        let holds_more =
            |own: &Target| all.iter().any(|other| own.holds(other) && !other.holds(own));
        all.iter().filter(|target| target.name() == format).any(holds_more)
    }
}

fn folder_of(root: &Path, codec: &Codec) -> PathBuf {
    root.join("corpus").join(codec.name()).join(CHANGES_FOLDER)
}
