//! Compares two versions of one file.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use opproof_base::trace::Scenario;
use opproof_base::tree::Tree;
use opproof_base::{Codec, Document, Error, ErrorKind, Runs, Setting, Site, World, limits};

use super::hunks::Changes;
use super::item::{Item, digest};
use super::labels::{self, Shifts};
use super::traces::Tracer;
use super::{FileDiff, TraceDiff, folded, hex, lines};
use crate::panics;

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
    pub(crate) world: Arc<World>,
    /// The scenario keys that override those of `opproof.toml`.
    pub(crate) scenario: Scenario,
}

/// What is compared of the old and of the new version.
type Trees = [Vec<Tree>; 2];

struct DecodedVersion<'v> {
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
        let by_meaning = || Ok(self.by_meaning(&decode_alike(versions)?));
        let as_bytes = |cause: &str| {
            let [old_bytes, new_bytes] = [old_bytes, new_bytes].map(Option::unwrap_or_default);
            let options = new.or(old).map(|version| &version.setting.options);
            let code_page = options.and_then(|options| options.code_page).unwrap_or_default();
            let (hunks, note) = match versions.iter().flatten().any(|v| v.codec.is_some()) {
                true => hex::hunks(old_bytes, new_bytes),
                false => lines::hunks(old_bytes, new_bytes, code_page),
            };
            let notes = [format!("compared as bytes, because {cause}")].into_iter().chain(note);
            FileDiff { hunks, notes: notes.collect(), ..FileDiff::default() }
        };
        let mut diff = match panics::catch(by_meaning).and_then(|result| result) {
            Err(cause) => as_bytes(&cause),
            Ok(diff) if !diff.hunks.is_empty() || !diff.notes.is_empty() => diff,
            Ok(diff) if old.is_none() || new.is_none() => diff,
            Ok(_) if self.scenario.part().is_some() && self.selects(versions) => return None,
            Ok(_) => as_bytes("their listings show no difference"),
        };
        let kind = diff.hunks.iter().map(|hunk| hunk.kind).max();
        diff.kind = kind.filter(|_| old.is_some() && new.is_some()).unwrap_or_default();
        [diff.old, diff.new] = versions.map(|version| Some(version?.shown.clone()));
        Some(diff)
    }

    /// As [`Comparer::compare`], where `notes` tell of changes that lie outside the bytes.
    pub(crate) fn compare_noted(
        &self,
        old: Option<&Version>,
        new: Option<&Version>,
        notes: Vec<String>,
    ) -> Option<FileDiff> {
        let with_same_bytes = || {
            let format = new.and_then(|new| new.codec.as_ref()).map(Codec::name);
            let [old, new] = [old, new].map(|version| Some(version?.shown.clone()));
            (!notes.is_empty()).then(|| FileDiff { old, new, format, ..FileDiff::default() })
        };
        let mut diff = self.compare(old, new).or_else(with_same_bytes)?;
        diff.notes.splice(0..0, notes);
        Some(diff)
    }

    /// The same comparison of a whole file, for the member that `--select` has picked.
    pub(super) fn without_part(&self) -> Self {
        let mut keys = toml::Table::from(self.scenario.clone());
        keys.remove("select");
        Self {
            world: Arc::clone(&self.world),
            scenario: Scenario::try_from(keys).unwrap_or_default(),
        }
    }

    /// Whether `--select` names a part that one of the versions has.
    pub(crate) fn selects(&self, versions: [Option<&Version>; 2]) -> bool {
        let has_part = |side: &DecodedVersion<'_>| {
            self.scenario.part().is_some_and(|part| side.document.select(part).is_ok())
        };
        let selects = || decode_alike(versions).is_ok_and(|d| d.iter().flatten().any(has_part));
        panics::catch(selects).unwrap_or(false)
    }

    fn by_meaning(&self, decoded: &[Option<DecodedVersion<'_>>; 2]) -> FileDiff {
        let sides = decoded.each_ref().map(Option::as_ref);
        let format = sides.iter().flatten().next().map(|side| side.document.codec().name());
        let mut diff = FileDiff { format, ..FileDiff::default() };
        let narrowed = match self.chosen_part(sides).transpose() {
            Ok(part) => part.or_else(|| self.changed_pieces([sides[0]?, sides[1]?])),
            Err(error) => return FileDiff { notes: vec![error.to_string()], ..diff },
        };
        let has_offsets = narrowed.is_none();
        let narrowed = narrowed.or_else(|| self.changed_stretches([sides[0]?, sides[1]?]));
        let (mut changes, shifts) = match (narrowed, sides) {
            (None, [Some(old), Some(new)])
                if old.is_large_container() || new.is_large_container() =>
            {
                let sides = [old, new].map(|side| (&side.document, self.site(side)));
                (folded::changes(sides), Shifts::new())
            }
            (narrowed, _) => self.compare_trees(narrowed, sides),
        };
        for hunk in &mut changes.hunks {
            let offsets = [hunk.old_offset, hunk.new_offset].map(|at| at.filter(|_| has_offsets));
            [hunk.old_offset, hunk.new_offset] = offsets;
            let address = [1, 0].into_iter().find_map(|side| sides[side]?.address(offsets[side]?));
            hunk.within.extend(address.map(|at| format!("${:02X}:{:04X}", at >> 16, at & 0xFFFF)));
        }
        if let [Some(old), Some(new)] = sides {
            (diff.traces, diff.notes) = traces(&self.tracer([old, new], shifts), &changes);
        }
        FileDiff { hunks: changes.hunks, ..diff }
    }

    /// The changes between the `narrowed` trees, or else between the whole ones.
    fn compare_trees(
        &self,
        narrowed: Option<Trees>,
        sides: [Option<&DecodedVersion<'_>>; 2],
    ) -> (Changes, Shifts) {
        let whole =
            |side: Option<&DecodedVersion<'_>>| side.iter().map(|side| self.tree(side)).collect();
        let mut trees = narrowed.unwrap_or_else(|| sides.map(whole));
        let shifts = match trees.each_mut().map(Vec::as_mut_slice) {
            [[old], [new]] => labels::rename(old, new),
            _ => Shifts::new(),
        };
        let codec = sides.iter().flatten().next().map(|side| side.document.codec());
        (changes(&trees, codec.map_or(&[], |codec| codec.info().unordered_lines)), shifts)
    }

    /// The trees of the part that the user selected, if the format has parts. One side may lack it.
    fn chosen_part(&self, sides: [Option<&DecodedVersion<'_>>; 2]) -> Option<Result<Trees, Error>> {
        let name = self.scenario.part()?;
        let select =
            |side: &DecodedVersion<'_>| Ok(side.document.select(name)?.tree(self.site(side)));
        let parts: [Option<Result<_, Error>>; 2] = sides.map(|side| side.map(select));
        match parts.iter().flatten().map(Result::as_ref).min_by_key(Result::is_err)? {
            Ok(_) => Some(Ok(parts.map(|part| part.into_iter().flatten().collect()))),
            Err(error) => (error.kind() != ErrorKind::Unsupported).then(|| Err(error.clone())),
        }
    }

    fn site<'s>(&'s self, side: &'s DecodedVersion<'_>) -> Site<'s> {
        self.world.site(&side.version.path)
    }

    fn tree(&self, side: &DecodedVersion<'_>) -> Tree {
        side.document.tree(self.site(side))
    }

    /// The trees of only the stretches that differ, if the format can list those alone.
    fn changed_stretches(&self, sides: [&DecodedVersion<'_>; 2]) -> Option<Trees> {
        let (versions, new) = (sides.map(|side| &side.version.bytes[..]), &sides[1].document);
        let changes = new.codec().decode_changes(versions, new.options())?;
        Some([0, 1].map(|side| vec![changes[side].tree(self.site(sides[side]))]))
    }

    /// The trees of only those pieces of two large containers that the other lacks, which saves
    /// even their listings. It gives up if those pieces are more than a quarter of a file.
    fn changed_pieces(&self, sides: [&DecodedVersion<'_>; 2]) -> Option<Trees> {
        if sides.iter().all(|side| side.version.bytes.len() <= limits::WHOLE_LISTING_BYTES) {
            return None;
        }
        let digests = |side: &DecodedVersion<'_>| {
            let mut counts = HashMap::<u64, usize>::new();
            let count = &mut |piece: Document<'_>| {
                *counts.entry(digest(piece.encode(), [])).or_default() += 1;
            };
            side.document.pieces(count).then_some(counts)
        };
        let changed = |side: &DecodedVersion<'_>, mut others: HashMap<u64, usize>| {
            let (mut is_changed, mut size) = (Vec::new(), 0);
            side.document.pieces(&mut |piece| {
                let bytes = piece.encode();
                let twin = others.get_mut(&digest(&bytes, [])).filter(|count| **count > 0);
                size += if twin.is_none() { bytes.len() } else { 0 };
                is_changed.push(twin.map(|count| *count -= 1).is_none());
            });
            (size <= side.version.bytes.len() / 4).then_some(is_changed)
        };
        let [old, new] = sides;
        let is_changed = [changed(old, digests(new)?)?, changed(new, digests(old)?)?];
        Some([0, 1].map(|side| {
            let (mut trees, mut is_changed) = (Vec::new(), is_changed[side].iter());
            sides[side].document.pieces(&mut |piece| {
                if is_changed.next() == Some(&true) {
                    trees.push(piece.tree(self.site(sides[side])));
                }
            });
            trees
        }))
    }

    fn tracer<'t, 'v>(
        &'t self,
        sides: [&'t DecodedVersion<'v>; 2],
        shifts: Shifts,
    ) -> Tracer<'t, 'v> {
        let mut scenario = sides[0].version.setting.scenario.clone();
        scenario.override_with(&sides[1].version.setting.scenario);
        scenario.override_with(&self.scenario);
        let low = |side: usize, offset| sides[side].address(offset).unwrap_or(offset) as u16;
        let moved = shifts.into_iter().map(|(old, new)| (low(0, old), low(1, new))).collect();
        Tracer { sides: sides.map(|side| (&side.document, self.site(side))), scenario, moved }
    }
}

