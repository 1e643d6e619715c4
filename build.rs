//! Packs `corpus/` for the installed program, if the feature `suite` is on.

use std::env;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::WalkDir;

const CORPUS: &str = "corpus";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let packed = GzEncoder::new(File::create(out.join("suite.tar.gz"))?, Compression::best());
    let mut archive = tar::Builder::new(packed);
    archive.mode(tar::HeaderMode::Deterministic);
    archive.sparse(false);
    // xtask reads the corpus from disk and turns this off, so a new case rebuilds nothing for it.
    if env::var_os("CARGO_FEATURE_SUITE").is_some() {
        println!("cargo::rerun-if-changed={CORPUS}");
        for entry in WalkDir::new(CORPUS).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                archive.append_path(entry.path())?;
            }
        }
    }
    archive.into_inner()?.finish().map(drop)
}
