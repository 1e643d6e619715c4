//! Decides which cases a run has.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use opproof_base::{Codec, Registry};

use super::case::{Case, Content, Role};
use super::mods::ModCase;
use super::snapshots::Snapshots;
use super::{CaseResult, CaseStatus, Failure, Shard, Source, identity};
use crate::config::Configs;
use crate::discover::{Discovery, Overrides, Root};
use crate::disk;
use crate::exit::{warn, warn_of_each};
use crate::globs::{self, GlobList};

/// The generated cases of a format in one run, unless its files are large.
const GENERATED_CASES: usize = 300;
/// The rough total size of a format's generated cases, so that one with large files gets fewer.
const GENERATED_BYTES: usize = 2 << 20;

/// How many globs one filter stands for.
const PATTERNS: usize = 2;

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
    /// The project, if all of it is replayed.
    pub(crate) whole: Option<Project>,
    /// The folders that could not be looked into.
    pub(crate) unreadable: Vec<CaseResult>,
    /// The files of no known format.
    pub(crate) skipped: Vec<String>,
    pub(crate) snapshots: Option<Snapshots>,
    pub(crate) orphans: Vec<PathBuf>,
    pub(crate) has_gate: bool,
    pub(crate) shard: Option<Shard>,
    /// The digest of all shards' cases, if this is one shard.
    pub(crate) all_cases: Option<String>,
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
        let mut snapshots = snapshots.map(|(folder, mirrored)| {
            Snapshots::open(&folder, mirrored.as_deref(), &root_paths, selection.bless)
        });

        let (mut plan, mut configs) = (Self::default(), Configs::new(registry));
        // In a whole project, `--format` only picks cases: it never forces a format on a file.
        let only = selection.overrides.codec.as_ref().filter(|_| whole.is_some());
        let mut overrides = selection.overrides.clone();
        overrides.codec.take_if(|_| whole.is_some());
        let except = snapshots.as_ref().map(Snapshots::folder);
        let mut discovery = Discovery::with_members(&roots, except, &overrides, &mut configs)?;
        configs.warn_of_unused_rules();
        if whole.is_none() {
            discovery.refuse_empty_roots(&overrides)?;
        }
        let closed = discovery.found.iter().filter(|file| file.closed.is_some());
        let closed: Vec<_> = closed.map(|folder| folder.path.clone()).collect();
        if let Some(project) = project.filter(|_| selection.snapshots.is_none()) {
            plan.mods = ModCase::take_from(&mut discovery.found, &project.corpus());
        } else if let Some(snapshots) = snapshots.as_ref().filter(|it| it.has_lint_snapshots()) {
            // Only a project's run writes those, so the folder of cases is laid out as its corpus.
            plan.mods = ModCase::take_from(&mut discovery.found, snapshots.mirrored());
        }
        plan.add(discovery, Role::Proof);
        if let Some(snapshots) = snapshots.as_mut().filter(|_| project.is_none()) {
            snapshots.allow_for_upgrade(&plan.cases);
        }
        if selection.paths.iter().any(|path| disk::is_standard(path)) {
            plan.cases.push(standard_input(&overrides)?);
            if snapshots.is_some() {
                warn("standard input has no name, so it is held against no snapshot");
            }
        }

        let is_whole = selection.filters.is_empty() && selection.overrides.codec.is_none();
        if let Some(snapshots) = snapshots.as_ref().filter(|_| is_whole) {
            plan.orphans = snapshots.orphans(&plan.cases, &root_paths, &closed);
            plan.orphans.retain(|path| plan.mods.iter().all(|m| m.snapshot(snapshots) != *path));
        }
        if let Some(project) = whole {
            plan.add_real(project, &overrides, &mut configs)?;
            plan.cases.extend(registry.codecs().iter().flat_map(|c| generated(c, project.seed)));
            (plan.has_gate, plan.whole) = (is_whole, is_whole.then(|| project.clone()));
        }
        plan.snapshots = snapshots;
        plan.cases.retain(|case| only.is_none_or(|only| only.name() == case.codec.name()));
        plan.mods.retain(|case| only.is_none_or(|only| only.name() == case.format));
        plan.narrow(selection)
    }

    /// Keeps the cases that the filters match, and of those the shard's share.
    pub(crate) fn narrow(mut self, selection: &Selection) -> Result<Self> {
        if self.cases.is_empty() && self.mods.is_empty() && self.unreadable.is_empty() {
            bail!("no file of a known format was found; `opproof formats` lists them");
        }
        if !selection.filters.is_empty() {
            self.filter(&selection.filters)?;
        }
        if let Some(Shard { index, count }) = selection.shard {
            self.all_cases = Some(identity::of_cases(&self.cases));
            self.retain(|place, _| place % count == index - 1);
        }
        self.shard = selection.shard;
        Ok(self)
    }

    /// Keeps the cases that any filter matches. Each filter must match one.
    fn filter(&mut self, filters: &[String]) -> Result<()> {
        let globs = filters.iter().flat_map(|filter| filter_patterns(filter));
        let globs = globs.map(|pattern| globs::glob(&pattern)).collect::<Result<_, _>>();
        let globs = globs.and_then(GlobList::new).map_err(|cause| anyhow!("--filter: {cause}"))?;
        let matches = |name: &str| globs.matches(Path::new(name));

        let folders = self.unreadable.iter().map(|folder| &folder.path);
        warn_of_each(
            folders.clone().filter(|folder| matches(folder).is_empty()).map(|folder| {
                format!("{folder} cannot be read, so no case in it can match a filter")
            }),
        );
        let names = self.cases.iter().map(|case| &case.name).chain(folders);
        let names = names.chain(self.mods.iter().map(|case| &case.name));
        let mut is_used = vec![false; filters.len()];
        names.flat_map(|name| matches(name)).for_each(|glob| is_used[glob / PATTERNS] = true);
        if let Some(unused) = is_used.iter().position(|is_used| !is_used) {
            bail!("no case matches the filter `{}`", filters[unused]);
        }
        self.retain(|_, name| !matches(name).is_empty());
        Ok(())
    }

    fn add(&mut self, discovery: Discovery, role: Role) {
        warn_of_each(discovery.unused_scenarios.iter().map(|scenario| {
            format!("{scenario} is not used: no file of a known format beside it has its name")
        }));
        self.cases.reserve(discovery.found.len());
        for file in discovery.found {
            match &file.closed {
                Some(cause) => self.unreadable.push(unreadable(&file.shown, cause)),
                None if file.settings.codec.is_none() => self.skipped.push(file.shown),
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
                let roots = [project.root_at(real.clone())];
                let discovery = Discovery::with_members(&roots, None, overrides, configs)?;
                discovery.refuse_empty_roots(overrides).context("OPPROOF_REAL")?;
                self.add(discovery, Role::Digested);
                return Ok(());
            }
            Some(real) => {
                let cause = format!("OPPROOF_REAL is {}, which does not exist", disk::show(real));
                warn(&cause);
                cause
            }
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
fn filter_patterns(filter: &str) -> [String; PATTERNS] {
    let filter = filter.trim_start_matches("./").trim_end_matches('/');
    let anywhere = if filter.starts_with('/') { "" } else { "**/" };
    ["", "/**"].map(|below| format!("{anywhere}{filter}{below}"))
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
