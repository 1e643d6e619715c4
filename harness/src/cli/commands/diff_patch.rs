//! `opproof diff --patch`: the change between two files, written as a patch.

use std::path::Path;

use anyhow::{Result, bail};
use opproof_base::{Options, Registry, patch};

use super::onto::patch_names;
use crate::diff::Version;
use crate::disk;
use crate::exit::in_file;
use crate::output::GameFile;

/// Writes a patch from `old` to `new`, in the format that the name of `path` tells.
pub(super) fn write(path: &Path, [old, new]: [&Version; 2], registry: &Registry) -> Result<()> {
    let (shown, codec) = (disk::show(path), registry.recognise(path));
    let Some(patcher) = codec.and_then(|codec| codec.patcher()) else {
        bail!("--patch {shown}: the name tells no format of patches; {} do", patch_names(registry));
    };
    let bytes = &patch::make_checked(patcher, &old.bytes, &new.bytes).map_err(in_file(&shown))?;
    GameFile { bytes, codec, options: &Options::default(), in_place_of: None }.write(path, registry)
}
