//! Hands the files of a mod to each game's checks, and gathers what they find.

mod excerpt;
mod sarif;
mod terminal;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use opproof_base::archive::Member;
use opproof_base::game::{Game, Mod, ModFile, Place, Reference, Report, Rule, Severity};
use opproof_base::{Codec, Registry, World};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::config::Configs;
use crate::discover::{Discovery, FoundFile, Overrides, Root};
use crate::{members, panics};

pub(crate) use sarif::sarif;
pub(crate) use terminal::terminal;

/// The lint rules that hold for every format.
pub static COMMON_LINT_RULES: &[&Rule] = &[&UNREADABLE];

static UNREADABLE: Rule = Rule::new(
    "unreadable",
    Severity::Error,
    "A file cannot be read, or does not decode.",
    "Nothing in it can be checked, and the game may misread it too.",
    "Restore the file, or name its real format in opproof.toml.",
);

/// The recognised files under the paths that the user named.
pub(crate) struct Files<'r> {
    registry: &'r Registry,
    configs: Configs<'r>,
    roots: Vec<PathBuf>,
    found: Vec<FoundFile>,
    /// The place of each file in `found`.
    by_path: HashMap<PathBuf, usize>,
    world: World,
}

impl<'r> Files<'r> {
    pub(crate) fn find(
        paths: &[PathBuf],
        overrides: &Overrides,
        world: World,
        registry: &'r Registry,
    ) -> Result<Self> {
        let roots: Vec<_> = paths.iter().map(|path| Root::typed(path)).collect();
        let mut configs = Configs::new(registry);
        let discovery = Discovery::with_members(&roots, None, overrides, &mut configs)?;
        // A misspelt rule is a likely reason why nothing was found.
        discovery.refuse_empty_roots(overrides).inspect_err(|_| configs.warn_of_unused_rules())?;
        let mut found = discovery.found;
        found.retain(FoundFile::is_known);
        if found.is_empty() {
            bail!("no file of a known format was found; `opproof formats` lists them");
        }
        found.iter().for_each(|file| members::mount(file, &world));
        let by_path = found.iter().enumerate().map(|(i, file)| (file.path.clone(), i)).collect();
        let roots = roots.into_iter().map(|root| root.path).collect();
        Ok(Self { registry, configs, roots, found, by_path, world })
    }

    /// Warns of the rules of `opproof.toml` that apply to no file.
    pub(crate) fn warn_of_unused_rules(&self) {
        self.configs.warn_of_unused_rules();
    }

    /// The mistakes that `opproof.toml` does not allow, sorted by place.
    pub(crate) fn lint(&mut self) -> Result<Report> {
        let mut report = Report::default();
        let (unreadable, linted) = rayon::join(
            || self.unreadable(),
            || self.each_game(|game, files| game.lint(files, &mut report)),
        );
        linted?;
        unreadable.into_iter().for_each(|(place, cause)| _ = report.add(&UNREADABLE, place, cause));

        for finding in std::mem::take(&mut report.findings) {
            let allowed = self.configs.settings_of(&finding.place.path, None)?.allowed;
            let is_allowed = allowed.iter().any(|rule| rule == finding.rule.name);
            report.findings.extend((!is_allowed).then_some(finding));
        }
        report.findings.sort_by(|a, b| (&a.place, a.rule.name).cmp(&(&b.place, b.rule.name)));
        Ok(report)
    }

    /// Every use of a flag, a UID or a script id, sorted by what is used.
    pub(crate) fn references(&self) -> Result<Vec<Reference>> {
        let mut references = Vec::new();
        self.each_game(|game, files| references.extend(game.references(files)))?;
        references.sort();
        references.dedup();
        Ok(references)
    }

