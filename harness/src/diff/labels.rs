//! Keeps an insertion into code from showing as a change in all that it pushes along.
//!
//! Labels are numbered or named by address, so one new label or byte can rename many. Giving the
//! old labels the names of the new ones hides no change, since all their uses are renamed alike.

use std::collections::{HashMap, HashSet};

use opproof_base::tree::{Node, Tree};

use super::align::align;
use super::item::digest;

/// The offsets of each line that lies elsewhere in the new file than in the old.
pub(super) type Shifts = Vec<(usize, usize)>;

/// A label is a line that only names a place: it has a key, and neither bytes nor values.
pub(super) fn is_label(node: &Node) -> bool {
    node.key.is_some() && node.span.is_empty() && node.fields.is_empty() && node.lines.len() == 1
}

/// Renames each label of `old` to that of `new` which stands in its place.
pub(super) fn rename(old: &mut Tree, new: &Tree) -> Shifts {
    let (before, after) = (flat(old), flat(new));
    let (old_names, new_names) = (names(&before), names(&after));
    if old_names.is_empty() && new_names.is_empty() {
        return Shifts::new();
    }
    let pairs = align(&nameless(&before, &old_names), &nameless(&after, &new_names));
    let pairs: Vec<_> = pairs.into_iter().map(|(a, b)| (before[a], after[b])).collect();

    let labels = pairs.iter().filter(|(old, new)| is_label(old) && is_label(new));
    let mut renamed: HashMap<_, _> =
        labels.filter_map(|(old, new)| old.key.clone().zip(new.key.clone())).collect();
    let taken: HashSet<_> = renamed.values().cloned().collect();
    for name in old_names.into_iter().filter(|name| taken.contains(*name)) {
        renamed.entry(name.to_owned()).or_insert_with(|| format!("old_{name}"));
    }
    renamed.retain(|old, new| old != new);

    let shifts = pairs.iter().map(|(old, new)| (old.span.start, new.span.start));
    let shifts = shifts.filter(|(old, new)| old != new).collect();
    if !renamed.is_empty() {
        let apply = |text: &mut String| {
            *text = words(text).map(|word| renamed.get(word).map_or(word, |new| new)).collect();
        };
        apply(&mut old.listing);
        edit_texts(&mut old.nodes, &apply);
    }
    shifts
}

fn flat(tree: &Tree) -> Vec<&Node> {
    let mut nodes = Vec::new();
    tree.walk(&mut |_, node| nodes.push(node));
    nodes
}

fn names<'t>(nodes: &[&'t Node]) -> HashSet<&'t str> {
    nodes.iter().filter(|node| is_label(node)).filter_map(|node| node.key.as_deref()).collect()
}

/// A digest of each line, in which all labels are alike.
fn nameless(nodes: &[&Node], names: &HashSet<&str>) -> Vec<u64> {
    let line = |node: &&Node| {
        let kept: String = words(&node.text).filter(|word| !names.contains(word)).collect();
        digest(kept, [])
    };
    nodes.iter().map(line).collect()
}

/// The text in pieces, each a whole word or one other character.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_between = |c: char| !c.is_alphanumeric() && c != '_';
    text.split_inclusive(is_between).flat_map(move |piece| {
        let (word, after) = piece.split_at(piece.trim_end_matches(is_between).len());
        [word, after]
    })
}

fn edit_texts(nodes: &mut [Node], edit: &dyn Fn(&mut String)) {
    for node in nodes {
        let values = node.fields.iter_mut().map(|field| &mut field.text);
        values.chain(&mut node.key).chain([&mut node.text]).for_each(edit);
        edit_texts(&mut node.children, edit);
    }
}
