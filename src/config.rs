//! `opproof.toml`: what a folder says of the files in and below it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use globset::{GlobBuilder, GlobMatcher};
use opproof_core::laws::{Expected, Rejection};
use opproof_core::text::{self, CodePage};
use opproof_core::trace::Scenario;
use opproof_core::{Codec, DecodeOption, Error, ErrorKind, Registry, Setting};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::disk;

pub(crate) const FILE_NAME: &str = "opproof.toml";
const VERSION: u32 = 1;
const RULE_HEAD: &str = "\n[[files]]";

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
pub(crate) struct Settled {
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
    /// The other rules.
    by_glob: Vec<(usize, GlobMatcher)>,
}

#[derive(Debug)]
struct Rule {
    codec: Option<Codec>,
    code_page: Option<CodePage>,
    command_rows: Option<Vec<String>>,
    keys: RuleKeys,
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
}

impl<'r> Configs<'r> {
    pub(crate) fn new(registry: &'r Registry) -> Self {
        Self { registry, by_folder: HashMap::new() }
    }

    /// What holds for the file at an absolute path. `forced` overrides its format.
    pub(crate) fn settle(&mut self, path: &Path, forced: Option<&Codec>) -> Result<Settled> {
        let config = self.nearest(path.parent().unwrap_or(path))?;
        let rules: Vec<_> = config.iter().flat_map(|config| config.rules_for(path)).collect();
        let configured = rules.iter().rev().find_map(|rule| rule.codec.as_ref());
        let codec = forced.or(configured).or_else(|| self.registry.recognise(path));
        let mut settled = Settled::new(codec);
        if let Some((codec, name)) = codec.zip(path.file_name()) {
            settled.setting.options = codec.options_from_name(&name.to_string_lossy());
        }
        rules.iter().for_each(|rule| rule.apply(&mut settled));
        Ok(settled)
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

impl Settled {
    /// What holds for a file that no rule names.
    pub(crate) fn new(codec: Option<&Codec>) -> Self {
        let (setting, source, allowed) = Default::default();
        Self { codec: codec.cloned(), setting, source, expected: Expected::Valid, allowed }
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
        let (rules, by_path, by_glob) = Default::default();
        let mut config = Self { folder: folder.to_owned(), rules, by_path, by_glob };
        let mut add_all = || {
            let FileKeys { files, .. } = versioned(&text, VERSION)?;
            files
                .into_iter()
                .try_for_each(|keys| config.add(Rule::check(keys, registry, read_beside)?))
        };
        add_all().map_err(|error| error.located_in(&text))?;
        Ok(config)
    }

    fn add(&mut self, rule: Rule) -> Result<(), Error> {
        let (index, written) = (self.rules.len(), &rule.keys.glob);
        let pattern = written.get_ref().strip_prefix("./").unwrap_or(written.get_ref());
        if pattern.contains(['*', '?', '[', ']', '{', '}', '\\']) {
            self.by_glob
                .push((index, glob(pattern).map_err(|cause| wrong(written.span(), cause))?));
        } else {
            self.by_path.entry(pattern.to_ascii_lowercase()).or_default().push(index);
        }
        self.rules.push(rule);
        Ok(())
    }

    fn rules_for<'c>(&'c self, path: &'c Path) -> impl Iterator<Item = &'c Rule> {
        let below = path.strip_prefix(&self.folder).unwrap_or(path);
        let named = self.by_path.get(&disk::show(below).to_ascii_lowercase());
        let matched = self.by_glob.iter().filter(|(_, glob)| glob.is_match(below));
        let mut indices: Vec<_> = matched.map(|&(index, _)| index).collect();
        indices.extend(named.into_iter().flatten());
        indices.sort_unstable();
        indices.into_iter().map(|index| &self.rules[index])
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
        })
    }

    fn apply(&self, settled: &mut Settled) {
        let (keys, options) = (&self.keys, &mut settled.setting.options);
        options.origin = keys.origin.or(options.origin);
        options.table = keys.table.or(options.table);
        options.code_page = self.code_page.or(options.code_page);
        keys.entries.iter().for_each(|entries| options.entries.clone_from(entries));
        self.command_rows.iter().for_each(|rows| options.command_rows.clone_from(rows));
        keys.set.iter().for_each(|set| settled.setting.scenario.override_with(set));
        settled.source = keys.source.unwrap_or(settled.source);
        settled.expected = match (keys.reject, keys.may_reject) {
            (Some(rejection), _) => Expected::Rejected(rejection),
            (None, Some(true)) => Expected::Anything,
            (None, Some(false)) => Expected::Valid,
            (None, None) => settled.expected,
        };
        if let Some(allow) = &keys.allow {
            settled.allowed = allow.iter().map(|name| name.get_ref().clone()).collect();
        }
    }
}

/// Whether a path names an `opproof.toml`.
pub(crate) fn is_config(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == FILE_NAME)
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

/// A glob that matches in any letter case, and whose `*` stops at `/`.
pub(crate) fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let mut builder = GlobBuilder::new(pattern);
    let glob = builder.literal_separator(true).case_insensitive(true).build();
    let glob = glob.map_err(|error| error.to_string())?;
    // Unlike a lone matcher, a set reports a pattern that is too large for it.
    globset::GlobSet::new([&glob]).map_err(|error| error.to_string())?;
    Ok(glob.compile_matcher())
}

/// The text of a `[[files]]` rule that gives one file its format, options and scenario.
pub(crate) fn rule_text(file: &str, codec: &Codec, setting: &Setting, source: Source) -> String {
    let option_line = |(option, values): (DecodeOption, Vec<String>)| {
        let (key, values) = (option.key(), values.join(", "));
        match option {
            DecodeOption::Entries => Some(format!("{key} = [{values}]")),
            DecodeOption::CodePage => Some(format!("{key} = \"{values}\"")),
            // A rule names the file that holds them.
            DecodeOption::CommandRows => None,
            _ => Some(format!("{key} = {values}")),
        }
    };
    let set = toml::Table::from(setting.scenario.clone());
    let lines = [
        Some(RULE_HEAD.to_owned()),
        Some(format!("glob = {}", toml::Value::from(globset::escape(file)))),
        Some(format!("format = \"{}\"", codec.name())),
        Some(format!("source = \"{}\"", format!("{source:?}").to_lowercase())),
    ];
    let options = setting.options.iter().map(option_line);
    let set = (!set.is_empty()).then(|| format!("set = {}", toml::Value::Table(set)));
    lines.into_iter().chain(options).chain([set]).flatten().map(|line| line + "\n").collect()
}

/// Appends to a folder's `opproof.toml` the rules that it does not have yet.
pub(crate) fn add_rules(folder: &Path, rules: &[String]) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let old = match path.exists() {
        true => text::decode(&disk::read_named(&path)?)?.into_owned(),
        false => format!("version = {VERSION}\n"),
    };
    let known: HashSet<_> = old.split(RULE_HEAD).collect();
    let is_new = |rule: &&str| !known.contains(rule.trim_start_matches(RULE_HEAD));
    let new: String = rules.iter().map(String::as_str).filter(is_new).collect();
    disk::write_with_folders(&path, (old + &new).as_bytes())
}

fn wrong(span: Range<usize>, cause: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Syntax, span.start, text::printable(cause.as_ref().trim()))
}
