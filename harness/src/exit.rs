//! How a command ends: its exit status, and its last word on standard error.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anstyle::{AnsiColor, Style};
use opproof_base::text::printable;
use opproof_base::{Error, ErrorKind};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const ODD: Style = AnsiColor::Yellow.on_default().bold();

/// How many warnings this process has given, for `--deny-warnings`.
static WARNINGS: AtomicUsize = AtomicUsize::new(0);

/// The verdict of a command that ran to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Exit status 0.
    Success,
    /// Exit status 1: a case failed, lint found an error, or the files differ.
    Failure,
}

/// An error of core with the file that it is about.
#[derive(Debug)]
pub(crate) struct InFile {
    file: String,
    error: Error,
}

impl Status {
    /// `Success` if `passed`.
    pub fn of(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failure }
    }

    /// Prints the error, if there is one, and gives the exit status of the contract.
    pub fn exit(result: anyhow::Result<Self>) -> ExitCode {
        let error = match result {
            Ok(status) => return ExitCode::from(u8::from(status == Self::Failure)),
            Err(error) => error,
        };
        let text = format!("{error:#}");
        let lines: Vec<_> = text.split('\n').map(printable).collect();
        say(format_args!("{BAD}error{BAD:#}: {}", lines.join("\n")));
        let kind = error.downcast_ref::<InFile>().map(|refused| refused.error.kind());
        match kind {
            None | Some(ErrorKind::Scenario | ErrorKind::Unsupported) => ExitCode::from(2),
            Some(_) => ExitCode::from(1),
        }
    }
}

/// Names the file that an error of core is about, which also marks the input as rejected.
pub(crate) fn in_file(file: &str) -> impl Fn(Error) -> InFile + '_ {
    move |error| InFile { file: file.to_owned(), error }
}

/// Writes a line to standard error, which may be closed.
pub(crate) fn say(line: impl fmt::Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Writes a warning to standard error.
pub(crate) fn warn(text: impl fmt::Display) {
    count_warnings(1);
    say(format_args!("{ODD}warning{ODD:#}: {}", printable(&text.to_string())));
}

/// Writes the first few of many warnings of one kind, and how many more there are.
pub(crate) fn warn_of_each(warnings: impl IntoIterator<Item = String>) {
    const SHOWN: usize = 10;
    let mut warnings = warnings.into_iter();
    warnings.by_ref().take(SHOWN).for_each(warn);
    if let more @ 1.. = warnings.count() {
        warn(format_args!("and {more} more of this kind"));
    }
}

/// Counts warnings that a report shows, and that therefore do not go through [`warn`].
pub(crate) fn count_warnings(count: usize) {
    WARNINGS.fetch_add(count, Ordering::Relaxed);
}

/// How many warnings this process has given so far.
pub(crate) fn warning_count() -> usize {
    WARNINGS.load(Ordering::Relaxed)
}

/// A reader that has gone away is no fault of ours, and must not change the verdict.
pub(crate) fn ignore_closed_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|e| if e.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(e) })
}

impl fmt::Display for InFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.file), self.error)
    }
}

impl std::error::Error for InFile {}
