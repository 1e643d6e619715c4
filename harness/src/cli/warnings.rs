//! The warnings about a file's content, and the flag that makes any warning fail a command.

use anyhow::Result;
use clap::Args;
use opproof_base::listing::Warning;
use opproof_base::{Codec, Options};

use crate::Status;
use crate::exit::{self, BAD, say, warn};

/// How many warnings of one file are printed.
const SHOWN: usize = 10;

/// The flag `--deny-warnings`, which every command takes.
#[derive(Debug, Clone, Copy, Default, Args)]
pub struct WarningFlags {
    /// Exits with 1 if there is any warning, for CI
    #[arg(long, global = true, help_heading = "Output")]
    deny_warnings: bool,
}

impl WarningFlags {
    /// Runs a command, and fails it if it warns and warnings are denied.
    pub fn apply(self, command: impl FnOnce() -> Result<Status>) -> Result<Status> {
        let before = exit::warning_count();
        let status = command()?;
        let count = exit::warning_count() - before;
        if !self.deny_warnings || count == 0 {
            return Ok(status);
        }
        let warnings = if count == 1 { "warning fails" } else { "warnings fail" };
        say(format_args!("{BAD}error{BAD:#}: {count} {warnings} this run (--deny-warnings)"));
        Ok(Status::Failure)
    }

    /// Whether a command that has warned should leave its output unwritten.
    pub(super) fn denies(self) -> bool {
        self.deny_warnings
    }
}

/// Prints the first warnings of a file, each at the place that `place` names.
pub(super) fn print(file: &str, warnings: &[Warning], place: impl Fn(&Warning) -> String) {
    for warning in warnings.iter().take(SHOWN) {
        warn(format_args!("{file}: {}: {}", place(warning), warning.message));
    }
    if warnings.len() > SHOWN {
        warn(format_args!("{file}: and {} more", warnings.len() - SHOWN));
    }
}

/// The place of a warning in a whole file.
pub(super) fn offset(warning: &Warning) -> String {
    format!("offset {}", warning.offset)
}

/// Prints what `decode` would warn of in bytes that a command has made.
pub(super) fn of_bytes(file: &str, codec: &Codec, bytes: &[u8], options: &Options) {
    of_edit(file, codec, None, bytes, options);
}

/// As [`of_bytes`], for a new version of `old`. The warnings that the edit brought come first.
pub(super) fn of_edit(
    file: &str,
    codec: &Codec,
    old: Option<&[u8]>,
    new: &[u8],
    options: &Options,
) {
    let warnings_of = |bytes| codec.decode(bytes, options).map(|read| read.survey().warnings);
    let mut warnings = match warnings_of(new) {
        Ok(warnings) => warnings,
        Err(error) => {
            warn(format_args!("{file} will not decode: {error}"));
            return;
        }
    };
    if let Some(old) = old.filter(|_| warnings.len() > SHOWN) {
        let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let old = warnings_of(old).unwrap_or_default();
        let known: std::collections::HashSet<_> = old.iter().map(|old| &old.message).collect();
        warnings.sort_by_key(|new| (known.contains(&new.message), new.offset.abs_diff(same_start)));
    }
    print(file, &warnings, offset);
}
