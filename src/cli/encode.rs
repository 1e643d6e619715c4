//! `opproof encode`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use opproof_core::listing::Source;
use opproof_core::{Codec, Error, ErrorKind, Options, Registry, text};

use super::flags::FormatFlags;
use crate::config::{Configs, Settled};
use crate::exit::in_file;
use crate::{Status, disk};

/// Turns a listing, or the JSON of `decode`, into bytes
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof encode chest.txt --into _fb0x05.fbs")]
pub(super) struct Encode {
    /// The listing, or `-` for standard input
    file: PathBuf,
    /// Puts a part made with `decode --select` into this container, in place unless -o is given
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
    /// Writes to a file, whole or not at all, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Prints the format and size of the result as JSON, and its bytes in hex unless they go to a file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: FormatFlags,
}

impl Encode {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let (shown, stored) = (disk::show(&self.file), disk::read_named(&self.file)?);
        let text = text::decode_listing(&stored).map_err(in_file(&shown))?;
        let mut source = Source::read(&text).map_err(in_file(&shown))?;
        let overrides = self.format.overrides(registry)?;
        source.override_options(&overrides.options);
        let target = self.output.as_ref().or(self.into.as_ref());
        let target = target.map(PathBuf::as_path).filter(|path| !disk::is_standard(path));

        let named = source.head().format.as_deref().map(|name| registry.find(name));
        let named = named.transpose().map_err(in_file(&shown))?;
        let (codec, options) = match (named, overrides.codec.as_ref().or(named)) {
            (Some(_), Some(codec)) => (codec.clone(), Options::default()),
            (_, forced) => self.without_head(forced, registry)?,
        };
        let bytes = match (&self.into, &source.head().part) {
            (Some(container), _) => {
                let stored = disk::read_named(container)?;
                let forced = overrides.codec.as_ref();
                let home = Configs::new(registry).settle(&disk::absolute(container), forced)?;
                check_home(&source, &codec, &home)
                    .and_then(|()| codec.insert(&stored, &source, &options))
            }
            (None, Some(part)) => {
                let part = text::excerpt(part);
                let cause = format!("this is only the part `{part}`; put it back with --into FILE");
                Err(Error::new(ErrorKind::Part, 0, cause))
            }
            (None, None) => codec.parse_source(&source, &options).map(|parsed| parsed.encode()),
        };
        self.deliver(&bytes.map_err(in_file(&shown))?, &codec, target)?;
        Ok(Status::Success)
    }

    /// Text from another tool has no head, so the file that it is to become tells the rest.
    fn without_head(
        &self,
        forced: Option<&Codec>,
        registry: &Registry,
    ) -> Result<(Codec, Options)> {
        let target = self.into.as_ref().or(self.output.as_ref()).unwrap_or(&self.file);
        let settled = Configs::new(registry).settle(&disk::absolute(target), forced)?;
        let Some(codec) = settled.codec else {
            let shown = disk::show(&self.file);
            bail!("{shown} has no `//! opproof` line that names its format; give --format NAME");
        };
        Ok((codec, settled.setting.options))
    }

    fn deliver(&self, bytes: &[u8], codec: &Codec, target: Option<&Path>) -> Result<()> {
        let stdout = Path::new("-");
        match target {
            Some(path) => disk::write(path, bytes)?,
            None if self.json => {}
            None if std::io::stdout().is_terminal() => {
                bail!("the result is binary; write it to a file with -o FILE, or to a pipe");
            }
            None => disk::write(stdout, bytes)?,
        }
        if self.json {
            let mut json =
                serde_json::json!({"version": 1, "format": codec.name(), "bytes": bytes.len()});
            match target {
                Some(path) => json["path"] = disk::show(path).into(),
                None => json["hex"] = crate::hex::encode(bytes).into(),
            }
            disk::write(stdout, format!("{json:#}\n").as_bytes())?;
        }
        Ok(())
    }
}

/// Refuses a container of another kind. Its bytes may well decode, and would then be spoilt.
fn check_home(part: &Source<'_>, codec: &Codec, home: &Settled) -> Result<(), Error> {
    let cause = match (&home.codec, part.head().options.table, home.setting.options.table) {
        (Some(other), ..) if other.name() != codec.name() => {
            format!(
                "this is a part of a {} file, but --into names a {}",
                codec.name(),
                other.name()
            )
        }
        (_, Some(from), Some(into)) if from != into => {
            format!("this is a part of table {from}, but --into names table {into}")
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::Part, 0, cause))
}
