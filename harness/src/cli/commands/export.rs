//! `opproof export`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use opproof_base::Registry;
use opproof_base::text::printable;

use crate::against::{self, Suite};
use crate::cli::flags::FormatFlags;
use crate::conformance::{Plan, Selection};
use crate::{Status, disk};

/// Writes the built-in cases with their expected results, for use without the runner
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof export --format zanzarah-fbs -o cases")]
pub(super) struct Export {
    /// The folder for the cases and their index.json
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Writes only the cases of this format
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Writes only the cases whose path, or its end, or a folder in it, matches
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<String>,
    /// Prints the index
    #[arg(long)]
    json: bool,
}

impl Export {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        if disk::is_standard(&self.output) {
            bail!("the cases are many files; give -o DIR");
        }
        let mut format = FormatFlags::default();
        format.format.clone_from(&self.format);
        let overrides = format.overrides(registry)?;
        let suite = Suite::unpack(registry, self.format.as_deref())?;
        let selection =
            Selection { overrides, filters: self.filters.clone(), ..Selection::default() };
        let plan = Plan::new(&selection, Some(&suite.project), registry)?;
        self.check_folder(&plan)?;
        let index = against::export(&plan, &self.output)?;
        let text = match self.json {
            true => format!("{index:#}\n"),
            false => format!(
                "{} cases are in {}\n",
                plan.cases.len(),
                printable(&disk::show(&self.output))
            ),
        };
        disk::write(Path::new("-"), text.as_bytes()).map(|()| Status::Success)
    }

    /// An export replaces an earlier one, and no other file.
    fn check_folder(&self, plan: &Plan) -> Result<()> {
        const INDEX: &str = "index.json";
        let index = disk::read_regular(&self.output.join(INDEX)).unwrap_or_default();
        let index: serde_json::Value = serde_json::from_slice(&index).unwrap_or_default();
        if index["version"].is_u64() && index["cases"].is_array() {
            return Ok(());
        }
        let names = plan.cases.iter().flat_map(|c| [c.name.clone(), format!("{}.json", c.name)]);
        let mut paths = names.chain([INDEX.to_owned()]).map(|name| self.output.join(name));
        match paths.find(|path| path.exists()) {
            Some(path) => bail!("{} is there, and is of no earlier export", disk::show(&path)),
            None => Ok(()),
        }
    }
}
