//! Guards the files that commands write, so that a slip on the command line loses nothing.
//!
//! Text never replaces a game file or an input, and a game file never gets a name that tells
//! another format. [`disk::write`], which both end in, refuses a read-only file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow};
use opproof_base::text::printable;
use opproof_base::{Codec, Options, Registry};

use crate::config::{self, Configs, FileSettings};
use crate::exit::warn;
use crate::{discover, disk};

/// How much of a file is read to tell text from binary. Git reads as much.
const SAMPLE_BYTES: u64 = 8_000;
const LISTING_START: &[u8] = b"//! opproof ";
const UTF_16_MARKS: [&[u8]; 2] = [b"\xFF\xFE", b"\xFE\xFF"];

/// The bytes of a game file, and what they are.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GameFile<'a> {
    pub(crate) bytes: &'a [u8],
    /// Their format, if opproof knows it.
    pub(crate) codec: Option<&'a Codec>,
    /// The options with which they decode.
    pub(crate) options: &'a Options,
    /// The input of which they are a new version. No other input may be replaced.
    pub(crate) in_place_of: Option<&'a Path>,
}

/// Refuses a path that is no place for a listing or a report. Call it before the work starts.
pub(crate) fn check_text(path: &Path, registry: &Registry) -> Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    let absolute = disk::absolute(path);
    if config::is_config(&absolute) || discover::is_scenario(&absolute) {
        return Err(refusal(path, "opproof reads its settings from a file of this name"));
    }
    // A rule such as `towers/*` also matches a listing that is saved among the game's files.
    let holds_other_content = path.exists() && !start_of(path).starts_with(LISTING_START);
    for name in names_of(&absolute) {
        let configured = || settings_of(&name, registry).codec.filter(|_| holds_other_content);
        if let Some(codec) = registry.recognise(&name).cloned().or_else(configured) {
            let cause = format!("it is the name of a {} file, and this is text", codec.name());
            return Err(refusal(path, &cause));
        }
    }
    check_replaced_by_text(path)
}

/// Writes a listing or a report to a path that has passed [`check_text`].
pub(crate) fn write_text(path: &Path, text: &str) -> Result<()> {
    if !is_stream(path) {
        // Only now is it known which files the command has read.
        check_replaced_by_text(path)?;
    }
    disk::write(path, text.as_bytes())
}

impl GameFile<'_> {
    /// Writes the file whole or not at all, or with `-` to standard output.
    pub(crate) fn write(&self, path: &Path, registry: &Registry) -> Result<()> {
        self.check(path, registry)?;
        disk::write(path, self.bytes)
    }

    /// Refuses a path at which the file would be misread, or would replace an input.
    pub(crate) fn check(&self, path: &Path, registry: &Registry) -> Result<()> {
        if is_stream(path) || self.in_place_of.is_some_and(|old| disk::is_same_file(old, path)) {
            return Ok(());
        }
        let absolute = disk::absolute(path);
        if config::is_config(&absolute) || discover::is_scenario(&absolute) {
            return Err(refusal(path, "opproof reads its settings from a file of this name"));
        }
        for name in names_of(&absolute) {
            let Some(cause) = self.mismatch(&settings_of(&name, registry)) else { continue };
            if path.exists() || !self.is_likely_meant(path, registry) {
                return Err(refusal(path, &cause));
            }
            warn(format_args!("{}: {cause}", disk::show(path)));
        }
        check_not_read(path)
    }

    /// How what a path stands for differs from what the bytes are.
    fn mismatch(&self, place: &FileSettings) -> Option<String> {
        let named = place.codec.as_ref()?.name();
        let own = self.codec.map_or("of no known format", Codec::name);
        if named != own {
            return Some(format!("it is the name of a {named} file, and this is {own}"));
        }
        let (named, own) = place.setting.options.table.zip(self.options.table)?;
        (named != own).then(|| format!("it is the name of table {named}, and this is table {own}"))
    }

    /// Whether a name tells another format only by an extension that both formats share.
    fn is_likely_meant(&self, path: &Path, registry: &Registry) -> bool {
        let Some(own) = self.codec else { return true };
        let extension = own.info().extension;
        let format_of = |path: &Path| registry.recognise(path).map(Codec::name);
        let by_extension = format_of(&Path::new("any").with_extension(extension));
        path.extension().is_some_and(|other| other.eq_ignore_ascii_case(extension))
            && by_extension.is_some_and(|format| format != own.name())
            && by_extension == format_of(path)
    }
}

fn check_replaced_by_text(path: &Path) -> Result<()> {
    let start = start_of(path);
    if start.contains(&0) && !UTF_16_MARKS.iter().any(|mark| start.starts_with(mark)) {
        return Err(refusal(path, "it is a binary file, and this is text"));
    }
    check_not_read(path)
}

fn check_not_read(path: &Path) -> Result<()> {
    if disk::was_read(path) {
        return Err(refusal(path, "it is an input of this command"));
    }
    Ok(())
}

/// Whether a path is standard output, a pipe or a device, where nothing can be lost.
fn is_stream(path: &Path) -> bool {
    disk::is_standard(path) || (path.exists() && !path.is_file())
}

/// The path, and for a link also that of the file behind it, which is the one that is replaced.
fn names_of(path: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    std::iter::once(path.to_owned()).chain(target)
}

/// What a path stands for. A broken `opproof.toml` above it must not stop a report on just that.
fn settings_of(path: &Path, registry: &Registry) -> FileSettings {
    let settings = Configs::new(registry).settings_of(path, None);
    settings.unwrap_or_else(|_| FileSettings::new(registry.recognise(path)))
}

/// The first bytes of a file, or none if it cannot be read.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start));
    start
}

fn refusal(path: &Path, cause: &str) -> anyhow::Error {
    anyhow!("will not write {}: {cause}; choose another name", printable(&disk::show(path)))
}
