//! Finds the line to show for a place: in the file if that is text, or else in its listing.

use std::ops::Range;
use std::path::PathBuf;

use opproof_base::game::Place;
use opproof_base::text::printable;
use opproof_base::tree::Tree;
use opproof_base::{Codec, Options, Site};

use super::Files;
use crate::panics;

/// A line of text with more bytes than this is not pointed at as a whole.
const LONG_LINE: usize = 100;

/// Above this size, a file's tree is built in parts. A whole one takes a hundred times as much.
const WHOLE_TREE_BYTES: usize = 256 << 10;
const PARTS: usize = 8;

/// The line at a place.
#[derive(Debug)]
pub(super) struct Excerpt {
    pub(super) text: String,
    /// The part of `text` to point at.
    pub(super) span: Range<usize>,
    /// Its number, from 1.
    pub(super) line: usize,
    /// Whether that counts the lines of the listing, and not of the file itself.
    pub(super) is_listing: bool,
}

/// Keeps the last file at hand, since places come sorted by file.
pub(super) struct Excerpts<'f> {
    files: &'f Files<'f>,
    last: Option<(PathBuf, Content)>,
}

enum Content {
    ListedFile(Box<ListedFile>),
    Text(Vec<u8>),
    Unreadable,
}

/// A file with a listing. Of a large one, only a part of the tree is in memory at a time.
struct ListedFile {
    bytes: Vec<u8>,
    codec: Codec,
    options: Options,
    tree: Tree,
    /// The top-level nodes of `tree` that have their children.
    unfolded: Range<usize>,
    /// Where each line of the listing starts.
    line_starts: Vec<usize>,
}

impl<'f> Excerpts<'f> {
    pub(super) fn new(files: &'f Files<'f>) -> Self {
        Self { files, last: None }
    }

    pub(super) fn at(&mut self, place: &Place) -> Option<Excerpt> {
        if self.last.as_ref().is_none_or(|(path, _)| *path != place.path) {
            let content = self.read(place).unwrap_or(Content::Unreadable);
            self.last = Some((place.path.clone(), content));
        }
        match &mut self.last.as_mut()?.1 {
            Content::ListedFile(listed) => {
                listed.at(place.offset, self.files.world.site(&place.path))
            }
            Content::Text(bytes) => in_text(bytes, place.offset),
            Content::Unreadable => None,
        }
    }

    fn read(&self, place: &Place) -> Option<Content> {
        let bytes = self.files.world.read(&place.path)?;
        let settings = self.files.get(&place.path).map(|file| &file.settings);
        let codec = settings.and_then(|settings| settings.codec.as_ref());
        let codec = codec.or_else(|| self.files.registry.recognise(&place.path));
        let Some(codec) = codec.filter(|codec| !codec.info().is_edited_as_text) else {
            return Some(Content::Text(bytes));
        };
        let options = settings.map(|settings| settings.setting.options.clone()).unwrap_or_default();
        let site = self.files.world.site(&place.path);
        let is_whole = bytes.len() <= WHOLE_TREE_BYTES;
        let tree = tree_of(codec, &bytes, &options, site, (!is_whole).then_some(&[]))?;
        let unfolded = 0..if is_whole { tree.nodes.len() } else { 0 };
        let line_ends = memchr::memchr_iter(b'\n', tree.listing.as_bytes());
        let line_starts = std::iter::once(0).chain(line_ends.map(|end| end + 1)).collect();
        let codec = codec.clone();
        let listed = ListedFile { bytes, codec, options, tree, unfolded, line_starts };
        Some(Content::ListedFile(Box::new(listed)))
    }
}

impl ListedFile {
    fn at(&mut self, offset: usize, site: Site<'_>) -> Option<Excerpt> {
        self.unfold(offset, site)?;
        let located = self.tree.locate_by_span(offset)?;
        let mut outwards = std::iter::once(located.node).chain(located.parents.into_iter().rev());
        let node = outwards.find(|node| !node.text.is_empty())?;
        let line = self.tree.listing[*self.line_starts.get(node.lines.start)?..].lines().next()?;
        let text = printable(line.trim()).into_owned();
        let span = 0..if text.starts_with(&node.text) { node.text.len() } else { text.len() };
        Some(Excerpt { text, span, line: node.lines.start + 1, is_listing: true })
    }

    /// Builds the part of the tree that holds `offset`, unless it is at hand.
    fn unfold(&mut self, offset: usize, site: Site<'_>) -> Option<()> {
        let nodes = &self.tree.nodes;
        if self.unfolded.len() == nodes.len() {
            return Some(());
        }
        let holds_it = |place: &usize| nodes.get(*place).is_some_and(|n| n.span.contains(&offset));
        let likely = Some(nodes.partition_point(|node| node.span.end <= offset)).filter(holds_it);
        let place = likely.or_else(|| (0..nodes.len()).find(holds_it));
        let Some(place) = place.filter(|place| nodes[*place].lines.len() > 1) else {
            return Some(());
        };
        if !self.unfolded.contains(&place) {
            let size = nodes.len().div_ceil(PARTS);
            let start = place - place % size;
            self.unfolded = start..nodes.len().min(start + size);
            let places: Vec<_> = self.unfolded.clone().collect();
            self.tree.nodes.clear();
            self.tree = tree_of(&self.codec, &self.bytes, &self.options, site, Some(&places))?;
        }
        Some(())
    }
}

/// The tree of a file, whole or with only the blocks at the places `unfolded`.
fn tree_of(
    codec: &Codec,
    bytes: &[u8],
    options: &Options,
    site: Site<'_>,
    unfolded: Option<&[usize]>,
) -> Option<Tree> {
    let tree = || {
        let document = codec.decode(bytes, options).ok()?;
        Some(unfolded.map_or_else(|| document.tree(site), |it| document.folded_tree(site, it)))
    };
    panics::catch(tree).ok().flatten()
}

fn in_text(bytes: &[u8], offset: usize) -> Option<Excerpt> {
    let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let (before, after) = bytes.split_at_checked(offset)?;
    let start = before.iter().rposition(is_line_end).map_or(0, |end| end + 1);
    let end = offset + after.iter().position(is_line_end).unwrap_or(after.len());
    let shown = |bytes| printable(&String::from_utf8_lossy(bytes).replace('\t', " ")).into_owned();
    let (head, tail) = (shown(&bytes[start..offset]), shown(&bytes[offset..end]));
    let text = format!("{head}{tail}").trim().to_owned();
    // A long line is cut around what is pointed at, so that must start at the place itself.
    let from = if text.len() > LONG_LINE { head.trim_start().len().min(text.len()) } else { 0 };
    let span = from..from + text[from..].chars().take(LONG_LINE).map(char::len_utf8).sum::<usize>();
    let before = String::from_utf8_lossy(before);
    let line = opproof_base::text::position(&before, before.len()).line;
    Some(Excerpt { span, text, line, is_listing: false })
}
