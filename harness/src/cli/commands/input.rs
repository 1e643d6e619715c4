//! The one file that a command works on.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use opproof_base::{Codec, Document, Error, Registry, Setting, Site, World};

use crate::config::{Configs, FileSettings};
use crate::discover::Overrides;
use crate::exit::in_file;
use crate::{disk, ignored, members};

/// What stands before the name of a program that is built into a game.
const BUILTIN: &str = "default:";

/// A file that has been read, with its format and setting.
#[derive(Debug)]
pub(crate) struct Input {
    /// Its name in messages.
    pub(crate) shown: String,
    /// Its absolute path, if it lies on disk.
    pub(crate) path: Option<PathBuf>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) codec: Codec,
    pub(crate) setting: Setting,
}

impl Input {
    /// Reads a file, standard input for `-`, or a built-in program for `default:NAME`.
    pub(crate) fn open(file: &Path, overrides: &Overrides, registry: &Registry) -> Result<Self> {
        let shown = disk::show(file);
        if let Some(name) = shown.strip_prefix(BUILTIN).filter(|_| !file.exists()) {
            return Self::builtin(name, registry);
        }
        let mut configs = Configs::new(registry);
        let member = members::named_member(file, overrides, &mut configs)?;
        let bytes = match &member {
            Some(member) => members::unpack(member)?,
            None => disk::read_named(file)?,
        };
        let path = (!disk::is_standard(file)).then(|| disk::absolute(file));
        let FileSettings { codec, mut setting, .. } = match (member, &path) {
            (Some(member), _) => member.settings,
            (None, Some(path)) => configs.settings_of_named(path, overrides.codec.as_ref())?,
            (None, None) => FileSettings::new(overrides.codec.as_ref()),
        };
        let Some(codec) = codec else {
            bail!("{shown}: its format is not known; name one of `opproof formats` with --format");
        };
        ignored::warn_of_options(&overrides.options, [&codec]);
        setting.options.override_with(&overrides.options);
        Ok(Self { shown, path, bytes, codec, setting })
    }

    pub(crate) fn decode(&self) -> Result<Document<'_>> {
        Ok(self.codec.decode(&self.bytes, &self.setting.options).map_err(in_file(&self.shown))?)
    }

    pub(crate) fn site<'w>(&'w self, world: &'w World) -> Site<'w> {
        // Standard input has no files around it, but the folders that the user named still count.
        world.site(self.path.as_deref().unwrap_or(Path::new("-")))
    }

    fn builtin(name: &str, registry: &Registry) -> Result<Self> {
        let codecs = registry.codecs().iter();
        let all: Vec<_> =
            codecs.flat_map(|c| c.builtins().into_iter().map(move |b| (c, b))).collect();
        let found = all.iter().find(|(_, builtin)| builtin.name.eq_ignore_ascii_case(name));
        let (codec, builtin) = found.ok_or_else(|| {
            let names = all.iter().map(|(_, builtin)| builtin.name);
            let error = Error::unknown_name(0, "built-in program", name, names.clone());
            anyhow!("{} (there are: {})", error.message(), names.collect::<Vec<_>>().join(", "))
        })?;
        let mut setting = Setting::default();
        setting.scenario = builtin.scenario.clone();
        let shown = format!("{BUILTIN}{name}");
        // It lies nowhere, but the folders that the user named must still be found.
        let path = Some(disk::absolute(Path::new(&shown)));
        Ok(Self { shown, path, bytes: builtin.bytes.clone(), codec: (*codec).clone(), setting })
    }
}
