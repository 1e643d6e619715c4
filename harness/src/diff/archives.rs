//! Compares two archives member by member.

use std::path::PathBuf;
use std::sync::Arc;

use opproof_base::Registry;
use opproof_base::archive::find_path;

use super::folders::{Pairs, Sides, compare_pairs};
use super::{Comparer, Difference, FileDiff, Kind, Version};
use crate::config::FileSettings;
use crate::discover::{FoundFile, Root};
use crate::members::{is_folder_format, members_of};

/// How two versions of a file differ. Archives that count as folders are gone into.
pub(crate) fn compare_versions(
    versions: [Option<Version>; 2],
    comparer: &Comparer,
    registry: &Registry,
) -> Difference {
    compare_archives(&versions, comparer, registry).unwrap_or_else(|| {
        let [old, new] = versions.each_ref().map(Option::as_ref);
        Difference::new(vec![comparer.compare(old, new)], 0)
    })
}

/// How the members of two archives differ, unless one is no archive or has a damaged table.
pub(super) fn compare_archives(
    versions: &[Option<Version>; 2],
    comparer: &Comparer,
    registry: &Registry,
) -> Option<Difference> {
    let mut codecs = versions.iter().flatten().filter_map(|version| version.codec.as_ref());
    let codec = codecs.find(|codec| is_folder_format(codec))?;
    let [old_bytes, new_bytes] = versions.each_ref().map(|side| Some(&side.as_ref()?.bytes));
    if old_bytes == new_bytes {
        return None;
    }
    let mut pairs = Pairs::default();
    for (side, version) in versions.iter().enumerate() {
        let Some(Version { shown, path, bytes, setting, .. }) = version else { continue };
        let settings = FileSettings { setting: setting.clone(), ..FileSettings::new(Some(codec)) };
        let root = Root { path: path.clone(), shown: PathBuf::from(shown) };
        let archive = FoundFile::new(path.clone(), &root, settings);
        pairs.add(side, path, members_of(&archive, Arc::new(bytes.clone()), registry).ok()?);
    }

    let mut pairs = pairs.finish();
    let [old, new] = versions.each_ref().map(|side| Some(side.as_ref()?.shown.clone()));
    let whole = FileDiff { old, new, format: Some(codec.name()), ..FileDiff::default() };
    if let Some(part) = comparer.scenario.part() {
        let found = find_path(pairs.iter().map(path_of), part);
        return Some(match found {
            Ok(index) => {
                let comparer = comparer.without_part();
                compare_pairs(vec![pairs.swap_remove(index)], &comparer, registry)
            }
            Err(error) => {
                Difference::new(vec![Some(FileDiff { notes: vec![error.to_string()], ..whole })], 0)
            }
        });
    }
    let members = compare_pairs(pairs, comparer, registry);
    if !members.equal {
        return Some(members);
    }
    let packing = match whole.old.is_some() && whole.new.is_some() {
        true => {
            let note = "every member is the same, and only the packing differs".to_owned();
            FileDiff { kind: Kind::Spelling, notes: vec![note], ..whole }
        }
        false => whole,
    };
    Some(Difference::merge([Difference::new(vec![Some(packing)], 0), members]))
}

fn path_of(sides: &Sides) -> &str {
    sides.iter().flatten().next().map_or("", |member| &member.shown)
}
