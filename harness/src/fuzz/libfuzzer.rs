//! One run of libFuzzer: its flags, when it stops, and what its log says.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::harness::{
    BRIEF_VARIABLE, COMPARES, COPY_VARIABLE, DECODED, KIND_VARIABLE, REACHED, REWORDED,
    TARGET_VARIABLE, TRACED,
};
use super::input::{Input, Kind};
use crate::process::Supervised;

/// An input that runs longer stops the fuzzer. The judge then says whether it hangs.
const TIMEOUT_SECONDS: u32 = 8;
/// Time limit for a fuzzer to end after it is told to.
const GRACE: Duration = Duration::from_secs(60);
/// Time limit for finding the input that killed a fuzzer before it could save it.
const SECOND_TRY: Limit = Limit::Processor(Duration::from_secs(20));
/// How far inputs may grow beyond the largest seed. It leaves room for a length of 16 bits.
const HEADROOM: usize = 72 << 10;
/// Keeps glibc from handing large blocks back to the system, only to fault them in for the next run.
const MALLOC_TUNABLES: &str =
    "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456";
/// How many of the last lines of a log are shown when a fuzzer ends for no known reason.
const SHOWN_LINES: usize = 12;

/// When a fuzzer is stopped.
#[derive(Debug, Clone, Copy)]
pub(super) enum Limit {
    Clock(Duration),
    Processor(Duration),
}

/// How to start a fuzzer.
#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub(super) program: &'a Path,
    pub(super) target: &'a str,
    pub(super) kind: Option<Kind>,
    pub(super) seed: Option<u32>,
    /// The inputs of earlier runs. It adds those that reach new code.
    pub(super) kept: &'a Path,
    pub(super) seeds: &'a Path,
    /// The folder in which it names each input that adds coverage.
    pub(super) features: &'a Path,
    pub(super) largest_seed: usize,
    /// The file that tells it of the change that is being fuzzed.
    pub(super) brief: Option<&'a Path>,
    /// Whether an input is also kept for coming closer to passing a comparison.
    pub(super) by_value: bool,
    /// Whether it is to stop before its time is up.
    pub(super) is_over: &'a dyn Fn() -> bool,
}

/// What a fuzzer got through.
#[derive(Debug, Clone, Default)]
pub(super) struct Progress {
    pub(super) runs: u64,
    pub(super) used: Duration,
    pub(super) edges: u64,
    pub(super) decoded: BTreeSet<String>,
    pub(super) traced: BTreeSet<String>,
    /// The blocks of changed lines that ran.
    pub(super) reached: BTreeSet<u32>,
    pub(super) reworded: BTreeSet<String>,
    /// Whether the base has the format, so that its inputs were compared.
    pub(super) compares: bool,
    /// Whether it got through all the inputs that it started from.
    pub(super) has_read_corpus: bool,
}

/// Why a fuzzer ended.
pub(super) enum Ending {
    OutOfTime,
    /// An input took too long, which on a busy machine need not be its fault.
    Slow(Input),
    Crashed(Input, String),
    /// It left no input behind. The text is the end of its log.
    Broken(String),
    /// As `Broken`, but it hung while it handled a signal, and was killed.
    Stalled(String),
}

impl Limit {
    /// What is left of it after a run.
    pub(super) fn less(self, elapsed: Duration, used: Duration) -> Option<Self> {
        match self {
            Self::Clock(limit) => limit.checked_sub(elapsed).map(Self::Clock),
            Self::Processor(limit) => limit.checked_sub(used).map(Self::Processor),
        }
    }

    /// A time by the clock that it does not reach, even on a busy machine.
    fn clock_bound(self) -> Duration {
        let bound = match self {
            Self::Clock(limit) => limit,
            Self::Processor(limit) => limit.saturating_mul(50),
        };
        bound.saturating_add(GRACE).min(Duration::from_secs(i32::MAX as u64))
    }
}