    /// The files that do not decode, each with its cause.
    pub(crate) fn unreadable(&self) -> Vec<(Place, String)> {
        let check = |file: &FoundFile| {
            let unread = |cause: String| (0, format!("it cannot be read: {cause}"));
            let Some(codec) = file.settings.codec.as_ref().filter(|_| file.closed.is_none()) else {
                return Err(unread(file.closed.clone().unwrap_or_default()));
            };
            let bytes = match self.world.replacement(&file.path) {
                Some(patched) => Ok(patched.to_vec()),
                None => members::read(file.packed.as_ref(), &file.path),
            };
            let bytes = bytes.map_err(|e| unread(e.to_string()))?;
            let decode = || codec.decode(&bytes, &file.settings.setting.options).err();
            match panics::catch(decode).map_err(unread)?.filter(|_| !codec.is_suite()) {
                Some(e) => Err((e.offset(), format!("it does not decode: {}", e.message()))),
                None => Ok(self.unreadable_members(file, &bytes)),
            }
        };
        let refusals = |file: &FoundFile| {
            check(file).unwrap_or_else(|(offset, cause)| {
                vec![(Place::new(&file.path, offset, format!("offset {offset}")), cause)]
            })
        };
        self.found.par_iter().flat_map_iter(refusals).collect()
    }

    /// The members that an archive's listing would show in a format of their own, if they decoded.
    fn unreadable_members(&self, file: &FoundFile, bytes: &[u8]) -> Vec<(Place, String)> {
        let (codec, options) = (file.settings.codec.as_ref(), &file.settings.setting.options);
        let archive = codec.and_then(|codec| codec.info().archive).filter(|a| !a.is_folder);
        let members = archive.and_then(|archive| (archive.members)(&bytes, options).ok());
        let refusal = |member: Member| {
            let codec = self.registry.find(member.listed_as?).ok()?;
            let error = codec.decode(&member.read(&bytes).ok()?, options).err()?;
            let cause = format!("this member does not decode: {}", error.message());
            Some((Place::new(&file.path, member.stored.start + error.offset(), member.path), cause))
        };
        members.into_iter().flatten().filter_map(refusal).collect()
    }

    /// The format of each file.
    pub(crate) fn formats(&self) -> impl Iterator<Item = &Codec> {
        self.found.iter().flat_map(|file| &file.settings.codec)
    }

    pub(crate) fn count(&self) -> usize {
        self.found.len()
    }

    /// A path as the user would type it.
    pub(crate) fn show(&self, path: &Path) -> String {
        let found = self.get(path).filter(|_| self.world.replacement(path).is_none());
        found.map_or_else(|| self.world.show(path), |file| file.shown.clone())
    }

    fn get(&self, path: &Path) -> Option<&FoundFile> {
        self.by_path.get(path).map(|&index| &self.found[index])
    }

    fn each_game(&self, mut visit: impl FnMut(&dyn Game, &Mod<'_>)) -> Result<()> {
        for game in self.registry.games() {
            let of_game = |file: &FoundFile| {
                let format = file.settings.codec.as_ref()?.name();
                let setting = || file.settings.setting.clone();
                game.has_format(format).then(|| ModFile::new(&file.path, format, setting()))
            };
            let mut files: Vec<_> = self.found.iter().filter_map(of_game).collect();
            files.sort_by(|a, b| a.path.cmp(&b.path));
            if !files.is_empty() {
                panics::catch(|| visit(game, &Mod::new(&files, &self.roots, &self.world)))
                    .map_err(|panic| anyhow!("a bug in the checks of {}: {panic}", game.name()))?;
            }
        }
        Ok(())
    }
}

/// The findings as the contract has them.
pub(crate) fn json(report: &Report, files: &Files<'_>) -> Value {
    let findings = report.findings.iter().map(|finding| {
        json!({
            "rule": finding.rule.name,
            "severity": finding.severity,
            "path": files.show(&finding.place.path),
            "location": finding.place.location,
            "offset": finding.place.offset,
            "message": finding.message,
        })
    });
    json!({"version": 1, "findings": findings.collect::<Vec<_>>(), "notes": report.notes})
}
