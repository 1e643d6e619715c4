//! The flags that several commands share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use opproof_base::text::CodePage;
use opproof_base::trace::Scenario;
use opproof_base::{Options, Registry, text};
use serde::Serialize;

pub(crate) use super::world_flags::WorldFlags;
use crate::discover::Overrides;
use crate::exit::ignore_closed_pipe;
use crate::{disk, ignored};

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Decoding")]
pub(crate) struct FormatFlags {
    /// The format, where neither the file's name nor opproof.toml tells it
    #[arg(long, value_name = "NAME")]
    pub(crate) format: Option<String>,
    /// The address of the first byte
    #[arg(long, value_name = "HEX", value_parser = address)]
    origin: Option<u32>,
    /// One more address at which code starts
    #[arg(long = "entry", value_name = "HEX", value_parser = address)]
    entries: Vec<u32>,
    /// Which table of a database the file is, where its name does not tell it
    #[arg(long, value_name = "N")]
    table: Option<u8>,
    /// The code page of text, such as windows-1251 [default: windows-1252]
    #[arg(long, value_name = "NAME", visible_alias = "codepage")]
    code_page: Option<CodePage>,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Scenario")]
pub(crate) struct ScenarioFlags {
    /// A TOML file with the starting state and the answers
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Sets one scenario key; the value is TOML
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The part to run: an NPC's UID, an archive entry, a map, an address or an object
    #[arg(long, value_name = "PART")]
    select: Option<String>,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// Prints JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Writes to a file, whole or not at all, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl FormatFlags {
    pub(crate) fn overrides(&self, registry: &Registry) -> Result<Overrides> {
        let find = |name: &String| registry.find(name).map_err(|e| anyhow!("{}", e.message()));
        let codec = self.format.as_ref().map(find).transpose()?.cloned();
        Ok(Overrides { codec, options: self.options() })
    }

    /// The words that give these flags again.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words: Vec<_> =
            self.format.iter().flat_map(|name| ["--format".into(), name.clone()]).collect();
        for (option, values) in self.options().iter() {
            words.extend(values.into_iter().flat_map(|value| [ignored::flag(option), value]));
        }
        words
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        (options.origin, options.entries) = (self.origin, self.entries.clone());
        (options.table, options.code_page) = (self.table, self.code_page);
        options
    }
}

impl ScenarioFlags {
    /// The scenario of `opproof.toml`, overridden by the file, then by each `--set`.
    pub(crate) fn over(&self, configured: &Scenario) -> Result<Scenario> {
        let mut scenario = configured.clone();
        if let Some(path) = &self.scenario {
            let bytes = disk::read_named(path)?;
            let read = text::decode(&bytes).and_then(|text| Scenario::parse(&text));
            scenario.override_with(&read.with_context(|| disk::show(path))?);
        }
        for assignment in &self.set {
            scenario.override_with(&Scenario::assignment(assignment).context("--set")?);
        }
        if let Some(part) = &self.select {
            scenario.set("select", part.as_str());
        }
        Ok(scenario)
    }

    /// The scenario file's name, for errors that lie in it.
    pub(crate) fn file(&self) -> Option<String> {
        self.scenario.as_deref().map(disk::show)
    }
}

impl OutputFlags {
    /// Refuses an `-o` that names a game file. Every command calls this before it starts work.
    pub(crate) fn check(&self, registry: &Registry) -> Result<()> {
        self.file().map_or(Ok(()), |path| crate::output::check_text(path, registry))
    }

    /// Writes text as it is.
    pub(crate) fn write(&self, text: &str) -> Result<()> {
        crate::output::write_text(self.file().unwrap_or(Path::new("-")), text)
    }

    /// Writes text whose colours show only on a terminal that wants them.
    pub(crate) fn write_styled(&self, text: &str) -> Result<()> {
        if self.file().is_some() {
            return self.write(&anstream::adapter::strip_str(text).to_string());
        }
        let mut out = anstream::stdout().lock();
        let written: io::Result<()> = out.write_all(text.as_bytes()).and_then(|()| out.flush());
        ignore_closed_pipe(written).context("cannot write to standard output")
    }

    pub(crate) fn write_json(&self, value: &impl Serialize) -> Result<()> {
        self.write(&(serde_json::to_string_pretty(value)? + "\n"))
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !disk::is_standard(path))
    }
}

/// Reads `908F28`, `0x908F28` or `$90:8F28`.
fn address(text: &str) -> Result<u32, &'static str> {
    let digits = ["0x", "0X", "$"].iter().find_map(|prefix| text.strip_prefix(prefix));
    u32::from_str_radix(&digits.unwrap_or(text).replace([':', '_'], ""), 16)
        .map_err(|_| "expected an address in hex, such as 908F28")
}

/// A word as a shell must be given it.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:=+@".contains(c);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        _ if cfg!(windows) => format!("\"{}\"", word.replace('"', "\"\"")),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