impl Launch<'_> {
    /// Runs the fuzzer, and adds what it got through to `progress`.
    pub(super) fn run(&self, limit: Limit, progress: &mut Progress) -> Result<Ending> {
        let (started, used_before) = (Instant::now(), progress.used);
        let ending = self.run_once(limit, progress, |_, _| {})?;
        // Where libFuzzer could not save the input, a slower run saves each before it is tried.
        let copy_inputs = |command: &mut Command, copy: &Path| _ = command.env(COPY_VARIABLE, copy);
        match ending {
            // A stack overflow, which the same inputs will soon bring about again.
            Ending::Broken(_) => Ok(match self.run_once(SECOND_TRY, progress, copy_inputs)? {
                crash @ Ending::Crashed(..) => crash,
                _ => ending,
            }),
            // Its alarm came inside the allocator. That needs no bug, only a busy machine.
            Ending::Stalled(_) => {
                let left = limit.less(started.elapsed(), progress.used - used_before);
                self.run_once(left.unwrap_or(SECOND_TRY), progress, copy_inputs)
            }
            _ => Ok(ending),
        }
    }

    fn run_once(
        &self,
        limit: Limit,
        progress: &mut Progress,
        adjust: fn(&mut Command, &Path),
    ) -> Result<Ending> {
        let folder = tempfile::tempdir_in(self.seeds.parent().unwrap_or(self.seeds))?;
        let [log, stop, found, copy] =
            ["log", "stop", "found", "copy"].map(|name| folder.path().join(name));
        let mut command = self.command(limit, &stop, &found);
        adjust(&mut command, &copy);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
        let mut child = Supervised::spawn(command).context("cannot start the fuzzer")?;
        let mut status = child.wait(|c| {
            c.has_stalled() || (self.is_over)() || limit.less(c.elapsed(), c.used()).is_none()
        })?;
        if status.is_none() {
            fs::write(&stop, "stop")?;
            let deadline = child.elapsed() + GRACE;
            status = child.wait(|child| child.has_stalled() || child.elapsed() > deadline)?;
        }
        let log = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        progress.used += child.used();
        progress.read(&log);

        let lines: Vec<_> = log.lines().filter(|line| !line.starts_with("stat::")).collect();
        let tail = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
        // One that stalled may have opened the file, but wrote nothing.
        let saved =
            if status.is_some() { fs::read(&copy).or(fs::read(&found)) } else { fs::read(&copy) };
        Ok(match saved.map(|data| Input::unpack(&data)) {
            _ if status.is_some_and(|status| status.success()) => Ending::OutOfTime,
            Ok(input) if status.is_none() || log.contains("libFuzzer: timeout") => {
                Ending::Slow(input)
            }
            Ok(input) => Ending::Crashed(input, tail),
            Err(_) if status.is_none() => Ending::Stalled(tail),
            Err(_) => Ending::Broken(tail),
        })
    }

    fn command(&self, limit: Limit, stop: &Path, found: &Path) -> Command {
        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        let mut command = Command::new(self.program);
        command.env(TARGET_VARIABLE, self.target).env_remove(KIND_VARIABLE);
        command.envs(self.kind.map(|kind| (KIND_VARIABLE, kind.to_string())));
        command.env_remove(BRIEF_VARIABLE).envs(self.brief.map(|brief| (BRIEF_VARIABLE, brief)));
        command.env_remove("RUST_BACKTRACE").env("GLIBC_TUNABLES", MALLOC_TUNABLES);
        command.arg(self.kept).args((self.seeds != self.kept).then_some(self.seeds));
        command.arg(flag("-features_dir=", self.features));
        command.arg(format!("-use_value_profile={}", u8::from(self.by_value)));
        command.args([flag("-stop_file=", stop), flag("-exact_artifact_path=", found)]);
        command.args(["-print_final_stats=1", "-reload=0", "-print_funcs=0"]);
        command.arg(format!("-report_slow_units={}", u16::MAX));
        // This ends it even if we are killed and never write the stop file.
        command.arg(format!("-max_total_time={}", limit.clock_bound().as_secs()));
        command.arg(format!("-timeout={TIMEOUT_SECONDS}"));
        command.arg(format!("-max_len={}", self.largest_seed + HEADROOM));
        // That schedule would take most of the time, as an input has thousands of features.
        // `Parents` favours the quick inputs in its place.
        command.arg("-entropic=0").args(self.seed.map(|seed| format!("-seed={seed}")));
        command
    }
}

impl Progress {
    pub(super) fn merge(&mut self, mut other: Self) {
        self.runs += other.runs;
        self.used += other.used;
        self.edges = self.edges.max(other.edges);
        self.decoded.append(&mut other.decoded);
        self.traced.append(&mut other.traced);
        self.reached.append(&mut other.reached);
        self.reworded.append(&mut other.reworded);
        self.compares |= other.compares;
        self.has_read_corpus |= other.has_read_corpus;
    }

    fn read(&mut self, log: &str) {
        let number_after = |line: &str, label: &str| {
            line.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
        };
        for line in log.lines() {
            self.runs += number_after(line, "stat::number_of_executed_units:").unwrap_or(0);
            self.edges = self.edges.max(number_after(line, " cov: ").unwrap_or(0));
            self.decoded.extend(line.strip_prefix(DECODED).map(str::to_owned));
            self.traced.extend(line.strip_prefix(TRACED).map(str::to_owned));
            self.reached.extend(number_after(line, REACHED).map(|block| block as u32));
            self.reworded.extend(line.strip_prefix(REWORDED).map(str::to_owned));
            self.compares |= line == COMPARES;
            self.has_read_corpus |= line.contains("\tINITED ");
        }
    }
}
