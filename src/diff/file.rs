//! Compares two versions of one file.

use std::collections::HashMap;
use std::path::PathBuf;

use opproof_core::trace::Scenario;
use opproof_core::tree::Tree;
use opproof_core::{Codec, Document, Runs, Setting, Site, World, limits};

use super::hunks::Changes;
use super::item::{Item, digest};
use super::traces::{self, Program};
use super::{FileDiff, TraceDiff, hex};
use crate::panics;

/// So many changed programs of one file are traced, and for so many of them all paths are tried.
const TRACED: usize = 50;
const SEARCHED: usize = 8;

/// One side of a comparison.
#[derive(Debug, Clone)]
pub(crate) struct Version {
    /// Its name in messages.
    pub(crate) shown: String,
    /// The absolute path at which it lies among the game's other files.
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    pub(crate) codec: Option<Codec>,
    pub(crate) setting: Setting,
}

/// What holds for all files of a comparison.
#[derive(Debug)]
pub(crate) struct Comparer {
    pub(crate) world: World,
    /// The scenario keys that override those of `opproof.toml`.
    pub(crate) scenario: Scenario,
}

struct Decoded<'v> {
    version: &'v Version,
    document: Document<'v>,
}

impl Comparer {
    /// How two versions differ, if they do. One that is missing counts as empty.
    pub(crate) fn compare(&self, old: Option<&Version>, new: Option<&Version>) -> Option<FileDiff> {
        let versions = [old, new];
        let [old_bytes, new_bytes] = versions.map(|version| version.map(|v| &v.bytes[..]));
        if old_bytes == new_bytes {
            return None;
        }
        let by_meaning = panics::catch(|| self.by_meaning(versions)).and_then(|result| result);
        let mut diff = by_meaning.unwrap_or_else(|cause| {
            let (hunks, note) =
                hex::hunks(old_bytes.unwrap_or_default(), new_bytes.unwrap_or_default());
            let notes = [format!("compared as bytes, because {cause}")].into_iter().chain(note);
            FileDiff { hunks, notes: notes.collect(), ..FileDiff::default() }
        });
        let kind = diff.hunks.iter().map(|hunk| hunk.kind).max();
        diff.kind = kind.filter(|_| old.is_some() && new.is_some()).unwrap_or_default();
        [diff.old, diff.new] = versions.map(|version| Some(version?.shown.clone()));
        Some(diff)
    }

    fn by_meaning(&self, versions: [Option<&Version>; 2]) -> Result<FileDiff, String> {
        let decoded = decode_alike(versions)?;
        let format = decoded.iter().flatten().next().map(|side| side.document.codec().name());
        let [Some(old), Some(new)] = &decoded else {
            let trees = decoded.each_ref().map(|side| side.iter().map(|s| self.tree(s)).collect());
            return Ok(FileDiff { format, hunks: changes(&trees).hunks, ..FileDiff::default() });
        };
        let trees = self.changed_pieces([old, new]);
        let changes = changes(&trees.unwrap_or_else(|| [old, new].map(|s| vec![self.tree(s)])));
        if changes.hunks.is_empty() {
            return Err("their listings show no difference".to_owned());
        }
        let (traces, notes) = self.traces([old, new], &changes);
        Ok(FileDiff { format, hunks: changes.hunks, traces, notes, ..FileDiff::default() })
    }

