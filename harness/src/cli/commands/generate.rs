//! `opproof generate`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use opproof_base::{Codec, Dice, Generated, Options, Registry, text};

use crate::config::{self, Configs, FileSettings, Source};
use crate::exit::{say, warn_of_each};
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
            let Generated { bytes, setting, .. } = self.file(codec, 0)?;
            if setting.options != Options::default() {
                say("this file needs decode options, which `-o DIR` writes into an opproof.toml");
            }
            return disk::write(stdout, &bytes).map(|()| Status::Success);
        }

        let mode = if self.game_like { "-game-like" } else { "" };
        let name = |index: u64| {
            format!("{}{mode}-{}-{index:04}.{}", codec.name(), self.seed, codec.info().extension)
        };
        // A broken configuration must stop the command before it writes anything.
        let mut configs = Configs::new(registry);
        configs.enter(&disk::absolute(&self.output))?;
        let (mut files, mut replaced) = (Vec::new(), Vec::new());
        let written = (0..self.count).try_for_each(|index| {
            let Generated { bytes, setting, .. } = self.file(codec, index)?;
            let path = self.output.join(name(index));
            if disk::read_regular(&path).is_ok_and(|old| old != bytes) {
                let (shown, old) =
                    (disk::show(&path), configs.settings_of(&disk::absolute(&path), None)?);
                ensure!(old.source == Source::Generated, "{shown} is there, and was not generated");
                replaced.push(format!("{shown} had other content, which is replaced"));
            }
            disk::write_with_folders(&path, &bytes)?;
            files.push((name(index), FileSettings::generated(codec, setting)));
            Ok(())
        });
        warn_of_each(replaced);
        // The files that were written before an error get their rules too.
        let changed = config::describe(&self.output, &files, registry)?;
        written?;
        let is_above = |config: &PathBuf| !config.starts_with(disk::absolute(&self.output));
        if let Some(config) = changed.filter(is_above) {
            let config = text::printable(&disk::show(&config)).into_owned();
            say(format_args!("the rules for these files are added to {config}"));
        }
        let paths: Vec<_> =
            files.iter().map(|(name, _)| disk::show(&self.output.join(name))).collect();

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
