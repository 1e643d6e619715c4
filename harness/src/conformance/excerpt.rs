//! The lines and bytes around a failure, which travel with it in the JSON.

use opproof_base::bytes::first_difference;
use opproof_base::tree::Tree;
use opproof_base::{Codec, Options};
use serde::{Deserialize, Serialize};

use super::explain::tree_of;
use crate::text_diff::HEX_ROW;

/// How many lines, and rows of bytes, are kept on either side of the failure.
const AROUND: usize = 4;
const LINE_CHARACTERS: usize = 200;

/// What a failed case holds around the offset of its failure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// Its listing there, if it decodes.
    pub listing: Option<Window>,
    /// The offset of the byte that matters.
    pub offset: usize,
    /// The offset of the first of `bytes`.
    pub start: usize,
    /// Its bytes, in hex.
    pub bytes: String,
    /// The bytes that came back in their place, if any did.
    pub actual: Option<String>,
}

/// A few lines of a text, around one that matters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// The lines. Long ones are cut.
    pub lines: Vec<String>,
    /// Which of them matters, from 0.
    pub marked: usize,
}

impl Excerpt {
    /// The excerpt around the first byte that came back otherwise.
    pub(crate) fn of_change(codec: &Codec, options: &Options, input: &[u8], actual: &[u8]) -> Self {
        let offset = first_difference(input, actual).unwrap_or(0);
        Self::at(offset, input, Some(actual), tree_of(codec, input, options).as_ref())
    }

    pub(crate) fn at(
        offset: usize,
        input: &[u8],
        actual: Option<&[u8]>,
        tree: Option<&Tree>,
    ) -> Self {
        let start = (offset / HEX_ROW).saturating_sub(AROUND) * HEX_ROW;
        let hex = |bytes: &[u8]| {
            let rest = bytes.get(start..).unwrap_or_default();
            crate::hex::encode(&rest[..rest.len().min((2 * AROUND + 1) * HEX_ROW)])
        };
        let listing = tree.map(|tree| {
            let located = tree.locate(offset.min(input.len().saturating_sub(1)));
            Window::around(tree.listing.lines(), located.map_or(0, |at| at.node.lines.start))
        });
        Self { listing, offset, start, bytes: hex(input), actual: actual.map(hex) }
    }
}

impl Window {
    /// The lines around number `marked`, which counts from 0.
    pub(crate) fn around(lines: impl Iterator<Item = impl ToString>, marked: usize) -> Self {
        let first = marked.saturating_sub(AROUND);
        let shown = lines.skip(first).take(marked - first + AROUND + 1);
        let lines = shown.map(|line| crate::text_diff::cut(&line.to_string(), LINE_CHARACTERS));
        Self { lines: lines.collect(), marked: marked - first }
    }
}