impl DecodedVersion<'_> {
    fn is_large_container(&self) -> bool {
        self.version.bytes.len() > folded::WHOLE_TREE_BYTES && self.document.pieces(&mut |_| {})
    }

    fn address(&self, offset: usize) -> Option<usize> {
        Some(self.document.options().origin? as usize + offset)
    }
}

/// How the traces compare of what has changed its meaning, and notes on what was not run.
fn traces(tracer: &Tracer<'_, '_>, changes: &Changes) -> (Vec<TraceDiff>, Vec<String>) {
    let [old, new] = tracer.sides.map(|(document, _)| document);
    let chosen = tracer.scenario.part();
    if !changes.hunks.iter().any(|hunk| hunk.kind.matters()) {
        return Default::default();
    }
    if new.codec().info().runs == Runs::Whole {
        return tracer.changed(&[[chosen; 2]]);
    }
    if changes.programs.is_empty() && changes.touches_code {
        if chosen.is_some() {
            return tracer.changed(&[[chosen; 2]]);
        }
        let [before, programs] = [old, new].map(|document| document.survey().programs);
        return (tracer.affected(if before == programs { &programs } else { &[] }), Vec::new());
    }
    let names = changes.programs.iter().map(|[old, new]| [Some(&old[..]), Some(&new[..])]);
    tracer.changed(&names.collect::<Vec<_>>())
}

