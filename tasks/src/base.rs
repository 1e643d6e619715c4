//! The merge base: its files, and its formats as a library. Fuzzing and review share both.
//!
//! The files lie in `target/base/`. Only the crates that a change reaches are built again. For
//! the others cargo finds today's builds, since it knows a crate by its place in the workspace.

use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use opproof_harness::fuzz::{BASE_LIBRARY_SOURCES, OLD_BASE_SOURCE};
use toml::{Table, Value};

use crate::Formats;
use crate::shell::{self, cargo, command, git};
use crate::workspace::Workspace;

/// The folder of the library's sources, in the base's own package of tasks.
const SOURCES: &str = "merge_base";

/// A commit whose files have been written out.
pub(crate) struct Base {
    /// The folder in it that corresponds to the root of this project.
    pub(crate) root: PathBuf,
    commit: String,
    registry_path: &'static str,
    /// The names of the examples that are added to its package of tasks.
    library: String,
    tasks: String,
}

/// The formats of a [`Base`] as a shared library.
pub(crate) struct Library {
    pub(crate) path: PathBuf,
    /// Whether the base lacks some of today's API, so that fewer aspects can be compared.
    pub(crate) is_old: bool,
}

impl Base {
    pub(crate) fn check_out(commit: &str, formats: &Formats) -> Result<Self> {
        let folder = scratch().join("files");
        fs::create_dir_all(&folder).context("cannot make target/base")?;
        // With an index of its own, git leaves the user's index and work tree alone.
        let mut read_tree = command("git");
        read_tree.env("GIT_INDEX_FILE", scratch().join("index")).arg("--work-tree").arg(&folder);
        shell::run(read_tree.args(["read-tree", "--reset", "-u", "--no-sparse-checkout", commit]))?;
        let root = folder.join(git(&["rev-parse", "--show-prefix"])?);
        // Repositories that share a target folder must not write over each other's library.
        let owner = formats.registry_path.split(':').next().unwrap_or_default().trim();
        let (library, tasks) = (format!("{owner}_at_base"), format!("{owner}-tasks-at-base"));
        Ok(Self {
            root,
            commit: commit.to_owned(),
            registry_path: formats.registry_path,
            library,
            tasks,
        })
    }

    /// Builds the library that a comparison loads, unless it is up to date.
    pub(crate) fn library(&self) -> Result<Library> {
        let core = self.path_of_core()?;
        let write = |(name, text): (&str, &str)| {
            let text = text.replace("$REGISTRY", self.registry_path).replace("$CORE", core);
            write_if_changed(&self.tasks_folder().join(SOURCES).join(name), &text)
        };
        BASE_LIBRARY_SOURCES.into_iter().try_for_each(write)?;
        let (mut build, folder) = self.build_command(&self.library)?;
        let is_old = !shell::works(&mut build);
        if is_old {
            write(OLD_BASE_SOURCE)?;
            shell::run(&mut self.build_command(&self.library)?.0)?;
        }
        Ok(Library {
            path: folder.join(format!("{DLL_PREFIX}{}{DLL_SUFFIX}", self.library)),
            is_old,
        })
    }

    /// Builds the base's own `cargo xtask`, from the same crates as its library.
    pub(crate) fn tasks(&self) -> Result<Command> {
        let (mut build, folder) = self.build_command(&self.tasks)?;
        shell::run(&mut build)?;
        let mut tasks = command(folder.join(format!("{}{EXE_SUFFIX}", self.tasks)));
        tasks.current_dir(&self.root).env("CARGO_MANIFEST_DIR", self.tasks_folder());
        Ok(tasks)
    }

    pub(crate) fn tasks_folder(&self) -> PathBuf {
        self.root.join(shell::tasks_folder().file_name().unwrap_or_default())
    }

    fn tasks_manifest(&self) -> Result<String> {
        let path = self.tasks_folder().join("Cargo.toml");
        fs::read_to_string(path).context("the merge base has no package of tasks")
    }

