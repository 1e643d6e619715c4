//! `opproof decode`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_base::Registry;

use super::onto::OntoFlags;
use super::raw;
use crate::Status;
use crate::cli::flags::{FormatFlags, OutputFlags, WorldFlags};
use crate::cli::warnings;
use crate::exit::in_file;

/// Prints a file as a listing, which `encode` turns back into the same bytes
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof decode _fb0x05.fbs --select 906C8804 -o chest.txt")]
pub(super) struct Decode {
    /// The file, `-` for standard input, or `default:NAME` for a program built into a game
    file: PathBuf,
    /// Prints one part: a row's UID or name, a trigger, an archive entry, a map, an address or an object
    #[arg(long, value_name = "PART")]
    select: Option<String>,
    /// Prints the selected member of an archive as its own bytes, and not as a listing
    #[arg(long, requires = "select", conflicts_with_all = ["json", "syntax", "onto"])]
    raw: bool,
    /// Writes for another tool in place of the listing; `opproof formats` lists the syntaxes
    #[arg(long = "as", value_name = "SYNTAX", conflicts_with = "json")]
    syntax: Option<String>,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Decode {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        if let Some(member) = self.select.as_ref().filter(|_| self.raw) {
            let overrides = self.format.overrides(registry)?;
            return raw::extract(&self.file, member, &overrides, self.output.file(), registry);
        }
        self.output.check(registry)?;
        let overrides = self.format.overrides(registry)?;
        let input = match self.select {
            Some(_) => self.onto.open(&self.file, &overrides, registry)?,
            None => self.onto.open_whole(&self.file, &overrides, registry)?,
        };
        let world = self.world.world()?;
        self.world.warn_of_unused([&input.codec], registry);
        let mut document = input.decode()?;
        if let Some(part) = &self.select {
            document =
                document.select_at(part, input.site(&world)).map_err(in_file(&input.shown))?;
        }
        // The offsets of a part need not be those of the file.
        warnings::print(&input.shown, &document.survey().warnings, |warning| match &self.select {
            Some(part) => format!("part {part}"),
            None => warnings::offset(warning),
        });
        let text = match &self.syntax {
            Some(syntax) => document.export(syntax).map_err(in_file(&input.shown))?,
            None if self.output.json => document.json(),
            None => document.listing(input.site(&world)),
        };
        self.output.write(&text)?;
        Ok(Status::Success)
    }
}
