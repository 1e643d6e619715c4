//! The graph of a workspace's crates, and which targets a change to a file can have broken.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use opproof_base::Registry;
use opproof_harness::fuzz::Target;
use serde::Deserialize;

use crate::shell;

/// What `cargo metadata --no-deps` says.
#[derive(Deserialize)]
pub(crate) struct Workspace {
    pub(crate) workspace_root: PathBuf,
    pub(crate) target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
}

impl Workspace {
    pub(crate) fn at(root: &Path) -> Result<Self> {
        let output =
            shell::cargo("metadata --no-deps --format-version 1").current_dir(root).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).context("cannot read what `cargo metadata` says")
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().map(|package| &*package.name)
    }

    /// The name of the package whose manifest lies in `folder`.
    pub(crate) fn package_in(&self, folder: &Path) -> Option<&str> {
        let manifest = folder.join("Cargo.toml").canonicalize().ok();
        let is_there = |package: &&Package| package.manifest_path.canonicalize().ok() == manifest;
        self.packages.iter().find(is_there).map(|package| &*package.name)
    }

    /// Whether a package goes into the code of a target, if that is a format of this workspace.
    pub(crate) fn is_part_of(
        &self,
        package: &str,
        target: &Target,
        registry: &Registry,
    ) -> Option<bool> {
        let is_ours = |own: &String| self.names().any(|name| name.replace('-', "_") == *own);
        crate_of(target, registry).filter(is_ours).map(|own| self.depends(&own, package))
    }

    /// The packages that are built anew if these files change.
    pub(crate) fn rebuilt_for(&self, files: &[String]) -> BTreeSet<&str> {
        let reaches = |name: &str, file: &String| {
            let uses = |edited: &Package| self.depends(&name.replace('-', "_"), &edited.name);
            is_shared_manifest(file) || self.built_from(file).is_some_and(uses)
        };
        self.names().filter(|name| files.iter().any(|file| reaches(name, file))).collect()
    }

    /// The name of the package whose library a file goes into.
    pub(crate) fn package_of(&self, file: &str) -> Option<&str> {
        self.built_from(file).map(|package| &*package.name)
    }

    /// The folders that have a manifest.
    pub(crate) fn folders(&self) -> BTreeSet<&Path> {
        let of_packages = self.packages.iter().filter_map(|package| package.manifest_path.parent());
        of_packages.chain([&*self.workspace_root]).collect()
    }

    /// Whether a file, given by its path from the root, goes into some program.
    pub(crate) fn is_built(&self, file: &str) -> bool {
        is_shared_manifest(file) || self.built_from(file).is_some()
    }

    /// Whether a file is Rust that goes into the code of a format.
    pub(crate) fn is_source_of_formats(&self, registry: &Registry, file: &str) -> bool {
        let mut crates =
            Target::all(registry).into_iter().filter_map(|target| crate_of(&target, registry));
        let is_test = file.split(['/', '.']).any(|name| name == "tests" || name == "testing");
        let package = self.built_from(file).filter(|_| file.ends_with(".rs") && !is_test);
        package.is_some_and(|package| crates.any(|own| self.depends(&own, &package.name)))
    }

    /// The targets that the files reach, or why that must be taken to be all.
    pub(crate) fn affected(
        &self,
        registry: &Registry,
        files: &[String],
    ) -> Result<Vec<Target>, String> {
        let mut all = Target::all(registry);
        let mut names = BTreeSet::new();
        for file in files {
            if let Some(case) = file.strip_prefix("corpus/") {
                names.extend(case.split('/').next());
            } else if is_shared_manifest(file) {
                return Err(format!("{file} is shared"));
            } else if let Some(package) = self.built_from(file) {
                let uses_it = |target: &&Target| {
                    self.is_part_of(&package.name, target, registry) == Some(true)
                };
                let reached: Vec<_> = all.iter().filter(uses_it).map(Target::name).collect();
                if reached.is_empty() || reached.len() >= registry.codecs().len() {
                    return Err(format!("{file} is shared"));
                }
                names.extend(reached);
            }
        }
        all.retain(|target| names.contains(target.name()));
        match (files.is_empty(), all.is_empty()) {
            (true, _) => Err("nothing has changed".to_owned()),
            (_, true) => Err("no code or case has changed".to_owned()),
            _ => Ok(all),
        }
    }

    /// The package whose library a file goes into.
    fn built_from(&self, file: &str) -> Option<&Package> {
        let path = self.workspace_root.join(file);
        let is_built = |package: &&Package| {
            let below = package.manifest_path.parent().and_then(|own| path.strip_prefix(own).ok());
            let sources = ["src", "build.rs", "Cargo.toml"].map(Path::new);
            below.is_some_and(|below| sources.iter().any(|source| below.starts_with(source)))
        };
        self.packages.iter().find(is_built)
    }

    /// Whether the package `user` is `used`, or is built with it.
    fn depends(&self, user: &str, used: &str) -> bool {
        let package = self.packages.iter().filter(|package| package.name.replace('-', "_") == user);
        let mut dependencies = package.flat_map(|package| &package.dependencies);
        user == used.replace('-', "_")
            || dependencies.any(|dependency| {
                dependency.kind.as_deref() != Some("dev")
                    && self.depends(&dependency.name.replace('-', "_"), used)
            })
    }
}

