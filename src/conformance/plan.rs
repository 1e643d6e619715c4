//! Decides which cases a run has.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use globset::GlobMatcher;
use opproof_core::{Codec, Registry};

use super::case::{Case, Content, Role};
use super::mods::ModCase;
use super::snapshots::Snapshots;
use super::{CaseResult, CaseStatus, Failure, Shard, Source, digests};
use crate::config::{self, Configs};
use crate::discover::{Found, Overrides, Root, discover};
use crate::disk;

/// The generated cases of a format in one run, unless its files are large.
const GENERATED_CASES: usize = 300;
/// A format with large files gets so many cases that they have about this size together.
const GENERATED_BYTES: usize = 2 << 20;

/// A repository of formats: its committed cases, their snapshots, and the gate over them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Project {
    /// The folder that holds `corpus/` and `snapshots/`.
    pub root: PathBuf,
    /// A folder of real files, whose snapshots hold only digests.
    pub real: Option<PathBuf>,
    /// The seed of the generated cases.
    pub seed: u64,
    /// The command that starts a run, for messages.
    pub command: String,
}

/// What the user asked to have replayed.
#[derive(Debug, Default)]
pub(crate) struct Selection {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) overrides: Overrides,
    pub(crate) filters: Vec<String>,
    pub(crate) shard: Option<Shard>,
    pub(crate) snapshots: Option<PathBuf>,
    pub(crate) bless: bool,
}

/// The cases of a run, and what the run is held to as a whole.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(crate) cases: Vec<Case>,
    /// The cases of a project that are small mods.
    pub(crate) mods: Vec<ModCase>,
    /// The folders that could not be looked into.
    pub(crate) unreadable: Vec<CaseResult>,
    /// The files of no known format.
    pub(crate) skipped: Vec<String>,
    pub(crate) snapshots: Option<Snapshots>,
    pub(crate) orphans: Vec<PathBuf>,
    pub(crate) has_gate: bool,
    pub(crate) shard: Option<Shard>,
    /// What the run leaves unchecked.
    pub(crate) notes: Vec<String>,
}

impl Project {
    /// The project in `root`. `OPPROOF_REAL`, taken from there if it is relative, names its real files.
    pub fn new(root: impl AsRef<Path>, command: impl Into<String>) -> Self {
        let root = disk::absolute(root.as_ref());
        let real = std::env::var_os("OPPROOF_REAL").filter(|folder| !folder.is_empty());
        let real = real.map(|folder| disk::absolute(&root.join(folder)));
        Self { root, real, seed: 0, command: command.into() }
    }

    fn corpus(&self) -> PathBuf {
        self.root.join("corpus")
    }

    fn root_at(&self, path: PathBuf) -> Root {
        Root { shown: disk::relative(&path, &self.root), path }
    }
}

impl Plan {
    /// Finds the cases. A project with no paths given is replayed whole.
    pub(crate) fn new(
        selection: &Selection,
        project: Option<&Project>,
        registry: &Registry,
    ) -> Result<Self> {
        let whole = project.filter(|_| selection.paths.is_empty());
        let named = selection.paths.iter().filter(|path| !disk::is_standard(path));
        let mut roots: Vec<_> = named.map(|path| Root::typed(path)).collect();
        roots.extend(whole.map(|project| project.root_at(project.corpus())));
        let root_paths: Vec<_> = roots.iter().map(|root| root.path.clone()).collect();

        let snapshots = match (&selection.snapshots, project) {
            (Some(folder), _) => Some((folder.clone(), None)),
            (None, Some(project)) => Some((project.root.join("snapshots"), Some(project.corpus()))),
            (None, None) if selection.bless => bail!("--bless needs --snapshots DIR"),
            (None, None) => None,
        };
        let snapshots = snapshots.map(|(folder, mirrored)| {
            Snapshots::open(&folder, mirrored.as_deref(), &root_paths, selection.bless)
        });

        let (mut plan, mut configs) = (Self::default(), Configs::new(registry));
        // In a whole project, `--format` only picks cases: it never forces a format on a file.
        let only = selection.overrides.codec.as_ref().filter(|_| whole.is_some());
        let mut overrides = selection.overrides.clone();
        overrides.codec.take_if(|_| whole.is_some());
        let except = snapshots.as_ref().map(Snapshots::folder);
        let mut found = discover(&roots, except, &overrides, &mut configs)?;
        if let Some(project) = project.filter(|_| selection.snapshots.is_none()) {
            plan.mods = ModCase::take_from(&mut found, &project.corpus());
        }
        plan.add(found, Role::Proof);
        if selection.paths.iter().any(|path| disk::is_standard(path)) {
            plan.cases.push(standard_input(&overrides)?);
        }

        let is_whole = selection.filters.is_empty() && selection.overrides.codec.is_none();
        if let Some(snapshots) = snapshots.as_ref().filter(|_| is_whole) {
            let real = snapshots.folder().join(digests::FOLDER);
            let keep = if project.is_some() { real } else { PathBuf::from("-") };
            plan.orphans = snapshots.orphans(&plan.cases, &root_paths, &keep);
            plan.orphans.retain(|path| plan.mods.iter().all(|m| m.snapshot(snapshots) != *path));
        }
        if let Some(project) = whole {
            plan.add_real(project, &overrides, &mut configs)?;
            plan.cases.extend(registry.codecs().iter().flat_map(|c| generated(c, project.seed)));
            plan.has_gate = is_whole;
        }
        plan.snapshots = snapshots;
        plan.cases.retain(|case| only.is_none_or(|only| only.name() == case.codec.name()));
        plan.mods.retain(|case| only.is_none_or(|only| only.name() == case.format));
        plan.narrow(selection)
    }