/// Decodes both versions as one format. A copy under another name or in another folder may not be
/// recognised, so each takes from the other what it lacks.
fn decode_alike(
    versions: [Option<&Version>; 2],
) -> Result<[Option<DecodedVersion<'_>>; 2], String> {
    let decode = |codec: &Codec, side: usize| {
        let Some(version) = versions[side] else { return Ok(None) };
        let other = versions[1 - side].unwrap_or(version);
        let mut options = other.setting.options.clone();
        options.override_with(&version.setting.options);
        match codec.decode(&version.bytes, &options) {
            Ok(document) => Ok(Some(DecodedVersion { version, document })),
            Err(e) => Err(format!("{} does not decode as {}: {e}", version.shown, codec.name())),
        }
    };
    let codecs = versions.iter().flatten().filter_map(|version| version.codec.as_ref());
    let mut tries = codecs.map(|codec| Ok([decode(codec, 0)?, decode(codec, 1)?]));
    let first = tries.next().ok_or("the format is not known")?;
    first.or_else(|cause| tries.find(Result::is_ok).unwrap_or(Err(cause)))
}

fn changes(trees: &Trees, unordered_lines: &[&str]) -> Changes {
    let listings = trees.each_ref().map(|trees| {
        trees.iter().map(|tree| tree.listing.lines().collect::<Vec<_>>()).collect::<Vec<_>>()
    });
    let [old, new] = [0, 1].map(|side| {
        let listed = trees[side].iter().zip(&listings[side]);
        let items = listed.flat_map(|(tree, lines)| Item::top(&tree.nodes, lines, unordered_lines));
        items.collect::<Vec<_>>()
    });
    Changes::between(&old, &new)
}