    /// How its package of tasks reaches `opproof_core`: directly, or through `opproof`.
    fn path_of_core(&self) -> Result<&'static str> {
        let manifest: Table = self.tasks_manifest()?.parse()?;
        let direct = manifest.get("dependencies").and_then(|all| all.get("opproof-core"));
        Ok(if direct.is_some() { "::opproof_core" } else { "opproof::core" })
    }

    /// The command that builds an example, and the folder that it is built into.
    fn build_command(&self, example: &str) -> Result<(Command, PathBuf)> {
        let own = Workspace::at(&shell::root())?;
        self.prepare_manifests(&own)?;
        let (old, changed) = (Workspace::at(&self.root)?, shell::changed_since(&self.commit)?);
        let mut rebuilt = old.rebuilt_for(&changed);
        rebuilt.extend(old.package_in(&self.tasks_folder()));
        self.date_like_today(|file| !old.package_of(file).is_some_and(|it| rebuilt.contains(it)))?;
        let settings = scratch().join("profile.toml");
        write_if_changed(&settings, &profile(&rebuilt)?)?;
        let mut build = cargo("rustc --quiet --profile xtask --example");
        build
            .arg(example)
            .arg("--config")
            .arg(settings)
            .arg("--target-dir")
            .arg(&own.target_directory);
        // The library exports a function, which a workspace may forbid as unsafe.
        build.args(["--", "--cap-lints", "allow"]).current_dir(self.tasks_folder());
        Ok((build, own.target_directory.join("xtask").join("examples")))
    }

    fn prepare_manifests(&self, own: &Workspace) -> Result<()> {
        let (tasks, manifest) = (self.tasks_folder().join("Cargo.toml"), self.tasks_manifest()?);
        if manifest.contains(&self.library) {
            return Ok(());
        }
        let library = format!(
            "name = '{}'\npath = '{SOURCES}/lib.rs'\ncrate-type = ['cdylib']",
            self.library
        );
        let program = format!("name = '{}'\npath = 'src/main.rs'", self.tasks);
        fs::write(
            tasks,
            format!("{manifest}\n[[example]]\n{library}\n\n[[example]]\n{program}\n"),
        )?;
        let repository = Path::new(&git(&["rev-parse", "--show-toplevel"])?).canonicalize()?;
        for folder in own.folders() {
            let copy = self.root.join(folder.strip_prefix(&own.workspace_root)?);
            if let Ok(text) = fs::read_to_string(copy.join("Cargo.toml")) {
                let mut manifest = Value::Table(text.parse()?);
                if anchor_paths(&mut manifest, folder, &repository) {
                    fs::write(copy.join("Cargo.toml"), toml::to_string(&manifest)?)?;
                }
            }
        }
        Ok(())
    }

    /// Gives files the dates of today's copies, so that cargo holds today's builds to be fresh.
    ///
    /// Git then takes them for edited and writes them anew each time, so no such date outlives it.
    fn date_like_today(&self, is_shared: impl Fn(&str) -> bool) -> Result<()> {
        let (files, today) =
            (git(&["ls-tree", "-r", "-z", "--name-only", &self.commit])?, shell::root());
        for file in files.split_terminator('\0').filter(|file| is_shared(file)) {
            let copy = self.root.join(file);
            let Ok(original) = fs::symlink_metadata(today.join(file)) else { continue };
            if original.is_file() && copy.is_file() && !copy.is_symlink() {
                File::options().write(true).open(copy)?.set_modified(original.modified()?)?;
            }
        }
        Ok(())
    }
}

/// Today's profiles, but for the packages that are `rebuilt`.
fn profile(rebuilt: &BTreeSet<&str>) -> Result<String> {
    let mut manifest: Table = fs::read_to_string(shell::root().join("Cargo.toml"))?.parse()?;
    manifest.retain(|key, _| key == "profile");
    for name in rebuilt {
        let mut settings = &mut manifest;
        for key in ["profile", "xtask", "package", name] {
            let inner = settings.entry(key).or_insert(Table::new().into());
            settings = inner.as_table_mut().context("a profile in Cargo.toml is no table")?;
        }
        // Cargo would take these for today's too, unless their settings differ.
        settings
            .extend([("incremental".into(), false.into()), ("codegen-units".into(), 15.into())]);
    }
    Ok(toml::to_string(&manifest)?)
}

fn scratch() -> PathBuf {
    shell::root().join("target").join("base")
}

/// Makes each `path` in a copy of the manifest in `folder` absolute if it leaves the `repository`,
/// since it would lead nowhere from the copy. Returns whether there was one.
fn anchor_paths(value: &mut Value, folder: &Path, repository: &Path) -> bool {
    let Value::Table(table) = value else { return false };
    let leaves =
        |path: &str| folder.join(path).canonicalize().is_ok_and(|to| !to.starts_with(repository));
    let mut has_changed = false;
    for (key, value) in table.iter_mut() {
        match value {
            Value::String(path) if key == "path" && leaves(path) => {
                *path = folder.join(&*path).to_string_lossy().into_owned();
                has_changed = true;
            }
            _ => has_changed |= anchor_paths(value, folder, repository),
        }
    }
    has_changed
}

/// A file that is written again would make cargo build again.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
