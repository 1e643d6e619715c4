//! `opproof.toml`: what a folder says of the files in and below it.

mod describe;
mod unused;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, anyhow};
use opproof_base::archive::ReadAt;
use opproof_base::laws::{Expected, Rejection};
use opproof_base::text::{self, CodePage};
use opproof_base::trace::Scenario;
use opproof_base::{Codec, Error, ErrorKind, Registry, Setting};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::disk;
use crate::disk_file::DiskFile;
use crate::exit::warn;
use crate::globs::{self, GlobList};

pub(crate) use describe::{describe, rule_text};

pub(crate) const FILE_NAME: &str = "opproof.toml";
const VERSION: u32 = 1;

/// Where a case comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// A game or a mod.
    #[default]
    Real,
    /// It was written for the test.
    Written,
    /// A generator or a fuzzer.
    Generated,
}

/// What holds for one file, once all rules are applied.
#[derive(Debug, Clone)]
pub(crate) struct FileSettings {
    pub(crate) codec: Option<Codec>,
    pub(crate) setting: Setting,
    pub(crate) source: Source,
    pub(crate) expected: Expected,
    /// The lint rules that are not reported.
    pub(crate) allowed: Vec<String>,
}

/// Finds the nearest `opproof.toml` of each file, and reads each of them once.
pub(crate) struct Configs<'r> {
    registry: &'r Registry,
    by_folder: HashMap<PathBuf, Option<Arc<Config>>>,
}

/// One `opproof.toml`, checked.
#[derive(Debug)]
pub(crate) struct Config {
    folder: PathBuf,
    rules: Vec<Rule>,
    /// The rules that name one file, by its path in lower case. `generate` writes thousands.
    by_path: HashMap<String, Vec<usize>>,
    /// The other rules, in the order of `globs`.
    by_glob: Vec<usize>,
    globs: GlobList,
}

#[derive(Debug)]
struct Rule {
    codec: Option<Codec>,
    code_page: Option<CodePage>,
    command_rows: Option<Vec<String>>,
    keys: RuleKeys,
    /// Whether a file of this run matches it.
    has_matched: AtomicBool,
    /// Whether it has a meaning for such a file.
    has_applied: AtomicBool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileKeys {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    files: Vec<RuleKeys>,
}

/// Read first, since a newer version may have keys that this one does not know.
#[derive(Deserialize)]
struct VersionKey {
    version: Option<Spanned<u32>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleKeys {
    glob: Spanned<String>,
    format: Option<Spanned<String>>,
    origin: Option<u32>,
    entries: Option<Vec<u32>>,
    table: Option<u8>,
    code_page: Option<Spanned<String>>,
    commands: Option<Spanned<String>>,
    source: Option<Source>,
    set: Option<Scenario>,
    reject: Option<Rejection>,
    may_reject: Option<bool>,
    allow: Option<Vec<Spanned<String>>>,
    inherit: Option<bool>,
}

impl<'r> Configs<'r> {
    pub(crate) fn new(registry: &'r Registry) -> Self {
        Self { registry, by_folder: HashMap::new() }
    }

    pub(crate) fn registry(&self) -> &'r Registry {
        self.registry
    }

    /// What holds for the file at an absolute path. `forced` overrides its format.
    pub(crate) fn settings_of(
        &mut self,
        path: &Path,
        forced: Option<&Codec>,
    ) -> Result<FileSettings> {
        let config = self.nearest(path.parent().unwrap_or(path))?;
        let rules: Vec<_> = config.iter().flat_map(|config| config.rules_for(path)).collect();
        let first = rules.iter().rposition(|rule| rule.keys.inherit == Some(false)).unwrap_or(0);
        let configured = rules[first..].iter().rev().find_map(|rule| rule.codec.as_ref());
        let codec = forced.or(configured).or_else(|| recognise(self.registry, path));
        let mut settings = FileSettings::new(codec);
        if let Some((codec, name)) = codec.zip(path.file_name()) {
            settings.setting.options = codec.options_from_name(&name.to_string_lossy());
        }
        rules[first..].iter().for_each(|rule| rule.apply(&mut settings));
        for rule in rules {
            rule.has_matched.store(true, Relaxed);
            rule.has_applied.fetch_or(codec.is_some() || rule.keys.allow.is_some(), Relaxed);
        }
        Ok(settings)
    }

