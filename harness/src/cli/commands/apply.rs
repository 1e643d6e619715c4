//! `opproof apply`.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof_base::Registry;

use super::onto::OntoFlags;
use crate::cli::flags::FormatFlags;
use crate::cli::warnings::WarningFlags;
use crate::exit::{self, in_file, warn};
use crate::output::GameFile;
use crate::{Status, disk};

/// Applies a patch to a file
#[derive(Debug, Args)]
#[command(
    mut_arg("onto", |onto| onto.required(true).help("The file to patch, which changes only if -o names it")),
    after_help = "Example:\n  opproof apply hack.bps --onto game.sfc -o hack.sfc"
)]
pub(super) struct Apply {
    /// The patch, or `-` for standard input
    patch: PathBuf,
    /// Where to write the result, whole or not at all; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Mends the checksum that the result holds of itself
    #[arg(long)]
    fix_checksum: bool,
    /// Prints the format, path and size of the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    format: FormatFlags,
}

impl Apply {
    pub(super) fn run(self, registry: &Registry, flags: WarningFlags) -> Result<Status> {
        if disk::is_standard(&self.output) {
            ensure!(!self.json, "--json needs the result to go to a file");
            let is_terminal = std::io::stdout().is_terminal();
            ensure!(!is_terminal, "the result is binary; write it to a file, or to a pipe");
        }
        let warnings_before = exit::warning_count();
        let base = self.onto.onto.as_deref().context("name the file to patch with --onto")?;
        let overrides = self.format.overrides(registry)?;
        let mut applied = self.onto.apply(&self.patch, base, &overrides, registry)?;
        let (shown, options) = (disk::show(&self.output), &applied.setting.options);
        if self.fix_checksum {
            let codec = applied.codec.as_ref();
            let codec = codec.context("--fix-checksum needs the format; name it with --format")?;
            codec.fix_checksum(&mut applied.bytes).map_err(in_file(&shown))?;
        }
        if let Some(codec) = &applied.codec
            && let Err(error) = codec.decode(&applied.bytes, options)
        {
            warn(format_args!("{shown} will not decode as {}: {error}", codec.name()));
        }
        if flags.denies() && exit::warning_count() > warnings_before {
            return Ok(Status::Failure);
        }
        // A base such as `game.bin` has no known format, so the name of the result may give one.
        let named = registry.recognise(&self.output).filter(|codec| codec.patcher().is_none());
        let codec = applied.codec.as_ref().or(named);
        let file = GameFile { bytes: &applied.bytes, codec, options, in_place_of: Some(base) };
        file.write(&self.output, registry)?;
        if self.json {
            let json = serde_json::json!({
                "version": 1, "format": codec.map(|codec| codec.name()),
                "path": shown, "bytes": applied.bytes.len(),
            });
            disk::write("-".as_ref(), format!("{json:#}\n").as_bytes())?;
        }
        Ok(Status::Success)
    }
}
