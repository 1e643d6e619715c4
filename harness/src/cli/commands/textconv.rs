//! `opproof textconv`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use opproof_base::text::printable;
use opproof_base::{Registry, Site};

use crate::cli::flags::FormatFlags;
use crate::config::{Configs, FileSettings};
use crate::discover::Overrides;
use crate::{Status, disk, git, panics, text_diff};

/// Prints a file for git to diff: its listing, or else its bytes and why it has none
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  git config diff.opproof.textconv \"opproof textconv --\"")]
pub(super) struct Textconv {
    /// The file, or git's temporary copy of one
    file: PathBuf,
    #[command(flatten)]
    format: FormatFlags,
}

impl Textconv {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let overrides = self.format.overrides(registry)?;
        // Git takes no `-` for standard input, so that is the name of a file.
        let bytes = disk::read_named(&disk::absolute(&self.file))?;
        let text = settings_of(&self.file, &overrides, registry).and_then(|s| listing(&bytes, s));
        let text = text.unwrap_or_else(|cause| {
            format!("// No listing: {}\n{}", printable(&format!("{cause:#}")), raw(&bytes))
        });
        disk::write(Path::new("-"), text.as_bytes())?;
        Ok(Status::Success)
    }
}

/// What holds for the file in the repository that `file` is a version of.
fn settings_of(file: &Path, overrides: &Overrides, registry: &Registry) -> Result<FileSettings> {
    // Git names a file of the work tree by its relative path, and a copy by an absolute one.
    let original = file.is_absolute().then(|| git::original_path(file)).flatten();
    let path = disk::absolute(original.as_deref().unwrap_or(file));
    let mut settings = Configs::new(registry).settings_of(&path, overrides.codec.as_ref())?;
    settings.setting.options.override_with(&overrides.options);
    Ok(settings)
}

fn listing(bytes: &[u8], FileSettings { codec, setting, .. }: FileSettings) -> Result<String> {
    let codec = codec.ok_or(anyhow!("its format is not known"))?;
    let list = || codec.decode(bytes, &setting.options).map(|d| d.listing(Site::alone()));
    let listed = panics::catch(list).map_err(|panic| anyhow!(panic))?;
    listed.map_err(|error| anyhow!("it does not decode as {}: {error}", codec.name()))
}

/// The lines of a text, with their controls escaped, or else rows of hex.
fn raw(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => {
            text.split_terminator('\n').map(|line| format!("{}\n", printable(line))).collect()
        }
        _ => text_diff::hex_rows(bytes, 0..bytes.len()),
    }
}
