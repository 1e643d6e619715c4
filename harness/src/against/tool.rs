//! The tool under test, and the workers that talk to it.

use std::io;
use std::num::NonZeroUsize;
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use opproof_base::Codec;

use super::Verdict;
use super::adapter::Adapter;
use super::filter::Filter;
use super::protocol::{Ask, Hello};
use crate::conformance;
use crate::process::{Piped, lock, strays};

/// How opproof hands files to a tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interface {
    /// It runs once for each file, and rewrites it.
    Filter,
    /// It runs once for each file, and only reads it.
    Reader,
    /// It keeps running, and answers JSON lines.
    Adapter,
}

/// A command from the command line. No file ever supplies one.
#[derive(Debug)]
pub(crate) struct Tool {
    /// The command as it was typed.
    pub(super) line: String,
    pub(super) interface: Interface,
    pub(super) timeout: Duration,
    program: String,
    pub(super) arguments: Vec<String>,
    /// Why the program cannot be started at all, once that is known.
    missing: OnceLock<String>,
}

/// Why a tool gave no result.
#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub(super) verdict: Verdict,
    pub(super) message: String,
}

/// One worker's connection to the tool.
pub(super) enum Session<'t> {
    Filter(Filter<'t>),
    Adapter(Adapter<'t>),
}

/// A pool of workers with a session each. Dropping it ends every process that they started.
pub(super) struct Workers<'t> {
    /// What the tool can do, or why it did not say.
    pub(super) hello: Result<Hello, Fault>,
    pub(super) pool: rayon::ThreadPool,
    sessions: Vec<Mutex<Session<'t>>>,
}

impl Tool {
    /// Splits a command into words as a POSIX shell does, and expands nothing.
    pub(crate) fn new(line: &str, interface: Interface, timeout: Duration) -> Result<Self> {
        let escaped = if cfg!(windows) { line.replace('\\', "\\\\") } else { line.to_owned() };
        let mut words = shell_words::split(&escaped).context("cannot split the command")?;
        ensure!(!words.is_empty(), "the command is empty");
        let (line, program) = (line.to_owned(), words.remove(0));
        Ok(Self { line, interface, timeout, program, arguments: words, missing: OnceLock::new() })
    }

    /// Starts the program, with the arguments and variables that `prepare` gives it.
    pub(super) fn start(&self, prepare: impl FnOnce(&mut Command)) -> Result<Piped, Fault> {
        let mut command = Command::new(&self.program);
        prepare(&mut command);
        Piped::spawn(command).map_err(|error| {
            let message = format!("cannot start `{}`: {error}", self.program);
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) {
                self.missing.get_or_init(|| message.clone());
            }
            Fault::crashed(message)
        })
    }

    /// A program that is not there is a mistake of usage, and no verdict on a tool.
    pub(super) fn ensure_found(&self) -> Result<()> {
        self.missing.get().map_or(Ok(()), |cause| bail!("{cause}"))
    }

    pub(super) fn timed_out(&self) -> Fault {
        Fault::new(Verdict::TimedOut, format!("no answer in {} s", self.timeout.as_secs_f64()))
    }
}

impl Fault {
    pub(super) fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into() }
    }

    pub(super) fn crashed(message: impl Into<String>) -> Self {
        Self::new(Verdict::Crashed, message)
    }

    pub(super) fn flooded() -> Self {
        Self::crashed("it floods its output")
    }

    /// The fault of a child that has ended with `status`.
    pub(super) fn died(status: std::process::ExitStatus, process: &Piped) -> Self {
        match process.last_error_line().as_str() {
            "" => Self::crashed(status.to_string()),
            words => Self::crashed(format!("{status}: {words}")),
        }
    }
}

impl<'t> Workers<'t> {
    pub(super) fn new(tool: &'t Tool, jobs: Option<NonZeroUsize>) -> Result<Self> {
        let pool = conformance::pool(jobs)?;
        let session = |_| {
            Ok(Mutex::new(match tool.interface {
                Interface::Filter | Interface::Reader => Session::Filter(Filter::new(tool)?),
                Interface::Adapter => Session::Adapter(Adapter::new(tool)),
            }))
        };
        let sessions = (0..pool.current_num_threads()).map(session).collect::<Result<_>>()?;
        let ability = if tool.interface == Interface::Reader { Ask::Read } else { Ask::RoundTrip };
        let mut workers = Self { hello: Ok(Hello::of_filter(ability)), pool, sessions };
        if let Session::Adapter(adapter) = &mut *lock(&workers.sessions[0]) {
            workers.hello = adapter.greet();
        }
        tool.ensure_found()?;
        workers.hello.iter().try_for_each(Hello::check)?;
        Ok(workers)
    }

    /// Whether the cases of a format are worth loading.
    pub(super) fn takes(&self, codec: &Codec) -> bool {
        !self.hello.as_ref().is_ok_and(|hello| hello.abilities(codec.name()).is_empty())
    }

    /// Runs `work` with the session of the worker that calls.
    pub(super) fn with_session<T>(&self, work: impl FnOnce(&mut Session<'t>) -> T) -> T {
        work(&mut lock(&self.sessions[self.pool.current_thread_index().unwrap_or(0)]))
    }
}

impl Drop for Workers<'_> {
    fn drop(&mut self) {
        self.sessions.clear();
        strays::kill();
    }
}
