//! Compares two large containers without ever holding their whole trees, which would take some
//! hundred times the memory of the files.
//!
//! The top-level blocks are matched while they are folded. Those that differ are then unfolded and
//! compared, a share of them at a time.

use opproof_base::tree::Tree;
use opproof_base::{Document, Site};

use super::align::unique_pairs;
use super::hunks::Changes;
use super::item::Item;
use super::matching::{Fate, fates};

/// Above this size a container is compared in this way.
pub(super) const WHOLE_TREE_BYTES: usize = 256 << 10;

/// Each share costs a pass over both files, so there are only about this many.
const SHARES: usize = 16;
/// The fewest lines worth a pass of their own.
const SHARE_LINES: usize = 20_000;

/// For the old and the new file, places in [`Tree::nodes`].
type Places = [Vec<usize>; 2];

/// Some fates in a row, and the blocks that must be unfolded to tell what has changed in them.
#[derive(Default)]
struct Share {
    fates: Vec<Fate>,
    unfolded: Places,
    lines: usize,
}

/// The same changes as between the whole trees of the two documents.
pub(super) fn changes(sides: [(&Document<'_>, Site<'_>); 2]) -> Changes {
    let unordered = sides[0].0.codec().info().unordered_lines;
    let trees = |unfolded: &Places| {
        [0, 1].map(|side| sides[side].0.folded_tree(sides[side].1, &unfolded[side]))
    };
    let mut outlines = trees(&Places::default());
    // A block that no key pairs is matched by what it holds.
    let unpaired = with_items(&outlines, unordered, |items| unpaired_blocks(items, &outlines));
    if unpaired.iter().any(|places| !places.is_empty()) {
        drop(outlines);
        outlines = trees(&unpaired);
    }
    let shares = with_items(&outlines, unordered, |items| shares(items, &outlines));
    drop(outlines);

    let mut changes = Changes::default();
    for mut share in shares {
        share.unfolded.iter_mut().for_each(|places| places.sort_unstable());
        with_items(&trees(&share.unfolded), unordered, |[old, new]| {
            changes.follow(share.fates, old, new);
        });
    }
    changes
}

fn with_items<T>(
    trees: &[Tree; 2],
    unordered: &[&str],
    work: impl FnOnce([&[Item<'_>]; 2]) -> T,
) -> T {
    let listings = trees.each_ref().map(|tree| tree.listing.lines().collect::<Vec<_>>());
    let [old, new] = [0, 1].map(|side| Item::top(&trees[side].nodes, &listings[side], unordered));
    work([&old, &new])
}

/// For each item of a tree, the place of its node. Nodes with no line are no items.
fn node_places(tree: &Tree) -> Vec<usize> {
    (0..tree.nodes.len()).filter(|&place| !tree.nodes[place].text.is_empty()).collect()
}

fn unpaired_blocks(items: [&[Item<'_>]; 2], trees: &[Tree; 2]) -> Places {
    let [old, new] = items.map(|items| {
        items.iter().enumerate().filter_map(|(index, item)| Some((index, item.identity()?)))
    });
    let mut is_paired = items.map(|items| vec![false; items.len()]);
    for (a, b) in unique_pairs(old, new) {
        (is_paired[0][a], is_paired[1][b]) = (true, true);
    }
    [0, 1].map(|side| {
        let places = node_places(&trees[side]).into_iter().enumerate();
        let unpaired = places.filter(|&(i, _)| !is_paired[side][i] && items[side][i].is_block());
        unpaired.map(|(_, place)| place).collect()
    })
}

fn shares(items: [&[Item<'_>]; 2], trees: &[Tree; 2]) -> Vec<Share> {
    let [old, new] = items;
    let places = trees.each_ref().map(node_places);
    let all_lines: usize = old.iter().chain(new).map(|item| item.node.lines.len()).sum();
    let (mut shares, mut share) = (Vec::new(), Share::default());
    for fate in fates(old, new) {
        let changed = match fate {
            Fate::Kept(a, b) | Fate::Moved(a, b) if old[a].has_lines_of(&new[b]) => [None, None],
            Fate::Kept(a, b) | Fate::Moved(a, b) => [Some(a), Some(b)],
            Fate::Removed(a) => [Some(a), None],
            Fate::Added(b) => [None, Some(b)],
        };
        let blocks = [0, 1].map(|side| changed[side].filter(|&i| items[side][i].is_block()));
        // No hunk goes on into a block, so a share can end before one.
        if blocks != [None, None] && share.lines > SHARE_LINES.max(all_lines / SHARES) {
            shares.push(std::mem::take(&mut share));
        }
        for (side, index) in [0, 1].into_iter().filter_map(|side| Some((side, blocks[side]?))) {
            share.unfolded[side].push(places[side][index]);
            share.lines += items[side][index].node.lines.len();
        }
        share.fates.push(fate);
    }
    shares.push(share);
    shares
}