    /// As [`Configs::settings_of`], for a file that the user named. Warns if it is not what it is
    /// taken for.
    pub(crate) fn settings_of_named(
        &mut self,
        path: &Path,
        forced: Option<&Codec>,
    ) -> Result<FileSettings> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let known = self.settings_of(path, None)?.codec.map(|codec| codec.name());
        let by_name = self.registry.recognise(path).map(Codec::name);
        match (forced.map(Codec::name), known, by_name) {
            (Some(forced), Some(known), _) if forced != known => {
                warn(format_args!("{name} is a {known} file, but --format reads it as {forced}"));
            }
            (None, None, Some(format)) => warn(format_args!(
                "{name} has the name of a {format} file but not its signature; if it is one, it is cut short or damaged"
            )),
            _ => {}
        }
        self.settings_of(path, forced)
    }

    /// Reads the configuration that holds in a folder, so that its rules are known to be in use.
    pub(crate) fn enter(&mut self, folder: &Path) -> Result<()> {
        self.nearest(folder).map(drop)
    }

    fn nearest(&mut self, folder: &Path) -> Result<Option<Arc<Config>>> {
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let file = folder.join(FILE_NAME);
        let config = match folder.parent() {
            _ if file.exists() => Some(Arc::new(Config::read(&file, folder, self.registry)?)),
            Some(parent) => self.nearest(parent)?,
            None => None,
        };
        self.by_folder.insert(folder.to_owned(), config.clone());
        Ok(config)
    }
}

impl FileSettings {
    /// What holds for a file that no rule names.
    pub(crate) fn new(codec: Option<&Codec>) -> Self {
        let (setting, source, allowed) = Default::default();
        Self { codec: codec.cloned(), setting, source, expected: Expected::Valid, allowed }
    }

    /// What holds for a file that a generator or a fuzzer has made.
    pub(crate) fn generated(codec: &Codec, setting: Setting) -> Self {
        Self { setting, source: Source::Generated, ..Self::new(Some(codec)) }
    }
}

impl Config {
    fn read(file: &Path, folder: &Path, registry: &Registry) -> Result<Self> {
        let shown = disk::show(file);
        let bytes = disk::read_regular(file).with_context(|| format!("cannot read {shown}"))?;
        let read_beside = |name: &str| {
            disk::read_regular(&folder.join(name.replace('\\', "/"))).map_err(|e| e.to_string())
        };
        Self::parse(&bytes, folder, registry, &read_beside).map_err(|e| anyhow!("{shown}: {e}"))
    }

