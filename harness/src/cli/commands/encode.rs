//! `opproof encode`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use opproof_base::listing::Source;
use opproof_base::{
    Assembled, ChangedFile, Codec, Error, ErrorKind, Options, Registry, Site, World, text,
};

use crate::cli::flags::{FormatFlags, WorldFlags};
use crate::cli::warnings::{self, WarningFlags};
use crate::config::{Configs, FileSettings};
use crate::exit::{self, in_file, say, warn};
use crate::output::GameFile;
use crate::{Status, disk, ignored};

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
    /// Mends the checksum that the result holds of itself, which is otherwise left as it is
    #[arg(long)]
    fix_checksum: bool,
    /// Prints the format and size of the result as JSON, and its bytes in hex unless they go to a file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
}

impl Encode {
    pub(super) fn run(self, registry: &Registry, flags: WarningFlags) -> Result<Status> {
        let warnings_before = exit::warning_count();
        let (shown, stored) = (disk::show(&self.file), disk::read_named(&self.file)?);
        let text = text::decode_listing(&stored).map_err(in_file(&shown))?;
        let mut source = Source::read(&text).map_err(in_file(&shown))?;
        let overrides = self.format.overrides(registry)?;
        source.override_options(&overrides.options);
        self.check_not_empty(&text, &source).map_err(in_file(&shown))?;

        let named = source.head().format.as_deref().map(|name| registry.find(name));
        let named = named.transpose().map_err(in_file(&shown))?;
        let (codec, mut options) = match (named, overrides.codec.as_ref().or(named)) {
            (Some(_), Some(codec)) => (codec.clone(), Options::default()),
            (_, forced) => self.without_head(forced, registry)?,
        };
        ignored::warn_of_options(&overrides.options, [&codec]);
        options.override_with(&source.head().options);
        let container = self.into.as_deref().map(disk::read_named).transpose()?;
        self.world.warn_of_unused([&codec], registry);
        let mut world = self.world.world()?;
        if let Some(path) = self.into.as_deref().map(disk::absolute) {
            let home = Configs::new(registry).settings_of(&path, overrides.codec.as_ref())?;
            check_container(&source, &codec, &home).map_err(in_file(&shown))?;
            world = world.with(Assembled::CONTAINER, path);
        }
        let target = self.target().map(disk::absolute);
        let site = target.as_deref().map_or(Site::alone(), |path| world.site(path));
        let assembled = codec.assemble(&source, container.as_deref(), &options, site);
        let Assembled { mut bytes, changed_files, warnings, .. } =
            assembled.map_err(in_file(&shown))?;
        exit::warn_of_each(warnings.iter().map(|warning| format!("{shown}: {warning}")));

        if self.fix_checksum {
            codec.fix_checksum(&mut bytes).map_err(in_file(&shown))?;
        }

        let result = self.target().map_or("the result".to_owned(), disk::show);
        match &container {
            Some(old) => warnings::of_edit(&result, &codec, Some(old), &bytes, &options),
            None => warnings::of_bytes(&result, &codec, &bytes, &options),
        }
        let in_place_of = self.into.as_deref();
        let file = GameFile { bytes: &bytes, codec: Some(&codec), options: &options, in_place_of };
        self.target().map_or(Ok(()), |path| file.check(path, registry))?;
        if flags.denies() && exit::warning_count() > warnings_before {
            return Ok(Status::Failure);
        }
        self.deliver(&bytes, &codec, &changed_files, &world).map(|()| Status::Success)
    }

    /// The file to write, unless the result goes to standard output.
    fn target(&self) -> Option<&Path> {
        self.output.as_deref().or(self.into.as_deref()).filter(|path| !disk::is_standard(path))
    }

    /// A command that fails in a pipe hands on nothing, and that must not become an empty file.
    fn check_not_empty(&self, text: &str, source: &Source<'_>) -> Result<(), Error> {
        let mut lines = text.split(['\r', '\n']).map(str::trim);
        if !lines.all(|line| line.is_empty() || line.starts_with("//")) {
            return Ok(());
        }
        let old = self.target().and_then(|path| path.metadata().ok());
        let wipes_a_file = old.is_some_and(|old| old.len() > 0);
        let has_head = source.head().format.is_some();
        if !has_head && (wipes_a_file || self.format.format.is_none()) {
            let cause = "the input is empty, so nothing is written; \
                a file with no content is made from the `//! opproof` line alone";
            return Err(Error::new(ErrorKind::Part, 0, cause));
        }
        if !has_head || wipes_a_file {
            warn(format_args!("{}: the listing is empty", disk::show(&self.file)));
        }
        Ok(())
    }

    /// Text from another tool has no head, so the file that it is to become tells the rest.
    fn without_head(
        &self,
        forced: Option<&Codec>,
        registry: &Registry,
    ) -> Result<(Codec, Options)> {
        let target = self.into.as_ref().or(self.output.as_ref()).unwrap_or(&self.file);
        let settings = Configs::new(registry).settings_of(&disk::absolute(target), forced)?;
        let Some(codec) = settings.codec else {
            let shown = disk::show(&self.file);
            bail!("{shown} has no `//! opproof` line that names its format; give --format NAME");
        };
        Ok((codec, settings.setting.options))
    }

    fn deliver(
        &self,
        bytes: &[u8],
        codec: &Codec,
        others: &[ChangedFile],
        world: &World,
    ) -> Result<()> {
        let (stdout, target) = (Path::new("-"), self.target());
        match target {
            Some(path) => {
                let others = others.iter().map(|other| (&*other.path, &*other.bytes));
                disk::write_together(&others.chain([(path, bytes)]).collect::<Vec<_>>())?;
            }
            None if self.json => {}
            None if std::io::stdout().is_terminal() => {
                bail!("the result is binary; write it to a file with -o FILE, or to a pipe");
            }
            None => disk::write(stdout, bytes)?,
        }
        for ChangedFile { path, summary, .. } in others {
            say(text::printable(&format!("{}: {summary}", world.show(path))));
        }
        if self.json {
            let mut json =
                serde_json::json!({"version": 1, "format": codec.name(), "bytes": bytes.len()});
            match target {
                Some(path) => json["path"] = disk::show(path).into(),
                None => json["hex"] = crate::hex::encode(bytes).into(),
            }
            if !others.is_empty() {
                json["also_changed"] = others.iter().map(|other| world.show(&other.path)).collect();
            }
            disk::write(stdout, format!("{json:#}\n").as_bytes())?;
        }
        Ok(())
    }
}

/// Refuses a container of another kind. Its bytes may well decode, and would then be spoilt.
fn check_container(part: &Source<'_>, codec: &Codec, home: &FileSettings) -> Result<(), Error> {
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
