//! `cargo xtask corpus fetch`, against a local repository.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

const BYTES: &[u8] = b"one\r\ntwo\n";

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn git(folder: &Path, line: &str) -> String {
    let identity = "-c user.name=test -c user.email=test@example.invalid -c core.autocrlf=false";
    let words = identity.split(' ').chain(line.split(' '));
    let output = Command::new("git").current_dir(folder).args(words).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// A folder with a repository that has moved on, and a manifest that pins its first commit.
fn pinned() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("source");
    fs::create_dir_all(source.join("data/maps")).unwrap();
    fs::write(source.join("data/maps/A.MOB"), BYTES).unwrap();
    fs::write(source.join("data/maps/notes.txt"), "not wanted").unwrap();
    ["init", "add .", "commit -m first"].iter().for_each(|line| _ = git(&source, line));
    let commit = git(&source, "rev-parse HEAD");
    fs::write(source.join("data/maps/A.MOB"), "later").unwrap();
    git(&source, "commit -am second");

    let digest = sha256(format!("{}  maps/A.MOB\n", sha256(BYTES)).as_bytes());
    let manifest = format!(
        "version = 1\nconfiguration = {{ game = 'version = 1' }}\n[[source]]\n\
         repository = {source:?}\ncommit = '{commit}'\ncredit = 'a test'\n\
         from = 'data'\nfiles = ['**/*.mob']\nto = 'game/mod'\nsha256 = '{digest}'\n"
    );
    (folder, manifest)
}

fn fetch(folder: &TempDir, manifest: &str) -> Output {
    fs::write(folder.path().join("manifest.toml"), manifest).unwrap();
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.args(["corpus", "fetch", "--manifest", "manifest.toml", "-o", "real"]);
    xtask.env("GIT_TRACE", folder.path().join("trace")).current_dir(folder).output().unwrap()
}

#[test]
fn it_fetches_the_named_files_of_the_pinned_commit_once() {
    let (folder, manifest) = pinned();
    let real = folder.path().join("real");
    assert!(fetch(&folder, &manifest).status.success());
    assert_eq!(fs::read(real.join("game/mod/maps/A.MOB")).unwrap(), BYTES);
    assert!(!real.join("game/mod/maps/notes.txt").exists());
    assert!(real.join("game/opproof.toml").exists() && real.join(".gitignore").exists());

    fs::rename(folder.path().join("source"), folder.path().join("gone")).unwrap();
    assert!(fetch(&folder, &manifest).status.success());
    fs::write(real.join("game/mod/maps/A.MOB"), "edited").unwrap();
    assert_eq!(fetch(&folder, &manifest).status.code(), Some(1));
    assert_eq!(fs::read(real.join("game/mod/maps/A.MOB")).unwrap(), b"edited");
}

#[test]
fn all_files_of_a_source_come_in_one_fetch() {
    let (folder, manifest) = pinned();
    let source = folder.path().join("source");
    git(&source, "config uploadpack.allowFilter true");
    git(&source, "config uploadpack.allowAnySHA1InWant true");
    let output = fetch(&folder, &manifest.replace("**/*.mob", "**/*"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("fetching 2 files") && said.contains("have the digest"), "{said}");
    let trace = fs::read_to_string(folder.path().join("trace")).unwrap();
    assert_eq!(trace.matches("built-in: git fetch").count(), 2, "{trace}");
}

#[test]
fn files_with_another_digest_are_not_kept() {
    let (folder, manifest) = pinned();
    let output = fetch(&folder, &manifest.replace("**/*.mob", "**/*"));
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("have the digest"));
    assert!(!folder.path().join("real/game/mod").exists());
}

#[test]
fn a_manifest_must_pin_a_commit_and_stay_in_the_folder() {
    let (folder, manifest) = pinned();
    for wrong in
        [manifest.replace("game/mod", "../mod"), manifest.replace("commit = '", "commit = 'v")]
    {
        assert_eq!(fetch(&folder, &wrong).status.code(), Some(2));
    }
}
