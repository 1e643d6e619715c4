//! Inputs as cases of the corpus: a file with its rule in `opproof.toml`, or a folder for a mod.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opproof_base::{Codec, Registry, Setting};

use super::compare::observe::LISTING_SUFFIX;
use super::input::{Input, Kind, Neighbour};
use crate::config::{self, Configs, Source};
use crate::discover::{FoundFile, Overrides, Root, discover};
use crate::disk;

/// The extension of text for a parser.
pub(super) const TEXT: &str = "txt";
/// The extension of a generator's choices.
pub(super) const DICE: &str = "dice";
/// The extension of a case's own command table.
pub(crate) const COMMANDS: &str = "tsv";

/// The cases in a folder that need not exist, each a file or a folder.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    paths.retain(|path| path.extension().is_none_or(|own| own != "toml" && own != COMMANDS));
    paths.sort();
    paths
}

/// The files at or below a path that need not exist, with what `opproof.toml` says of them.
pub(super) fn files_in(registry: &Registry, path: &Path) -> Result<Vec<FoundFile>> {
    let roots: Vec<_> = path.exists().then(|| Root::typed(path)).into_iter().collect();
    discover(&roots, None, &Overrides::default(), &mut Configs::new(registry))
}

/// The input that a file is. A folder gives its listing, or else each of its files of the format.
pub(super) fn load(registry: &Registry, codec: &Codec, path: &Path) -> Result<Vec<Input>> {
    let files = files_in(registry, path)?;
    let is_listing = |file: &&FoundFile| file.path.to_string_lossy().ends_with(LISTING_SUFFIX);
    if let Some(listing) = files.iter().find(is_listing).filter(|_| path.is_dir()) {
        let input = in_mod(listing, files.iter(), &disk::absolute(path))?;
        return Ok(vec![input.with_kind(Kind::Text)]);
    }
    let own = files.iter().filter(|file| format_of(file) == codec.name());
    let input = |file: &FoundFile| match path.is_dir() {
        true => in_mod(file, files.iter(), &disk::absolute(path)),
        false => alone(file),
    };
    own.map(input).collect()
}

pub(super) fn alone(file: &FoundFile) -> Result<Input> {
    Ok(Input::case(&disk::read_named(&file.path)?, &file.settings.setting))
}

/// A file among the `others` of the mod in the folder `root`.
pub(super) fn in_mod<'f>(
    file: &FoundFile,
    others: impl Iterator<Item = &'f FoundFile>,
    root: &Path,
) -> Result<Input> {
    let placed = |file: &FoundFile| {
        anyhow::Ok(Input { path: disk::show(&disk::relative(&file.path, root)), ..alone(file)? })
    };
    let neighbour =
        |other| Ok(Neighbour { format: format_of(other).to_owned(), file: placed(other)? });
    let neighbours = others.filter(|other| other.path != file.path).map(neighbour);
    Ok(Input { neighbours: neighbours.collect::<Result<_>>()?, ..placed(file)? })
}

/// The name of a file's format, or nothing.
pub(super) fn format_of(file: &FoundFile) -> &'static str {
    file.settings.codec.as_ref().map_or("", Codec::name)
}

/// Writes an input into `folder` under a name that starts with `prefix`, and gives its path.
pub(super) fn save(
    registry: &Registry,
    folder: &Path,
    prefix: &str,
    codec: Option<&Codec>,
    input: &Input,
) -> Result<PathBuf> {
    let stem = format!("{prefix}{}", input.digest());
    // Even with no rule, this file keeps the rules of the folder above away from the cases.
    add_rule(folder, "")?;
    let Some(codec) = codec.filter(|_| input.kind.is_file() || !input.neighbours.is_empty()) else {
        let is_dice = input.kind == Kind::Generated && codec.is_some();
        return write(
            folder,
            &format!("{stem}.{}", if is_dice { DICE } else { TEXT }),
            None,
            input,
        );
    };
    if input.path.is_empty() && input.neighbours.is_empty() {
        return write(folder, &format!("{stem}.{}", codec.info().extension), Some(codec), input);
    }
    let folder = folder.join(stem);
    write(&folder, &input.path_in_mod(codec), input.kind.is_file().then_some(codec), input)?;
    for Neighbour { format, file } in &input.neighbours {
        write(&folder, &file.path, registry.find(format).ok(), file)?;
    }
    Ok(folder)
}

fn write(folder: &Path, name: &str, codec: Option<&Codec>, input: &Input) -> Result<PathBuf> {
    if let Some(codec) = codec {
        let mut setting = Setting::default();
        (setting.options, setting.scenario) = (input.options.clone(), input.scenario());
        let mut rule = config::rule_text(name, codec, &setting, Source::Generated);
        if let rows @ [_, ..] = &input.options.command_rows[..] {
            let table = disk::show(&Path::new(name).with_extension(COMMANDS));
            disk::write_with_folders(&folder.join(&table), (rows.join("\n") + "\n").as_bytes())?;
            rule += &format!("commands = {}\n", toml::Value::from(table));
        }
        add_rule(folder, &(rule + "may_reject = true\n"))?;
    }
    disk::write_with_folders(&folder.join(name), &input.bytes())?;
    Ok(folder.join(name))
}

/// Appends a rule to a folder's `opproof.toml`, unless it has that rule.
fn add_rule(folder: &Path, rule: &str) -> Result<()> {
    let path = folder.join(config::FILE_NAME);
    let old = if path.exists() { fs::read_to_string(&path)? } else { "version = 1\n".to_owned() };
    let new = if old.contains(rule) { old } else { old + rule };
    disk::write_with_folders(&path, new.as_bytes())
}
