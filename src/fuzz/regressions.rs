//! Findings as files in `corpus/TARGET/regressions/`.
//!
//! A file of the format has a rule in the `opproof.toml` beside it, and so is a case like any other.
//! `NAME.txt` is text for a parser. `NAME.dice` holds the choices of a generator, for the rare bug
//! that no file shows.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opproof_core::{Registry, Setting};
use sha2::{Digest, Sha256};

use super::input::{Input, Kind};
use super::judge::PATIENCE;
use super::report::Finding;
use super::triage::Failing;
use super::{Judge, Report, Target};
use crate::config::{self, Configs, Source};
use crate::discover::{Found, Overrides, Root, discover};
use crate::disk;

const TEXT: &str = "txt";
const DICE: &str = "dice";

/// The folder of a target's regression files.
pub(super) fn folder(root: &Path, target: &Target) -> PathBuf {
    root.join("corpus").join(target.name()).join("regressions")
}

/// Replays the regression files below `root`, each in a process of its own. With `only`, it
/// replays those that are or lie in one of these paths.
pub fn replay(registry: &Registry, judge: &Judge, root: &Path, only: &[PathBuf]) -> Result<Report> {
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let is_wanted =
        |path: &Path| only.is_empty() || only.iter().any(|o| real(path).starts_with(real(o)));
    let mut report = Report::default();
    for target in Target::all(registry) {
        for (path, input) in load(registry, root, &target)? {
            if is_wanted(&path) {
                report.replayed += 1;
                let failing = check(judge, &target, input)?;
                report.findings.extend(failing.map(|f| Finding::new(&target, f, &path, root)));
            }
        }
    }
    Ok(report)
}

/// The regression files of a target, with the inputs that they stand for.
pub(super) fn load(
    registry: &Registry,
    root: &Path,
    target: &Target,
) -> Result<Vec<(PathBuf, Input)>> {
    let mut all = Vec::new();
    for file in files_in(registry, &folder(root, target))? {
        let read = || disk::read_named(&file.path);
        let input = match file.path.extension().and_then(|extension| extension.to_str()) {
            _ if file.settled.codec.is_some() => Input::case(&read()?, &file.settled.setting),
            Some(TEXT) => Input::new(Kind::Text, &read()?),
            Some(DICE) => Input::new(Kind::Generated, &read()?),
            _ => continue,
        };
        all.push((file.path, input));
    }
    Ok(all)
}

/// How a regression file fails, if it still does.
pub(super) fn check(judge: &Judge, target: &Target, input: Input) -> Result<Option<Failing>> {
    let failed = match input.kind.is_file() {
        true => judge.check_file(target, &input)?,
        false => judge.check(target, &input, PATIENCE)?.map(|failure| (input, failure)),
    };
    Ok(failed.map(|(input, failure)| Failing { input, failure }))
}

/// Writes a finding into the corpus below `root`, and gives its path.
pub(super) fn save(root: &Path, target: &Target, failing: &Failing) -> Result<PathBuf> {
    let (input, folder) = (&failing.input, folder(root, target));
    let codec = target.codec().filter(|_| input.kind.is_file());
    let extension = match codec {
        Some(codec) => codec.info().extension,
        None if input.kind == Kind::Generated && target.codec().is_some() => DICE,
        None => TEXT,
    };
    let digest = Sha256::digest(input.pack());
    let digest = crate::hex::encode(&digest[..4]);
    let stem = format!("{}-{digest}", failing.failure.word());
    let name = format!("{stem}.{extension}");

    // Even with no rule, this file keeps the rules of the folder above away from the findings.
    let config = folder.join(config::FILE_NAME);
    let mut rules = match config.exists() {
        true => fs::read_to_string(&config)?,
        false => "version = 1\n".to_owned(),
    };
    if let Some(codec) = codec.filter(|_| !rules.contains(&name)) {
        let mut setting = Setting::default();
        (setting.options, setting.scenario) = (input.options.clone(), input.scenario());
        rules += &config::rule_text(&name, codec, &setting, Source::Generated);
        if let rows @ [_, ..] = &input.options.command_rows[..] {
            let table = format!("{stem}.tsv");
            disk::write_with_folders(&folder.join(&table), (rows.join("\n") + "\n").as_bytes())?;
            rules += &format!("commands = \"{table}\"\n");
        }
        rules += "may_reject = true\n";
    }
    disk::write_with_folders(&config, rules.as_bytes())?;
    disk::write(&folder.join(&name), &input.bytes())?;
    Ok(folder.join(name))
}

/// The files in a folder that need not exist, with what their `opproof.toml` says of them.
pub(super) fn files_in(registry: &Registry, folder: &Path) -> Result<Vec<Found>> {
    let roots: Vec<_> = folder.is_dir().then(|| Root::typed(folder)).into_iter().collect();
    discover(&roots, None, &Overrides::default(), &mut Configs::new(registry))
}
