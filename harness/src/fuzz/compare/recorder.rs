//! The side of a comparison that runs inside libFuzzer: it notes the first input of each group.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use opproof_base::text::printable;
use opproof_base::{Codec, Registry};
use serde::{Deserialize, Serialize};

use super::Host;
use super::cost::{Stretch, thread_time};
use super::group::Group;
use super::versions::{Comparison, Versions};
use super::wire::Aspect;
use super::wording::Wording;
use crate::disk;
use crate::fuzz::harness::REWORDED;
use crate::fuzz::input::{Input, Kind};

/// The most groups of one aspect that a format gives. More would only bury the first ones.
pub(super) const GROUPS_PER_ASPECT: usize = 4;
/// How many reworded messages of one target are logged.
const REWORDINGS: usize = 2;
/// The search for slow work gets a seventh of the time.
const COST_SHARE: u32 = 7;
/// Larger files are not stretched, since their own cost would hide the growth.
const STRETCHED_BYTES: usize = 2048;
const CANDIDATE: &str = "candidate";
pub(super) const SKIPPED: &str = "skipped";

/// What the processes of a comparison are told.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Brief {
    pub(super) base_library: Option<PathBuf>,
    pub(crate) wording: Wording,
    /// The groups that are intended, or have their witness.
    pub(super) known: Vec<Group>,
    /// The blocks of the changed lines.
    pub(crate) watched: Vec<u32>,
    /// The blocks that lie near those.
    pub(crate) nearby: Vec<u32>,
    /// The folder that gets each [`Candidate`], and has the inputs that the base dies on.
    pub(super) inbox: PathBuf,
}

/// An input that differs, as the fuzzer found it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub(super) group: Group,
    pub(super) packed: Vec<u8>,
    /// How to stretch it, if it is its cost that differs.
    pub(super) stretch: Option<Stretch>,
}

/// Compares the inputs of one format.
pub(crate) struct Recorder<'r> {
    versions: Versions<'r>,
    codec: Codec,
    known: Vec<Group>,
    /// The aspect of each group that this format has given.
    found: Vec<Aspect>,
    inbox: PathBuf,
    skipped: BTreeSet<String>,
    rewordings: usize,
    cost_time: Duration,
}

impl Brief {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&disk::read_named(path)?)?)
    }

    /// The two versions, if there is a base.
    pub(super) fn versions<'r>(
        &self,
        registry: &'r Registry,
        host: &dyn Host,
    ) -> Result<Option<Versions<'r>>> {
        let base =
            self.base_library.as_deref().map(|library| host.load_base(library)).transpose()?;
        Ok(base.map(|base| Versions::new(registry, base, self.wording.clone())))
    }

    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let read = |path: PathBuf| serde_json::from_slice(&fs::read(path).ok()?).ok();
        self.inbox_files(CANDIDATE).filter_map(read).collect()
    }

    pub(super) fn has_candidates(&self) -> bool {
        self.inbox_files(CANDIDATE).next().is_some()
    }

    fn inbox_files(&self, extension: &str) -> impl Iterator<Item = PathBuf> {
        let paths =
            fs::read_dir(&self.inbox).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(move |path| path.extension().is_some_and(|own| own == extension))
    }
}

impl<'r> Recorder<'r> {
    /// The recorder of a format, if there is a base and that has the format too.
    pub(crate) fn new(
        registry: &'r Registry,
        codec: &Codec,
        brief: &Brief,
        host: &dyn Host,
    ) -> Result<Option<Self>> {
        let Some(versions) = brief.versions(registry, host)? else { return Ok(None) };
        let earlier: Vec<_> = brief.candidates().into_iter().map(|found| found.group).collect();
        let stem = |path: PathBuf| Some(path.file_stem()?.to_str()?.to_owned());
        let rows = Input::default()
            .ask(codec, &[Aspect::Rows], false, |request| (versions.base)(&request.pack()));
        Ok((!rows.is_empty()).then(|| Self {
            versions,
            codec: codec.clone(),
            found: earlier.iter().filter(|g| g.format == codec.name()).map(|g| g.aspect).collect(),
            known: [&brief.known[..], &earlier].concat(),
            inbox: brief.inbox.clone(),
            skipped: brief.inbox_files(SKIPPED).filter_map(stem).collect(),
            rewordings: 0,
            cost_time: Duration::ZERO,
        }))
    }

    /// Compares an input, and notes it if it differs in a new way.
    pub(crate) fn compare(&mut self, input: &Input) {
        if self.skips(input) {
            return;
        }
        let generated =
            (input.kind == Kind::Generated).then(|| input.to_case(&self.codec)).flatten();
        let file = generated.as_ref().unwrap_or(input);
        let comparison = self.versions.compare(&self.codec, file, input.kind.aspects());
        if let Some((old, new)) =
            comparison.reworded.as_ref().filter(|_| self.rewordings < REWORDINGS)
        {
            self.rewordings += 1;
            eprintln!("{REWORDED}`{}` is now `{}`", printable(old), printable(new));
        }
        self.note_difference(&comparison, file);
        // Most changes to a format also change what is generated, which then says nothing new.
        if generated.is_some() && comparison.differences.is_empty() && self.known.is_empty() {
            let comparison = self.versions.compare(&self.codec, input, &[Aspect::Generate]);
            self.note_difference(&comparison, input);
        }
    }

    fn note_difference(&mut self, comparison: &Comparison, input: &Input) {
        let difference = comparison.unexplained(&self.codec, &self.known);
        if let Some(group) = difference.and_then(|found| found.groups(self.codec.name()).next()) {
            self.note(Candidate { group, packed: input.pack(), stretch: None });
        }
    }

    /// Looks whether work on a stretched copy of the input has become slow, if there is time.
    pub(crate) fn compare_cost(&mut self, input: &Input) {
        let is_small_file = input.kind.is_file() && input.body.literal.len() <= STRETCHED_BYTES;
        if !is_small_file || self.found.contains(&Aspect::Cost) || self.skips(input) {
            return;
        }
        let started = thread_time();
        if self.cost_time * COST_SHARE > started {
            return;
        }
        let seed = started.as_nanos() as u64;
        if let Some(stretch) = self.versions.find_slow_stage(&self.codec, input, seed) {
            let (row, format) = (stretch.stage.to_string(), self.codec.name().to_owned());
            let group = Group { aspect: Aspect::Cost, row, format };
            self.note(Candidate { group, packed: input.pack(), stretch: Some(stretch) });
        }
        self.cost_time += thread_time() - started;
    }

    fn skips(&self, input: &Input) -> bool {
        !self.skipped.is_empty() && self.skipped.contains(&input.digest())
    }

    fn note(&mut self, candidate: Candidate) {
        let aspect = candidate.group.aspect;
        if self.found.iter().filter(|&&found| found == aspect).count() >= GROUPS_PER_ASPECT {
            return;
        }
        let name = format!("{}-{}.{CANDIDATE}", std::process::id(), self.found.len());
        let json = serde_json::to_vec(&candidate).expect("a candidate is plain data");
        // Going on without it would hide a difference.
        disk::write(&self.inbox.join(name), &json).expect("the campaign has made the inbox");
        self.found.push(aspect);
        self.known.push(candidate.group);
    }
}