    /// Checks the bytes of a file that lies in `folder`. `read_beside` gives the files it names.
    pub(crate) fn parse(
        bytes: &[u8],
        folder: &Path,
        registry: &Registry,
        read_beside: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, Error> {
        let text = text::decode(bytes)?;
        let check_all = || {
            let FileKeys { files, .. } = versioned(&text, VERSION)?;
            let rules = files.into_iter().map(|keys| Rule::check(keys, registry, read_beside));
            Self::new(folder, rules.collect::<Result<_, _>>()?)
        };
        check_all().map_err(|error| error.located_in(&text))
    }

    fn new(folder: &Path, rules: Vec<Rule>) -> Result<Self, Error> {
        let mut by_path = HashMap::<_, Vec<_>>::new();
        let (mut by_glob, mut globs) = (Vec::new(), Vec::new());
        for (index, rule) in rules.iter().enumerate() {
            if rule.pattern().contains(globs::SPECIAL) {
                let glob = globs::glob(rule.pattern());
                globs.push(glob.map_err(|cause| wrong(rule.keys.glob.span(), cause))?);
                by_glob.push(index);
            } else {
                by_path.entry(rule.pattern().to_ascii_lowercase()).or_default().push(index);
            }
        }
        let globs = GlobList::new(globs).map_err(|cause| wrong(0..0, cause))?;
        Ok(Self { folder: folder.to_owned(), rules, by_path, by_glob, globs })
    }

    fn rules_for(&self, path: &Path) -> impl Iterator<Item = &Rule> {
        self.rule_indices(path).into_iter().map(|index| &self.rules[index])
    }

    /// The places in `rules` of those that match an absolute path, in order.
    fn rule_indices(&self, path: &Path) -> Vec<usize> {
        let below = path.strip_prefix(&self.folder).unwrap_or(path);
        let named = self.by_path.get(&disk::show(below).to_ascii_lowercase());
        let matched = self.globs.matches(below).into_iter().map(|glob| self.by_glob[glob]);
        let mut indices: Vec<_> = matched.chain(named.into_iter().flatten().copied()).collect();
        indices.sort_unstable();
        indices
    }
}

impl Rule {
    fn check(
        keys: RuleKeys,
        registry: &Registry,
        read_beside: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, Error> {
        let find = |name: &Spanned<String>| {
            registry.find(name.get_ref()).cloned().map_err(|error| error.at(name.span().start))
        };
        let code_page = |label: &Spanned<String>| {
            label.get_ref().parse().map_err(|cause: String| wrong(label.span(), cause))
        };
        let command_rows = |name: &Spanned<String>| {
            let unread = |cause| wrong(name.span(), format!("cannot read {name}: {cause}"));
            let bytes = read_beside(name.get_ref()).map_err(unread)?;
            let text = text::decode(&bytes).map_err(|error| unread(error.to_string()))?;
            let rows = text.split(['\r', '\n']).filter(|row| !row.trim().is_empty());
            Ok::<_, Error>(rows.map(str::to_owned).collect())
        };
        let lint_rules = || {
            let of_games = registry.games().flat_map(|game| game.rules());
            of_games.chain(crate::COMMON_LINT_RULES).map(|rule| rule.name)
        };
        for name in keys.allow.iter().flatten() {
            let (at, name) = (name.span().start, name.get_ref());
            if !lint_rules().any(|known| known == name) {
                return Err(Error::unknown_name(at, "lint rule", name, lint_rules()));
            }
        }
        Ok(Self {
            codec: keys.format.as_ref().map(find).transpose()?,
            code_page: keys.code_page.as_ref().map(code_page).transpose()?,
            command_rows: keys.commands.as_ref().map(command_rows).transpose()?,
            keys,
            has_matched: AtomicBool::new(false),
            has_applied: AtomicBool::new(false),
        })
    }

    fn pattern(&self) -> &str {
        let written = self.keys.glob.get_ref();
        written.strip_prefix("./").unwrap_or(written)
    }

    fn apply(&self, settings: &mut FileSettings) {
        let (keys, options) = (&self.keys, &mut settings.setting.options);
        options.origin = keys.origin.or(options.origin);
        options.table = keys.table.or(options.table);
        options.code_page = self.code_page.or(options.code_page);
        keys.entries.iter().for_each(|entries| options.entries.clone_from(entries));
        self.command_rows.iter().for_each(|rows| options.command_rows.clone_from(rows));
        keys.set.iter().for_each(|set| settings.setting.scenario.override_with(set));
        settings.source = keys.source.unwrap_or(settings.source);
        settings.expected = match (keys.reject, keys.may_reject) {
            (Some(rejection), _) => Expected::Rejected(rejection),
            (None, Some(true)) => Expected::Anything,
            (None, Some(false)) => Expected::Valid,
            (None, None) => settings.expected,
        };
        if let Some(allow) = &keys.allow {
            settings.allowed = allow.iter().map(|name| name.get_ref().clone()).collect();
        }
    }
}

/// Whether a path names an `opproof.toml`.
pub(crate) fn is_config(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == FILE_NAME)
}

/// The format that a file's name tells, unless the file is there and lacks that format's signature.
fn recognise<'r>(registry: &'r Registry, path: &Path) -> Option<&'r Codec> {
    let may_be_signed =
        |check: fn(&dyn ReadAt) -> bool| DiskFile::open(path).map_or(true, |file| check(&file));
    registry.recognise(path).filter(|codec| codec.info().has_signature.is_none_or(may_be_signed))
}

/// Reads TOML whose key `version`, if it has one, must be `known`.
pub(crate) fn versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Error> {
    let misread = |e: toml::de::Error| wrong(e.span().unwrap_or_default(), e.message());
    let VersionKey { version } = toml::from_str(text).map_err(misread)?;
    if let Some(version) = version.filter(|version| *version.get_ref() != known) {
        let cause = format!("this is version {version}; this opproof reads {known}");
        return Err(wrong(version.span(), cause));
    }
    toml::from_str(text).map_err(misread)
}

fn wrong(span: Range<usize>, cause: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Syntax, span.start, text::printable(cause.as_ref().trim()))
}
