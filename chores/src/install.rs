//! `cargo xtask install-test`: both ways to install give a program that works outside the checkout.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use opproof_base::Registry;
use opproof_harness::Status;

use crate::shell::{self, cargo, command};

/// The crates that are released with the program.
pub(crate) const LIBRARIES: [&str; 7] = [
    "opproof-base",
    "opproof-w65816",
    "opproof-zanzarah",
    "opproof-terranigma",
    "opproof-toee",
    "opproof-core",
    "opproof-harness",
];

/// Installs the last commit by its git URL and the packaged crates, and tries each program
#[derive(Debug, Args)]
pub(crate) struct InstallTest {}

impl InstallTest {
    pub(crate) fn run(self, registry: &Registry) -> Result<Status> {
        let root = shell::root().to_string_lossy().replace('\\', "/").replace(' ', "%20");
        let url = format!("file:///{}", root.trim_start_matches('/'));
        install_and_try(&["--git", &url, "opproof"], registry)?;

        // A folder that has been used before could hold the crates of an earlier run.
        let packed = tempfile::tempdir()?;
        let mut package = cargo("package --quiet --locked --allow-dirty --no-verify -p opproof");
        package.args(LIBRARIES.iter().flat_map(|name| ["-p", name]));
        shell::run(package.arg("--target-dir").arg(packed.path()))?;
        let unpack = |name: &str| {
            let name = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
            let archive = format!("package/{name}.crate");
            // With -m the files are new, so cargo cannot take an earlier build for theirs.
            shell::run(command("tar").current_dir(&packed).args(["-xmzf", &archive]))?;
            anyhow::Ok(packed.path().join(name).to_string_lossy().into_owned())
        };
        let mut source = vec!["--path".to_owned(), unpack("opproof")?];
        for name in LIBRARIES {
            let patch = format!("patch.crates-io.{name}.path={:?}", unpack(name)?);
            source.extend(["--config".to_owned(), patch]);
        }
        install_and_try(&source.iter().map(String::as_str).collect::<Vec<_>>(), registry)?;
        Ok(Status::Success)
    }
}

fn install_and_try(source: &[&str], registry: &Registry) -> Result<()> {
    let home = tempfile::tempdir()?;
    let mut install = cargo("install --quiet --locked --debug --root");
    install.arg(home.path()).args(source).current_dir(&home);
    // In our own target folder, it shares the dependencies that the tests have built.
    shell::run(install.arg("--target-dir").arg(shell::root().join("target")))?;
    try_out(&home.path().join("bin/opproof"), home.path(), registry)?;
    println!("`cargo install {}` gives a program that works", source[0]);
    Ok(())
}

fn try_out(program: &Path, folder: &Path, registry: &Registry) -> Result<()> {
    let run = |line: &str| {
        let ran = command(program).current_dir(folder).args(line.split(' ')).output()?;
        let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        ensure!(ran.status.success(), "`opproof {line}` failed:\n{said}");
        Ok(said)
    };
    for codec in registry.codecs() {
        run(&format!("generate {} --count 2 -o cases", codec.name()))?;
    }
    run("conformance cases")?;
    run("decode cases/zanzarah-aed-0-0000.aed -o actor.txt")?;
    run("encode actor.txt -o actor.aed")?;
    let [old, new] =
        ["cases/zanzarah-aed-0-0000.aed", "actor.aed"].map(|f| std::fs::read(folder.join(f)));
    ensure!(old? == new?, "the installed program changes an actor file");
    Ok(())
}
