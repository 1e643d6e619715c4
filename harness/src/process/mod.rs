//! Child processes that can neither block us nor outlive us.

mod piped;
pub(crate) mod strays;

use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

pub(crate) use piped::{Allowance, Event, Piped};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::interrupt;

/// The longest time between two looks at a child.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// A child has stalled once this many looks in a row find the same processor time. Counting
/// looks, and not seconds, leaves out any time in which we were suspended with it.
const STALLED_LOOKS: u32 = 250;

type Group = Arc<Mutex<Box<dyn ChildWrapper>>>;

/// The groups that Ctrl-C must end.
static LIVE: Mutex<Vec<Group>> = Mutex::new(Vec::new());

/// A running child that leads a process group, or a job object on Windows.
///
/// The whole group is killed when the child ends, when this is dropped, and on Ctrl-C.
#[derive(Debug)]
pub struct Supervised {
    group: Group,
    started: Instant,
    status: Option<ExitStatus>,
    processor_time: Option<Duration>,
    idle_looks: u32,
}

impl Supervised {
    /// Starts a command.
    pub fn spawn(command: Command) -> io::Result<Self> {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| {
            // In a group of its own, the child no longer gets the terminal's Ctrl-C.
            interrupt::install();
            interrupt::clean_up(kill_all);
        });
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);

        // The list stays locked, so that Ctrl-C cannot come between the start and the entry.
        let mut live = lock(&LIVE);
        let group = Arc::new(Mutex::new(command.spawn()?));
        live.push(group.clone());
        Ok(Self {
            group,
            started: Instant::now(),
            status: None,
            processor_time: None,
            idle_looks: 0,
        })
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        lock(&self.group).id()
    }

    /// The time since its start.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The processor time of its main thread, which a busy machine does not inflate. Only Linux
    /// tells that; elsewhere this is the time since its start.
    pub fn used(&self) -> Duration {
        self.processor_time.unwrap_or_else(|| self.elapsed())
    }

    /// Whether it has got no processor time for some seconds. Only Linux tells.
    pub(crate) fn has_stalled(&self) -> bool {
        self.idle_looks > STALLED_LOOKS
    }

    /// Waits until it ends, which gives its status, or until `give_up` holds.
    pub fn wait(&mut self, give_up: impl Fn(&Self) -> bool) -> io::Result<Option<ExitStatus>> {
        loop {
            let now = processor_time(self.id());
            let is_idle = now.is_some() && now == self.processor_time;
            self.idle_looks = if is_idle { self.idle_looks + 1 } else { 0 };
            self.processor_time = now.or(self.processor_time);
            let status = self.try_wait()?;
            if status.is_some() || give_up(self) {
                return Ok(status);
            }
            thread::sleep((self.elapsed() / 4).clamp(Duration::from_micros(500), LONGEST_PAUSE));
        }
    }

    fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none() {
            self.status = lock(&self.group).inner_mut().try_wait()?;
            if self.status.is_some() {
                kill(&self.group);
            }
        }
        Ok(self.status)
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        if self.status.is_none() {
            kill(&self.group);
        }
        lock(&LIVE).retain(|group| !Arc::ptr_eq(group, &self.group));
    }
}

fn processor_time(process: u32) -> Option<Duration> {
    let counts = fs::read_to_string(format!("/proc/{process}/schedstat")).ok()?;
    Some(Duration::from_nanos(counts.split(' ').next()?.parse().ok()?))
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

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
