//! A child process that is timed, and that never outlives its handle.

use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

const LONGEST_NAP: Duration = Duration::from_millis(20);
/// After so many looks in a row at the same processor time, a child has stalled. Counting looks,
/// and not seconds, leaves out the time in which we were suspended with it.
const STALLED_LOOKS: u32 = 250;

pub(super) struct Timed {
    child: Child,
    started: Instant,
    processor: Option<Duration>,
    idle_looks: u32,
}

impl Timed {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self {
            child: command.spawn()?,
            started: Instant::now(),
            processor: None,
            idle_looks: 0,
        })
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Its processor time, which a busy machine does not inflate. Where the system does not tell
    /// that, this is the time since its start.
    pub(super) fn used(&self) -> Duration {
        self.processor.unwrap_or_else(|| self.elapsed())
    }

    /// Whether it has got no processor time for some seconds. Only Linux tells.
    pub(super) fn has_stalled(&self) -> bool {
        self.idle_looks > STALLED_LOOKS
    }

    /// Waits until it ends, which gives its status, or until `enough` holds.
    pub(super) fn wait(
        &mut self,
        enough: impl Fn(&Self) -> bool,
    ) -> io::Result<Option<ExitStatus>> {
        loop {
            let now = processor_time(self.child.id());
            let is_idle = now.is_some() && now == self.processor;
            self.idle_looks = if is_idle { self.idle_looks + 1 } else { 0 };
            self.processor = now.or(self.processor);
            let status = self.child.try_wait()?;
            if status.is_some() || enough(self) {
                return Ok(status);
            }
            thread::sleep((self.elapsed() / 4).clamp(Duration::from_micros(500), LONGEST_NAP));
        }
    }
}

impl Drop for Timed {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// What Linux has counted for the main thread.
fn processor_time(process: u32) -> Option<Duration> {
    let counts = fs::read_to_string(format!("/proc/{process}/schedstat")).ok()?;
    Some(Duration::from_nanos(counts.split(' ').next()?.parse().ok()?))
}
