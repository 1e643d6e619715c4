//! Compares the files of two folders, paired by their paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use opproof_base::Registry;
use rayon::prelude::*;

use super::archives::compare_archives;
use super::{Comparer, Difference, FileDiff, Version, moves};
use crate::config::Configs;
use crate::discover::{FoundFile, Overrides, Root, discover};
use crate::{disk, members};

/// The old and the new version of a file. One may be missing.
pub(super) type Sides = [Option<FoundFile>; 2];

/// The files of both sides, by their paths below the folders or archives that are compared.
#[derive(Default)]
pub(super) struct Pairs(BTreeMap<PathBuf, Vec<Sides>>);

/// How two folders differ. With `--format`, files of other formats are only counted.
pub(crate) fn compare_folders(
    folders: [&Path; 2],
    overrides: &Overrides,
    comparer: &Comparer,
    registry: &Registry,
) -> Result<Difference> {
    let (mut configs, mut pairs) = (Configs::new(registry), Pairs::default());
    for (side, root) in folders.map(Root::typed).into_iter().enumerate() {
        let found = discover(std::slice::from_ref(&root), None, overrides, &mut configs)?;
        pairs.add(side, &root.path, found);
    }
    configs.warn_of_unused_rules();
    let is_compared = |sides: &Sides| overrides.codec.is_none() || is_known(sides);
    let (compared, skipped): (Vec<_>, Vec<_>) = pairs.finish().into_iter().partition(is_compared);
    let mut difference = compare_pairs(compared, comparer, registry);
    ensure!(
        !difference.equal || difference.unchanged > 0,
        "no file of a known format was found; `opproof formats` lists them"
    );
    difference.skipped += skipped.len();
    Ok(difference)
}

pub(super) fn compare_pairs(
    pairs: Vec<Sides>,
    comparer: &Comparer,
    registry: &Registry,
) -> Difference {
    let results = pairs.into_par_iter().map(|sides| compare(sides, comparer, registry));
    Difference::merge(results.collect::<Vec<_>>()).with_files(moves::explain)
}

impl Pairs {
    /// Adds the files below `root` to the old side, which is 0, or to the new one.
    pub(super) fn add(&mut self, side: usize, root: &Path, files: Vec<FoundFile>) {
        for file in files {
            // An archive can hold one path twice.
            let twins = self.0.entry(disk::relative(&file.path, root)).or_default();
            let free = twins.partition_point(|sides| sides[side].is_some());
            twins.resize(twins.len().max(free + 1), Sides::default());
            twins[free][side] = Some(file);
        }
    }

    /// The games ignore letter case, so a file with no partner takes one that differs only in that.
    pub(super) fn finish(self) -> Vec<Sides> {
        let mut by_lower: BTreeMap<String, Vec<Sides>> = BTreeMap::new();
        for (path, twins) in self.0 {
            by_lower.entry(disk::show(&path).to_lowercase()).or_default().extend(twins);
        }
        let join = |mut alike: Vec<Sides>| match &mut alike[..] {
            [[old, None], [None, new]] | [[None, new], [old, None]] => {
                vec![[old.take(), new.take()]]
            }
            _ => alike,
        };
        by_lower.into_values().flat_map(join).collect()
    }
}

fn is_known(sides: &Sides) -> bool {
    sides.iter().flatten().any(|found| found.settings.codec.is_some() || found.closed.is_some())
}

fn compare(sides: Sides, comparer: &Comparer, registry: &Registry) -> Difference {
    let codec = sides.iter().flatten().find_map(|side| side.settings.codec.clone());
    let shares_keys = codec.as_ref().is_some_and(|codec| codec.info().shares_keys);
    let [old, new] = sides.each_ref().map(|side| Some(side.as_ref()?.shown.clone()));
    let named = FileDiff { old, new, format: codec.map(|c| c.name()), ..FileDiff::default() };
    let only = |file| Difference::new(vec![Some(file)], 0);
    if sides.iter().any(Option::is_none) && !shares_keys {
        return only(named);
    }
    let is_known = is_known(&sides);
    let versions = match sides.map(|side| side.map(read).transpose()) {
        [Ok(old), Ok(new)] => [old, new],
        [Err(cause), _] | [_, Err(cause)] => return only(FileDiff { notes: vec![cause], ..named }),
    };
    if let Some(members) = compare_archives(&versions, comparer, registry) {
        return members;
    }
    match comparer.compare(versions[0].as_ref(), versions[1].as_ref()) {
        Some(file) => only(FileDiff { shares_keys, ..file }),
        None if is_known => Difference::new(vec![None], 0),
        None => Difference::new(Vec::new(), 1),
    }
}

fn read(
    FoundFile { path, shown, settings, closed, packed, .. }: FoundFile,
) -> Result<Version, String> {
    let read = || members::read(packed.as_ref(), &path).map_err(|error| error.to_string());
    let bytes =
        closed.map_or_else(read, Err).map_err(|cause| format!("cannot read {shown}: {cause}"))?;
    Ok(Version { shown, path, bytes, codec: settings.codec, setting: settings.setting })
}
