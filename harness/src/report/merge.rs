//! Makes the results of a whole run from those of its shards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use opproof_base::{Error, ErrorKind, Registry, limits, text};
use serde::Deserialize;

use crate::conformance::{self, Results, Shard};
use crate::disk;
use crate::exit::{in_file, warn};

/// So many missing shards are named.
const NAMED: usize = 10;

/// The results in one file.
struct Part {
    file: String,
    results: Results,
}

/// Read first, since a newer version may have another shape.
#[derive(Deserialize)]
struct VersionKey {
    version: u32,
}

/// Reads the JSON of one whole run, or merges that of all its shards.
///
/// It is an error if a shard is missing, is given twice, or belongs to another run.
pub fn read_run(files: &[PathBuf], registry: &Registry) -> Result<Results> {
    let mut parts: Vec<_> = files.iter().map(|file| Part::read(file)).collect::<Result<_>>()?;
    if !matches!(&parts[..], [whole] if whole.results.shard.is_none()) {
        check_shards(&parts)?;
    }
    parts.sort_by_key(|part| part.results.shard.map(|shard| shard.index));
    let merged = parts.into_iter().map(|part| part.results).reduce(merge);
    let mut merged = merged.context("there are no results to read")?;
    merged.run = None;
    merged.count();
    if merged.shard.take().is_some() && merged.gate.is_some() {
        merged.gate = Some(conformance::gaps(&merged, registry));
    }
    Ok(merged)
}

impl Part {
    fn read(path: &Path) -> Result<Self> {
        let (file, bytes) = (disk::show(path), disk::read_named(path)?);
        let results = text::decode(&bytes).and_then(|json| parse(&json)).map_err(in_file(&file))?;
        Ok(Self { file, results })
    }

    fn refuse<T>(&self, cause: String) -> Result<T> {
        Err(in_file(&self.file)(refusal(cause)).into())
    }
}

fn parse(json: &str) -> Result<Results, Error> {
    let misread = |error| refusal(format!("this is not the JSON of `conformance`: {error}"));
    let (VersionKey { version }, known) =
        (serde_json::from_str(json).map_err(misread)?, Results::VERSION);
    if version != known {
        return Err(refusal(format!("this is version {version}; this opproof reads {known}")));
    }
    let results: Results = serde_json::from_str(json).map_err(misread)?;
    let is_possible = |size: usize| size as u64 <= limits::FILE_BYTES;
    match results.cases.iter().find(|case| !is_possible(case.bytes.max(case.opaque_bytes))) {
        Some(case) => Err(refusal(format!("{} is larger than any file can be", case.path))),
        None => Ok(results),
    }
}

fn refusal(cause: String) -> Error {
    Error::new(ErrorKind::Part, 0, text::printable(&cause))
}

fn check_shards(parts: &[Part]) -> Result<()> {
    let Some(first) = parts.first() else { return Ok(()) };
    let wanted = first.results.shard.map_or(0, |shard| shard.count);
    let (mut by_index, mut by_case) = (BTreeMap::new(), BTreeMap::new());
    for part in parts {
        let Some(Shard { index, count }) = part.results.shard else {
            return part.refuse("this is a whole run, so it merges with nothing".to_owned());
        };
        if count != wanted || !(1..=count).contains(&index) {
            return part.refuse(format!("shard {index}/{count} is not one of {wanted} shards"));
        }
        if let Some(other) = by_index.insert(index, &part.file) {
            return part.refuse(format!("shard {index}/{count} is repeated: {other} is it too"));
        }
        if part.results.run != first.results.run {
            return part.refuse(format!(
                "this shard and {} are of different runs: their files, flags or versions differ",
                first.file
            ));
        }
        for case in &part.results.cases {
            if let Some(other) = by_case.insert(&case.path, index).filter(|other| *other != index) {
                let cause = format!("{} is in shard {other} too", case.path);
                return part.refuse(format!("{cause}, so these shards are of different runs"));
            }
        }
    }
    let missing = (1..=wanted).filter(|index| !by_index.contains_key(index)).take(NAMED);
    let missing: Vec<_> = missing.map(|index| format!("{index}/{wanted}")).collect();
    match (wanted - parts.len(), missing.join(", ")) {
        (0, _) if first.results.run.is_none() && wanted > 1 => {
            warn("these shards do not say which run they are of, so they may be of several");
            Ok(())
        }
        (0, _) => Ok(()),
        (1, shard) => first.refuse(format!("its run is not whole: shard {shard} is missing")),
        (count, shards) => {
            let more = if count > NAMED { " and more" } else { "" };
            first.refuse(format!("its run is not whole: shards {shards}{more} are missing"))
        }
    }
}

fn merge(mut whole: Results, shard: Results) -> Results {
    whole.cases.extend(shard.cases);
    whole.totals.skipped = whole.totals.skipped.saturating_add(shard.totals.skipped);
    unite(&mut whole.rows, shard.rows);
    unite(&mut whole.ways, shard.ways);
    shard.fired.into_iter().for_each(|(g, rules)| whole.fired.entry(g).or_default().extend(rules));
    whole.evidence.extend(shard.evidence);
    whole.unused.extend(shard.unused);
    whole.not_run.extend(shard.not_run);
    whole.against.as_mut().zip(shard.against).into_iter().for_each(|(all, one)| all.merge(one));
    // Every shard sees all orphans, unless their checkouts differ.
    if whole.orphans != shard.orphans {
        let orphans: BTreeSet<_> = whole.orphans.into_iter().chain(shard.orphans).collect();
        whole.orphans = orphans.into_iter().collect();
    }
    for (name, seconds) in shard.timing {
        *whole.timing.entry(name).or_default() += seconds;
    }
    whole
}

fn unite<T: Ord>(whole: &mut conformance::ByRow<T>, shard: conformance::ByRow<T>) {
    for (table, rows) in shard {
        let table = whole.entry(table).or_default();
        rows.into_iter().for_each(|(row, items)| table.entry(row).or_default().extend(items));
    }
}
