//! What stays the same about a failure while its file is shrunk.

use std::cmp::Ordering;

use opproof_base::laws::{Cause, Law, Violation};
use opproof_base::{Codec, Options, Site};

use crate::panics;

/// A broken law and its cause, without the offsets and values of one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Symptom {
    pub(crate) law: Law,
    cause: Cause,
    /// How the size of the bytes that came back compares with the file's.
    size: Option<Ordering>,
    /// The kind of line and the field in which they differ.
    place: Option<String>,
}

impl Symptom {
    pub(crate) fn of(
        violation: &Violation,
        codec: &Codec,
        bytes: &[u8],
        options: &Options,
    ) -> Self {
        let size = violation.actual.as_ref().map(|actual| actual.len().cmp(&bytes.len()));
        // Where the size changes, the first difference may be any length before the cause.
        let place = match size {
            Some(Ordering::Equal) => kind_of_place(codec, bytes, options, violation.offset),
            _ => None,
        };
        Self { law: violation.law, cause: violation.cause.clone(), size, place }
    }

    /// Says what it is. Where the cause has no words of its own, they come from a `message` of it.
    pub(crate) fn describe(&self, message: &str) -> String {
        match (&self.cause, self.size, &self.place) {
            (Cause::Vector(op), ..) => format!("a vector of {op} fails"),
            (Cause::Panic(place), ..) => format!("panicked at {place}"),
            (_, Some(Ordering::Less), _) => "fewer bytes come back".to_owned(),
            (_, Some(Ordering::Greater), _) => "more bytes come back".to_owned(),
            (_, Some(Ordering::Equal), Some(place)) => format!("other bytes come back for {place}"),
            (_, Some(Ordering::Equal), None) => "other bytes come back".to_owned(),
            (_, None, _) => outline(message),
        }
    }
}

fn kind_of_place(codec: &Codec, bytes: &[u8], options: &Options, offset: usize) -> Option<String> {
    let tree = panics::catch(|| Some(codec.decode(bytes, options).ok()?.tree(Site::alone())));
    let tree = tree.ok()??;
    let place = tree.locate(offset)?;
    let field = place.field.map(|field| format!(", field {}", field.name));
    Some(format!("{}{}", place.node.about, field.unwrap_or_default()))
}

/// A message with `N` for each number and `_` for what it quotes. Another tool's failures are
/// grouped by this, since its words are all that we get.
pub(crate) fn outline(message: &str) -> String {
    let (mut out, mut rest) = (String::new(), message);
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len())];
        let after = &rest[first.len_utf8()..];
        // An apostrophe inside a word opens nothing, but Python's `b'..'` does.
        let in_word = out.chars().rev().take_while(|c| c.is_alphabetic()).count() > 1;
        let quoted = after.split_once(first).filter(|_| "`'\"".contains(first) && !in_word);
        let is_number = word.starts_with(|c: char| c.is_ascii_digit())
            || word.len() > 3
                && word.chars().all(|c| c.is_ascii_hexdigit())
                && word != word.to_lowercase();
        rest = if let Some((_, behind)) = quoted {
            out.extend([first, '_', first]);
            behind
        } else if word.is_empty() {
            out.push(first);
            after
        } else {
            out.push_str(if is_number { "N" } else { word });
            &rest[word.len()..]
        };
    }
    out
}

#[cfg(test)]
mod tests {
    use super::outline;

    #[test]
    fn an_outline_has_no_numbers_and_no_quotations() {
        assert_eq!(
            outline("row C0FFEE04: the u32 at 0x1f can't be b'G', `é 7` or \"x\""),
            "row N: the u32 at N can't be b'_', `_` or \"_\""
        );
    }
}
