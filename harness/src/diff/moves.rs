//! Finds the records that moved from one file to another, where a game reads its files as one table.

use std::collections::HashMap;

use super::{FileDiff, Hunk, Kind, changed_runs};

/// A block that is on only one side of a file.
#[derive(Debug, Clone)]
pub(super) struct LoneBlock {
    /// Its kind and its key, such as `prototype 14001`.
    pub(super) title: String,
    /// The digest of what it means.
    pub(super) meaning: u64,
}

/// The index of a file, and of a hunk in it.
type HunkPlace = (usize, usize);

/// Rewrites the two hunks of each record that left one of the `files` and joined another.
pub(super) fn explain(files: &mut Vec<FileDiff>) {
    // For each file, the other file of each of its moves.
    let mut partners = vec![Vec::new(); files.len()];
    for (from, to) in moves(files) {
        let (source, target) = (&files[from.0], &files[to.0]);
        let hunk = moved(&source.hunks[from.1], &target.hunks[to.1], [&source.old, &target.new]);
        (files[from.0].hunks[from.1], files[to.0].hunks[to.1]) = (hunk.clone(), hunk);
        partners[from.0].push(to.0);
        partners[to.0].push(from.0);
    }
    let only_partner = |index: usize| {
        let (first, own) = (*partners[index].first()?, &partners[index]);
        (own.len() == weighty_hunks(&files[index]) && own.iter().all(|&other| other == first))
            .then_some(first)
    };
    let renames = (0..files.len()).filter_map(|from| {
        let to = only_partner(from).filter(|&to| only_partner(to) == Some(from))?;
        (files[from].new.is_none() && files[to].old.is_none()).then_some((from, to))
    });
    for (from, to) in renames.collect::<Vec<_>>() {
        files[to].old = files[from].old.take();
    }
    for (file, partners) in files.iter_mut().zip(&partners) {
        if !partners.is_empty() {
            file.kind = file.hunks.iter().map(|hunk| hunk.kind).max().unwrap_or_default();
        } else if file.old.is_none() || file.new.is_none() {
            // A file that was added or removed was listed only to find its moves.
            file.hunks.clear();
        }
    }
    files.retain(|file| file.old.is_some() || file.new.is_some());
}

/// Where each record was removed and where it was added, if each happened once.
fn moves(files: &[FileDiff]) -> Vec<(HunkPlace, HunkPlace)> {
    let mut by_title: HashMap<_, [Vec<HunkPlace>; 2]> = HashMap::new();
    for (file_index, file) in files.iter().enumerate().filter(|(_, file)| file.shares_keys) {
        for (index, hunk) in file.hunks.iter().enumerate() {
            let Some(block) = hunk.lone_block.as_ref().filter(|_| hunk.within.len() == 1) else {
                continue;
            };
            let sides = by_title.entry((file.format, &block.title)).or_default();
            sides[usize::from(hunk.removed.is_empty())].push((file_index, index));
        }
    }
    let single = |[from, to]: [Vec<HunkPlace>; 2]| match (&from[..], &to[..]) {
        (&[from], &[to]) if from.0 != to.0 => Some((from, to)),
        _ => None,
    };
    by_title.into_values().filter_map(single).collect()
}

/// The hunk of a record that moved, with the lines that changed on the way.
fn moved(removal: &Hunk, addition: &Hunk, names: [&Option<String>; 2]) -> Hunk {
    let [from, to] = names.map(|name| name.as_deref().unwrap_or_default());
    let meaning = |hunk: &Hunk| hunk.lone_block.as_ref().map(|block| block.meaning);
    let is_unchanged = meaning(removal) == meaning(addition);
    let title = addition.lone_block.as_ref().map_or("", |block| &block.title);
    let mut hunk = Hunk {
        within: addition.within.clone(),
        kind: if is_unchanged { Kind::Order } else { Kind::Meaning },
        old_offset: removal.old_offset,
        new_offset: addition.new_offset,
        removed: vec![format!("// {title} was in {from}")],
        added: vec![match is_unchanged {
            true => format!("// {title} is unchanged, and now in {to}"),
            false => format!("// {title} is now in {to}"),
        }],
        ..Hunk::default()
    };
    if !is_unchanged {
        for (old, new) in changed_runs(&removal.removed, &addition.added) {
            hunk.removed.extend_from_slice(&removal.removed[old]);
            hunk.added.extend_from_slice(&addition.added[new]);
        }
    }
    hunk
}

/// How many of a file's hunks are more than junk or spelling.
fn weighty_hunks(file: &FileDiff) -> usize {
    file.hunks.iter().filter(|hunk| hunk.kind >= Kind::Order).count()
}
