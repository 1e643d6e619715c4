//! The inputs that a fuzzer starts from. Making them runs no code of a format.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opproof_base::trace::Scenario;
use opproof_base::{Dice, Registry};
use walkdir::WalkDir;

use super::input::{Input, Kind};
use super::{Target, saved};
use crate::conformance::LINT_FOLDER;
use crate::discover::FoundFile;
use crate::{config, disk};

/// The generated files that each format starts with.
const GENERATED: u64 = 8;
/// Larger files make a fuzzer crawl.
const SEED_BYTES: u64 = 8 << 20;

/// A folder with more files of one format holds cases of it, and these are no neighbours.
const FILES_OF_ONE_FORMAT: usize = 6;
/// A folder with more other files is no small mod.
pub(super) const NEIGHBOURS: usize = 32;

/// The files of some folders, found once for all targets.
pub(crate) struct Seeds {
    folders: Vec<PathBuf>,
    files: Vec<FoundFile>,
}

/// Writes the seeds that the `corpus/` below `root` gives for each target to `folder/TARGET/`.
pub fn export_seeds(registry: &Registry, root: &Path, folder: &Path) -> Result<()> {
    let seeds = Seeds::find(registry, vec![root.join("corpus")])?;
    for target in Target::all(registry) {
        seeds.write(&target, None, &folder.join(target.name()))?;
    }
    Ok(())
}

impl Seeds {
    pub(crate) fn find(registry: &Registry, folders: Vec<PathBuf>) -> Result<Self> {
        let mut files = Vec::new();
        for folder in &folders {
            files.extend(saved::files_in(registry, folder)?);
        }
        files.retain(|file| fs::metadata(&file.path).is_ok_and(|m| m.len() <= SEED_BYTES));
        Ok(Self { folders, files })
    }

    /// Writes the seeds of a target into a folder, and gives the size of the largest.
    pub(super) fn write(
        &self,
        target: &Target,
        kind: Option<Kind>,
        folder: &Path,
    ) -> Result<usize> {
        fs::create_dir_all(folder)?;
        let mut largest = 0;
        for (index, input) in self.inputs(target, kind)?.iter().enumerate() {
            let packed = input.pack();
            largest = largest.max(packed.len());
            fs::write(folder.join(format!("seed-{index}")), packed)?;
        }
        Ok(largest)
    }

    fn inputs(&self, target: &Target, kind: Option<Kind>) -> Result<Vec<Input>> {
        let texts = |paths: Vec<PathBuf>| {
            let text = |path: &PathBuf| Ok(Input::new(Kind::Text, &disk::read_named(path)?));
            paths.iter().map(text).collect::<Result<Vec<_>>>()
        };
        match target {
            Target::Format(codec) => self.of_format(codec.name(), kind),
            Target::Config => texts(self.named(|name| name == config::FILE_NAME)),
            Target::Scenario => {
                let mut inputs = texts(self.named(|name| name.ends_with(".scenario.toml")))?;
                let sets = self.files.iter().map(|file| file.settings.setting.scenario.to_string());
                let sets: std::collections::BTreeSet<_> = sets.collect();
                inputs.extend(sets.iter().map(|set| Input::new(Kind::Text, set.as_bytes())));
                Ok(inputs)
            }
            // A reader's files have no format, and lie beside the cases of its game.
            Target::Reader { game, .. } => {
                let is_of_game = |file: &&FoundFile| {
                    let mut below = self.folders.iter().flat_map(|f| file.path.strip_prefix(f));
                    below.any(|path| path.to_string_lossy().starts_with(game))
                };
                let unknown = self.files.iter().filter(|file| file.settings.codec.is_none());
                texts(unknown.filter(is_of_game).map(|file| file.path.clone()).collect())
            }
        }
    }

    fn of_format(&self, name: &str, kind: Option<Kind>) -> Result<Vec<Input>> {
        let generated = |index| Input::new(Kind::Generated, &Dice::entropy(0, index));
        let mut inputs: Vec<_> = (0..GENERATED).map(generated).collect();
        let is_own =
            |file: &&FoundFile| file.settings.codec.as_ref().is_some_and(|c| c.name() == name);
        for file in self.files.iter().filter(is_own) {
            let cases = self.of_file(file)?;
            inputs.extend([
                saved::alone(file)?.with_kind(Kind::Bytes),
                cases[0].with_kind(Kind::Tools),
            ]);
            inputs.extend(cases);
        }
        // Where only files are wanted, the mutator still generates some.
        if let Some(kind) = kind.filter(|kind| kind.is_file()) {
            inputs.retain(|input| input.kind.is_file());
            inputs.iter_mut().for_each(|input| input.kind = kind);
        }
        Ok(inputs)
    }

    /// The inputs of the case at `path`, one for each of its scenarios.
    pub(super) fn of_case(&self, path: &Path) -> Result<Vec<Input>> {
        self.files
            .iter()
            .find(|file| file.path == path)
            .map_or(Ok(Vec::new()), |file| self.of_file(file))
    }

    fn of_file(&self, file: &FoundFile) -> Result<Vec<Input>> {
        let mut inputs = vec![self.with_neighbours(file)?];
        for (_, path) in &file.scenarios {
            let mut scenario = file.settings.setting.scenario.clone();
            scenario.override_with(&Scenario::parse(&fs::read_to_string(path)?)?);
            let mut other = inputs[0].clone();
            other.set_scenario(&scenario);
            inputs.push(other);
        }
        Ok(inputs)
    }

    /// A folder such as `FORMAT/valid/TOPIC` is a mod if it has files of other kinds, or is linted.
    fn with_neighbours(&self, file: &FoundFile) -> Result<Input> {
        let is_topic =
            |folder: &&Path| self.folders.iter().any(|top| folder.ancestors().nth(3) == Some(top));
        let Some(root) = file.path.ancestors().skip(1).find(is_topic) else {
            return saved::alone(file);
        };
        let is_table =
            |other: &FoundFile| other.path.extension().is_some_and(|own| own == saved::COMMANDS);
        let inside =
            self.files.iter().filter(|other| other.path.starts_with(root) && !is_table(other));
        let (mut alike, others): (Vec<_>, Vec<_>) =
            inside.partition(|other| saved::format_of(other) == saved::format_of(file));
        let is_linted = root.parent().is_some_and(|parent| parent.ends_with(LINT_FOLDER));
        if others.is_empty() && !is_linted || others.len() > NEIGHBOURS {
            return saved::alone(file);
        }
        if alike.len() > FILES_OF_ONE_FORMAT {
            alike.clear();
        }
        saved::in_mod(file, alike.into_iter().chain(others), root)
    }

    fn named(&self, fits: fn(&str) -> bool) -> Vec<PathBuf> {
        let walk = |folder| WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let all = self.folders.iter().flat_map(walk);
        all.filter(|e| fits(&e.file_name().to_string_lossy())).map(|e| e.into_path()).collect()
    }
}