    fn site<'s>(&'s self, side: &'s Decoded<'_>) -> Site<'s> {
        self.world.site(&side.version.path)
    }

    fn tree(&self, side: &Decoded<'_>) -> Tree {
        side.document.tree(self.site(side))
    }

    /// The trees of only those pieces of two large containers that the other lacks. A whole tree
    /// takes many times the memory of its file.
    fn changed_pieces(&self, sides: [&Decoded<'_>; 2]) -> Option<[Vec<Tree>; 2]> {
        if sides.iter().all(|side| side.version.bytes.len() <= limits::WHOLE_LISTING_BYTES) {
            return None;
        }
        let digests = |side: &Decoded<'_>| {
            let mut counts = HashMap::<u64, usize>::new();
            let count = &mut |piece: Document<'_>| {
                *counts.entry(digest(piece.encode(), [])).or_default() += 1;
            };
            side.document.pieces(count).then_some(counts)
        };
        let changed = |side: &Decoded<'_>, mut others: HashMap<u64, usize>| {
            let mut trees = Vec::new();
            side.document.pieces(&mut |piece| match others.get_mut(&digest(piece.encode(), [])) {
                Some(count @ 1..) => *count -= 1,
                _ => trees.push(piece.tree(self.site(side))),
            });
            trees
        };
        let [old, new] = sides;
        Some([changed(old, digests(new)?), changed(new, digests(old)?)])
    }

    /// How the traces of the changed programs compare, and a note if some were not run.
    fn traces(&self, sides: [&Decoded<'_>; 2], changes: &Changes) -> (Vec<TraceDiff>, Vec<String>) {
        let mut scenario = sides[0].version.setting.scenario.clone();
        scenario.override_with(&sides[1].version.setting.scenario);
        scenario.override_with(&self.scenario);
        let mut parts: Vec<_> =
            changes.programs.iter().map(|names| names.each_ref().map(|n| Some(&n[..]))).collect();
        let matters = changes.hunks.iter().any(|hunk| hunk.kind.matters());
        let is_whole = sides[1].document.codec().info().runs == Runs::Whole;
        if matters && (is_whole && parts.is_empty() || scenario.part().is_some()) {
            parts = vec![[scenario.part(); 2]];
        }

        let compare = |(index, parts): (usize, &[Option<&str>; 2])| {
            let programs = [0, 1].map(|side| Program {
                document: &sides[side].document,
                site: self.site(sides[side]),
                part: parts[side],
            });
            match traces::compare(&programs, &scenario) {
                Some(agreed) if agreed.old.is_none() && index < SEARCHED => {
                    traces::search(&programs, &scenario).or(Some(agreed))
                }
                compared => compared,
            }
        };
        let traces = parts.iter().enumerate().take(TRACED).filter_map(compare).collect();
        let note = format!("only {TRACED} of the {} changed programs were traced", parts.len());
        (traces, (parts.len() > TRACED).then_some(note).into_iter().collect())
    }
}

/// Decodes both versions as one format. A copy under another name or in another folder may not be
/// recognised, so each takes from the other what it lacks.
fn decode_alike(versions: [Option<&Version>; 2]) -> Result<[Option<Decoded<'_>>; 2], String> {
    let decode = |codec: &Codec, side: usize| {
        let Some(version) = versions[side] else { return Ok(None) };
        let other = versions[1 - side].unwrap_or(version);
        let mut options = other.setting.options.clone();
        options.override_with(&version.setting.options);
        match codec.decode(&version.bytes, &options) {
            Ok(document) => Ok(Some(Decoded { version, document })),
            Err(e) => Err(format!("{} does not decode as {}: {e}", version.shown, codec.name())),
        }
    };
    let codecs = versions.iter().flatten().filter_map(|version| version.codec.as_ref());
    let mut tries = codecs.map(|codec| Ok([decode(codec, 0)?, decode(codec, 1)?]));
    let first = tries.next().ok_or("the format is not known")?;
    first.or_else(|cause| tries.find(Result::is_ok).unwrap_or(Err(cause)))
}

fn changes(trees: &[Vec<Tree>; 2]) -> Changes {
    let listings = trees.each_ref().map(|trees| {
        trees.iter().map(|tree| tree.listing.lines().collect::<Vec<_>>()).collect::<Vec<_>>()
    });
    let [old, new] = [0, 1].map(|side| {
        let listed = trees[side].iter().zip(&listings[side]);
        listed.flat_map(|(tree, listing)| Item::list(&tree.nodes, listing)).collect::<Vec<_>>()
    });
    Changes::between(&old, &new)
}
