//! Shrinks a file on which opproof itself hangs or dies, by trying each candidate in a child.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use opproof_core::{Setting, shrink};

use super::Minimal;
use super::process::{Event, Process};
use crate::conformance::{Case, Loaded, Source};
use crate::{config, disk, hex};

const FILE: &str = "case";

/// A candidate counts as hanging after this share of the time that the file itself was given.
const HASTE: u32 = 10;

/// The cause and the minimal file, if checking the case never ends or ends the process.
pub(crate) fn shrink_fatal(
    case: &Case,
    loaded: &Loaded,
    timeout: Duration,
    time: Duration,
) -> Result<Option<(String, Minimal)>> {
    let (scratch, program) = (super::scratch()?, std::env::current_exe()?);
    let mut setting = Setting::default();
    (setting.options, setting.scenario) = (loaded.options.clone(), loaded.scenarios[0].clone());
    let rule = config::rule_text(FILE, &case.codec, &setting, Source::Generated);
    config::add_rules(scratch.path(), &[rule])?;
    let fate = |bytes: &[u8], timeout| -> Result<_> {
        disk::write(&scratch.path().join(FILE), bytes)?;
        let mut command = Command::new(&program);
        command.args(["conformance", FILE]).current_dir(scratch.path());
        Ok(fatal_end(Process::spawn(command)?, timeout))
    };

    let Some(cause) = fate(&loaded.bytes, timeout)? else { return Ok(None) };
    let started = Instant::now();
    let has_time = || started.elapsed() < time;
    let small = shrink::shrink_bytes(&loaded.bytes, &mut |bytes| {
        has_time() && fate(bytes, timeout / HASTE).is_ok_and(|other| other.as_ref() == Some(&cause))
    });
    Ok(Some((cause, Minimal { hex: hex::encode(&small), listing: None, finished: has_time() })))
}

/// How a run of opproof ended, unless that was with one of its own exit statuses.
fn fatal_end(mut process: Process, timeout: Duration) -> Option<String> {
    let started = Instant::now();
    loop {
        match process.next(started, timeout) {
            Event::TimedOut => return Some("it hangs".to_owned()),
            Event::Ended(status) if matches!(status.code(), Some(0..=2)) => return None,
            Event::Ended(status) => return Some(format!("it ends the process ({status})")),
            Event::Wrote(_) | Event::Nothing => {}
        }
    }
}
