//! Goes into the archives that a game treats as folders. A member is a file like any other, whose
//! path lies below the archive's, as in `ToEE1.dat/rules/protos.tab`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use opproof_base::archive::{ArchiveFormat, Member, ReadAt};
use opproof_base::laws::Expected;
use opproof_base::text::printable;
use opproof_base::{Codec, Options, Registry, World};

use crate::config::{Configs, FileSettings};
use crate::discover::{FoundFile, Overrides, Root};
use crate::disk;
use crate::disk_file::DiskFile;
use crate::exit::in_file;

/// A member with its archive. It is unpacked anew for each reading, and never kept.
#[derive(Clone)]
pub(crate) struct ArchiveMember {
    archive: Arc<dyn ReadAt>,
    archive_path: Arc<Path>,
    format: ArchiveFormat,
    member: Member,
}

/// Adds the members of known formats of the archives among `files`.
pub(crate) fn add_known(files: &mut Vec<FoundFile>, registry: &Registry) {
    // An archive whose table cannot be read is reported as the file that it is.
    let archives = files.iter().filter_map(|file| members_on_disk(file, registry).ok());
    let members: Vec<_> = archives.flatten().filter(FoundFile::is_known).collect();
    files.extend(members);
}

/// The member at a path that the user typed, if the path leads into an archive.
pub(crate) fn named_member(
    path: &Path,
    overrides: &Overrides,
    configs: &mut Configs<'_>,
) -> Result<Option<FoundFile>> {
    let root = Root::typed(path);
    let Some(members) = below(&root, overrides, configs)? else { return Ok(None) };
    let member = members.into_iter().find(|member| is_at(member, &root));
    let shown = printable(&disk::show(path)).into_owned();
    member.map(Some).ok_or_else(|| anyhow!("{shown} is a folder in an archive; name a file in it"))
}

/// The members of a file, if it is an archive that counts as a folder. Otherwise there are none.
fn members_on_disk(file: &FoundFile, registry: &Registry) -> Result<Vec<FoundFile>> {
    let is_archive = file.settings.codec.as_ref().is_some_and(is_folder_format);
    if !is_archive || matches!(file.settings.expected, Expected::Rejected(_)) {
        return Ok(Vec::new());
    }
    let opened =
        DiskFile::open_input(&file.path).with_context(|| format!("cannot read {}", file.shown))?;
    members_of(file, Arc::new(opened), registry)
}

/// The members of an archive whose bytes are in `content`. They take over its settings.
pub(crate) fn members_of(
    archive: &FoundFile,
    content: Arc<dyn ReadAt>,
    registry: &Registry,
) -> Result<Vec<FoundFile>> {
    let Some(format) = archive.settings.codec.as_ref().and_then(|codec| codec.info().archive)
    else {
        return Ok(Vec::new());
    };
    let members = (format.members)(&*content, &archive.settings.setting.options);
    let archive_path = Arc::from(&*archive.path);
    let as_file = |member: Member| {
        let path = archive.path.join(PathBuf::from_iter(member.path.split('/')));
        // No game looks into an archive that lies in another.
        let codec = registry.recognise(&path).filter(|codec| !is_folder_format(codec)).cloned();
        FoundFile {
            shown: format!("{}/{}", archive.shown, member.path),
            path,
            settings: FileSettings { codec, ..archive.settings.clone() },
            scenarios: Vec::new(),
            closed: None,
            packed: Some(ArchiveMember {
                archive: Arc::clone(&content),
                archive_path: Arc::clone(&archive_path),
                format,
                member,
            }),
        }
    };
    Ok(members.map_err(in_file(&archive.shown))?.into_iter().map(as_file).collect())
}

/// Lets games read a member, and the members around it, by their paths.
pub(crate) fn mount(file: &FoundFile, world: &World) {
    if let Some(packed) = &file.packed {
        // Its table has been read once already, and a game remarks on one that cannot be.
        _ = world.mount(&packed.archive_path, packed.format.members);
    }
}

pub(crate) fn is_folder_format(codec: &Codec) -> bool {
    codec.info().archive.is_some_and(|format| format.is_folder)
}

/// Reads a member if there is one, or else the file at `path`.
pub(crate) fn read(packed: Option<&ArchiveMember>, path: &Path) -> io::Result<Vec<u8>> {
    let Some(ArchiveMember { archive, member, .. }) = packed else {
        return disk::read_regular(path);
    };
    member.read(&**archive).map_err(|error| io::Error::other(error.message()))
}

/// The bytes of a member that the user named.
pub(crate) fn unpack(file: &FoundFile) -> Result<Vec<u8>> {
    let Some(ArchiveMember { archive, member, .. }) = &file.packed else {
        return disk::read_named(&file.path);
    };
    Ok(member.read(&**archive).map_err(in_file(&file.shown))?)
}

/// Refuses a file that has the name of an archive, but cannot be read as one of these `formats`.
pub(crate) fn check_named_archive(path: &Path, formats: &[Codec]) -> Result<(), String> {
    let named = formats.iter().find(|codec| codec.info().has_name(path));
    let format = named.and_then(|codec| codec.info().archive).filter(|format| format.is_folder);
    let (Some(format), Ok(file)) = (format, DiskFile::open(path)) else { return Ok(()) };
    let members = (format.members)(&file, &Options::default());
    members.map(drop).map_err(|error| format!("it cannot be read as an archive: {error}"))
}

/// The archive that a path leads into, and what holds for it.
fn archive_around<'p>(
    path: &'p Path,
    configs: &mut Configs<'_>,
) -> Option<(&'p Path, FileSettings)> {
    let file = path.ancestors().find(|path| path.exists()).filter(|&found| found != path)?;
    let settings = configs.settings_of(file, None).ok().filter(|_| file.is_file())?;
    settings.codec.as_ref().is_some_and(is_folder_format).then_some((file, settings))
}

/// The members at and below a root, if it lies in an archive.
pub(crate) fn below(
    root: &Root,
    overrides: &Overrides,
    configs: &mut Configs<'_>,
) -> Result<Option<Vec<FoundFile>>> {
    let Some((path, mut settings)) = archive_around(&root.path, configs) else {
        return Ok(None);
    };
    settings.setting.options.override_with(&overrides.options);
    let depth = root.path.components().count() - path.components().count();
    let shown = root.shown.ancestors().nth(depth).unwrap_or(path).to_owned();
    let archive = FoundFile::new(path.to_owned(), &Root { path: path.to_owned(), shown }, settings);

    let mut members = members_on_disk(&archive, configs.registry())?;
    members.retain(|member| lower_case(&member.path).starts_with(lower_case(&root.path)));
    let shown = disk::show(&root.shown);
    ensure!(
        !members.is_empty(),
        "cannot read {}: the archive has no such member",
        printable(&shown)
    );
    if let Some(member) = members.iter_mut().find(|member| is_at(member, root)) {
        member.settings.codec = overrides.codec.clone().or(member.settings.codec.take());
    }
    Ok(Some(members))
}

fn is_at(member: &FoundFile, root: &Root) -> bool {
    member.path.as_os_str().eq_ignore_ascii_case(&root.path)
}

fn lower_case(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

impl ArchiveMember {
    /// The number of its own bytes, as the archive states it.
    pub(crate) fn size(&self) -> usize {
        self.member.size
    }
}

impl std::fmt::Debug for ArchiveMember {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.member.fmt(f)
    }
}
