//! Adds rules for the files that opproof writes, so that they can be replayed where they lie.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use opproof_base::laws::Expected;
use opproof_base::{Codec, DecodeOption, Registry, Setting, text};
use walkdir::WalkDir;

use super::{Configs, FILE_NAME, FileSettings, Source, VERSION};
use crate::disk;

/// Makes each file in `folder`, given by its name, have the settings that it is described with.
///
/// Returns the `opproof.toml` that was changed, if one had to be. That is the folder's own, unless
/// a new one would hide rules of the one above from files that they apply to.
pub(crate) fn describe(
    folder: &Path,
    files: &[(String, FileSettings)],
    registry: &Registry,
) -> Result<Option<PathBuf>> {
    let folder = disk::absolute(folder);
    let mut configs = Configs::new(registry);
    let nearest = configs.nearest(&folder)?;
    let is_written = |path: &Path| files.iter().any(|(name, _)| folder.join(name) == path);
    let config = nearest.filter(|config| {
        let entries = WalkDir::new(&folder).follow_links(true).into_iter().flatten();
        let mut others = entries.filter(|entry| !entry.file_type().is_dir());
        config.folder == folder
            || others.any(|file| {
                !config.rule_indices(file.path()).is_empty() && !is_written(file.path())
            })
    });
    let home = config.as_ref().map_or(&folder, |config| &config.folder);

    let (mut rules, mut is_needed) = (String::new(), false);
    for (name, wanted) in files {
        let path = folder.join(name);
        let is_right = is_same(&configs.settings_of(&path, None)?, wanted);
        is_needed |= !is_right;
        // A new configuration hides the rules above, so then it must describe every file.
        if !is_right || config.is_none() {
            let has_rules = config.iter().any(|config| !config.rule_indices(&path).is_empty());
            rules += &rule(&path, home, wanted, has_rules)?;
        }
    }
    if !is_needed {
        return Ok(None);
    }
    append(home, &rules, registry).map(Some)
}

fn is_same(actual: &FileSettings, wanted: &FileSettings) -> bool {
    let essence = |settings: &FileSettings| {
        let format = settings.codec.as_ref().map(|codec| codec.name());
        let scenario = toml::Table::from(settings.setting.scenario.clone());
        (format, settings.setting.options.clone(), scenario, settings.expected)
    };
    let keeps_source = wanted.source != Source::Generated || actual.source == wanted.source;
    keeps_source && essence(actual) == essence(wanted)
}

/// The rule for one file. Its own command rows are written into a file beside it.
fn rule(path: &Path, home: &Path, wanted: &FileSettings, has_rules: bool) -> Result<String> {
    let Some(codec) = &wanted.codec else { return Ok(String::new()) };
    let name = disk::show(&disk::relative(path, home));
    let mut rule = rule_text(&name, codec, &wanted.setting, wanted.source);
    if let rows @ [_, ..] = &wanted.setting.options.command_rows[..] {
        let table = format!("{name}.commands.tsv");
        disk::write_with_folders(&home.join(&table), (rows.join("\n") + "\n").as_bytes())?;
        _ = writeln!(rule, "commands = {}", toml::Value::from(table));
    }
    match wanted.expected {
        Expected::Rejected(error) => {
            _ = writeln!(rule, "reject = {}", toml::Value::try_from(error)?);
        }
        Expected::Anything => rule += "may_reject = true\n",
        _ => {}
    }
    rule.extend(has_rules.then_some("inherit = false\n"));
    Ok(rule)
}

fn append(folder: &Path, rules: &str, registry: &Registry) -> Result<PathBuf> {
    let path = folder.join(FILE_NAME);
    let mut text = match path.exists() {
        true => text::decode(&disk::read_named(&path)?)?.into_owned(),
        false => format!("version = {VERSION}\n"),
    };
    text += &if text.contains("\r\n") { rules.replace('\n', "\r\n") } else { rules.to_owned() };
    // TOML cannot add a `[[files]]` table to a list that is written as `files = [...]`.
    let checked = super::Config::parse(text.as_bytes(), folder, registry, &|_| Ok(Vec::new()));
    checked.map_err(|error| anyhow!("cannot add rules to {}: {error}", disk::show(&path)))?;
    disk::write_with_folders(&path, text.as_bytes()).map(|()| path)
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
        Some("\n[[files]]".to_owned()),
        Some(format!("glob = {}", toml::Value::from(globset::escape(file)))),
        Some(format!("format = \"{}\"", codec.name())),
        Some(format!("source = \"{}\"", format!("{source:?}").to_lowercase())),
    ];
    let options = setting.options.iter().map(option_line);
    let set = (!set.is_empty()).then(|| format!("set = {}", toml::Value::Table(set)));
    lines.into_iter().chain(options).chain([set]).flatten().map(|line| line + "\n").collect()
}
