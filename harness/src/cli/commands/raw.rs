//! `opproof decode --raw`: a member's own bytes.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Result, bail};
use opproof_base::Registry;
use opproof_base::archive::{ReadAt, find_path};
use opproof_base::text::printable;

use crate::config::Configs;
use crate::discover::Overrides;
use crate::disk_file::DiskFile;
use crate::exit::in_file;
use crate::output::GameFile;
use crate::{Status, disk};

/// Writes one member of an archive to a file, or to standard output. Only the directory and that
/// member are read, so damage to another member does not matter.
pub(super) fn extract(
    archive: &Path,
    part: &str,
    overrides: &Overrides,
    target: Option<&Path>,
    registry: &Registry,
) -> Result<Status> {
    let content: Box<dyn ReadAt> = match DiskFile::open_input(archive) {
        Ok(file) if !disk::is_standard(archive) => Box::new(file),
        _ => Box::new(disk::read_named(archive)?),
    };
    let (shown, forced) = (disk::show(archive), overrides.codec.as_ref());
    let settings = Configs::new(registry).settings_of(&disk::absolute(archive), forced)?;
    let mut options = settings.setting.options;
    options.override_with(&overrides.options);
    let Some(format) = settings.codec.and_then(|codec| codec.info().archive) else {
        bail!("{}: --raw takes a member out of an archive, and this is none", printable(&shown));
    };

    let members = (format.members)(&*content, &options).map_err(in_file(&shown))?;
    let index = find_path(members.iter().map(|member| &member.path), part);
    let member = &members[index.map_err(in_file(&shown))?];
    let bytes = member.read(&*content).map_err(|error| error.within(printable(&member.path)));
    let bytes = bytes.map_err(in_file(&shown))?;
    if target.is_none() && std::io::stdout().is_terminal() {
        bail!("a member's bytes may be binary; write them to a file with -o FILE, or to a pipe");
    }
    let codec = registry.recognise(Path::new(&member.path));
    let file = GameFile { bytes: &bytes, codec, options: &options, in_place_of: None };
    file.write(target.unwrap_or(Path::new("-")), registry)?;
    Ok(Status::Success)
}
