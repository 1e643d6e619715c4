//! Starts other programs from the repository's root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Where the user names no base, it is the first of these that exists.
const USUAL_BASES: [&str; 4] = ["origin/HEAD", "origin/main", "main", "master"];

/// The repository's root.
pub fn root() -> PathBuf {
    tasks_folder().parent().map(Path::to_owned).unwrap_or_default()
}

/// The folder of the package that is running. Cargo says where it is now, which may not be where
/// it was built.
pub(crate) fn tasks_folder() -> PathBuf {
    let built_beside = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("xtask");
    std::env::var_os("CARGO_MANIFEST_DIR").map_or_else(built_beside, PathBuf::from)
}

/// A program that will run in the repository's root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    // Build scripts watch these, and would rebuild each time we and the user take turns at cargo.
    let set_by_cargo_run =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(n, _)| set_by_cargo_run(&n.to_string_lossy())) {
        command.env_remove(name);
    }
    command
}

/// Cargo with the words of `arguments`.
pub fn cargo(arguments: &str) -> Command {
    let mut cargo = command(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(arguments.split_whitespace());
    cargo
}

/// Runs a command to its end. It is an error if it fails.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {}", show(command)))?;
    ensure!(status.success(), "{} failed ({status})", show(command));
    Ok(())
}

/// Whether a command can be started and succeeds, as `TOOL --version` does where it is installed.
pub fn works(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|end| end.success())
}

/// What git prints, without the white space around it.
pub fn git(arguments: &[&str]) -> Result<String> {
    let output = command("git").args(arguments).output().context("cannot start git")?;
    let [out, cause] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(
        output.status.success(),
        "git {} failed ({}) {}",
        arguments[0],
        output.status,
        cause.trim()
    );
    Ok(out.trim().to_owned())
}

/// The commit at which HEAD left `base`, or the main branch.
pub fn merge_base(base: Option<&str>) -> Result<String> {
    let with = |base: &str| git(&["merge-base", "--end-of-options", base, "HEAD"]);
    match base {
        Some(base) => with(base).with_context(|| format!("there is no merge base with {base}")),
        None => (USUAL_BASES.iter().find_map(|base| with(base).ok()))
            .context("there is no main branch to compare with; name a BASE"),
    }
}

/// The files below the root that differ from a commit, with those that git does not know yet.
pub(crate) fn changed_since(commit: &str) -> Result<Vec<String>> {
    let tracked = git(&["diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"])?;
    let untracked = git(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    Ok((tracked + &untracked).split_terminator('\0').map(str::to_owned).collect())
}

fn show(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words = std::iter::once(program).chain(command.get_args()).map(OsStr::to_string_lossy);
    format!("`{}`", words.collect::<Vec<_>>().join(" "))
}
