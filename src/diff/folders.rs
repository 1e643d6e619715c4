//! Compares the files of two folders, paired by their paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use opproof_core::Registry;
use rayon::prelude::*;

use super::{Comparer, Difference, FileDiff, Version};
use crate::config::Configs;
use crate::discover::{Found, Overrides, Root, discover};
use crate::disk;

type Sides = [Option<Found>; 2];

/// How two folders differ. Files of no known format are only counted.
pub(crate) fn compare_folders(
    folders: [&Path; 2],
    overrides: &Overrides,
    comparer: &Comparer,
    registry: &Registry,
) -> Result<Difference> {
    let mut configs = Configs::new(registry);
    let mut by_path: BTreeMap<PathBuf, Sides> = BTreeMap::new();
    for (side, root) in folders.map(Root::typed).into_iter().enumerate() {
        for found in discover(std::slice::from_ref(&root), None, overrides, &mut configs)? {
            let below = disk::relative(&found.path, &root.path);
            by_path.entry(below).or_default()[side] = Some(found);
        }
    }
    let is_known = |found: &Found| found.settled.codec.is_some() || found.closed.is_some();
    let (known, skipped): (Vec<_>, Vec<_>) =
        ignoring_case(by_path).into_iter().partition(|sides| sides.iter().flatten().any(is_known));
    ensure!(!known.is_empty(), "no file of a known format was found; `opproof formats` lists them");
    let results = known.into_par_iter().map(|sides| compare(sides, comparer)).collect();
    Ok(Difference::new(results, skipped.len()))
}

/// The games ignore letter case, so a file with no partner takes one that differs only in that.
fn ignoring_case(by_path: BTreeMap<PathBuf, Sides>) -> Vec<Sides> {
    let mut by_lower: BTreeMap<String, Vec<Sides>> = BTreeMap::new();
    for (path, sides) in by_path {
        by_lower.entry(disk::show(&path).to_lowercase()).or_default().push(sides);
    }
    let join = |mut alike: Vec<Sides>| match &mut alike[..] {
        [[old, None], [None, new]] | [[None, new], [old, None]] => vec![[old.take(), new.take()]],
        _ => alike,
    };
    by_lower.into_values().flat_map(join).collect()
}

fn compare(sides: Sides, comparer: &Comparer) -> Option<FileDiff> {
    let [old, new] = sides.each_ref().map(|side| Some(side.as_ref()?.shown.clone()));
    let format = sides.iter().flatten().find_map(|side| Some(side.settled.codec.as_ref()?.name()));
    let named = FileDiff { old, new, format, ..FileDiff::default() };
    let [Some(old), Some(new)] = sides else { return Some(named) };
    match (read(old), read(new)) {
        (Ok(old), Ok(new)) => comparer.compare(Some(&old), Some(&new)),
        (Err(cause), _) | (_, Err(cause)) => Some(FileDiff { notes: vec![cause], ..named }),
    }
}

fn read(Found { path, shown, settled, closed, .. }: Found) -> Result<Version, String> {
    let bytes = closed.map_or_else(|| disk::read_regular(&path).map_err(|e| e.to_string()), Err);
    let bytes = bytes.map_err(|cause| format!("cannot read {shown}: {cause}"))?;
    Ok(Version { shown, path, bytes, codec: settled.codec, setting: settled.setting })
}
