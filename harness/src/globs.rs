//! Globs as opproof reads them, and many of them matched at once.

use std::collections::HashMap;
use std::path::Path;

use aho_corasick::AhoCorasick;
use globset::{GlobBuilder, GlobMatcher};

use crate::disk;

/// The characters that make a pattern more than a plain path.
pub(crate) const SPECIAL: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// A list of globs in which a path is only tried against those that can match it.
///
/// Each glob is filed under a piece of plain text that all its matches hold. `GlobSet` has no such
/// shortcut for globs that ignore letter case, so its time grows with globs times paths.
#[derive(Debug)]
pub(crate) struct GlobList {
    globs: Vec<GlobMatcher>,
    pieces: AhoCorasick,
    /// For each of `pieces`, the globs that are filed under it.
    by_piece: Vec<Vec<usize>>,
    /// The globs with no plain text, such as `**`.
    unfiled: Vec<usize>,
}

/// A glob that matches in any letter case, and whose `*` stops at `/`.
pub(crate) fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let mut builder = GlobBuilder::new(pattern);
    let glob = builder.literal_separator(true).case_insensitive(true).build();
    let glob = glob.map_err(|error| error.to_string())?;
    // Unlike a lone matcher, a set reports a pattern that is too large for it.
    globset::GlobSet::new([&glob]).map_err(|error| error.to_string())?;
    Ok(glob.compile_matcher())
}

impl GlobList {
    pub(crate) fn new(globs: Vec<GlobMatcher>) -> Result<Self, String> {
        let pieces: Vec<_> = globs.iter().map(|glob| plain_pieces(glob.glob().glob())).collect();
        let mut uses = HashMap::<&str, usize>::new();
        pieces.iter().flatten().for_each(|piece| *uses.entry(piece).or_default() += 1);

        let (mut filed, mut unfiled) = (HashMap::<&str, Vec<usize>>::new(), Vec::new());
        for (index, pieces) in pieces.iter().enumerate() {
            let rarest = pieces.iter().min_by_key(|piece| uses[piece.as_str()]);
            rarest.map_or(&mut unfiled, |piece| filed.entry(piece).or_default()).push(index);
        }
        let (pieces, by_piece): (Vec<_>, _) = filed.into_iter().unzip();
        let pieces = AhoCorasick::new(pieces).map_err(|error| error.to_string())?;
        Ok(Self { globs, pieces, by_piece, unfiled })
    }

    /// The places in the list of the globs that match, in order.
    pub(crate) fn matches(&self, path: &Path) -> Vec<usize> {
        if self.globs.is_empty() {
            return Vec::new();
        }
        let text = disk::show(path).to_ascii_lowercase();
        let held = self.pieces.find_overlapping_iter(&text);
        let filed = held.flat_map(|piece| &self.by_piece[piece.pattern().as_usize()]);
        let mut candidates: Vec<_> = filed.chain(&self.unfiled).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&index| self.globs[index].is_match(path));
        candidates
    }
}

/// Pieces of text, in lower case, that every path holds which matches `pattern`.
fn plain_pieces(pattern: &str) -> Vec<String> {
    // What lies between the first bracket or escape and the last is left out.
    let is_bracket = |c: char| "[]{}\\".contains(c);
    let start = pattern.split(is_bracket).next();
    let end = pattern.rsplit_once(is_bracket).map(|(_, end)| end);
    let pieces = start.into_iter().chain(end).flat_map(|part| part.split(['*', '?']));
    // The slash beside `**` matches nothing where that stands for no folder.
    let pieces = pieces.map(|piece| piece.trim_matches('/')).filter(|piece| !piece.is_empty());
    pieces.map(str::to_ascii_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_finds_what_its_globs_find_one_by_one() {
        let patterns = [
            "**",
            "*",
            "**/a.bin",
            "A/**",
            "a/**/b",
            "*.BIN",
            "?.bin",
            "[ab].bin",
            "{a,b/c}.bin",
            "a/*/c.bin",
            r"\*.bin",
            "[]]*",
            "a{,b}",
            "é*",
            "**/b/**",
        ];
        let globs: Vec<_> = patterns.iter().map(|pattern| glob(pattern).unwrap()).collect();
        let list = GlobList::new(globs.clone()).unwrap();
        for path in ["a", "ab", "A.bin", "a/b", "b/c.bin", "a/B/c.bin", "*.bin", "]x", "é", "x/y"]
        {
            let one_by_one = (0..globs.len()).filter(|&index| globs[index].is_match(path));
            assert_eq!(list.matches(Path::new(path)), one_by_one.collect::<Vec<_>>(), "{path}");
        }
    }

    #[test]
    fn each_glob_is_filed_under_the_text_that_sets_it_apart() {
        let globs = (0..50).map(|n| glob(&format!("a/long/folder/*/{n}-*.bin")).unwrap());
        let list = GlobList::new(globs.collect()).unwrap();
        assert_eq!((list.by_piece.len(), list.unfiled.len()), (50, 0));
    }
}
