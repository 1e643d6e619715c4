//! What stays the same about a failure while its file is shrunk.

use opproof_core::laws::{Law, Outcome};
use opproof_core::{Codec, Options, Site};

use crate::panics;

/// A broken law and its cause, without the offsets and values of one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Symptom {
    pub(crate) law: Law,
    pub(crate) cause: String,
}

impl Symptom {
    /// The symptom of a file, if its `outcome` has a broken law.
    pub(crate) fn of(
        outcome: &Outcome,
        codec: &Codec,
        bytes: &[u8],
        options: &Options,
    ) -> Option<Self> {
        let violation = outcome.violation.as_ref()?;
        let message = violation.message.as_str();
        let vector = outcome.verdicts.iter().flat_map(|verdicts| verdicts.failures()).next();
        let cause = match (vector, &violation.actual) {
            (Some(vector), _) => format!("a vector of {} fails", vector.op.name()),
            // Two panics differ by where they are, whatever they say.
            _ if message.starts_with("panicked at ") => {
                message.split(": ").next().unwrap_or(message).to_owned()
            }
            (None, Some(actual)) => {
                let size = match actual.len().cmp(&bytes.len()) {
                    std::cmp::Ordering::Less => "fewer",
                    std::cmp::Ordering::Equal => "other",
                    std::cmp::Ordering::Greater => "more",
                };
                // Where the size changes, the first difference may be any length before the cause.
                let place = (actual.len() == bytes.len())
                    .then(|| kind_of_place(codec, bytes, options, violation.offset));
                let place = place.flatten().map(|place| format!(" for {place}"));
                format!("{size} bytes come back{}", place.unwrap_or_default())
            }
            (None, None) => outline(message),
        };
        Some(Self { law: violation.law, cause })
    }
}

fn kind_of_place(codec: &Codec, bytes: &[u8], options: &Options, offset: usize) -> Option<String> {
    let tree = panics::catch(|| Some(codec.decode(bytes, options).ok()?.tree(Site::alone())));
    let tree = tree.ok()??;
    let place = tree.locate(offset)?;
    let field = place.field.map(|field| format!(", field {}", field.name));
    Some(format!("{}{}", place.node.about, field.unwrap_or_default()))
}

/// A message with `N` for each number and `_` for what it quotes.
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
