//! What the text of a change tells: which messages it rewords, and which values it is about.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The words and numbers in the lines that a change removes and adds.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Wording {
    /// The words that the string literals have more or less often than before.
    changed_words: BTreeSet<String>,
    changes_a_literal: bool,
    /// The numbers in those lines. A bug in a change often lies just beside one.
    pub(crate) numbers: BTreeSet<i64>,
    /// The short string and character literals in those lines.
    pub(crate) literals: BTreeSet<String>,
}

impl Wording {
    /// Longer literals are messages, which no input needs to hold.
    const SHORT_LITERAL: usize = 24;

    pub(crate) fn of(removed: &[String], added: &[String]) -> Self {
        let [old, new] = [removed, added].map(|lines| {
            let code = lines.iter().filter(|line| !is_comment(line));
            code.flat_map(|line| literals(line)).collect::<Vec<_>>()
        });
        let [old_words, new_words] = [&old, &new].map(|texts| texts.iter().flat_map(|t| words(t)));
        let mut this = Self {
            changed_words: unmatched(old_words, new_words),
            changes_a_literal: !unmatched(old.iter().copied(), new.iter().copied()).is_empty(),
            ..Self::default()
        };
        removed.iter().chain(added).for_each(|line| this.add_values(line));
        this
    }

    /// Adds the numbers and short literals of a line of Rust.
    pub(super) fn add_values(&mut self, line: &str) {
        if is_comment(line) {
            return;
        }
        let characters = line.split('\'').skip(1).filter(|character| character.len() == 1);
        let is_short = |text: &&str| (1..=Self::SHORT_LITERAL).contains(&text.len());
        let short = literals(line).into_iter().chain(characters).filter(is_short);
        self.literals.extend(short.map(Into::into));
        self.numbers.extend(words(line).filter_map(number));
    }

    /// Whether the change to a message is explained by a change to a string literal. A message
    /// that has another number, or that another message has replaced, is other behaviour.
    pub(crate) fn rewords(&self, old: &str, new: &str) -> bool {
        let differing = unmatched(words(old), words(new));
        let is_new_wording = |word: &String| {
            self.changed_words.contains(word) && !word.starts_with(|c: char| c.is_ascii_digit())
        };
        differing.iter().any(is_new_wording) || differing.is_empty() && self.changes_a_literal
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//")
}

/// The string literals on a line of Rust. One that spans lines takes the whole line with it.
fn literals(line: &str) -> Vec<&str> {
    let pieces: Vec<_> = line.split('"').collect();
    match pieces.len() % 2 == 0 || line.ends_with('\\') {
        true => vec![line.trim()],
        false => pieces.into_iter().skip(1).step_by(2).collect(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The items that one side has more often than the other.
fn unmatched<'t>(
    old: impl Iterator<Item = &'t str>,
    new: impl Iterator<Item = &'t str>,
) -> BTreeSet<String> {
    let mut balance: BTreeMap<_, i32> = BTreeMap::new();
    old.for_each(|item| *balance.entry(item).or_default() -= 1);
    new.for_each(|item| *balance.entry(item).or_default() += 1);
    balance.into_iter().filter(|(_, count)| *count != 0).map(|(item, _)| item.into()).collect()
}

/// The value of a Rust integer such as `0x7F_u8`, or the largest value of a type such as `u16`.
fn number(word: &str) -> Option<i64> {
    let digits = word.split(['u', 'i']).next()?.replace('_', "");
    match (word.split_at_checked(1), digits.split_at_checked(2)) {
        (Some((sign @ ("u" | "i"), bits @ ("8" | "16" | "32"))), _) => {
            Some((1 << (bits.parse::<u32>().ok()? - u32::from(sign == "i"))) - 1)
        }
        (_, Some(("0x", hex))) => i64::from_str_radix(hex, 16).ok(),
        (_, Some(("0b", binary))) => i64::from_str_radix(binary, 2).ok(),
        _ => digits.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(old: &str, new: &str) -> Wording {
        Wording::of(&[old.to_owned()], &[new.to_owned()])
    }

    #[test]
    fn only_a_changed_literal_rewords_a_message() {
        let reworded = edit(r#"bail!("no label {n}")"#, r#"bail!("label {n} is missing")"#);
        assert!(reworded.rewords("no label 3", "label 3 is missing"));
        assert!(!reworded.rewords("no label 3", "no label 4"));

        let inverted =
            edit(r#"if a < b { "few" } else { "many" }"#, r#"if a > b { "few" } else { "many" }"#);
        assert!(!inverted.rewords("too few", "too many"));
        assert!(!inverted.rewords("a hides b", "b hides a"));
        assert!(!edit(r#""at 1""#, r#""at 2""#).rewords("label 1", "label 2"));
        assert!(edit(r#""a, b""#, r#""a; b""#).rewords("a, b", "a; b"));
    }

    #[test]
    fn numbers_and_short_literals_are_gathered() {
        let wording =
            edit("x > 1_200 && y == b';'", r#"x as i16 > 0x7F_u8 && name == "end" // 99"#);
        assert_eq!(Vec::from_iter(wording.numbers), [99, 127, 1200, 32767]);
        assert_eq!(Vec::from_iter(wording.literals), [";", "end"]);
    }
}
