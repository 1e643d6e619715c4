//! Runs the built program as a user would, in a folder of its own.

#![allow(dead_code, reason = "each test file uses some of these")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[allow(unused_imports, reason = "only some test files read real data")]
pub(crate) use opproof_testing::real;

/// The built program.
pub(crate) const OPPROOF: &str = env!("CARGO_BIN_EXE_opproof");

/// A temporary folder, which is the current one of the programs that run in it.
pub(crate) struct Sandbox(tempfile::TempDir);

/// How a program ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A path in the repository.
pub(crate) fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Whether a tool can tell its version. If not, the test says that it is skipped, or in CI fails.
pub(crate) fn has_tool(tool: &str) -> bool {
    let flag = if tool == "dot" { "-V" } else { "--version" };
    let works = Command::new(tool).arg(flag).output().is_ok_and(|ran| ran.status.success());
    assert!(works || std::env::var_os("OPPROOF_REQUIRE_TOOLS").is_none(), "{tool} is missing");
    if !works {
        eprintln!("skipped: {tool} is missing");
    }
    works
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    /// Writes a file, with the folders above it.
    pub(crate) fn write(&self, relative: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Writes the file that a listing of `format` stands for.
    #[track_caller]
    pub(crate) fn assemble(&self, relative: &str, format: &str, listing: &str) -> &Self {
        let encoded = self.pipe(&["encode", "-", "--format", format], listing.as_bytes());
        self.write(relative, encoded.exits(0).bytes)
    }

    #[track_caller]
    pub(crate) fn read(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    #[track_caller]
    pub(crate) fn text(&self, relative: &str) -> String {
        String::from_utf8(self.read(relative)).unwrap()
    }

    /// A program that will run here, and not take itself to be in CI or on a terminal.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("GITHUB_ACTIONS")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs opproof with the words of `line`.
    pub(crate) fn run(&self, line: &str) -> Ran {
        self.pipe(&line.split_whitespace().collect::<Vec<_>>(), b"")
    }

    /// Runs opproof with `input` on its standard input.
    pub(crate) fn pipe(&self, arguments: &[&str], input: &[u8]) -> Ran {
        Ran::of(self.command(OPPROOF).args(arguments), input)
    }
}

impl Ran {
    /// Runs a command to its end.
    pub(crate) fn of(command: &mut Command, input: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code(), bytes: output.stdout, stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that standard output holds `text`.
    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that standard error holds `text`.
    #[track_caller]
    pub(crate) fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|e| panic!("{e}:\n{}", self.stderr))
    }
}

/// A shell's background job ignores Ctrl-C, and so would our children. A handler is not inherited.
pub(crate) fn let_children_hear_ctrl_c() {
    ctrlc::set_handler(|| std::process::exit(130)).unwrap();
}

/// The trials of a test program that has a `main` of its own, from the names of their functions.
#[allow(unused_macros)]
macro_rules! trials {
    ($($test:ident,)*) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}
#[allow(unused_imports)]
pub(crate) use trials;
