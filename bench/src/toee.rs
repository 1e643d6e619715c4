//! ToEE's dialogs and archives: how their laws scale, and what they cost beyond inflating.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use miniz_oxide::inflate::decompress_to_vec_zlib;
use opproof::core::{Options, Site, registry};
use tempfile::tempdir;

use crate::measure::{Figure, Target};
use crate::replay::conformance;
use crate::{files_in, real};

const ARCHIVE: &str = "toee-dat";

pub(crate) fn dialogs_and_archives() -> Result<Vec<Figure>> {
    let mut dialogs = files_in(&real("toee-dialogs/shattered-gates")?);
    dialogs.retain(|path| path.extension().is_some_and(|extension| extension == "dlg"));
    let dialogs = dialogs.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let largest = dialogs.iter().max_by_key(|bytes| bytes.len()).context("there is no dialog")?;
    let entries = real_entries()?;

    let folder = tempdir()?;
    let write = |name: &str, bytes: Vec<u8>| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map(|()| path)
    };
    let dialog = |times| write(&format!("{times}.dlg"), renumbered(largest, times));
    let archive = |times| anyhow::Ok(write(&format!("{times}.dat"), packed(&entries, times)?)?);
    let (usual_archive, large_archive) = (archive(1)?, archive(10)?);

    let tenfold = |work, large: &Path, small: &Path| {
        let baseline = ("the usual size", || conformance(small, &[]));
        Figure::timed(work, || conformance(large, &[]), baseline, Target::AtMost(12.0))
    };
    Ok(vec![
        tenfold("The largest dialog with ten times the lines", &dialog(10)?, &dialog(1)?)?,
        tenfold("An archive with ten times the members", &large_archive, &usual_archive)?,
        Figure::timed(
            "Every law on that archive, of whose members none is decoded",
            || conformance(&large_archive, &[]),
            ("inflating it with miniz_oxide", || inflate(&large_archive)),
            Target::AtMost(3.0),
        )?,
    ])
}

/// A dialog so many times over, each time with other keys.
fn renumbered(dialog: &[u8], times: usize) -> Vec<u8> {
    let mut out = Vec::new();
    for copy in 1..=times {
        for line in dialog.split(|&byte| byte == b'\n') {
            // The number of the copy goes before the key, which is filled up to five digits.
            let rest = line.strip_prefix(b"{");
            if let Some(digits) = rest.and_then(|rest| rest.iter().position(|&byte| byte == b'}')) {
                let zeros = "0".repeat(5_usize.saturating_sub(digits));
                out.extend(format!("{{{copy}{zeros}").bytes());
            }
            out.extend(rest.unwrap_or(line).iter().chain(b"\n"));
        }
    }
    out
}

/// The listings of the real archives, without the lines that an archive has only once.
fn real_entries() -> Result<Vec<String>> {
    let (codec, mut listings) = (registry().find(ARCHIVE)?.clone(), Vec::new());
    for file in files_in(&real("toee-dialogs/archives")?) {
        let listing = codec.decode(&fs::read(file)?, &Options::default())?.listing(Site::alone());
        let is_entry = |line: &&str| !["//!", "guid", "marker"].iter().any(|s| line.starts_with(s));
        listings.push(listing.split_inclusive('\n').filter(is_entry).collect());
    }
    Ok(listings)
}

/// An archive with so many copies of the `entries`, each in a folder of its own. Members keep their
/// streams, and get an extension that no format has.
fn packed(entries: &[String], times: usize) -> Result<Vec<u8>> {
    let mut listing = String::new();
    for (folder, lines) in entries.iter().cycle().take(times * entries.len()).enumerate() {
        for line in lines.lines() {
            listing += &match line.splitn(3, '"').collect::<Vec<_>>()[..] {
                ["folder ", path, rest] => format!("folder \"{folder}/{path}\"{rest}\n"),
                [kind @ ("file " | "compressed "), path, rest] => {
                    format!("{kind}\"{folder}/{path}.bin\"{rest}\n")
                }
                _ => format!("{line}\n"),
            };
        }
    }
    Ok(registry().find(ARCHIVE)?.parse(&listing, &Options::default())?.encode())
}

/// Reads an archive, and inflates each of its streams.
fn inflate(path: &Path) -> Result<()> {
    let bytes = fs::read(path)?;
    let format = registry().find(ARCHIVE)?.info().archive.context("it is no archive")?;
    for member in (format.members)(&bytes, &Options::default())? {
        if member.unpack.is_some() {
            let inflated = decompress_to_vec_zlib(&bytes[member.stored]);
            black_box(inflated.map_err(|error| anyhow!("{}: {error}", member.path))?);
        }
    }
    Ok(())
}
