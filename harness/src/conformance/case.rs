//! One case: where its bytes come from, and what it is checked with.

use std::path::PathBuf;

use opproof_base::laws::{self, Expected, Outcome, Violation};
use opproof_base::trace::Scenario;
use opproof_base::{Codec, Options, Setting, Site, World, text};

use super::workers::PoolWorkers;
use super::{CaseResult, CaseStatus, Failure, Source};
use crate::config::FileSettings;
use crate::discover::FoundFile;
use crate::members::{self, ArchiveMember};
use crate::{disk, panics};

/// A case that has not been read yet.
#[derive(Debug, Clone)]
pub(crate) struct Case {
    /// Its path as reports spell it.
    pub(crate) name: String,
    pub(crate) codec: Codec,
    pub(crate) content: Content,
    /// Where the bytes of its file are, if that is a member of an archive.
    pub(crate) packed: Option<ArchiveMember>,
    pub(crate) setting: Setting,
    pub(crate) source: Source,
    pub(crate) expected: Expected,
    pub(crate) role: Role,
}

/// Where the bytes of a case are.
#[derive(Debug, Clone)]
pub(crate) enum Content {
    /// On disk, with the labels and paths of the scenario files beside it.
    File { path: PathBuf, scenarios: Vec<(String, PathBuf)> },
    /// In memory.
    Bytes(Vec<u8>),
    /// To be made by the format's generator.
    Seeded { seed: u64, index: u64 },
}

/// What a case counts for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It counts for coverage, and has snapshots if the run has a folder for them.
    Proof,
    /// It is a project's real data: its snapshot is a line of digests, and the gate ignores it.
    Digested,
    /// It only has to obey the laws.
    Extra,
}

/// A case with everything read.
#[derive(Debug, Clone)]
pub(crate) struct LoadedCase {
    pub(crate) bytes: Vec<u8>,
    pub(crate) options: Options,
    /// Its own scenario, then one for each scenario file.
    pub(crate) scenarios: Vec<Scenario>,
    /// How its value broke the law `value`, if it was generated.
    unequal_value: Option<Violation>,
}

impl Case {
    /// The case that a file is, if it has a known format.
    pub(crate) fn of(found: FoundFile, role: Role) -> Option<Self> {
        let FoundFile { path, shown, settings, scenarios, packed, .. } = found;
        Some(Self {
            name: shown,
            codec: settings.codec?,
            content: Content::File { path, scenarios },
            packed,
            setting: settings.setting,
            source: settings.source,
            expected: settings.expected,
            role,
        })
    }

    /// The generated case number `index` of a seed, as `opproof generate` makes it too.
    pub(crate) fn seeded(codec: &Codec, seed: u64, index: u64) -> Self {
        Self {
            name: format!("generated/{}/{index:04}.{}", codec.name(), codec.info().extension),
            codec: codec.clone(),
            content: Content::Seeded { seed, index },
            packed: None,
            setting: Setting::default(),
            source: Source::Generated,
            expected: Expected::Valid,
            role: Role::Extra,
        }
    }

    /// What a configuration would have to say of another file to make it such a case.
    pub(crate) fn settings(&self) -> FileSettings {
        let (setting, source, expected) = (self.setting.clone(), self.source, self.expected);
        FileSettings { setting, source, expected, ..FileSettings::new(Some(&self.codec)) }
    }

    /// Whether the first release skipped it, for its format or because it lies in an archive.
    pub(crate) fn is_newer_than_first_release(&self) -> bool {
        self.packed.is_some() || self.codec.info().is_newer_than_first_release
    }

    /// Its result, as long as nothing has failed.
    pub(crate) fn result(&self) -> CaseResult {
        CaseResult {
            path: self.name.clone(),
            format: self.codec.name().to_owned(),
            status: CaseStatus::Passed,
            source: self.source,
            bytes: 0,
            opaque_bytes: 0,
            failure: None,
            vectors: None,
            warnings: Vec::new(),
            judgement: None,
        }
    }

    /// Reads or generates it.
    pub(crate) fn load(&self) -> Result<LoadedCase, Box<Failure>> {
        let loaded = |bytes, setting: Setting, unequal_value| LoadedCase {
            bytes,
            options: setting.options,
            scenarios: vec![setting.scenario],
            unequal_value,
        };
        let unread = |cause: String| Box::new(Failure::new("read", 0, cause));
        match &self.content {
            Content::Bytes(bytes) => Ok(loaded(bytes.clone(), self.setting.clone(), None)),
            &Content::Seeded { seed, index } => {
                let generate = || self.codec.generate_case(seed, index);
                let made = panics::total(generate).map_err(|panic| Failure::from(&panic))?;
                Ok(loaded(made.bytes, made.setting, made.violation))
            }
            Content::File { path, scenarios } => {
                let bytes = members::read(self.packed.as_ref(), path)
                    .map_err(|error| unread(error.to_string()))?;
                let mut loaded = loaded(bytes, self.setting.clone(), None);
                for (_, path) in scenarios {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let read = read_scenario(path).map_err(|e| unread(format!("{name}: {e}")))?;
                    let mut scenario = self.setting.scenario.clone();
                    scenario.override_with(&read);
                    loaded.scenarios.push(scenario);
                }
                Ok(loaded)
            }
        }
    }

    /// The size of its file, or 0 if it has none.
    pub(super) fn size_on_disk(&self) -> u64 {
        let Content::File { path, .. } = &self.content else { return 0 };
        let on_disk = || path.metadata().map_or(0, |metadata| metadata.len());
        self.packed.as_ref().map_or_else(on_disk, |member| member.size() as u64)
    }

    /// Where it lies.
    pub(crate) fn site<'w>(&'w self, world: &'w World) -> Site<'w> {
        match &self.content {
            Content::File { path, .. } => world.site(path),
            Content::Bytes(_) | Content::Seeded { .. } => Site::alone(),
        }
    }

    /// Applies every law. A panic breaks the law `total`.
    pub(crate) fn check(&self, loaded: &LoadedCase, site: Site<'_>) -> Outcome {
        let broken = |violation| {
            let mut outcome = Outcome::default();
            outcome.violation = Some(violation);
            outcome
        };
        if let Some(violation) = &loaded.unequal_value {
            return broken(violation.clone());
        }
        let mut case = laws::Case::new(&self.codec, &loaded.bytes, &loaded.options);
        (case.scenarios, case.expected, case.site) = (&loaded.scenarios, self.expected, site);
        case.workers = Some(&PoolWorkers);
        panics::total(|| laws::check(&case)).unwrap_or_else(broken)
    }
}

fn read_scenario(path: &std::path::Path) -> anyhow::Result<Scenario> {
    Ok(Scenario::parse(&text::decode(&disk::read_regular(path)?)?)?)
}
