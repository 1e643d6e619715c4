//! `opproof diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use opproof_base::trace::Scenario;
use opproof_base::{Registry, Runs};

use super::diff_patch;
use crate::cli::flags::{FormatFlags, OutputFlags, ScenarioFlags, WorldFlags};
use crate::config::{Configs, FileSettings};
use crate::diff::{self, Comparer, Difference, Version};
use crate::discover::Overrides;
use crate::exit::warn;
use crate::{Status, disk, ignored, members};

/// How git names the side of a file that was added or removed, on every system.
const NO_FILE: &str = "/dev/null";

/// Compares two files or folders by meaning
#[derive(Debug, Args)]
#[command(
    override_usage = "opproof diff [OPTIONS] <OLD> <NEW>",
    after_help = "Example:\n  opproof diff original/_fb0x05.fbs my-mod/_fb0x05.fbs\n\n\
        It also takes the arguments that git gives an external diff:\n  \
        git config diff.opproof.command \"opproof diff --\""
)]
pub(super) struct Diff {
    /// The old and the new file or folder; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Also writes the change of any two files as a patch, in the format that its name tells
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// Makes the versions of files, with what `opproof.toml` and the flags say of them.
struct Reader<'r> {
    configs: Configs<'r>,
    overrides: Overrides,
}

impl Diff {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        let scenario = self.scenario.over(&Scenario::default())?;
        let comparer = Comparer { world: self.world.world()?.into(), scenario };
        let overrides = self.format.overrides(registry)?;
        let mut reader = Reader { configs: Configs::new(registry), overrides };
        let is_called_by_git = std::env::var_os("GIT_DIFF_PATH_COUNTER").is_some();
        let are_two_files = self.paths.len() == 2 && !self.paths.iter().all(|path| path.is_dir());
        ensure!(self.patch.is_none() || are_two_files, "--patch needs two files");
        let difference = match &self.paths[..] {
            [old, new] if old.is_dir() && new.is_dir() => {
                diff::compare_folders([old, new], &reader.overrides, &comparer, registry)?
            }
            [old, new] => {
                let [old, new] = reader.read_both(old, new)?;
                match &self.patch {
                    Some(path) => diff_patch::write(path, [&old, &new], registry)?,
                    // Files of no known format are worth naming if they differ, and prove nothing
                    // if they do not.
                    None => ensure!(
                        old.codec.is_some() || new.codec.is_some() || old.bytes != new.bytes,
                        "{}: its format is not known; name one of `opproof formats` with --format",
                        opproof_base::text::printable(&new.shown)
                    ),
                }
                self.warn_of_unused([&old, &new], &reader.overrides, &comparer, registry);
                diff::compare_versions([Some(old), Some(new)], &comparer, registry)
            }
            [unmerged] if is_called_by_git => {
                warn(format_args!("{} is unmerged", disk::show(unmerged)));
                return Ok(Status::Success);
            }
            [name, old, _, old_mode, new, _, new_mode, rest @ ..] if rest.len() <= 2 => {
                let sides = [("a", name, old), ("b", rest.first().unwrap_or(name), new)];
                let notes = git_notes(name, [old_mode, new_mode], rest);
                return self.for_git(sides, notes, &mut reader, &comparer);
            }
            _ => bail!("name two files or two folders, as in `opproof diff OLD NEW`"),
        };
        self.write(&difference)?;
        Ok(Status::of(difference.equal))
    }

    /// Warns of the flags that do nothing for two files.
    fn warn_of_unused(
        &self,
        versions: [&Version; 2],
        overrides: &Overrides,
        comparer: &Comparer,
        registry: &Registry,
    ) {
        let codecs = || versions.into_iter().flat_map(|version| &version.codec);
        ignored::warn_of_options(&overrides.options, codecs());
        self.world.warn_of_unused(codecs(), registry);
        let Some(codec) = codecs().next() else { return };
        ignored::keys(&comparer.scenario, codec).for_each(warn);
        // A part can also be a member of an archive, or the place at which a trace starts.
        let selects_listing = !members::is_folder_format(codec) && codec.info().runs != Runs::Whole;
        if let Some(part) = comparer.scenario.part().filter(|_| selects_listing)
            && !comparer.selects(versions.map(Some))
        {
            warn(format_args!("--select: neither file has a part `{part}`"));
        }
    }

    /// Git aborts on any status but 0. Each side has its prefix, its real path and its content.
    fn for_git(
        &self,
        sides: [(&str, &PathBuf, &PathBuf); 2],
        notes: Vec<String>,
        reader: &mut Reader<'_>,
        comparer: &Comparer,
    ) -> Result<Status> {
        let [old, new] = sides.map(|(prefix, name, content)| {
            let read = || {
                let settings = reader.settings_of(name).unwrap_or_else(|error| {
                    warn(format_args!("{error:#}"));
                    FileSettings::new(None)
                });
                let shown = format!("{prefix}/{}", disk::show(name));
                let bytes = disk::read_named(&disk::absolute(content))?;
                anyhow::Ok(reader.version(shown, name, bytes, settings))
            };
            (content.as_os_str() != NO_FILE).then(read).transpose()
        });
        // Git's pager shows colours, but to us it is a pipe like any other.
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if is_set("GIT_PAGER_IN_USE") && !is_set("NO_COLOR") {
            anstream::ColorChoice::Always.write_global();
        }
        match (old, new) {
            (Ok(old), Ok(new)) if !notes.is_empty() => {
                let diff = comparer.compare_noted(old.as_ref(), new.as_ref(), notes);
                self.write(&Difference::new(vec![diff], 0))?;
            }
            (Ok(old), Ok(new)) => self.write(&diff::compare_versions(
                [old, new],
                comparer,
                reader.configs.registry(),
            ))?,
            (Err(error), _) | (_, Err(error)) => warn(format_args!("{error:#}")),
        }
        Ok(Status::Success)
    }

    fn write(&self, difference: &Difference) -> Result<()> {
        match self.output.json {
            true => self.output.write_json(difference),
            false => self.output.write_styled(&diff::text(difference)),
        }
    }
}

