//! `cargo xtask ci`.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use opproof_harness::Status;

use crate::shell::{self, cargo, command};

/// Where this is set, a check that lacks its tool fails. Tests that need a tool read it too.
pub(crate) const REQUIRE_TOOLS: &str = "OPPROOF_REQUIRE_TOOLS";

const WINDOWS: &str = "x86_64-pc-windows-gnu";
/// The compiler's flags for [`WINDOWS`], which can name a standard library outside rustup's.
const WINDOWS_FLAGS: &str = "CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS";
const WINDOWS_RUNNER: &str = "CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER";

/// Runs every check: rustfmt, clippy, tests, rustdoc, conformance and more
#[derive(Debug, Args)]
pub(crate) struct Ci {
    /// Runs only the checks with these names
    #[arg(value_name = "CHECK")]
    only: Vec<String>,
}

struct Check {
    name: &'static str,
    /// The tools that it needs, each with a command that works where it is installed.
    needs: Vec<(&'static str, Command)>,
    /// What it runs. A check that is a part of the tests runs nothing itself.
    commands: Vec<Command>,
}

impl Ci {
    pub(crate) fn run(self) -> Result<Status> {
        let mut checks = checks()?;
        let names: Vec<_> = checks.iter().map(|check| check.name).collect();
        if let Some(unknown) = self.only.iter().find(|name| !names.contains(&name.as_str())) {
            anyhow::bail!("there is no check `{unknown}`; there are: {}", names.join(", "));
        }
        checks.retain(|check| self.only.is_empty() || self.only.iter().any(|n| n == check.name));

        let verdicts: Vec<_> = checks.into_iter().map(|check| (check.name, check.run())).collect();
        println!();
        for (name, verdict) in &verdicts {
            println!("{name:<12} {}", verdict.as_ref().unwrap_or_else(|failure| failure));
        }
        Ok(Status::of(verdicts.iter().all(|(_, verdict)| verdict.is_ok())))
    }
}

fn checks() -> Result<Vec<Check>> {
    let this = std::env::current_exe()?;
    let xtask = |arguments| with(command(&this), arguments);
    let python = |arguments| with(command("python3"), arguments);
    let mut rustdoc = cargo("doc --locked --no-deps --lib -p opproof");
    rustdoc.args(crate::install::LIBRARIES.iter().flat_map(|name| ["-p", name]));
    rustdoc.env("RUSTDOCFLAGS", "-D warnings");
    let windows = format!("check --locked --workspace --all-targets --target {WINDOWS}");
    Ok(vec![
        Check::new("rustfmt", [cargo("fmt --all --check")])
            .needs("rustfmt", cargo("fmt --version")),
        Check::new("clippy", [cargo("clippy --locked --workspace --all-targets -- -D warnings")])
            .needs("clippy", cargo("clippy --version")),
        Check::new("windows", [cargo(&windows)]).needs("Rust's Windows target", windows_library()),
        Check::new("wine", [replay_under_wine()])
            .needs("Rust's Windows target", windows_library())
            .needs("mingw-w64", with(command("x86_64-w64-mingw32-gcc"), "--version"))
            .needs("Wine", with(command("wine"), "--version")),
        Check::new("tests", [cargo("test --locked --workspace --no-fail-fast")]),
        Check::new("assembler", []).needs("ca65", with(command("ca65"), "--version")),
        Check::new("browser", []).needs("chromium", with(command("chromium"), "--version")),
        Check::new("cpython", []).needs("CPython 2.7", python2()),
        Check::new("graphs", []).needs("Graphviz", with(command("dot"), "-V")),
        Check::new(
            "workflows",
            [command("actionlint"), with(command("actionlint"), "ci/clusterfuzzlite/workflow.yml")],
        )
        .needs("actionlint", with(command("actionlint"), "-version")),
        Check::new("ruff", [python("-m ruff check"), python("-m ruff format --check")])
            .needs("ruff", python("-m ruff --version")),
        Check::new("mypy", [python("-m mypy")]).needs("mypy", python("-m mypy --version")),
        Check::new("feezfuzz", []).needs("feezfuzz", python("-m feezfuzz --help")),
        Check::new("rustdoc", [rustdoc]),
        Check::new("reference", [xtask("codegen --check")]),
        Check::new("licences", [cargo("deny --workspace --locked check licenses bans sources")])
            .needs("cargo-deny", cargo("deny --version")),
        Check::new("install", [xtask("install-test")])
            .needs("git, or a commit to install,", with(command("git"), "rev-parse HEAD")),
        Check::new("conformance", [xtask("conformance")]),
        Check::new("fuzz", [xtask("fuzz --every-program --seed 1 --each 1")])
            .needs("a C++ compiler", cpp_compiler()),
        Check::new("outside", [xtask("outside-test")]).needs("a C++ compiler", cpp_compiler()),
    ])
}

/// A command that works where the standard library for Windows is installed.
fn windows_library() -> Command {
    let arguments = format!("- --crate-type lib --emit metadata=- --target {WINDOWS}");
    let mut rustc = with(command("rustc"), &arguments);
    rustc.stdin(Stdio::null());
    with(rustc, &std::env::var(WINDOWS_FLAGS).unwrap_or_default())
}

/// Holds the Windows program to the snapshots of every case.
fn replay_under_wine() -> Command {
    let mut replay = cargo(&format!("run --locked --package opproof --target {WINDOWS} --"));
    replay.env(WINDOWS_RUNNER, shell::root().join("ci/wine"));
    with(replay, "conformance corpus --snapshots snapshots")
}

/// A command that works where the tests find the judge of ToEE's Python.
fn python2() -> Command {
    with(command(std::env::var_os("OPPROOF_PYTHON2").unwrap_or("python2.7".into())), "-V")
}

/// A command that works where libFuzzer can be built.
fn cpp_compiler() -> Command {
    match std::env::var_os("CXX") {
        // Rust itself needs Visual C++ there.
        None if cfg!(target_env = "msvc") => cargo("--version"),
        named => with(command(named.unwrap_or("c++".into())), "--version"),
    }
}

fn with(mut command: Command, arguments: &str) -> Command {
    command.args(arguments.split_whitespace());
    command
}

impl Check {
    fn new(name: &'static str, commands: impl Into<Vec<Command>>) -> Self {
        Self { name, needs: Vec::new(), commands: commands.into() }
    }

    fn needs(mut self, tool: &'static str, probe: Command) -> Self {
        self.needs.push((tool, probe));
        self
    }

    /// Runs it, and says how that went.
    fn run(mut self) -> Result<String, String> {
        let mut needs = self.needs.iter_mut();
        if let Some(tool) = needs.find_map(|(tool, probe)| (!shell::works(probe)).then_some(tool)) {
            return match std::env::var_os(REQUIRE_TOOLS) {
                Some(_) => Err(format!("FAILED: {tool} is missing, and {REQUIRE_TOOLS} is set")),
                None => Ok(format!("skipped: {tool} is missing")),
            };
        }
        if self.commands.is_empty() {
            return Ok("part of the tests".to_owned());
        }
        eprintln!("\n== {}", self.name);
        let start = Instant::now();
        match self.commands.iter_mut().try_for_each(shell::run) {
            Ok(()) => Ok(format!("ok, in {} s", start.elapsed().as_secs())),
            Err(error) => Err(format!("FAILED: {error:#}")),
        }
    }
}
