//! A child that can neither block us nor outlive us.
//!
//! It leads a process group, or a job object on Windows, which is killed as a whole. Threads of
//! its own serve its pipes, so the worker that waits for it can always give up.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::strays;
use crate::interrupt;

/// How often a silent child is looked at.
const POLL: Duration = Duration::from_millis(10);
/// How long we wait for the pipes of a child that has ended, which a stray may be holding open.
const GRACE: Duration = Duration::from_secs(1);
/// So many of the last bytes on standard error are kept.
const KEPT_ERRORS: usize = 4096;
const CHUNK: usize = 64 << 10;

type Group = Arc<Mutex<Box<dyn ChildWrapper>>>;

/// The groups that Ctrl-C must end.
static LIVE: Mutex<Vec<Group>> = Mutex::new(Vec::new());

/// A running child. Dropping it kills it and all that it started.
pub(super) struct Process {
    group: Group,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
    /// Hangs up when standard error is closed.
    errors_open: Receiver<()>,
    ended: Option<(ExitStatus, Instant)>,
    pause: Duration,
}

/// What a child did next.
pub(super) enum Event {
    Wrote(Vec<u8>),
    /// It has ended, and all that it wrote has been handed over.
    Ended(ExitStatus),
    TimedOut,
    Nothing,
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| {
            strays::adopt();
            interrupt::clean_up(kill_all);
        });
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);

        // The list stays locked, so that Ctrl-C cannot come between the start and the entry.
        let mut live = lock(&LIVE);
        let mut child = command.spawn()?;
        let pipes = child.stdin().take().zip(child.stdout().take()).zip(child.stderr().take());
        let group = Arc::new(Mutex::new(child));
        live.push(group.clone());
        drop(live);

        let (input, requests) = mpsc::channel::<Vec<u8>>();
        let (chunks, output) = mpsc::sync_channel(16);
        let (still_open, errors_open) = mpsc::channel();
        let errors = Arc::new(Mutex::new(Vec::new()));
        let (input, tail, pause) = (Some(input), errors.clone(), POLL / 128);
        let process = Self { group, input, output, errors, errors_open, ended: None, pause };

        let ((mut stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new()
            .spawn(move || requests.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        thread::Builder::new()
            .spawn(move || drain(stdout, |chunk| chunks.send(chunk.to_vec()).is_ok()))?;
        thread::Builder::new().spawn(move || {
            drain(stderr, |chunk| {
                let mut tail = lock(&tail);
                tail.extend_from_slice(chunk);
                let excess = tail.len().saturating_sub(KEPT_ERRORS);
                tail.drain(..excess);
                true
            });
            drop(still_open);
        })?;
        Ok(process)
    }

    /// Queues bytes for standard input. A child that does not read them is no error.
    pub(super) fn send(&self, bytes: Vec<u8>) {
        _ = self.input.as_ref().map(|input| input.send(bytes));
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits a moment for the next event. The child has been given `timeout` since `started`.
    pub(super) fn next(&mut self, started: Instant, timeout: Duration) -> Event {
        if self.ended.is_none() && started.elapsed() > timeout {
            return Event::TimedOut;
        }
        let is_closed = match self.output.recv_timeout(POLL) {
            Ok(chunk) => return Event::Wrote(chunk),
            Err(error) => error == RecvTimeoutError::Disconnected,
        };
        if self.ended.is_none() {
            let status = lock(&self.group).inner_mut().try_wait().ok().flatten();
            self.ended = status.map(|status| (status, Instant::now()));
            status.inspect(|_| kill(&self.group));
        }
        match self.ended {
            Some((status, at)) if is_closed || at.elapsed() > GRACE => Event::Ended(status),
            None if is_closed => {
                // A child that has closed its output is usually about to end.
                thread::sleep(self.pause);
                self.pause = POLL.min(self.pause * 2);
                Event::Nothing
            }
            _ => Event::Nothing,
        }
    }

    /// The last line on standard error that says something, once the child has ended.
    pub(super) fn last_words(&self) -> String {
        _ = self.errors_open.recv_timeout(GRACE);
        let errors = String::from_utf8_lossy(&lock(&self.errors)).into_owned();
        // Stack frames are indented, and Rust ends a panic with a note.
        let says_something = |line: &&str| {
            line.starts_with(|first: char| !first.is_whitespace()) && !line.starts_with("note:")
        };
        errors.lines().rfind(says_something).unwrap_or_default().to_owned()
    }

    /// Closes standard input, and leaves the child a moment to end by itself.
    pub(super) fn dismiss(mut self) {
        self.close_input();
        let started = Instant::now();
        while matches!(self.next(started, GRACE), Event::Nothing) {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.ended.is_none() {
            kill(&self.group);
        }
        lock(&LIVE).retain(|group| !Arc::ptr_eq(group, &self.group));
    }
}

fn drain(mut pipe: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = vec![0; CHUNK];
    loop {
        match pipe.read(&mut buffer) {
            Ok(count @ 1..) if take(&buffer[..count]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

fn kill(group: &Group) {
    let mut group = lock(group);
    // The leader may have left its own group.
    _ = group.inner_mut().start_kill();
    _ = group.start_kill();
    _ = group.wait();
}

fn kill_all() {
    let live = lock(&LIVE);
    live.iter().for_each(kill);
    strays::kill();
    // With the list locked for good, no worker starts a child or takes these deaths for verdicts.
    std::mem::forget(live);
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