fn is_shared_manifest(file: &str) -> bool {
    file == "Cargo.toml" || file == "Cargo.lock"
}

/// The name of the crate that a target's code lies in. A reader lies with its game's formats.
fn crate_of(target: &Target, registry: &Registry) -> Option<String> {
    let codec = match target {
        Target::Reader { game, .. } => {
            let game = registry.games().find(|known| known.name() == *game)?;
            registry.codecs().iter().find(|codec| game.has_format(codec.name()))?
        }
        _ => target.codec()?,
    };
    codec.type_name().split("::").next().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(files: &[&str]) -> String {
        let files: Vec<_> = files.iter().map(|&file| file.to_owned()).collect();
        let names =
            |picked: Vec<Target>| picked.iter().map(Target::name).collect::<Vec<_>>().join(" ");
        let picked =
            Workspace::at(&shell::root()).unwrap().affected(&opproof::core::registry(), &files);
        picked.map_or_else(|why| format!("all: {why}"), names)
    }

    #[test]
    fn a_game_brings_its_formats_and_readers_and_no_others() {
        let toee = picked(&["core/toee/src/new.rs", "README.md"]);
        assert!(toee.contains("toee-mob") && toee.contains("toee-traps"), "{toee}");
        assert!(toee.split(' ').all(|name| name.starts_with("toee-")), "{toee}");
        assert_eq!(picked(&["corpus/toee-sec/valid/new.sec"]), "toee-sec");
    }

    #[test]
    fn a_crate_brings_the_crates_that_use_it() {
        let processor = picked(&["core/w65816/src/cpu/stack.rs"]);
        assert!(processor.contains("terranigma-script") && processor.contains("65816-vectors"));
        assert!(!picked(&["core/terranigma/src/lib.rs"]).contains("65816-vectors"));
    }

    #[test]
    fn a_change_to_a_game_rebuilds_no_other_game_and_not_the_harness() {
        let workspace = Workspace::at(&shell::root()).unwrap();
        let rebuilt = workspace.rebuilt_for(&["core/toee/src/lib.rs".into(), "README.md".into()]);
        assert!(["opproof-toee", "opproof-core", "xtask"].iter().all(|n| rebuilt.contains(n)));
        for name in ["opproof-base", "opproof-zanzarah", "opproof-harness"] {
            assert!(!rebuilt.contains(name), "{name}");
        }
        assert_eq!(workspace.rebuilt_for(&["Cargo.lock".into()]), workspace.names().collect());
    }

    #[test]
    fn shared_code_and_no_change_bring_all() {
        let files = ["core/toee/src/lib.rs", "core/base/src/lib.rs"];
        assert_eq!(picked(&files), "all: core/base/src/lib.rs is shared");
        assert_eq!(picked(&[]), "all: nothing has changed");
        let unbuilt = ["docs/fuzzing.md", "core/toee/tests/new.rs"];
        assert_eq!(picked(&unbuilt), "all: no code or case has changed");
    }
}
