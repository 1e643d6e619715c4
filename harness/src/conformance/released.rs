//! The listings and JSON that earlier releases wrote, which must give the same bytes for ever.
//!
//! `released/NAME.jsonl.gz` has a line for each case of one release. No blessing touches it.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use opproof_base::text::excerpt;
use opproof_base::{Files, Options, Registry, Site};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::case::{Case, Content};
use super::{CaseResult, Failure, Plan, Project, Selection};
use crate::disk::{self, Disk};
use crate::{hex, panics};

const FOLDER: &str = "released";
const SUFFIX: &str = ".jsonl.gz";
/// How many generated cases of each format are stored beside those of the corpus.
const GENERATED: u64 = 24;
/// A larger listing would take room, and show nothing that small ones do not.
const LISTING_BYTES: usize = 16 << 10;

#[derive(Serialize, Deserialize)]
struct Stored {
    case: String,
    format: String,
    /// The digest of the case's bytes.
    sha256: String,
    listing: String,
    json: String,
}

/// Stores the listings and JSON of a project's cases as those of the release `name`.
pub fn store_release(project: &Project, registry: &Registry, name: &str) -> Result<PathBuf> {
    let path = project.root.join(FOLDER).join(format!("{name}{SUFFIX}"));
    ensure!(!path.exists(), "{} is there already, and must never change", disk::show(&path));
    let project = Project { real: None, ..project.clone() };
    let mut archive = GzEncoder::new(Vec::new(), Compression::best());
    for stored in Plan::new(&Selection::default(), Some(&project), registry)?
        .cases
        .iter()
        .filter_map(Stored::of)
    {
        writeln!(archive, "{}", serde_json::to_string(&stored)?)?;
    }
    disk::write_with_folders(&path, &archive.finish()?).map(|()| path)
}

/// One result for each format of each release that is stored below `root`.
pub(super) fn check(root: &Path, registry: &Registry) -> Result<Vec<CaseResult>> {
    let mut results = Vec::new();
    for entry in Disk.list(&root.join(FOLDER)) {
        let name = entry.name();
        let Some(release) = name.strip_suffix(SUFFIX) else { continue };
        let all = read(&entry.path).with_context(|| format!("cannot read {FOLDER}/{name}"))?;
        let faults: Vec<_> = all.par_iter().map(|stored| stored.fault(registry)).collect();
        let mut by_format: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (stored, fault) in all.iter().zip(faults) {
            by_format.entry(&stored.format).or_default().extend(fault);
        }
        for (format, faults) in by_format {
            let mut result = CaseResult::passed(format!("{FOLDER}/{release}/{format}"), format);
            if let [first, others @ ..] = &faults[..] {
                let more = if others.is_empty() {
                    String::new()
                } else {
                    format!(" (and {} more)", others.len())
                };
                let advice =
                    "blessing cannot mend this: the parser must go on reading the old spelling";
                result.fail(Failure::new("stored", 0, format!("{first}{more}; {advice}")));
            }
            results.push(result);
        }
    }
    Ok(results)
}

fn read(path: &Path) -> Result<Vec<Stored>> {
    let mut text = String::new();
    GzDecoder::new(&disk::read_regular(path)?[..]).read_to_string(&mut text)?;
    Ok(text.par_lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

impl Stored {
    fn of(case: &Case) -> Option<Self> {
        if matches!(case.content, Content::Seeded { index: GENERATED.., .. }) {
            return None;
        }
        let loaded = case.load().ok()?;
        let document = case.codec.decode(&loaded.bytes, &loaded.options).ok()?;
        let listing =
            Some(document.listing(Site::alone())).filter(|text| text.len() <= LISTING_BYTES)?;
        let (format, sha256) =
            (case.codec.name().to_owned(), hex::encode(&Sha256::digest(&loaded.bytes)));
        Some(Self { case: case.name.clone(), format, sha256, listing, json: document.json() })
    }

    /// Why one of its two forms no longer gives its bytes.
    fn fault(&self, registry: &Registry) -> Option<String> {
        [("listing", &self.listing), ("JSON", &self.json)].into_iter().find_map(|(form, text)| {
            let encode =
                || Ok(registry.find(&self.format)?.parse(text, &Options::default())?.encode());
            let fault = match panics::catch::<opproof_base::Result<_>>(encode) {
                Ok(Ok(bytes)) if hex::encode(&Sha256::digest(&bytes)) == self.sha256 => {
                    return None;
                }
                Ok(Ok(_)) => "gives other bytes".to_owned(),
                Ok(Err(error)) => {
                    let line = error.position().and_then(|at| text.lines().nth(at.line - 1));
                    format!(
                        "is refused at `{}`: {}",
                        excerpt(line.unwrap_or_default().trim()),
                        error.message()
                    )
                }
                Err(panic) => panic,
            };
            Some(format!("the released {form} of {} {fault}", self.case))
        })
    }
}
