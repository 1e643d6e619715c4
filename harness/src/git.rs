//! Finds out which file of a repository a temporary copy from git stands for.
//!
//! The copy keeps only the last part of the name, and formats also go by folders and by the
//! `opproof.toml` above a file. Git runs its helpers in the root of the work tree.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The length of the prefix, such as `aB3xYz_`, that older versions of git put before the name.
const OLD_PREFIX: usize = 7;

/// The path from the root of the work tree, if git knows a file of that name.
pub(crate) fn original_path(copy: &Path) -> Option<PathBuf> {
    let name = copy.file_name()?.to_str()?;
    let unprefixed = name.split_at_checked(OLD_PREFIX).filter(|(prefix, _)| prefix.ends_with('_'));
    find(copy, name).or_else(|| find(copy, unprefixed?.1))
}

/// Where several files have the name, or none has it any more, the content tells which is meant.
fn find(copy: &Path, name: &str) -> Option<PathBuf> {
    let escaped: String = name.chars().flat_map(|c| ['\\', c]).collect();
    let pattern = format!(":(glob)**/{escaped}");
    let staged = git(["ls-files", "-z", "--stage", "--", &pattern])?;
    let staged: Vec<_> = staged.split('\0').filter_map(|line| line.split_once('\t')).collect();

    let id =
        git([OsStr::new("hash-object"), "--no-filters".as_ref(), "--".as_ref(), copy.as_ref()])?;
    let id = id.trim();
    if let Some((_, path)) = staged.iter().find(|(about, _)| about.contains(id)) {
        return Some(path.into());
    }
    let in_history = || {
        let object = format!("--find-object={id}");
        let flags = "log --all -1 -z --format= --name-only --no-renames --no-show-signature";
        let paths = git(flags.split(' ').chain([&object, "--", &pattern]))?;
        paths.split('\0').find(|path| !path.is_empty()).map(PathBuf::from)
    };
    match staged[..] {
        [(_, only)] => Some(only.into()),
        _ => in_history().or_else(|| Some(staged.first()?.1.into())),
    }
}

fn git(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Option<String> {
    let mut git = Command::new("git");
    git.args(arguments).env_remove("GIT_LITERAL_PATHSPECS").stdin(Stdio::null());
    let output = git.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}
