//! Descendants that have left their process group, as daemons do.
//!
//! Linux can hand them to us when their parents end. A job object on Windows cannot be left, and
//! other systems have no way to find them.

#[cfg(target_os = "linux")]
pub(crate) use linux::{adopt, kill};

#[cfg(not(target_os = "linux"))]
pub(crate) fn adopt() {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn kill() {}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::sync::OnceLock;

    use rustix::process::{self, Pid, Signal, WaitOptions};

    /// The children that we had before our first, such as a shell's `>(tee log)`.
    static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

    /// Makes this process the parent of all descendants that lose their own.
    pub(crate) fn adopt() {
        INHERITED.get_or_init(children);
        _ = process::set_child_subreaper(Some(process::getpid()));
    }

    /// Kills those that were adopted, and then those that they leave.
    pub(crate) fn kill() {
        let Some(inherited) = INHERITED.get() else { return };
        let is_killed = |stray: &Pid| {
            !inherited.contains(stray)
                && process::kill_process(*stray, Signal::KILL).is_ok()
                && process::waitpid(Some(*stray), WaitOptions::empty()).is_ok()
        };
        while children().into_iter().filter(is_killed).count() > 0 {}
    }

    fn children() -> Vec<Pid> {
        let us = std::process::id().to_string();
        let child = |entry: fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            // The line is `PID (NAME) STATE PARENT ...`, and the name can hold anything.
            let stat = fs::read(entry.path().join("stat")).ok()?;
            let after_name = stat.rsplit(|&byte| byte == b')').next()?;
            (str::from_utf8(after_name).ok()?.split_whitespace().nth(1)? == us).then_some(pid)
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
    }
}