    /// Keeps the cases that the filters match, and of those the shard's share.
    pub(crate) fn narrow(mut self, selection: &Selection) -> Result<Self> {
        let filters: Vec<_> = selection.filters.iter().map(|f| filter(f)).collect::<Result<_>>()?;
        if !filters.is_empty() {
            self.retain(|_, name| filters.iter().flatten().any(|glob| glob.is_match(name)));
        }
        if self.cases.is_empty() && self.mods.is_empty() && self.unreadable.is_empty() {
            match selection.filters.is_empty() {
                true => bail!("no file of a known format was found; `opproof formats` lists them"),
                false => bail!("no case matches the filter"),
            }
        }
        if let Some(Shard { index, count }) = selection.shard {
            self.retain(|place, _| place % count == index - 1);
        }
        self.shard = selection.shard;
        Ok(self)
    }

    fn add(&mut self, found: Vec<Found>, role: Role) {
        self.cases.reserve(found.len());
        for file in found {
            match &file.closed {
                Some(cause) => self.unreadable.push(unreadable(&file.shown, cause)),
                None if file.settled.codec.is_none() => self.skipped.push(file.shown),
                None => self.cases.extend(Case::of(file, role)),
            }
        }
    }

    fn add_real(
        &mut self,
        project: &Project,
        overrides: &Overrides,
        configs: &mut Configs<'_>,
    ) -> Result<()> {
        let cause = match &project.real {
            Some(real) if real.exists() => {
                let found = discover(&[project.root_at(real.clone())], None, overrides, configs)?;
                self.add(found, Role::Digested);
                return Ok(());
            }
            Some(real) => format!("OPPROOF_REAL is {}, which does not exist", disk::show(real)),
            None => "OPPROOF_REAL is not set".to_owned(),
        };
        self.notes.push(format!("real data was not checked: {cause}"));
        Ok(())
    }

    /// Keeps the cases and files for which `keep` holds, given their place in their list and name.
    fn retain(&mut self, keep: impl Fn(usize, &str) -> bool) {
        fn retain<T>(items: &mut Vec<T>, name: fn(&T) -> &str, keep: impl Fn(usize, &str) -> bool) {
            let mut places = 0..;
            items.retain(|item| places.next().is_some_and(|place| keep(place, name(item))));
        }
        retain(&mut self.cases, |case| &case.name, &keep);
        retain(&mut self.mods, |case| &case.name, &keep);
        retain(&mut self.unreadable, |folder| &folder.path, &keep);
        retain(&mut self.skipped, |name| name, &keep);
    }
}

/// A filter matches the end of a case's path, or a folder above it.
fn filter(pattern: &str) -> Result<[GlobMatcher; 2]> {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let anywhere = if pattern.starts_with('/') { "" } else { "**/" };
    let glob = |below| {
        config::glob(&format!("{anywhere}{pattern}{below}")).map_err(|e| anyhow!("--filter: {e}"))
    };
    Ok([glob("")?, glob("/**")?])
}

fn generated(codec: &Codec, seed: u64) -> impl Iterator<Item = Case> {
    const SAMPLE: usize = 2;
    let case = move |index: usize| Case::seeded(codec, seed, index as u64);
    let size = |index| case(index).load().map_or(0, |loaded| loaded.bytes.len());
    let usual_size = (0..SAMPLE).map(size).sum::<usize>() / SAMPLE;
    (0..(GENERATED_BYTES / usual_size.max(1)).clamp(SAMPLE, GENERATED_CASES)).map(case)
}

fn standard_input(overrides: &Overrides) -> Result<Case> {
    let Some(codec) = &overrides.codec else { bail!("standard input needs --format NAME") };
    let mut case = Case::seeded(codec, 0, 0);
    (case.name, case.source, case.role) = ("-".to_owned(), Source::Real, Role::Proof);
    case.content = Content::Bytes(disk::read_named(Path::new("-"))?);
    case.setting.options = overrides.options.clone();
    Ok(case)
}

fn unreadable(folder: &str, cause: &str) -> CaseResult {
    CaseResult {
        path: folder.to_owned(),
        format: "folder".to_owned(),
        status: CaseStatus::Failed,
        source: Source::Real,
        bytes: 0,
        opaque_bytes: 0,
        failure: Some(Box::new(Failure::new("read", 0, cause))),
        vectors: None,
        warnings: Vec::new(),
        judgement: None,
    }
}
