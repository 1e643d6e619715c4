//! Dictionaries, and the changes that use them.

use opproof_base::{Dice, Registry};

use super::Target;
use super::text_edits::token_at;

/// The syntax of listings, JSON and TOML, and the numbers at which a width ends.
const COMMON: &str = r#"{ } [ ] = , " "" // \x00 \xFF \u0000 é я true false null {"hex":"ff"}
    origin= entries= table= code_page= part= windows-1251 gbk shift_jis
    0 1 -1 255 256 32768 65535 65536 0xFFFFFF 0x1000000 2147483648 -2147483649 4294967295
    4294967296 9223372036854775807 1e99 nan $FF $FFFF $80:8000 $FF:FFFF"#;

/// The byte strings that are spliced into the inputs of one target.
pub(super) struct Words {
    /// Signatures and opcodes, which the format takes from its tables.
    binary: Vec<Vec<u8>>,
    /// The names of rows, formats and lint rules, with [`COMMON`].
    text: Vec<Vec<u8>>,
}

impl Words {
    pub(super) fn new(registry: &Registry, target: &Target) -> Self {
        let tables = target.codec().map_or_else(|| registry.tables(), |_| target.tables().to_vec());
        let rows = || tables.iter().flat_map(|table| table.rows());
        let mut binary = target.codec().map(|codec| codec.dictionary()).unwrap_or_default();
        if binary.is_empty() {
            binary.extend(rows().map(|row| row.code.to_le_bytes().to_vec()));
        }
        let names: Vec<&str> = match target {
            Target::Config => {
                let rules = registry.games().flat_map(|game| game.rules()).map(|rule| rule.name);
                registry.codecs().iter().map(|codec| codec.name()).chain(rules).collect()
            }
            _ => rows().map(|row| row.name.as_str()).collect(),
        };
        // However long the tables are, a third of the draws is of common words.
        let common = COMMON.split_whitespace();
        let count = common.clone().count().max(names.len() / 2);
        let text = common.cycle().take(count).chain(names).map(Into::into).collect();
        Self { binary, text }
    }

    /// Adds words, so often that they are half of all.
    pub(super) fn favour(&mut self, text: &[Vec<u8>], binary: &[Vec<u8>]) {
        self.text.extend(text.iter().cycle().take(self.text.len()).cloned().collect::<Vec<_>>());
        self.binary
            .extend(binary.iter().cycle().take(self.binary.len()).cloned().collect::<Vec<_>>());
    }

    /// Inserts a word into a file, or writes one over its bytes.
    pub(super) fn splice(&self, bytes: &mut Vec<u8>, dice: &mut Dice<'_>) {
        let word = dice.pick(if self.binary.is_empty() { &self.text } else { &self.binary });
        let start = dice.below(bytes.len() + 1);
        let end = if dice.one_in(2) { start } else { bytes.len().min(start + word.len()) };
        bytes.splice(start..end, word.iter().copied());
    }

    /// Replaces a token of a text by a word or by another of its tokens, or adds one after it.
    pub(super) fn replace_token(&self, text: &mut Vec<u8>, dice: &mut Dice<'_>) {
        let place = token_at(text, dice.below(text.len()));
        let word = match dice.one_in(3) {
            true => text[token_at(text, dice.below(text.len()))].to_vec(),
            false => dice.pick(&self.text).clone(),
        };
        match dice.one_in(4) {
            true => text.splice(place.end..place.end, [b" ", &*word].concat()),
            false => text.splice(place, word),
        };
    }
}
