//! `opproof generate`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use opproof_core::{Codec, Dice, Generated, Registry, text};

use crate::config::{self, Source};
use crate::{Status, disk};

/// Writes valid files of a format, the same ones for the same seed
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof generate toee-mob --seed 7 --count 100 -o objects")]
pub(super) struct Generate {
    /// The format, as `opproof formats` lists it
    format: String,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many files to write
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The folder for the files and an opproof.toml that describes them; `-` prints one file
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
    /// Lays the files out as the game's own are, with none of the oddities that the format allows
    #[arg(long)]
    game_like: bool,
    /// Lists the files as JSON
    #[arg(long)]
    json: bool,
}

impl Generate {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let codec = registry.find(&self.format).map_err(|error| anyhow!("{}", error.message()))?;
        if self.game_like {
            check_game_like(codec, registry)?;
        }
        let stdout = Path::new("-");
        if disk::is_standard(&self.output) {
            if self.count != 1 || self.json {
                bail!("standard output takes one file and no --json; give -o DIR");
            }
            return disk::write(stdout, &self.file(codec, 0)?.bytes).map(|()| Status::Success);
        }

        let (mut rules, mut paths) = (Vec::new(), Vec::new());
        let mode = if self.game_like { "-game-like" } else { "" };
        for index in 0..self.count {
            let Generated { bytes, setting, .. } = self.file(codec, index)?;
            let name = format!(
                "{}{mode}-{}-{index:04}.{}",
                codec.name(),
                self.seed,
                codec.info().extension
            );
            disk::write_with_folders(&self.output.join(&name), &bytes)?;
            rules.push(config::rule_text(&name, codec, &setting, Source::Generated));
            paths.push(disk::show(&self.output.join(name)));
        }
        config::add_rules(&self.output, &rules)?;

        let listed = match self.json {
            true => {
                let json =
                    serde_json::json!({"version": 1, "format": codec.name(), "files": paths});
                format!("{json:#}\n")
            }
            false => paths.iter().map(|path| format!("{}\n", text::printable(path))).collect(),
        };
        disk::write(stdout, listed.as_bytes()).map(|()| Status::Success)
    }

    fn file(&self, codec: &Codec, index: u64) -> Result<Generated> {
        let entropy = Dice::entropy(self.seed, index);
        let dice = &mut Dice::new(&entropy);
        let game_like = self.game_like.then(|| codec.generate_game_like(dice)).flatten();
        let generated = game_like.unwrap_or_else(|| codec.generate_case(self.seed, index));
        match &generated.violation {
            Some(violation) => bail!("file {index} of seed {} breaks {violation}", self.seed),
            None => Ok(generated),
        }
    }
}

fn check_game_like(codec: &Codec, registry: &Registry) -> Result<()> {
    let has_mode = |codec: &&Codec| codec.generate_game_like(&mut Dice::new(&[])).is_some();
    if has_mode(&codec) {
        return Ok(());
    }
    let others: Vec<_> = registry.codecs().iter().filter(has_mode).map(Codec::name).collect();
    bail!("{} has no --game-like mode; these formats have: {}", codec.name(), others.join(", "))
}
