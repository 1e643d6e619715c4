//! `opproof shrink`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use opproof_core::text::printable;
use opproof_core::{Registry, World, shrink};

use super::flags::{FormatFlags, WorldFlags};
use crate::conformance::{Case, Loaded, Plan, Selection};
use crate::exit::say;
use crate::symptom::Symptom;
use crate::{Status, disk, panics};

/// Minimises a failing file, and keeps the law that it breaks and the cause
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof shrink crash.mob -o small.mob")]
pub(super) struct Shrink {
    /// The file, or `-` for standard input
    file: PathBuf,
    /// Writes to a file, whole or not at all, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Describes the result as JSON, with its bytes in hex
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
}

impl Shrink {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let shown = disk::show(&self.file);
        if self.file.is_dir() {
            bail!("{shown} is a folder; name one of the files that `conformance` fails");
        }
        let (paths, overrides) = (vec![self.file.clone()], self.format.overrides(registry)?);
        let plan =
            Plan::new(&Selection { paths, overrides, ..Selection::default() }, None, registry)?;
        let case = &plan.cases[0];
        let loaded = case.load().map_err(|failure| anyhow!("{shown}: {}", failure.message))?;
        let Some((symptom, bytes)) = minimise(case, &loaded, &self.world.world()?) else {
            say(format_args!("{} breaks no law, so there is nothing to shrink", printable(&shown)));
            return Ok(Status::Failure);
        };
        let Symptom { law, cause } = symptom;
        let (before, after) = (loaded.bytes.len(), bytes.len());
        say(format_args!("law `{law}`: {}: {before} bytes shrunk to {after}", printable(&cause)));
        let stdout = Path::new("-");
        match self.output.as_deref().filter(|path| !disk::is_standard(path)) {
            Some(path) => disk::write(path, &bytes)?,
            None if self.json => {}
            None if std::io::stdout().is_terminal() => say("give -o FILE to keep it"),
            None => disk::write(stdout, &bytes)?,
        }
        if self.json {
            let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            let json = serde_json::json!({
                "version": 1, "format": case.codec.name(), "original_bytes": before,
                "findings": [{"law": law.to_string(), "cause": cause, "bytes": after, "hex": hex}],
            });
            disk::write(stdout, format!("{json:#}\n").as_bytes())?;
        }
        Ok(Status::Success)
    }
}

fn minimise(case: &Case, loaded: &Loaded, world: &World) -> Option<(Symptom, Vec<u8>)> {
    let mut candidate = loaded.clone();
    let mut symptom_of = |bytes: &[u8]| {
        bytes.clone_into(&mut candidate.bytes);
        let outcome = case.check(&candidate, case.site(world));
        Symptom::of(&outcome, &case.codec, bytes, &loaded.options)
    };
    let symptom = symptom_of(&loaded.bytes)?;
    let judge = &mut |bytes: &[u8]| symptom_of(bytes).as_ref() == Some(&symptom);
    let small =
        panics::catch(|| shrink::shrink(&case.codec, &loaded.bytes, &loaded.options, judge));
    Some((symptom, small.unwrap_or_else(|_| loaded.bytes.clone())))
}
