//! `opproof decode`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_core::Registry;

use super::flags::{FormatFlags, OutputFlags, WorldFlags};
use super::input::Input;
use crate::Status;
use crate::exit::{in_file, warn};

/// So many warnings of one file are printed.
const WARNINGS: usize = 10;

/// Prints a file as a listing, which `encode` turns back into the same bytes
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof decode _fb0x05.fbs --select 906C8804 -o chest.txt")]
pub(super) struct Decode {
    /// The file, `-` for standard input, or `default:NAME` for a program built into a game
    file: PathBuf,
    /// Prints one part: an NPC's or item's UID, an archive entry, a map, an address or an object
    #[arg(long, value_name = "PART")]
    select: Option<String>,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Decode {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let input = Input::open(&self.file, &self.format.overrides(registry)?, registry)?;
        let world = self.world.world()?;
        let mut document = input.decode()?;
        if let Some(part) = &self.select {
            document = document.select(part).map_err(in_file(&input.shown))?;
        }
        let warnings = document.survey().warnings;
        for warning in warnings.iter().take(WARNINGS) {
            // The offsets of a part need not be those of the file.
            let place = match &self.select {
                Some(part) => format!("part {part}"),
                None => format!("offset {}", warning.offset),
            };
            warn(format_args!("{}: {place}: {}", input.shown, warning.message));
        }
        if warnings.len() > WARNINGS {
            warn(format_args!("{}: and {} more", input.shown, warnings.len() - WARNINGS));
        }
        let text = match self.output.json {
            true => document.json(),
            false => document.listing(input.site(&world)),
        };
        self.output.write(&text)?;
        Ok(Status::Success)
    }
}
