//! A supervised child that we talk to. Threads serve its pipes, so that the worker that waits for
//! it can always give up.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::{Supervised, lock, strays};

/// How often a silent child is looked at.
const POLL: Duration = Duration::from_millis(10);
/// How long we wait for the pipes of a child that has ended, which a stray may be holding open.
const GRACE: Duration = Duration::from_secs(1);
/// The most that the time between two looks at a child counts against it. The rest is time in
/// which we did not run, as after Ctrl-Z or on a machine that was paused, and perhaps nor did it.
const LONGEST_COUNTED: Duration = Duration::from_millis(100);
/// How many of the last bytes on standard error are kept.
const KEPT_ERRORS: usize = 4096;
const CHUNK: usize = 64 << 10;

/// A running child. Dropping it kills it and all that it started.
pub(crate) struct Piped {
    child: Supervised,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
    /// Hangs up when standard error is closed.
    errors_open: Receiver<()>,
    ended: Option<(ExitStatus, Instant)>,
    pause: Duration,
}

/// The time that a child has left for one task.
pub(crate) struct Allowance {
    left: Duration,
    last_look: Instant,
}

/// What a child did next.
pub(crate) enum Event {
    Wrote(Vec<u8>),
    /// It has ended, and all that it wrote has been handed over.
    Ended(ExitStatus),
    TimedOut,
    Nothing,
}

impl Allowance {
    pub(crate) fn new(time: Duration) -> Self {
        Self { left: time, last_look: Instant::now() }
    }

    fn is_used_up(&mut self) -> bool {
        let passed = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        self.left = self.left.saturating_sub(passed.min(LONGEST_COUNTED));
        self.left.is_zero()
    }
}

impl Piped {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        strays::adopt();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = Supervised::spawn(command)?;
        let pipes = {
            let mut group = lock(&child.group);
            group.stdin().take().zip(group.stdout().take()).zip(group.stderr().take())
        };

        let (input, requests) = mpsc::channel::<Vec<u8>>();
        let (chunks, output) = mpsc::sync_channel(16);
        let (still_open, errors_open) = mpsc::channel();
        let errors = Arc::new(Mutex::new(Vec::new()));
        let (input, tail, pause) = (Some(input), errors.clone(), POLL / 128);
        let process = Self { child, input, output, errors, errors_open, ended: None, pause };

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
    pub(crate) fn send(&self, bytes: Vec<u8>) {
        _ = self.input.as_ref().map(|input| input.send(bytes));
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits a moment for the next event.
    pub(crate) fn next(&mut self, allowance: &mut Allowance) -> Event {
        if self.ended.is_none() && allowance.is_used_up() {
            return Event::TimedOut;
        }
        let is_closed = match self.output.recv_timeout(POLL) {
            Ok(chunk) => return Event::Wrote(chunk),
            Err(error) => error == RecvTimeoutError::Disconnected,
        };
        if self.ended.is_none() {
            let status = self.child.try_wait().ok().flatten();
            self.ended = status.map(|status| (status, Instant::now()));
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
    pub(crate) fn last_error_line(&self) -> String {
        _ = self.errors_open.recv_timeout(GRACE);
        let errors = String::from_utf8_lossy(&lock(&self.errors)).into_owned();
        // Stack frames are indented, and Rust ends a panic with a note.
        let says_something = |line: &&str| {
            line.starts_with(|first: char| !first.is_whitespace()) && !line.starts_with("note:")
        };
        errors.lines().rfind(says_something).unwrap_or_default().to_owned()
    }

    /// Closes standard input, and leaves the child a moment to end by itself.
    pub(crate) fn dismiss(mut self) {
        self.close_input();
        let mut allowance = Allowance::new(GRACE);
        while matches!(self.next(&mut allowance), Event::Nothing) {}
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
