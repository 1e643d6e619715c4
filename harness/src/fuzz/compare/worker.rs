//! Work that runs the code of either version, in a child process, since that code may hang or abort.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use opproof_base::{Codec, Registry};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::to_vec;

use super::cost::thread_time;
use super::group::Group;
use super::recorder::{Brief, Candidate};
use super::versions::{Base, Versions};
use super::wire::Aspect;
use crate::fuzz::input::Input;
use crate::fuzz::triage;
use crate::process::Supervised;
use crate::{disk, panics};

/// Names the file of the job that a program is started for.
const JOB_VARIABLE: &str = "OPPROOF_FUZZ_JOB";
/// The processor time after which the smallest witness so far is the result.
const SHRINK_TIME: Duration = Duration::from_secs(6);

/// What a comparison needs of the program that it runs in, and safe Rust cannot give.
pub trait Host {
    /// Loads the library that [`Change::base_library`](super::Change::base_library) names.
    fn load_base(&self, library: &Path) -> Result<Base>;

    /// For each source file, the numbers of the basic blocks that each line has gone into.
    /// It is `None` if the program has no counters or no debug information.
    fn locate(&self, _sources: &[PathBuf]) -> Option<Vec<BTreeMap<u32, Vec<u32>>>> {
        None
    }

    /// Those of the blocks that have run since libFuzzer began the present input.
    fn reached(&self, _blocks: &[u32]) -> Vec<u32> {
        Vec::new()
    }
}

/// A program that calls [`serve_job`] when it starts.
#[derive(Debug, Clone)]
pub struct Worker {
    program: PathBuf,
    pub(super) brief: Brief,
}

/// A packed input of a format, and what to look at.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Sample {
    pub(super) format: String,
    pub(super) packed: Vec<u8>,
    pub(super) aspects: Vec<Aspect>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Job {
    /// Gives every [`Group`] that the samples show.
    Survey(Vec<Sample>),
    /// Gives what [`Host::locate`] does.
    Locate(Vec<PathBuf>),
    /// Gives a candidate as [`Confirmed`], unless it does not differ or is explained.
    Confirm { candidate: Candidate, shrinks: bool },
    /// Gives the base's answer to a sample, as it is.
    AskBase(Sample),
}

/// A difference that has been seen again in a process of its own.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Confirmed {
    pub(super) group: Group,
    pub(super) packed: Vec<u8>,
    /// Before and after, for people.
    pub(super) description: String,
}

/// Does the job that this program was started for. Returns false if there is none.
pub fn serve_job(registry: &Registry, host: &dyn Host) -> Result<bool> {
    let Some(path) = env::var_os(JOB_VARIABLE).map(PathBuf::from) else { return Ok(false) };
    let (brief, job): (Brief, Job) = serde_json::from_slice(&disk::read_named(&path)?)?;
    let versions = || brief.versions(registry, host)?.context("there is no base");
    let base_answer = |sample: &Sample| {
        let (base, input) = (versions()?.base, Input::unpack(&sample.packed));
        let codec = registry.find(&sample.format)?;
        anyhow::Ok(input.ask(codec, &sample.aspects, true, |request| base(&request.pack())))
    };
    let answer = match job {
        Job::Survey(samples) => to_vec(&survey(&versions()?, &samples)?),
        Job::Locate(sources) => to_vec(&host.locate(&sources)),
        Job::Confirm { candidate, shrinks } => {
            let codec = registry.find(&candidate.group.format)?;
            to_vec(&confirm(&versions()?, codec, &brief.known, candidate, shrinks))
        }
        Job::AskBase(sample) => to_vec(&base_answer(&sample)?),
    };
    disk::write(&path, &answer?).map(|()| true)
}

fn survey(versions: &Versions<'_>, samples: &[Sample]) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for Sample { format, packed, aspects } in samples {
        let (codec, input) = (versions.registry.find(format)?, Input::unpack(packed));
        let differences = versions.compare(codec, &input, aspects).differences;
        // No snapshot can excuse a stored listing that breaks.
        let mut shown = differences.iter().filter(|found| found.aspect != Aspect::Stored);
        let misreading = shown.clone().find(|found| found.aspect <= Aspect::Listing);
        match misreading {
            Some(first) => groups.extend(first.groups(format)),
            None => groups.extend(shown.by_ref().flat_map(|found| found.groups(format))),
        }
    }
    Ok(groups)
}

fn confirm(
    versions: &Versions<'_>,
    codec: &Codec,
    known: &[Group],
    Candidate { group, packed, stretch }: Candidate,
    shrinks: bool,
) -> Option<Confirmed> {
    let mut input = Input::unpack(&packed);
    if let Some(stretch) = stretch {
        let (file, growth) = versions.smallest_slow_file(codec, &input, stretch)?;
        return Some(Confirmed { group, packed: file.pack(), description: growth.to_string() });
    }
    let aspects = group.aspect.with_its_causes();
    let group_of = |input: &Input| {
        let comparison = panics::catch(|| versions.compare(codec, input, &aspects)).ok()?;
        let found =
            comparison.unexplained(codec, known).filter(|found| found.aspect == group.aspect);
        found?.groups(codec.name()).next()
    };
    group_of(&input)?;
    if shrinks {
        let deadline = thread_time() + SHRINK_TIME;
        let mut differs = |input: &Input| thread_time() < deadline && group_of(input).is_some();
        input = triage::shrink_input(versions.registry, Some(codec), input, &mut differs);
    }
    let description = versions.describe(codec, &input, group.aspect);
    Some(Confirmed { group: group_of(&input)?, packed: input.pack(), description })
}

impl Worker {
    /// A worker that can ask the base whose library is given.
    pub fn new(program: impl Into<PathBuf>, base_library: Option<PathBuf>) -> Self {
        Self { program: program.into(), brief: Brief { base_library, ..Brief::default() } }
    }

    /// The answer to a job. It is an error if the child dies or takes more processor time.
    pub(super) fn run<T: DeserializeOwned>(&self, job: &Job, patience: Duration) -> Result<T> {
        let folder = tempfile::tempdir()?;
        let [path, log] = ["job", "log"].map(|name| folder.path().join(name));
        fs::write(&path, to_vec(&(&self.brief, job))?)?;
        let mut command = Command::new(&self.program);
        command.env(JOB_VARIABLE, &path).env_remove("RUST_BACKTRACE");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(&log)?);
        let mut child = Supervised::spawn(command).context("cannot start a worker")?;
        let Some(status) = child.wait(|child| child.used() > patience || child.has_stalled())?
        else {
            bail!("there is no result after {patience:?} of work");
        };
        ensure!(status.success(), "{status}: {}", String::from_utf8_lossy(&fs::read(log)?).trim());
        serde_json::from_slice(&fs::read(path)?).context("the worker gave no answer")
    }
}

impl Sample {
    pub(super) fn new(codec: &Codec, input: &Input, aspects: &[Aspect]) -> Self {
        Self { format: codec.name().to_owned(), packed: input.pack(), aspects: aspects.to_vec() }
    }
}
