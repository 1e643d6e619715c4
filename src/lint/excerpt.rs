//! Finds the line to show for a place: in the file if that is text, or else in its listing.

use std::ops::Range;
use std::path::PathBuf;

use opproof_core::game::Place;
use opproof_core::text::printable;
use opproof_core::tree::Tree;

use super::Files;
use crate::{disk, panics};

/// A line of text with more bytes than this is not pointed at as a whole.
const LONG_LINE: usize = 100;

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
    /// A tree, and the lines of its listing.
    Listed(Tree, Vec<String>),
    Text(Vec<u8>),
    Unreadable,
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
        match &self.last.as_ref()?.1 {
            Content::Listed(tree, lines) => in_listing(tree, lines, place.offset),
            Content::Text(bytes) => in_text(bytes, place.offset),
            Content::Unreadable => None,
        }
    }

    fn read(&self, place: &Place) -> Option<Content> {
        let bytes = disk::read_regular(&place.path).ok()?;
        let settled = self.files.get(&place.path).map(|file| &file.settled);
        let codec = settled.and_then(|settled| settled.codec.as_ref());
        let codec = codec.or_else(|| self.files.registry.recognise(&place.path));
        let Some(codec) = codec.filter(|codec| !codec.info().is_edited_as_text) else {
            return Some(Content::Text(bytes));
        };
        let options = settled.map(|settled| settled.setting.options.clone()).unwrap_or_default();
        let site = self.files.world.site(&place.path);
        let tree = panics::catch(|| Some(codec.decode(&bytes, &options).ok()?.tree(site)));
        let tree = tree.ok().flatten()?;
        let lines = tree.listing.lines().map(str::to_owned).collect();
        Some(Content::Listed(tree, lines))
    }
}

fn in_listing(tree: &Tree, lines: &[String], offset: usize) -> Option<Excerpt> {
    let located = tree.locate_by_span(offset)?;
    let mut outwards = std::iter::once(located.node).chain(located.parents.into_iter().rev());
    let node = outwards.find(|node| !node.text.is_empty())?;
    let text = printable(lines.get(node.lines.start)?.trim()).into_owned();
    let span = 0..if text.starts_with(&node.text) { node.text.len() } else { text.len() };
    Some(Excerpt { text, span, line: node.lines.start + 1, is_listing: true })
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
    let line = opproof_core::text::position(&before, before.len()).line;
    Some(Excerpt { span, text, line, is_listing: false })
}
