//! The flag `--onto`, which applies a patch before a command looks at the result.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use opproof_base::patch::MadeFor;
use opproof_base::{Codec, Error, ErrorKind, Registry, Setting, World};

use super::input::Input;
use crate::config::{Configs, FileSettings};
use crate::discover::Overrides;
use crate::exit::{in_file, warn};
use crate::lint::Files;
use crate::{disk, ignored};

/// How many places of code that is left unread are named.
const NAMED_ENTRIES: usize = 8;

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Patches")]
pub(super) struct OntoFlags {
    /// Applies the patch to this file in memory, and works on the result
    #[arg(long, value_name = "FILE")]
    pub(super) onto: Option<PathBuf>,
    /// The patch was made for a ROM with a copier header, and its offsets count that
    #[arg(long, conflicts_with = "unheadered")]
    headered: bool,
    /// The patch was made for a ROM without a copier header
    #[arg(long)]
    unheadered: bool,
}

/// A file with a patch applied to it.
pub(super) struct PatchedFile {
    pub(super) bytes: Vec<u8>,
    /// The format and setting of the base, which hold for the result too.
    pub(super) codec: Option<Codec>,
    pub(super) setting: Setting,
    base: Vec<u8>,
}

impl OntoFlags {
    /// Reads `file`, or with `--onto` the result of applying it.
    pub(super) fn open(
        &self,
        file: &Path,
        overrides: &Overrides,
        registry: &Registry,
    ) -> Result<Input> {
        match &self.onto {
            Some(base) => self.apply(file, base, overrides, registry)?.into_input(file, base),
            None => self.open_alone(file, overrides, registry),
        }
    }

    /// As [`OntoFlags::open`], for a command that would seem to cover all of a patch's code.
    pub(super) fn open_whole(
        &self,
        file: &Path,
        overrides: &Overrides,
        registry: &Registry,
    ) -> Result<Input> {
        let Some(base) = &self.onto else { return self.open_alone(file, overrides, registry) };
        let applied = self.apply(file, base, overrides, registry)?;
        applied.warn_of_unread_code();
        applied.into_input(file, base)
    }

    /// Finds the files under `paths`, or with `--onto` the result of applying the one patch there.
    pub(super) fn find<'r>(
        &self,
        paths: &[PathBuf],
        overrides: &Overrides,
        world: World,
        registry: &'r Registry,
    ) -> Result<Files<'r>> {
        let Some(base) = &self.onto else {
            ensure!(self.made_for() == MadeFor::Unknown, "--headered and --unheadered need --onto");
            return Files::find(paths, overrides, world, registry);
        };
        let [patch] = paths else { bail!("--onto takes one patch at a time") };
        let input = self.open_whole(patch, overrides, registry)?;
        let world = world.replacing(disk::absolute(base), input.bytes, &input.shown);
        let overrides = Overrides { codec: Some(input.codec), options: input.setting.options };
        Files::find(std::slice::from_ref(base), &overrides, world, registry)
    }

    /// Applies the patch in `file` to `base`. The patch's first bytes tell its format.
    pub(super) fn apply(
        &self,
        file: &Path,
        base: &Path,
        overrides: &Overrides,
        registry: &Registry,
    ) -> Result<PatchedFile> {
        let are_both_standard = disk::is_standard(file) && disk::is_standard(base);
        ensure!(!are_both_standard, "only the patch or its base can be standard input");
        let (shown, patch) = (disk::show(file), disk::read_named(file)?);
        let mut patchers = registry.codecs().iter().filter_map(Codec::patcher);
        let Some(patcher) = patchers.find(|patcher| patch.starts_with(patcher.signature())) else {
            let cause = format!("this is no patch; opproof applies {}", patch_names(registry));
            return Err(in_file(&shown)(Error::new(ErrorKind::Signature, 0, cause)).into());
        };
        let base_bytes = disk::read_named(base)?;
        let patched = patcher.apply(&patch, &base_bytes, self.made_for());
        let patched = patched.map_err(in_file(&shown))?;
        patched.warnings.iter().for_each(|warning| warn(format_args!("{shown}: {warning}")));

        let mut configs = Configs::new(registry);
        let forced = overrides.codec.as_ref().filter(|codec| codec.patcher().is_none());
        let FileSettings { codec, mut setting, .. } =
            configs.settings_of_named(&disk::absolute(base), forced)?;
        let of_patch = configs.settings_of(&disk::absolute(file), None)?.setting.options;
        setting.options.entries.extend(of_patch.entries);
        setting.options.override_with(&overrides.options);
        ignored::warn_of_options(&overrides.options, &codec);
        Ok(PatchedFile { bytes: patched.bytes, codec, setting, base: base_bytes })
    }

    fn open_alone(&self, file: &Path, overrides: &Overrides, registry: &Registry) -> Result<Input> {
        let mut input = Input::open(file, overrides, registry)?;
        match (input.codec.patcher(), self.made_for()) {
            (_, MadeFor::Unknown) | (Some(_), MadeFor::Unheadered) => {}
            (Some(patcher), _) => patcher.list_as_headered(&mut input.setting.options),
            (None, _) => bail!("--headered and --unheadered are for patches, and this is none"),
        }
        Ok(input)
    }

    fn made_for(&self) -> MadeFor {
        match (self.headered, self.unheadered) {
            (true, _) => MadeFor::Headered,
            (_, true) => MadeFor::Unheadered,
            _ => MadeFor::Unknown,
        }
    }
}

impl PatchedFile {
    /// It goes by the name of the `patch`, and lies where its `base` does.
    fn into_input(self, patch: &Path, base: &Path) -> Result<Input> {
        let Some(codec) = self.codec else {
            let base = disk::show(base);
            bail!("{base}: its format is not known; name one of `opproof formats` with --format");
        };
        let (shown, path) = (disk::show(patch), Some(disk::absolute(base)));
        Ok(Input { shown, path, bytes: self.bytes, codec, setting: self.setting })
    }

    /// Says where the patch seems to bring code that the decoder does not reach by itself.
    fn warn_of_unread_code(&self) {
        let Some(codec) = &self.codec else { return };
        let entries = codec.hooks(&self.base, &self.bytes, &self.setting.options);
        if entries.is_empty() {
            return;
        }
        let flags = entries.iter().take(NAMED_ENTRIES).map(|entry| format!("--entry {entry:06X}"));
        let more = if entries.len() > NAMED_ENTRIES { " and more, which `diff` shows" } else { "" };
        warn(format_args!(
            "the patch seems to bring code that nothing decoded leads to, so it is left \
             out; to take it in, add {}{more}",
            flags.collect::<Vec<_>>().join(" ")
        ));
    }
}

/// The extensions of the formats of patches, for a message.
pub(super) fn patch_names(registry: &Registry) -> String {
    let formats = registry.codecs().iter().filter(|codec| codec.patcher().is_some());
    formats.map(|codec| format!(".{}", codec.info().extension)).collect::<Vec<_>>().join(" and ")
}
