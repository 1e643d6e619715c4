//! Changes to a listing, found through its tree. The mutator and the shrinker share them.

use std::ops::Range;

use crate::tree::{Field, Node, Tree};
use crate::{Codec, Options, Site};

/// A file's tree, with the place of each node and field in the text of its listing.
pub(crate) struct Editable<'c> {
    codec: &'c Codec,
    options: &'c Options,
    pub(crate) tree: Tree,
    /// Where each line starts, and then where the last one ends.
    line_starts: Vec<usize>,
}

/// Where a field is written in a listing.
pub(crate) struct FieldPlace<'t> {
    pub(crate) field: &'t Field,
    /// The offsets of its value in the listing.
    pub(crate) value: Range<usize>,
    /// Its value, with its name if that is written, and with the separator before them.
    pub(crate) whole: Range<usize>,
}

impl<'c> Editable<'c> {
    /// The tree of `bytes`, if they decode.
    pub(crate) fn new(codec: &'c Codec, bytes: &[u8], options: &'c Options) -> Option<Self> {
        let tree = codec.decode(bytes, options).ok()?.tree(Site::alone());
        let line_ends = memchr::memchr_iter(b'\n', tree.listing.as_bytes()).map(|end| end + 1);
        let line_starts = std::iter::once(0).chain(line_ends).collect();
        Some(Self { codec, options, tree, line_starts })
    }

    /// Every node, with the number of blocks around it.
    pub(crate) fn nodes(&self) -> Vec<(usize, &Node)> {
        let mut nodes = Vec::new();
        self.tree.walk(&mut |parents, node| nodes.push((parents.len(), node)));
        nodes
    }

    /// Where a node and its block lie in the listing.
    pub(crate) fn place(&self, node: &Node) -> Range<usize> {
        let start = |line| self.line_starts.get(line).copied().unwrap_or(self.tree.listing.len());
        start(node.lines.start)..start(node.lines.end)
    }

    /// The lines of a node and its block.
    pub(crate) fn text(&self, node: &Node) -> &str {
        &self.tree.listing[self.place(node)]
    }

    /// The fields that a node's line shows, from left to right.
    pub(crate) fn written<'t>(&self, node: &'t Node) -> Vec<FieldPlace<'t>> {
        let text = self.text(node);
        let line_start = self.place(node).end - text.trim_start().len();
        let mut done = node.name.len();
        let find = |field: &'t Field| {
            let rest = node.text.get(done + 1..)?;
            let named = rest.strip_prefix(&field.name).and_then(|rest| rest.strip_prefix('='));
            let after = named.unwrap_or(rest).strip_prefix(&field.text)?;
            if after.starts_with(|next: char| next.is_alphanumeric() || next == '_') {
                return None;
            }
            let start = line_start + done;
            done = node.text.len() - after.len();
            let end = line_start + done;
            Some(FieldPlace { field, value: end - field.text.len()..end, whole: start..end })
        };
        node.fields.iter().filter_map(find).collect()
    }

    /// Where the numbers on a node's line are, with each item of a list such as `1,0,0,0`.
    pub(crate) fn numbers(&self, node: &Node) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for FieldPlace { value, .. } in self.written(node) {
            let mut start = value.start;
            for item in self.tree.listing[value].split([',', ':']) {
                places.extend(number_in(item).map(|_| start..start + item.len()));
                start += item.len() + 1;
            }
        }
        places
    }

    /// The bytes of the listing with stretches replaced, if it still parses. The stretches are in
    /// order, and one that overlaps an earlier one is left out.
    pub(crate) fn rebuild<'e>(
        &self,
        edits: impl IntoIterator<Item = (Range<usize>, &'e str)>,
    ) -> Option<Vec<u8>> {
        let listing = &self.tree.listing;
        let (mut text, mut done) = (String::with_capacity(listing.len()), 0);
        for (stretch, replacement) in edits {
            if let Some(kept) = listing.get(done..stretch.start) {
                text.extend([kept, replacement]);
                done = stretch.end;
            }
        }
        text.push_str(listing.get(done..)?);
        Some(self.codec.parse(&text, self.options).ok()?.encode())
    }
}

/// The number that a value of a listing is, in decimal or in hex.
pub(crate) fn number_in(text: &str) -> Option<i64> {
    let radix = if is_decimal(text) { 10 } else { 16 };
    i64::from_str_radix(split_prefix(text).1, radix).ok()
}

/// Digits with a leading zero are taken for hex of a fixed width, as ids are written.
pub(crate) fn is_decimal(text: &str) -> bool {
    text.parse::<i64>().is_ok() && (text == "0" || !text.starts_with('0'))
}

/// What marks a number as hex, and the rest.
pub(crate) fn split_prefix(text: &str) -> (&str, &str) {
    let prefix = ["0x", "#$", "$"].into_iter().find(|prefix| text.starts_with(prefix));
    text.split_at(prefix.map_or(0, str::len))
}