impl Reader<'_> {
    fn read_both(&mut self, old: &Path, new: &Path) -> Result<[Version; 2]> {
        let are_both_standard = disk::is_standard(old) && disk::is_standard(new);
        ensure!(!are_both_standard, "only one side can be standard input");
        Ok([self.read(&beside(old, new))?, self.read(&beside(new, old))?])
    }

    fn read(&mut self, path: &Path) -> Result<Version> {
        let (bytes, settings) =
            match members::named_member(path, &self.overrides, &mut self.configs)? {
                Some(member) => (members::unpack(&member)?, member.settings),
                None => (disk::read_named(path)?, self.settings_of(path)?),
            };
        Ok(self.version(disk::show(path), path, bytes, settings))
    }

    fn settings_of(&mut self, path: &Path) -> Result<FileSettings> {
        self.configs.settings_of_named(&disk::absolute(path), self.overrides.codec.as_ref())
    }

    fn version(
        &self,
        shown: String,
        path: &Path,
        bytes: Vec<u8>,
        settings: FileSettings,
    ) -> Version {
        let FileSettings { codec, mut setting, .. } = settings;
        setting.options.override_with(&self.overrides.options);
        Version { shown, path: disk::absolute(path), bytes, codec, setting }
    }
}

/// What git tells of a change beside the content. A game can go by a file's name and folder.
///
/// For a rename or a copy, `rest` holds the new name and the lines of git's own header.
fn git_notes(name: &Path, modes: [&PathBuf; 2], rest: &[PathBuf]) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(new_name) = rest.first().filter(|new_name| *new_name != name) {
        let header = rest.get(1).map(|header| header.to_string_lossy()).unwrap_or_default();
        let how = if header.contains("copy from ") { "copied" } else { "renamed" };
        notes.push(format!("{how} from {} to {}", disk::show(name), disk::show(new_name)));
    }
    // The mode of a side with no file is a dot.
    let [old, new] = modes.map(|mode| mode.to_string_lossy());
    if old != new && old != "." && new != "." {
        notes.push(format!("its mode changes from {old} to {new}"));
    }
    notes
}

/// Against a file, a folder stands for its file of the same name.
fn beside(path: &Path, other: &Path) -> PathBuf {
    match other.file_name() {
        Some(name) if path.is_dir() && other.exists() => path.join(name),
        _ => path.to_owned(),
    }
}
