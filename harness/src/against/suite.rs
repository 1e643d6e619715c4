//! The cases that the installed program carries.

use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use opproof_base::Registry;
use tempfile::TempDir;

use crate::BuiltIn;
use crate::conformance::Project;

/// The corpus in a temporary folder, as a project whose generated cases complete the suite.
#[derive(Debug)]
pub(crate) struct Suite {
    pub(crate) project: Project,
    _folder: TempDir,
}

impl Suite {
    /// Unpacks the cases of one format, or of all that `registry` has.
    pub(crate) fn unpack(registry: &Registry, format: Option<&str>) -> Result<Self> {
        let folder = super::scratch()?;
        let is_wanted =
            |name: &str| format.is_none_or(|f| f == name) && registry.find(name).is_ok();
        unpack(folder.path(), is_wanted).context("cannot unpack the built-in cases")?;
        let mut project = Project::new(folder.path(), "opproof conformance");
        project.real = None;
        Ok(Self { project, _folder: folder })
    }
}

fn unpack(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> std::io::Result<()> {
    let _writing = crate::interrupt::hold_off();
    std::fs::create_dir(folder.join("corpus"))?;
    let Some(packed) = BuiltIn::get().and_then(|it| it.packed_corpus) else { return Ok(()) };
    for entry in tar::Archive::new(GzDecoder::new(packed)).entries()? {
        let mut entry = entry?;
        let is_wanted =
            entry.path()?.iter().nth(1).and_then(|f| f.to_str()).is_some_and(&is_wanted);
        if is_wanted {
            entry.unpack_in(folder)?;
        }
    }
    Ok(())
}
